/** Shows the reviews and deals that this browser keeps: which is in use, and how to save or delete each. */

import { html, nothing, type TemplateResult } from "lit-html";
import { live } from "lit-html/directives/live.js";
import {
  chooseReview,
  classFile,
  classReview,
  enter,
  grade,
  graded,
  review,
  setOptions,
} from "./class";
import { forgetDeal, type KeptDeal, keptDeals } from "./deals";
import { alreadyMade, downloadButton, type Source } from "./downloads";
import type { Graded, Student } from "./results";
import {
  countOlderEntries,
  type EntryChange,
  forgetOlderEntries,
  forgetOlderEntry,
  forgetReview,
  type KeptReview,
  keptReviews,
  olderEntries,
} from "./reviews";
import { redraw, type View } from "./screen";
import { textOf } from "./widgets";

/** The reviews for which the instructor has said that the entries of version 1.0.0 are not meant. */
const declined = new Set<string>();

function named({ label, time }: KeptReview | KeptDeal): string {
  return `${label} (${new Date(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" })})`;
}

/** Says which review the class has, and offers its others, and a new one for a new assignment. */
export function reviewInUseView(): View {
  const inUse = classReview();
  const own = keptReviews().filter(({ id }) => id === inUse?.id || review?.fitting.includes(id));
  if (!own.length) return nothing;
  return html`<label class="field review-in-use">The review in use
    <select @change=${(event: Event) => chooseReview(textOf(event) || undefined)}>
      ${own.map((kept) => html`<option value=${kept.id} .selected=${live(kept.id === inUse?.id)}>${named(kept)}</option>`)}
      <option value="" .selected=${live(!inUse)}>Start afresh, as for a new assignment</option>
    </select>
  </label>`;
}

function inWords({ override, report, comment }: EntryChange): string {
  const said = [];
  if (typeof override === "number") said.push(`override ${override}`);
  if (typeof report === "number") said.push(`report mark ${report}`);
  if (comment) said.push(`“${comment}”`);
  return said.join(", ");
}

/** Asks whether the entries that version 1.0.0 kept for these IDs are this class's. Undefined if there are none. */
export function olderEntriesQuestion({ game, students: all }: Graded): TemplateResult | undefined {
  const older = olderEntries(game);
  const students = all.filter(({ id }) => older.has(id));
  const id = review?.id ?? "";
  if (!students.length || declined.has(id)) return undefined;
  const entryFor = (student: Student): EntryChange => older.get(student.id) ?? {};
  const accept = (): void => {
    for (const student of students) {
      const isSafe = enter(student, entryFor(student));
      if (isSafe) forgetOlderEntry(game, student.id);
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

function reviewView(kept: KeptReview): TemplateResult {
  const remove = (): void => {
    if (!confirm(`Delete your overrides and comments for ${kept.label}? This cannot be undone.`))
      return;
    const wasInUse = kept.id === review?.id;
    forgetReview(kept.id);
    if (wasInUse) setOptions({});
    redraw();
  };
  return html`<li class="row">
    <span>The review for ${named(kept)}</span>
    ${downloadButton("Save a copy", copyOf(kept))}
    <button @click=${remove}>Delete</button>
  </li>`;
}

/** A review's file. Only grading its class can put the very latest entries in it. */
function copyOf(kept: KeptReview): Source {
  if (kept.id === review?.id && graded.value && !graded.problem) return classFile("review");
  const names = Object.values(kept.waiting).map(({ name }) => name);
  const lacking = `This copy lacks what you last typed for ${names.join("; ")}. Grade that class to get all of it.`;
  const made = {
    file: { name: "review.xlsx", data: kept.file },
    warnings: names.length ? [lacking] : [],
  };
  return { make: async () => made, madeFrom: () => kept.id };
}

function dealView(deal: KeptDeal): TemplateResult {
  const remove = (): void => {
    if (confirm(`Delete the versions for ${deal.label}? You need them to grade that class.`))
      forgetDeal(deal.id);
    redraw();
  };
  return html`<li class="row">
    <span>The versions for ${named(deal)}</span>
    ${downloadButton("Save a copy", alreadyMade(deal.versions))}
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

export function keptView(): View {
  const kept = keptReviews();
  const deals = keptDeals();
  if (!kept.length && !deals.length && !countOlderEntries()) return nothing;
  return html`<h2>Kept in this browser</h2>
    <p class="quiet">These have students' names, and a review has their marks. Delete them on a shared computer.</p>
    <ul class="kept">${kept.map(reviewView)} ${deals.map(dealView)} ${olderView()}</ul>`;
}
