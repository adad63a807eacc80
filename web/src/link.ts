/**
 * Writes and reads a link's fragment, which no server is sent: a game, and a place on the page.
 *
 *     #game=pig
 *     #link=2&tab=check&game=pig&set.goal=50&end
 *
 * A game file's own text goes in compressed. Mail and chat programs may cut a long link short, which
 * shows when it starts with `link` and has no `end`. Format 1 had neither of those two.
 */

import lz from "lz-string";

export const TABS = {
  build: "Build",
  handout: "Hand out",
  check: "Check my workbook",
  grade: "Grade a class",
  manual: "Manual",
};
export type Tab = keyof typeof TABS;

export interface Game {
  /** A template, dice notation or, with `text`, the name of a game file. */
  name: string;
  text?: string;
  /** What was typed under Settings, by name. The number of rounds is under ROUNDS. */
  typed: Record<string, string>;
  /** Whether only its own reading of the rules earns full marks. */
  isStrict?: boolean;
}

export interface Place {
  /** "student" is the page that a link for students opens, which has no tabs. */
  tab: Tab | "student";
  /** The manual's page, and a heading on it. */
  page?: string;
  at?: string;
  /** For students: what the assignment prints. */
  due?: string;
  author?: string;
  paper?: string;
}

export const ROUNDS = "rounds";
const FORMAT = "2";
const SETTING = "set.";
const DETAILS = ["page", "at", "due", "author", "paper"] as const;

/** The typed values that count. An emptied field goes back to the game's own value. */
export function filled(typed: Game["typed"]): Game["typed"] {
  return Object.fromEntries(Object.entries(typed).filter(([, value]) => value.trim()));
}

/** Whether a game is a template or notation, with no value changed. */
export function isPlain(game: Game): boolean {
  return game.text === undefined && Object.keys(filled(game.typed)).length === 0;
}

/** Whether there is nothing to keep of a game but its name. */
export function isUntouched(game: Game): boolean {
  return isPlain(game) && !game.isStrict;
}

export function isSameGame(one: Game, other: Game): boolean {
  const inOrder = ({ typed }: Game): string => JSON.stringify(Object.entries(filled(typed)).sort());
  const isSameFile = one.name === other.name && one.text === other.text;
  return (
    isSameFile &&
    inOrder(one) === inOrder(other) &&
    Boolean(one.isStrict) === Boolean(other.isStrict)
  );
}

export function fragmentOf(game: Game, place: Place): string {
  // The tab comes first, so that a link for students is known for one even if it is cut off.
  const fields = new URLSearchParams(place.tab === "build" ? {} : { tab: place.tab });
  fields.set("game", game.name);
  for (const [name, value] of Object.entries(filled(game.typed))) {
    fields.set(name === ROUNDS ? ROUNDS : SETTING + name, value);
  }
  if (game.isStrict) fields.set("strict", "yes");
  for (const name of DETAILS) {
    if (place[name]) fields.set(name, place[name]);
  }
  if (game.text !== undefined) fields.set("text", lz.compressToEncodedURIComponent(game.text));
  const isJustAName = [...fields].length === 1;
  return isJustAName ? `#${fields}` : `#link=${FORMAT}&${fields}&end`;
}

export function linkTo(game: Game, place: Place): string {
  return new URL(fragmentOf(game, place), location.href).href;
}

/** Reads a fragment, which need not name a game. Gives undefined if it has been cut off. */
export function readFragment(fragment: string): { game?: Game; place: Place } | undefined {
  const fields = new URLSearchParams(fragment.slice(1));
  const packed = fields.get("text")?.replaceAll(" ", "+");
  const text =
    packed === undefined ? undefined : (lz.decompressFromEncodedURIComponent(packed) ?? "");
  const lacksItsEnd = fields.has("link") && !fields.has("end");
  const lacksSomeText = text !== undefined && lz.compressToEncodedURIComponent(text) !== packed;
  if (lacksItsEnd || lacksSomeText) return undefined;

  const tabs = [...Object.keys(TABS), "student"] as Place["tab"][];
  const place: Place = { tab: tabs.find((tab) => tab === fields.get("tab")) ?? "build" };
  for (const name of DETAILS) place[name] = fields.get(name) ?? undefined;
  const name = fields.get("game");
  if (!name) return { place };
  const typed = [...fields]
    .filter(([field]) => field === ROUNDS || field.startsWith(SETTING))
    .map(([field, value]) => [field.replace(SETTING, ""), value]);
  return {
    game: { name, text, typed: Object.fromEntries(typed), isStrict: fields.has("strict") },
    place,
  };
}
