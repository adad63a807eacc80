/**
 * The class that is being graded: its files, its review, and its latest grading.
 *
 * Python is asked again after every change. It is given the class's review.xlsx just as the command
 * finds one in its folder, so the two give the same gradebook.
 */

import { bytesOf, type Source } from "./downloads";
import { listeners, request, state } from "./game";
import { notify, withdraw } from "./notices";
import { marking, onStrictness, printing } from "./options";
import { Outcome } from "./outcome";
import { ask, forgetGivenUp } from "./python";
import type { Graded, Problem, Student } from "./results";
import {
  type KeptReview,
  keepTyped,
  keepWritten,
  keptReview,
  keptReviews,
  replaceReview,
  type Typed,
  whenReviewsChangeElsewhere,
} from "./reviews";
import { redraw } from "./screen";
import { newId } from "./storage";

export type Role = "hand_ins" | "roster" | "versions";

export const graded = new Outcome<Graded>();
export const given: Record<Role, File[]> = { hand_ins: [], roster: [], versions: [] };
/** `options_are_right` is whether to go on although most of the class fits other settings. */
export const options = { column: "", options_are_right: false };
/** The identity of the class's review, and of all the kept ones that fit it. Unknown until looked up. */
export let review: { id: string; fitting: string[]; game: string } | undefined;
/** Counts the instructor's changes, to tell whether a grading is still the one on show. */
let changes = 0;
/** The grading on show: what it was made from, and its review as that is now kept. */
let shown: { madeFrom: string; kept?: KeptReview } | undefined;

export function isComplete(): boolean {
  return given.hand_ins.length > 0 && given.roster.length > 0;
}

export function classReview(): KeptReview | undefined {
  return review && keptReview(review.id);
}

function madeFrom(): string {
  return JSON.stringify([request(), printing, changes]);
}

/** The chosen files by their paths on Python's own disk, and each role's file or folder there. */
function classFiles(): { files: Record<string, File>; paths: Record<string, string> } {
  const files: Record<string, File> = {};
  const paths: Record<string, string> = {};
  for (const [role, own] of Object.entries(given)) {
    for (const file of own) {
      files[`given/${role}/${file.name}`] = file;
      paths[role] = own.length > 1 ? `given/${role}` : `given/${role}/${file.name}`;
    }
  }
  return { files, paths };
}

function fileOf(kept: KeptReview): File {
  return new File([bytesOf(kept.file)], "review.xlsx");
}

/** Has Python find this class's review among those that are kept. With none, it gets a new one. */
async function lookUpReview(signal: AbortSignal): Promise<void> {
  const kept = keptReviews();
  let fitting: string[] = [];
  if (kept.length) {
    const { files, paths } = classFiles();
    const ids = new Map(kept.map(({ id }) => [`kept/${id}`, id]));
    for (const one of kept) files[`kept/${one.id}`] = fileOf(one);
    const asked = { ...request(), options: { ...paths, kept: [...ids.keys()] } };
    const found = await ask("marking.find_reviews", "Looking for your review", asked, {
      files,
      signal,
    });
    fitting = found.flatMap((path) => ids.get(path) ?? []);
  }
  review = { id: fitting[0] ?? newId(), fitting, game: state.game.name };
}

function askToGrade(
  file: File | undefined,
  reviews: object,
  signal?: AbortSignal,
): Promise<Graded> {
  const { files, paths } = classFiles();
  if (file) files["out/review.xlsx"] = file;
  const all = {
    ...paths,
    ...printing,
    ...marking,
    ...options,
    column: options.column || null,
    reviews,
  };
  return ask(
    "marking.grade",
    "Grading the class",
    { ...request(), options: all },
    { files, signal },
  );
}

function askWith(kept: KeptReview | undefined, signal?: AbortSignal): Promise<Graded> {
  return askToGrade(kept && fileOf(kept), kept?.waiting ?? {}, signal);
}

