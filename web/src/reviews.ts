/**
 * The reviews that this browser keeps: one for each class in which the instructor has typed something.
 *
 * Each is the review.xlsx that `grade` wrote, and only Python reads it. What is typed waits beside it,
 * until the next grading has written that into the file.
 */

import { classLabel } from "./deals";
import type { Entry, Graded, Student } from "./results";
import { browser, whenChangedElsewhere } from "./storage";

/** Some of an entry. An empty `earlier` dismisses what was typed for the student's earlier work. */
export type EntryChange = Partial<Entry> & { earlier?: [] };

export interface KeptReview {
  id: string;
  /** Which game and class it is for, in words. */
  label: string;
  /** review.xlsx, in base64. */
  file: string;
  /** What is not in the file yet, by student ID, as `dicebook.grade` takes its `reviews`. */
  waiting: Record<string, EntryChange & Pick<Student, "name" | "work">>;
  /** When it last changed, in milliseconds. */
  time: number;
}

const KEPT = "reviews.2.";
/** Version 1.0.0 kept entries by game and student ID alone, so their class is not known. */
const KEPT_IN_FORMAT_1 = "reviews";
type InFormat1 = [game: string, byId: Record<string, EntryChange>][];

export function keptReview(id: string): KeptReview | undefined {
  return browser.recall<KeptReview>(KEPT + id);
}

/** Every kept review, with the latest first. */
export function keptReviews(): KeptReview[] {
  return browser.recallAll<KeptReview>(KEPT).sort((one, other) => other.time - one.time);
}

export function forgetReview(id: string): void {
  browser.keep(KEPT + id, undefined);
}

export function whenReviewsChangeElsewhere(listener: () => void): void {
  whenChangedElsewhere(KEPT, listener);
}

function reviewOf(id: string, { game, students, files }: Graded): KeptReview {
  return {
    id,
    label: classLabel(game, students),
    file: files.review.data,
    waiting: {},
    time: Date.now(),
  };
}

/** Keeps a grading's review in place of any other with this identity, unless it has nothing typed. */
export function replaceReview(
  id: string,
  graded: Graded,
  waiting: KeptReview["waiting"] = {},
): void {
  const isEmpty = !Object.keys(graded.entries).length && !Object.keys(waiting).length;
  browser.keep(KEPT + id, isEmpty ? undefined : { ...reviewOf(id, graded), waiting });
}

/** Keeps what was typed for a student of a graded class. Says whether the browser took it. */
export function keepTyped(
  id: string,
  graded: Graded,
  student: Student,
  typed: EntryChange,
): boolean {
  const kept = keptReview(id) ?? reviewOf(id, graded);
  const entry = { ...kept.waiting[student.id], ...typed, name: student.name, work: student.work };
  const waiting = { ...kept.waiting, [student.id]: entry };
  return browser.keep(KEPT + id, { ...kept, waiting, time: Date.now() });
}

/** Keeps the review that a grading wrote from `sent`. Whatever was typed since then goes on waiting. */
export function keepWritten(sent: KeptReview, graded: Graded): void {
  const kept = keptReview(sent.id);
  const wasReplacedMeanwhile = kept?.file !== sent.file;
  if (wasReplacedMeanwhile || !Object.keys(sent.waiting).length) return;
  const typedSince = Object.entries(kept.waiting).filter(
    ([id, entry]) => JSON.stringify(entry) !== JSON.stringify(sent.waiting[id]),
  );
  replaceReview(sent.id, graded, Object.fromEntries(typedSince));
}

// Format 1

function format1(): InFormat1 {
  return browser.recall<InFormat1>(KEPT_IN_FORMAT_1) ?? [];
}

function hasAnything({ override, report, comment }: EntryChange): boolean {
  return typeof override === "number" || typeof report === "number" || Boolean(comment);
}

/** The entries of version 1.0.0 for a game, by student ID. */
export function olderEntries(game: string): Map<string, EntryChange> {
  const entries = Object.entries(new Map(format1()).get(game) ?? {});
  return new Map(entries.filter(([, typed]) => hasAnything(typed)));
}

export function countOlderEntries(): number {
  return format1().reduce((count, [game]) => count + olderEntries(game).size, 0);
}

export function forgetOlderEntry(game: string, id: string): void {
  const all = format1();
  delete new Map(all).get(game)?.[id];
  browser.keep(KEPT_IN_FORMAT_1, all);
}

export function forgetOlderEntries(): void {
  browser.keep(KEPT_IN_FORMAT_1, undefined);
}
