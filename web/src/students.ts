/** The list of a class, in which each student opens to their feedback and the instructor's entry. */

import { html, nothing, type TemplateResult } from "lit-html";
import { repeat } from "lit-html/directives/repeat.js";
import { classReview, enter, grade } from "./class";
import { notify, withdraw } from "./notices";
import type { Entry, Graded, Student } from "./results";
import { redraw, type View } from "./screen";
import { textOf } from "./widgets";

/** The rows that are open, by `keyOf`. */
const opened = new Set<string>();

/** Tells a student from any other, even one of another class with the same ID. */
function keyOf({ id, name, work }: Student): string {
  return JSON.stringify([id, name, work]);
}

/** The student's entry as it was last graded, with whatever has been typed since. */
function entryOf(student: Student): Entry {
  return { ...student.entry, ...classReview()?.waiting[student.id] };
}

function markView(
  student: Student,
  name: "override" | "report",
  label: string,
  highest: number,
): TemplateResult {
  const counting = String(entryOf(student)[name] ?? "");
  const set = (event: Event): void => {
    const input = event.target as HTMLInputElement;
    if (input.validity.valid) {
      withdraw("mark");
      enter(student, { [name]: input.value ? Number(input.value) : null });
      grade();
      return;
    }
    const cause = `${input.value || "That"} is not a mark from 0 to ${highest}`;
    notify("mark", `${cause}, so it was not used for ${student.name}.`, {
      isProblem: true,
      isOver: () => !input.isConnected,
    });
    input.value = counting; // the field shows only what counts
  };
  return html`<label class="field mark">${label}
    <input type="number" step="any" min="0" max=${highest} .value=${counting} @change=${set}>
  </label>`;
}

/** What was typed for work that the student has since replaced, which no longer counts. */
function earlierView(student: Student): View {
  if (!student.earlier.length) return nothing;
  const dismiss = (): void => {
    enter(student, { earlier: [] });
    grade();
  };
  return html`<div class="concern">
    ${student.earlier.map((entry) => html`<p>For earlier work: ${entry}</p>`)}
    <p><button @click=${dismiss}>Discard the earlier entry</button> Then dicebook's mark counts, unless you type one.</p>
  </div>`;
}

/** The concerns about a student, and the fields of their entry: two marks and a comment. */
function entryView(student: Student, { outOf, highestMark }: Graded): TemplateResult {
  const setComment = (event: Event): boolean => enter(student, { comment: textOf(event) });
  return html`${student.concerns.map((concern) => html`<p class="concern">${concern}</p>`)} ${earlierView(student)}
    <div class="row review">
      ${markView(student, "override", `Override, out of ${outOf}`, highestMark)}
      ${markView(student, "report", "Report marks, to add", highestMark)}
      <label class="field comment">Comment, which the student sees
        <textarea rows="2" .value=${entryOf(student).comment} @input=${setComment} @change=${() => grade()}></textarea>
      </label>
    </div>`;
}

function studentView(student: Student, graded: Graded): TemplateResult {
  const { id, name, status, mark, signs, page } = student;
  const isOpen = opened.has(keyOf(student));
  const toggle = (event: Event): void => {
    if ((event.target as HTMLDetailsElement).open) opened.add(keyOf(student));
    else opened.delete(keyOf(student));
    redraw();
  };
  const inside = (): TemplateResult =>
    html`${entryView(student, graded)}<inner-page class="feedback" .page=${page}></inner-page>`;
  return html`<details class="student" ?open=${isOpen} @toggle=${toggle}>
    <summary>
      <span class="name">${name} <span class="quiet">${id}</span></span>
      <span class="signs">
        ${status === "graded" ? nothing : html`<span class=${status === "needs a person" ? "urgent" : ""}>${status}</span>`}
        ${signs.map((sign) => html`<span>${sign}</span>`)}
      </span>
      <strong>${mark ?? "–"}</strong>
    </summary>
    ${isOpen ? inside() : nothing}
  </details>`;
}

export function studentsView(graded: Graded): TemplateResult {
  return html`<div class="students">${repeat(graded.students, keyOf, (student) => studentView(student, graded))}</div>`;
}
