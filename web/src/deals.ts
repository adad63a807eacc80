/**
 * The deals that this browser keeps: for each class that was dealt versions, its versions.csv.
 * So students keep their numbers when a class is dealt again, and grading can ask about them.
 */

import { bytesOf } from "./downloads";
import { ask } from "./python";
import type { Dealt, Download } from "./results";
import { browser } from "./storage";

export interface KeptDeal {
  id: string;
  /** The game's name. */
  game: string;
  /** Which game and class it is for, in words. */
  label: string;
  /** The values that were dealt, as they were typed, by name. */
  vary: Record<string, string>;
  versions: Download;
  students: Pick<Dealt, "id" | "name" | "idAndName">[];
  /** When it was dealt, in milliseconds. */
  time: number;
}

const KEPT = "deals.2.";

/** Every kept deal, with the latest first. */
export function keptDeals(): KeptDeal[] {
  return browser.recallAll<KeptDeal>(KEPT).sort((one, other) => other.time - one.time);
}

export function keepDeal(
  deal: Pick<KeptDeal, "id" | "game" | "vary" | "versions">,
  dealt: Dealt[],
): void {
  const students = dealt.map(({ id, name, idAndName }) => ({ id, name, idAndName }));
  const label = classLabel(deal.game, students);
  browser.keep(KEPT + deal.id, { ...deal, label, students, time: Date.now() } satisfies KeptDeal);
}

export function forgetDeal(id: string): void {
  browser.keep(KEPT + id, undefined);
}

export function fileOfDeal({ versions }: KeptDeal): File {
  return new File([bytesOf(versions.data)], versions.name);
}

/** Has Python find the deal of a game that was for the class on a roster, if there is one. */
export async function findDeal(
  game: string,
  roster: File,
  signal: AbortSignal,
): Promise<KeptDeal | undefined> {
  const deals = keptDeals().filter((deal) => deal.game === game);
  if (!deals.length) return undefined;
  const path = `given/roster/${roster.name}`;
  const options = {
    roster: path,
    classes: deals.map(({ students }) => students),
  };
  const found = await ask(
    "handouts.find_deal",
    "Looking for versions",
    { options },
    { files: { [path]: roster }, signal },
  );
  return found === null ? undefined : deals[found];
}

/** Names a game and a class, as in "pig: Alpha Red and 29 more". */
export function classLabel(game: string, students: { name: string }[]): string {
  const [first] = students.map(({ name }) => name).sort();
  return students.length > 1
    ? `${game}: ${first} and ${students.length - 1} more`
    : `${game}: ${first}`;
}
