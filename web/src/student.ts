/** The page that a link for students opens: the assignment, its starter, and the check. No answers. */

import { html, nothing, type TemplateResult } from "lit-html";
import { checkerView } from "./check";
import { alreadyMade, downloadButton } from "./downloads";
import { listeners, request, state } from "./game";
import { problemView } from "./notices";
import { Outcome } from "./outcome";
import { ask } from "./python";
import type { Results } from "./results";
import { description } from "./solving";

const assignment = new Outcome<Results["handouts.assignment"]>();
listeners.settle.push(findAssignment);

function findAssignment(): void {
  if (state.place.tab !== "student") return;
  const { due = "", author = "", paper = "letter" } = state.place;
  const asked = {
    ...request(),
    options: { due, author, paper, strict: Boolean(state.game.isStrict) },
  };
  if (!assignment.isFor(asked)) assignment.clear();
  assignment.get(asked, (signal) =>
    ask("handouts.assignment", "Writing the assignment", asked, { signal }),
  );
}

function assignmentView({ page, sheet, starter }: Results["handouts.assignment"]): TemplateResult {
  return html`<div class="row" role="group" aria-label="Downloads">
      ${downloadButton("Download the starter", alreadyMade(starter), "main")}
      ${downloadButton("Download the assignment (PDF)", alreadyMade(sheet))}
    </div>
    <inner-page class="assignment" .page=${page}></inner-page>`;
}

export function studentView(): TemplateResult {
  return html`<main class="for-student">
    <h1>${description.value?.title ?? "Your assignment"}</h1>
    <section>
      <h2>Check my workbook</h2>
      <p>See the mark that your workbook would get, and what to fix. Checking it does not hand it in.</p>
      ${checkerView()}
    </section>
    <section>
      <h2>The assignment</h2>
      ${problemView(assignment.problem, findAssignment)}
      ${assignment.isBusy ? html`<p>It will be here in a few seconds.</p>` : nothing}
      ${assignment.value ? assignmentView(assignment.value) : nothing}
    </section>
  </main>`;
}
