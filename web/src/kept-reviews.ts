/** Shows the reviews that this browser keeps: which one is in use, and how to save or delete each. */

import { html, nothing, type TemplateResult } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { chooseReview, classReview, enter, grade, review, setOptions } from "./class";
import { downloadButton, ready } from "./downloads";
import type { Graded, Student } from "./results";
import {
  countOlderEntries,
  forgetOlderEntries,
  forgetOlderEntry,
  forgetReview,
  type KeptReview,
  keptReviews,
  olderEntries,
  type Typed,
} from "./reviews";
import { redraw, type View } from "./screen";
import { typed } from "./widgets";

/** The reviews for which the instructor has said that the entries of version 1.0.0 are not meant. */
const declined = new Set<string>();

function named({ label, time }: KeptReview): string {
  return `${label} (${new Date(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" })})`;
}

/** Says which review the class has, and offers its others, and a new one for a new assignment. */
export function reviewInUseView(): View {
  const inUse = classReview();
  const own = keptReviews().filter(({ id }) => id === inUse?.id || review?.fitting.includes(id));
  if (!own.length) return nothing;
  return html`<label class="field review-in-use">The review in use
    <select @change=${(event: Event) => chooseReview(typed(event) || undefined)}>
      ${own.map((kept) => html`<option value=${kept.id} .selected=${live(kept.id === inUse?.id)}>${named(kept)}</option>`)}
      <option value="" .selected=${live(!inUse)}>Start afresh, as for a new assignment</option>
    </select>
  </label>`;
}

function inWords({ override, report, comment }: Typed): string {
  const said = [];
  if (typeof override === "number") said.push(`override ${override}`);
  if (typeof report === "number") said.push(`report mark ${report}`);
  if (comment) said.push(`“${comment}”`);
  return said.join(", ");
}

/** Asks whether the entries that version 1.0.0 kept for these IDs are this class's. Undefined if there are none. */
export function olderEntriesQuestion(graded: Graded): TemplateResult | undefined {
  const older = olderEntries(graded.game);
  const students = graded.students.filter(({ id }) => older.has(id));
  const id = review?.id ?? "";
  if (!students.length || declined.has(id)) return undefined;
  const entryFor = (student: Student): Typed => older.get(student.id) ?? {};
  const accept = (): void => {
    for (const student of students) {
      const isSafe = enter(student, entryFor(student));
      if (isSafe) forgetOlderEntry(graded.game, student.id);
    }
    decline(); // so as not to ask again, even if the browser would not keep them
    grade();
  };
  const decline = (): void => {
    declined.add(id);
    redraw();
  };
  return html`<div class="concern">
    <p>An earlier version of this page kept these by student ID alone. Did you type them for this class and this work?</p>
    <ul>${students.map((student) => html`<li>${student.id} ${student.name}: ${inWords(entryFor(student))}</li>`)}</ul>
    <p class="row"><button @click=${accept}>Yes, use them</button><button @click=${decline}>No, leave them out</button></p>
  </div>`;
}

function keptView(kept: KeptReview): TemplateResult {
  const remove = (): void => {
    if (!confirm(`Delete your overrides and comments for ${kept.label}? This cannot be undone.`))
      return;
    const wasInUse = kept.id === review?.id;
    forgetReview(kept.id);
    if (wasInUse) setOptions({});
    redraw();
  };
  return html`<li class="row">
    <span>${named(kept)}</span>
    ${downloadButton("Save a copy", ready({ name: "review.xlsx", data: kept.file }))}
    <button @click=${remove}>Delete</button>
  </li>`;
}

function olderView(): View {
  const count = countOlderEntries();
  if (!count) return nothing;
  const remove = (): void => {
    if (confirm("Delete these overrides and comments? This cannot be undone."))
      forgetOlderEntries();
    redraw();
  };
  return html`<li class="row">
    <span>From an earlier version of this page: ${count} ${count > 1 ? "entries" : "entry"}</span>
    <button @click=${remove}>Delete</button>
  </li>`;
}

export function keptReviewsView(): View {
  const kept = keptReviews();
  if (!kept.length && !countOlderEntries()) return nothing;
  return html`<h2>Kept in this browser</h2>
    <p class="quiet">These have what you typed, with that class's names and marks. Delete them on a shared computer.</p>
    <ul class="kept">${kept.map(keptView)} ${olderView()}</ul>`;
}
