/** The "Grade a class" tab: from a class's download to its gradebook. `class.ts` has its state. */

import { html, nothing, type TemplateResult } from "lit-html";
import {
  classFile,
  giveFiles,
  given,
  grade,
  graded,
  isComplete,
  loadReview,
  options,
  type Role,
  review,
  setOptions,
  settleVersions,
  versionsInDoubt,
} from "./class";
import { downloadButton } from "./downloads";
import { state } from "./game";
import { keptView, olderEntriesQuestion, reviewInUseView } from "./kept";
import { problemView, warningsView } from "./notices";
import { strictView } from "./options";
import type { Graded } from "./results";
import type { View } from "./screen";
import { gameProblem, gameTitle, solve } from "./solving";
import { studentsView } from "./students";
import { chooser, manualLink, textOf, type Wanted } from "./widgets";

const RENAME =
  "Unzip the download, and put the student's name or ID in each of these files' names. Then choose that folder under More options.";

/** A chooser for the files of one role. A large box shows what was chosen in place of its label. */
function filesView(role: Role, wanted: Omit<Wanted, "take">): TemplateResult {
  const take = (files: File[]): void => giveFiles(role, wanted.many ? files : files.slice(0, 1));
  const [first, ...others] = wanted.hint ? given[role] : [];
  const label = others.length ? `${others.length + 1} files` : (first?.name ?? wanted.label);
  return chooser({ ...wanted, label, take });
}

function versionsView(): View {
  const [inUse] = given.versions;
  if (!inUse) return nothing;
  return html`<p class="row"><span>Each student is marked by their numbers in ${inUse.name}.</span>
    <button @click=${() => giveFiles("versions", [])}>Grade without versions</button></p>`;
}

/** Asks whether the class had some versions, if that is in doubt. */
function versionsQuestion(): TemplateResult | undefined {
  if (!versionsInDoubt) return undefined;
  const { file, from } = versionsInDoubt;
  return html`<div class="concern">
    <p>${from} Did this class get those versions?</p>
    <p class="row">
      <button @click=${() => giveFiles("versions", [file])}>Yes, use those versions</button>
      <button @click=${settleVersions}>No, grade without them</button>
    </p>
  </div>`;
}

function optionsView(): TemplateResult {
  return html`<details>
    <summary>More options</summary>
    <div class="row">
      ${filesView("hand_ins", { label: "Choose a folder of hand-ins", many: "folder" })}
      ${filesView("versions", { label: "Choose versions.csv" })}
    </div>
    <label class="field">Gradebook column, if the roster has several
      <input @change=${(event: Event) => setOptions({ column: textOf(event) })} .value=${options.column}>
    </label>
    ${strictView()}
  </details>`;
}

function loadView(): TemplateResult {
  return chooser({ label: "Load review.xlsx", take: ([file]) => loadReview(file) });
}

/** Why grading stopped, and the ways on: with these settings after all, or with another review. */
function stoppedView(): View {
  const { problem } = graded;
  if (!problem) return nothing;
  const goOn = html`<button @click=${() => setOptions({ options_are_right: true })}>Grade with these settings</button>`;
  return html`${problemView(problem, () => grade())} ${versionsQuestion()}
    <div class="row">${problem.canGoOn ? goOn : nothing} ${review?.fitting.length ? loadView() : nothing}</div>
    ${reviewInUseView()}`;
}

function downloadsView(): TemplateResult {
  return html`<div class="row" role="group" aria-label="Downloads">
      ${downloadButton("Download the gradebook", classFile("gradebook"), "main")}
      ${downloadButton("Download the feedback", classFile("feedback"), "main")}
      ${downloadButton("Class summary (PDF)", classFile("summary"))}
      ${downloadButton("Download review.xlsx", classFile("review"))} ${loadView()}
    </div>
    <p class="quiet">
      ${manualLink("instructors#6-return-the-marks-and-the-feedback", "Upload the gradebook first")}, and then the feedback.
    </p>`;
}

function listView(title: string, lines: string[], advice = ""): View {
  if (!lines.length) return nothing;
  return html`<h2>${title}</h2><p>${advice}</p><ul>${lines.map((line) => html`<li>${line}</li>`)}</ul>`;
}

function classView(result: Graded): TemplateResult {
  const { students, outOf, notes, warnings, unmatched, skipped } = result;
  const waiting = students.filter(({ status }) => status === "needs a person").length;
  const marked = students.filter(({ status }) => status === "graded").length;
  // The gradebook would depend on the answer to any question, so the downloads wait for it.
  return html`<h2>The class</h2>
    <p role="status">
      ${marked} of ${students.length} students have a mark, out of ${outOf}.
      ${waiting ? html`<strong>${waiting} ${waiting > 1 ? "need" : "needs"} a person.</strong>` : nothing}
    </p>
    ${unmatched.length ? html`<p class="concern">Some files belong to nobody on the roster. They are listed below the class.</p>` : nothing}
    ${warningsView(warnings)} ${versionsQuestion() ?? olderEntriesQuestion(result) ?? downloadsView()}
    ${notes.map((note) => html`<p class="quiet">${note}</p>`)}
    ${studentsView(result)} ${reviewInUseView()}
    ${listView("Files that belong to nobody on the roster", unmatched, RENAME)} ${listView("Files that were skipped", skipped)}`;
}

export function gradeView(): TemplateResult {
  const isStale = isComplete() && !graded.value && !graded.isBusy && !graded.problem;
  return html`<h1>Grade a class</h1>
    <p class="rules">
      Each workbook is marked as <strong>${gameTitle()}</strong>, with partial credit and a page of feedback.
      ${state.game.isStrict ? html`<strong>The marking is strict.</strong>` : nothing}
      The files stay on this computer, and the page forgets them when it is closed.
    </p>
    <div class="drops">
      ${filesView("hand_ins", { label: "1. Choose the hand-ins", hint: "Drop the zip from Canvas or Moodle, or the workbooks.", many: "files" })}
      ${filesView("roster", { label: "2. Choose the roster", hint: "Drop the gradebook export, or any CSV or .xlsx with names or IDs." })}
    </div>
    ${optionsView()} ${versionsView()}
    ${isStale ? html`<p>The game or its marking has changed. <button @click=${() => grade()}>Grade again</button></p>` : nothing}
    ${gameProblem() ? problemView(gameProblem(), solve) : stoppedView()}
    ${graded.value && !graded.problem ? classView(graded.value) : nothing}
    ${keptView()}`;
}