/** Grades the class. A tab that only follows another leaves the kept review to that one. */
export async function grade(isFollowing = false): Promise<void> {
  redraw();
  if (!isComplete()) return;
  const from = madeFrom();
  let sent: KeptReview | undefined;
  const result = await graded.redo(async (signal) => {
    if (!review) await lookUpReview(signal);
    sent = classReview();
    return askWith(sent, signal);
  });
  if (!result) return;
  const isAsSent = JSON.stringify(classReview()) === JSON.stringify(sent);
  if (sent && !isFollowing) keepWritten(sent, result);
  shown = { madeFrom: from, kept: isAsSent ? classReview() : sent };
  redraw();
}

/** How to get one of the class's files, with all that has been typed so far in any tab. */
export function classFile(kind: keyof Graded["files"]): Source {
  const make = async (): ReturnType<Source["make"]> => {
    const kept = classReview();
    const isUpToDate = JSON.stringify(shown) === JSON.stringify({ madeFrom: madeFrom(), kept });
    const result = isUpToDate && graded.value ? graded.value : await askWith(kept);
    return { file: result.files[kind] };
  };
  return { make, madeFrom };
}

// The instructor's changes

/** Drops the marks on show, which no longer hold. */
function outdate(): void {
  changes++;
  graded.clear();
}

export function giveFiles(role: Role, files: File[]): void {
  given[role] = files;
  if (role !== "versions") review = undefined;
  forgetGivenUp();
  setOptions({ options_are_right: false });
}

export function setOptions(changed: Partial<typeof options>): void {
  Object.assign(options, changed);
  outdate();
  grade();
}

/** Turns to another of the class's reviews, or with no identity to a new one. */
export function chooseReview(id = newId()): void {
  if (review) review = { ...review, id, fitting: [...new Set([...review.fitting, review.id])] };
  setOptions({});
}

/** Keeps what was typed for a student, and says whether the browser took it. It counts once graded. */
export function enter(student: Student, typed: Typed): boolean {
  if (!review || !graded.value) return false;
  changes++;
  redraw();
  return keepTyped(review.id, graded.value, student, typed);
}

/** Makes a review.xlsx the class's review. It asks first if that changes what was typed here. */
export async function loadReview(file: File): Promise<void> {
  withdraw("review");
  const from = madeFrom();
  const refuse = (why: string): void => {
    const then = madeFrom();
    notify("review", `${file.name} was not loaded. ${why}`, {
      isProblem: true,
      isOver: () => madeFrom() !== then,
    });
  };
  let loaded: Graded;
  try {
    loaded = await askToGrade(file, {});
  } catch (problem) {
    return refuse((problem as Problem).message);
  }
  if (!review || madeFrom() !== from)
    return refuse("Something changed meanwhile, so load it again.");
  const question = questionBeforeLoading(loaded);
  if (question && !confirm(question)) return;
  replaceReview(review.id, loaded);
  setOptions({});
}

function questionBeforeLoading(loaded: Graded): string | undefined {
  const kept = classReview();
  if (!kept) return undefined;
  if (!graded.value || graded.problem)
    return "Replace this class's review in this browser with the file?";
  const entries = Object.entries(graded.value.entries);
  const changed = entries
    .filter(([who, entry]) => loaded.entries[who] !== entry)
    .map(([who]) => who);
  const names = [...changed, ...Object.values(kept.waiting).map(({ name }) => name)];
  if (!names.length) return undefined;
  return `The file changes or clears what you typed for ${names.join("; ")}. Use the file?`;
}

listeners.change.push(() => {
  if (review?.game !== state.game.name) review = undefined;
  options.options_are_right = false;
  outdate();
});
onStrictness.push(() => {
  options.options_are_right = false;
  outdate();
  if (state.place.tab === "grade") grade();
});
whenReviewsChangeElsewhere(() => {
  redraw();
  if (!graded.value || !review) return;
  const hadNone = !shown?.kept && !review.fitting.length;
  if (hadNone) review = undefined; // the other tab may have started this class's review
  if (hadNone || classReview()?.file !== shown?.kept?.file) grade(true);
});
