/**
 * The class that is being graded: its files, its review, and its latest grading.
 *
 * Python is asked again after every change. It is given the class's review.xlsx just as the command
 * finds one in its folder, so the two give the same gradebook.
 */

import { fileOfDeal, findDeal } from "./deals";
import { bytesOf, type Source } from "./downloads";
import { listeners, request, state } from "./game";
import { notify, withdraw } from "./notices";
import { printing } from "./options";
import { Outcome } from "./outcome";
import { ask, forgetGivenUp } from "./python";
import type { Graded, Problem, Student } from "./results";
import {
  type EntryChange,
  type KeptReview,
  keepTyped,
  keepWritten,
  keptReview,
  keptReviews,
  replaceReview,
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
/** Whether the kept reviews and deals must be searched before the next grading. */
let needsLookUp = true;
/** Versions that may be this class's, with where they came from. The instructor must say. */
export let versionsInDoubt: { file: File; from: string } | undefined;
/** The roster for which the instructor last said which versions to use, or to use none. */
let versionsAreFor: File | undefined;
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
  const inUse = review && classReview()?.id; // something was typed in it meanwhile
  review = { id: inUse ?? fitting[0] ?? review?.id ?? newId(), fitting, game: state.game.name };
}

async function lookUpDeal(signal: AbortSignal): Promise<void> {
  const [roster] = given.roster;
  if (!roster || roster === versionsAreFor || given.versions.length) return;
  const deal = await findDeal(state.game.name, roster, signal);
  if (deal)
    versionsInDoubt = { file: fileOfDeal(deal), from: `You dealt versions here (${deal.label}).` };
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
    strict: Boolean(state.game.isStrict),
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
    if (needsLookUp) {
      await lookUpReview(signal);
      await lookUpDeal(signal);
      needsLookUp = false;
    }
    sent = classReview();
    return askWith(sent, signal);
  });
  if (!result) return;
  const hasAllThatWasTyped = isSame(classReview(), sent);
  if (sent && !isFollowing) keepWritten(sent, result);
  shown = { madeFrom: from, kept: hasAllThatWasTyped ? classReview() : sent };
  redraw();
}

function isSame(one: KeptReview | undefined, other: KeptReview | undefined): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** Whether the grading on show has every change, in this tab or another. */
function isShownCurrent(): boolean {
  return shown?.madeFrom === madeFrom() && isSame(shown.kept, classReview());
}

/** How to get one of the class's files, with all that has been typed so far in any tab. */
export function classFile(kind: keyof Graded["files"]): Source {
  const make = async (): ReturnType<Source["make"]> => {
    const result = graded.value && isShownCurrent() ? graded.value : await askWith(classReview());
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
  const mayBeAnotherClass = role === "roster" && given.roster.length > 0;
  if (mayBeAnotherClass) doubtOptions();
  given[role] = files;
  if (role === "versions") settleVersions();
  else forgetReviewInUse();
  forgetGivenUp();
  setOptions({ options_are_right: false });
}

/** Takes the versions that are given now, or the lack of any, as this class's. */
export function settleVersions(): void {
  versionsInDoubt = undefined;
  versionsAreFor = given.roster[0];
  redraw();
}

/** Drops what was chosen for another class or game. The instructor is asked about its versions. */
function doubtOptions(): void {
  const [file] = given.versions;
  versionsInDoubt = file && { file, from: `You last graded with ${file.name}.` };
  versionsAreFor = undefined;
  given.versions = [];
  options.column = "";
}

function forgetReviewInUse(): void {
  review = undefined;
  needsLookUp = true;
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
export function enter(student: Student, typed: EntryChange): boolean {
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
  const isAnotherGame = review !== undefined && review.game !== state.game.name;
  if (isAnotherGame) {
    forgetReviewInUse();
    doubtOptions();
  }
  options.options_are_right = false;
  outdate();
});
whenReviewsChangeElsewhere(() => {
  redraw();
  if (!graded.value || !review) return;
  // If this class has no review yet, the other tab may just have started one.
  needsLookUp ||= !classReview() && !review.fitting.length;
  if (needsLookUp || classReview()?.file !== shown?.kept?.file) grade(true);
});
