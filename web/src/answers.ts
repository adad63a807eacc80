/** Shows the exact figures, the distributions and the best play, which Python has put in words. */

import { html, nothing, type TemplateResult } from "lit-html";
import { chart } from "./chart";
import type { BestPlay, Part, Results } from "./results";
import type { View } from "./screen";
import { table } from "./widgets";

type Answers = Results["answers.figures"];

/** A part's figures. `before` has the answers of the game as the gallery has it. */
function figuresTable({ title, figures }: Part, before?: Answers): TemplateResult {
  const header = ["Figure", "Long run"];
  const rows = figures.map(({ label, value }) => [label, value]);
  if (!before) return table(title, header, rows);
  const old = before.parts.flatMap((part) => part.figures);
  const oldValues = figures.map(({ name }) => old.find((figure) => figure.name === name)?.value);
  const compared = rows.map((row, at) => [...row, oldValues[at] ?? ""]);
  return table(title, [...header, "Before changes"], compared);
}

function partView(part: Part, before?: Answers): TemplateResult {
  return html`<section class="part">
    <div>
      <h3>${part.title}</h3>
      ${part.text.map((paragraph) => html`<p>${paragraph}</p>`)} ${figuresTable(part, before)}
    </div>
    <div>${part.charts.map(chart)}</div>
  </section>`;
}

function bestPlayView({ title, advice, tables }: BestPlay): TemplateResult {
  return html`<h3>${title}</h3>
    <ul>${advice.map((line) => html`<li>${line}</li>`)}</ul>
    ${tables.map(
      ({ title, header, rows, note }) =>
        html`<details><summary>${title}</summary>${table(title, header, rows)}<p>${note}</p></details>`,
    )}`;
}

function notesView(notes: string[]): TemplateResult[] {
  return notes.map((note) => html`<p class="quiet">${note}</p>`);
}

export function figuresView({ parts, sweeps, notes }: Answers, before?: Answers): TemplateResult {
  return html`${parts.map((part) => partView(part, before))}
    ${sweeps.length ? html`<h3>Other values</h3><div class="sweeps">${sweeps.map(chart)}</div>` : nothing}
    ${notesView(notes)}`;
}

export function bestPlaysView({ plays, notes }: Results["answers.best_play"]): View {
  if (!plays.length) return nothing;
  return html`<h2>Best play</h2>${plays.map(bestPlayView)} ${notesView(notes)}`;
}
