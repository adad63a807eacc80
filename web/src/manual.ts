/** The Manual tab. It is part of the page, so that the work on the other tabs stays as it is. */

import { html, nothing, type TemplateResult } from "lit-html";
import { unsafeHTML } from "lit-html/directives/unsafe-html.js";
import type { ManualPage } from "../manual";
import { listeners, state } from "./game";
import { TABS, type Tab } from "./link";
import { problemView } from "./notices";
import { Outcome } from "./outcome";
import { redrawThen } from "./screen";
import { fromSite } from "./site";
import { manualLink } from "./widgets";

const pages = new Outcome<ManualPage[]>();
/** The tab that the manual was opened from, and how far it was scrolled. */
export const behind = { tab: "build" as Tab, top: 0 };
let wasOpen = false;

/** Goes to the heading that the address names; or, on leaving, back to where the page was. */
async function follow(): Promise<void> {
  const { tab, at } = state.place;
  const isOpen = tab === "manual";
  if (isOpen && !wasOpen) behind.top = scrollY;
  if (!isOpen && wasOpen && tab === behind.tab) redrawThen(() => scrollTo(0, behind.top));
  if (!isOpen && tab !== "student") behind.tab = tab;
  wasOpen = isOpen;
  if (!isOpen) return;
  await pages.get("once", () => fromSite("manual", "The manual"));
  redrawThen(() => (at ? document.getElementById(at)?.scrollIntoView() : scrollTo(0, 0)));
}
listeners.settle.push(follow);

function contentsView(all: ManualPage[], open: ManualPage): TemplateResult {
  const entry = ({ name, title, headings }: ManualPage): TemplateResult => {
    if (name !== open.name) return html`<li>${manualLink(name, title)}</li>`;
    const within = headings.map(
      ({ id, text }) => html`<li>${manualLink(`${name}#${id}`, text)}</li>`,
    );
    return html`<li><strong aria-current="page">${title}</strong><ul>${within}</ul></li>`;
  };
  return html`<nav class="contents" aria-label="Contents"><strong>Contents</strong><ul>${all.map(entry)}</ul></nav>`;
}

export function manualView(): TemplateResult {
  const all = pages.value ?? [];
  const open = all.find(({ name }) => name === state.place.page) ?? all[0];
  // The HTML is the project's own manual, made when the site was built.
  return html`<div class="columns">
    <aside aria-label="The manual"><div>
      <p><a class="button" href="#tab=${behind.tab}">← Back to ${TABS[behind.tab]}</a></p>
      ${open ? contentsView(all, open) : nothing}
    </div></aside>
    <main class="manual">${problemView(pages.problem, follow)} ${open ? unsafeHTML(open.html) : nothing}</main>
  </div>`;
}
