/** Messages that the visitor can close: some in their place on the page, and some above it all. */

import { html, nothing, type TemplateResult } from "lit-html";
import type { Problem } from "./results";
import { redraw, type View } from "./screen";

interface Notice {
  text: string;
  isProblem?: boolean;
  /** Whether its cause has gone. Without this, it stays until it is closed or withdrawn. */
  isOver?: () => boolean;
}

/** The notices that float above the page. A new one replaces any other with the same subject. */
const bySubject = new Map<string, Notice>();
/** The problems and lists of warnings that were closed. If one comes up afresh, it shows again. */
const closed = new WeakSet<object>();

export function notify(subject: string, text: string, more: Omit<Notice, "text"> = {}): void {
  bySubject.set(subject, { text, ...more });
  redraw();
}

export function withdraw(subject: string): void {
  bySubject.delete(subject);
  redraw();
}

export function noticesView(): TemplateResult[] {
  for (const [subject, { isOver }] of bySubject) {
    if (isOver?.()) bySubject.delete(subject);
  }
  return [...bySubject].map(([subject, { text, isProblem }]) => {
    const words = html`<p role=${isProblem ? "alert" : "status"}>${text}</p>`;
    return box(isProblem ? "problem" : "news", words, () => withdraw(subject));
  });
}

/** Shows a problem, with a button to try again unless it would only come up again. */
export function problemView(problem: Problem | undefined, retry?: () => void): View {
  if (!problem) return nothing;
  const needsAnEdit = problem.line || problem.field || problem.canGoOn;
  const again = retry && !needsAnEdit ? html`<button @click=${retry}>Try again</button>` : nothing;
  if (closed.has(problem)) return html`${again}`;
  return box("problem", html`<p role="alert">${problem.message}</p>${again}`, () => close(problem));
}

export function warningsView(warnings: string[] | undefined): View {
  if (!warnings?.length || closed.has(warnings)) return nothing;
  const words = html`${warnings.map((warning) => html`<p>${warning}</p>`)}`;
  return box("warning", words, () => close(warnings));
}

function close(message: object): void {
  closed.add(message);
  redraw();
}

function box(look: string, content: TemplateResult, onClose: () => void): TemplateResult {
  return html`<div class="notice ${look}">
    <div>${content}</div>
    <button class="close" aria-label="Close this notice" @click=${onClose}>×</button>
  </div>`;
}
