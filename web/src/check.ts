/** "Check my workbook": what is right in one workbook, and what to fix. Students' links have it too. */

import { html, nothing, type TemplateResult } from "lit-html";
import { downloadButton, type Source } from "./downloads";
import { listeners, request, state } from "./game";
import { problemView, warningsView } from "./notices";
import { printing } from "./options";
import { Outcome } from "./outcome";
import { ask, forgetGivenUp } from "./python";
import type { Results } from "./results";
import { gameProblem, gameTitle, solve } from "./solving";
import { chooser } from "./widgets";

const checked = new Outcome<Results["marking.check"]>();
let book: File | undefined;
// A result holds only for the rules that it was checked against.
listeners.change.push(() => checked.clear());
listeners.open.push(() => checked.clear());
listeners.settle.push(() => {
  if (checked.value && !checked.isFor(checkRequest())) checked.clear();
});

function pathOf(file: File | undefined): string {
  return `given/${file?.name}`;
}

function checkRequest(): object {
  const isForStudent = state.place.tab === "student";
  const strict = Boolean(state.game.isStrict);
  return { ...request(), options: { file: pathOf(book), strict, isForStudent } };
}

function check(file: File): void {
  book = file;
  const files = { [pathOf(file)]: file };
  const asked = checkRequest();
  forgetGivenUp();
  checked.clear();
  checked.get(asked, (signal) =>
    ask("marking.check", `Checking ${file.name}`, asked, { files, signal }),
  );
}

function reportView(file: File): TemplateResult {
  const fileOf = (kind: "report" | "recorded"): Source => ({
    async make() {
      const options = { file: pathOf(file), paper: printing.paper };
      const files = { [options.file]: file };
      return {
        file: (await ask("marking.saved_run", "Writing the report", { options }, { files }))[kind],
      };
    },
    madeFrom: () => [book?.name, book?.lastModified],
  });
  return html`<p>dicebook built this workbook, so there is a report for the roll that is saved in it.</p>
    <div class="row">
      ${downloadButton("Download the report (PDF)", fileOf("report"), "main")}
      ${downloadButton("Recorded workbook", fileOf("recorded"))}
    </div>`;
}

/** The box for a workbook, and what was found in it. */
export function checkerView(): TemplateResult {
  const result = checked.value;
  const again = (): void => book && check(book);
  const isStale = book && !result && !checked.isBusy && !checked.problem;
  return html`${chooser({
    label: book?.name ?? "Choose your workbook",
    hint: book
      ? "Choose or drop it again after you change it."
      : "or drop an .xlsx file here. It stays on this computer.",
    take: ([file]) => check(file),
  })}
    ${isStale ? html`<p>The game has changed. <button @click=${again}>Check again</button></p>` : nothing}
    ${problemView(checked.problem, again)} ${warningsView(result?.warnings)}
    ${book && result?.hasReport ? reportView(book) : nothing}
    ${result ? html`<h2>What was found</h2>` : nothing}
    ${result?.pages.map((page) => html`<inner-page class="feedback" .page=${page}></inner-page>`)}`;
}

export function checkView(): TemplateResult {
  return html`<h1>Check my workbook</h1>
    <p class="rules">
      dicebook rolls your dice thousands of times, and compares the results with the rules of
      <strong>${gameTitle()}</strong>. Any layout will do, and you get the mark that grading would give.
      If you were given another game or other numbers, choose those first.
      ${state.game.isStrict ? "The marking is strict, as chosen under Hand out." : ""}
    </p>
    ${problemView(gameProblem(), solve)} ${checkerView()}`;
}
