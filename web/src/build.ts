/** The Build tab: see a game's answers, roll its workbook, and download its files. */

import { html, nothing, type TemplateResult } from "lit-html";
import { bestPlaysView, figuresView } from "./answers";
import { downloadButton, type Source } from "./downloads";
import { listeners, request } from "./game";
import { gameFileView } from "./game-file";
import { problemView } from "./notices";
import { printing, printingView } from "./options";
import { Outcome } from "./outcome";
import { ask } from "./python";
import type { Results } from "./results";
import { redraw, type View } from "./screen";
import { sheetsView } from "./sheet";
import {
  answers,
  bestPlay,
  description,
  gameProblem,
  gameTitle,
  isPlayable,
  solve,
  unchanged,
} from "./solving";
import { thisTab } from "./storage";
import { textOf } from "./widgets";

const SEEDS_TO_CHOOSE_FROM = 1_000_000;

/** The seed of the next download. A roll changes it only once that roll is on show. */
let seed = thisTab.recall<string>("seed") ?? newSeed();
thisTab.keep("seed", seed);
const rolled = new Outcome<Results["workbook.roll"] & { seed: string }>();
listeners.change.push(() => rolled.clear());

function newSeed(): string {
  return String(Math.floor(Math.random() * SEEDS_TO_CHOOSE_FROM));
}

function setSeed(text: string): void {
  seed = text;
  thisTab.keep("seed", seed);
  redraw();
}

function requestFor(withSeed: string): object {
  return { ...request(), options: { ...printing, seed: withSeed } };
}

async function roll(withSeed: string): Promise<void> {
  const shown = await rolled.redo(async (signal) => {
    const title = "Recalculating the workbook";
    return {
      ...(await ask("workbook.roll", title, requestFor(withSeed), { signal })),
      seed: withSeed,
    };
  });
  if (shown) setSeed(shown.seed);
}

function fileOf(
  job: "workbook.live" | "workbook.recorded" | "report.write",
  title: string,
): Source {
  return { make: () => ask(job, title, requestFor(seed)), madeFrom: () => requestFor(seed) };
}

function downloadsView(): TemplateResult {
  return html`<div class="row" role="group" aria-label="Downloads">
      ${downloadButton("Download the workbook", fileOf("workbook.live", "Building the workbook"), "main")}
      ${downloadButton("Download the report (PDF)", fileOf("report.write", "Writing the report"), "main")}
      ${downloadButton("Recorded workbook", fileOf("workbook.recorded", "Building the recorded workbook"))}
    </div>
    <p class="quiet">
      The workbook is for Excel. It rolls again as soon as you open it, and whenever you press F9.
      The report and the recorded workbook keep one roll.
    </p>
    <details><summary>Name and paper</summary><div class="row">${printingView()}</div></details>`;
}

function workbookView(): TemplateResult {
  const showSeed = (event: SubmitEvent): void => {
    event.preventDefault();
    roll(seed);
  };
  const typeSeed = (event: Event): void => {
    rolled.clear();
    setSeed(textOf(event));
  };
  const note = rolled.value
    ? `This is seed ${rolled.value.seed}. If you download the report or the recorded workbook now, it has this roll.`
    : "This recalculates the real workbook, as F9 does, and shows its first rows. The same seed gives the same dice.";
  return html`<h2>The workbook</h2>
    <div class="row">
      <button @click=${() => roll(newSeed())}>Roll again</button>
      <form class="seed" @submit=${showSeed}>
        <label>Seed <input inputmode="numeric" autocomplete="off" .value=${seed} @input=${typeSeed}></label>
        <button>Show its roll</button>
      </form>
    </div>
    <p class="quiet">${note}</p>
    ${problemView(rolled.problem)}
    <div aria-busy=${rolled.isBusy}>${rolled.value ? sheetsView(rolled.value) : nothing}</div>`;
}

function bestPlaySection(): View {
  if (bestPlay.problem) return html`<h2>Best play</h2>${problemView(bestPlay.problem, solve)}`;
  return bestPlay.value ? bestPlaysView(bestPlay.value) : nothing;
}

function answersView(): View {
  if (answers.problem || !answers.value) return nothing;
  return html`<div class="answers">
    <div aria-busy=${answers.isBusy}><h2>In the long run</h2>${figuresView(answers.value, unchanged.value)}</div>
    <div aria-busy=${bestPlay.isBusy}>${bestPlaySection()}</div>
  </div>`;
}

export function buildView(): TemplateResult {
  return html`<h1>${gameTitle()}</h1>
    ${description.value?.rules.map((paragraph) => html`<p class="rules">${paragraph}</p>`)}
    ${downloadsView()} ${gameFileView()} ${problemView(gameProblem() ?? answers.problem, solve)}
    ${isPlayable() ? html`${workbookView()} ${answersView()}` : nothing}`;
}
