/** Draws the whole page again whenever its state changes. lit-html treats every value as text. */

import { type nothing, render, type TemplateResult } from "lit-html";

export type View = TemplateResult | typeof nothing;

let page: () => TemplateResult;
let isDue = false;
const afterwards: (() => void)[] = [];

export function show(view: () => TemplateResult): void {
  page = view;
  redraw();
}

export function redraw(): void {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    render(page(), document.body);
    for (const act of afterwards.splice(0)) act();
  });
}

/** Draws the page, and then does something that needs the new drawing, such as moving the focus. */
export function redrawThen(act: () => void): void {
  afterwards.push(act);
  redraw();
}
