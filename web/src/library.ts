/**
 * The games that this browser keeps. Each has an identity apart from its name, so none replaces another.
 *
 * A template or dice notation is "ready": it has one identity, under which only its settings are kept.
 */

import { type Game, isUntouched, ROUNDS } from "./link";
import { browser, newId, whenChangedElsewhere } from "./storage";

export interface KeptGame extends Game {
  /** Empty for a game that is not to be kept, as on the page for students. */
  id: string;
  /** For each typed value, what the game file had when it was typed. */
  typedOver: Record<string, string>;
  /** The title in its file, once that has been read. */
  title?: string;
  isFromLink?: boolean;
}

/** A game as version 1.0.0 kept it, under its name. */
interface InFormat1 {
  game: string;
  text?: string;
  settings: Record<string, string>;
  rounds?: number;
}

const KEPT = "games.2.";
const KEPT_IN_FORMAT_1 = "game.";
const READY = "ready:";

export function keptGame(id: string): KeptGame | undefined {
  return browser.recall<KeptGame>(KEPT + id);
}

export function keptGames(): KeptGame[] {
  return browser.recallAll<KeptGame>(KEPT);
}

/** A template or dice notation, with the settings that were last typed for it. */
export function readyGame(name: string): KeptGame {
  return keptGame(READY + name) ?? { id: READY + name, name, typed: {}, typedOver: {} };
}

export function isReady(game: KeptGame): boolean {
  return game.id.startsWith(READY);
}

/** Gives a game an identity of its own. It is not kept yet. */
export function asNew(game: Game & Partial<KeptGame>): KeptGame {
  return { typedOver: {}, ...game, id: newId() };
}

/** Keeps a game, and says whether the browser took it. */
export function keepGame(game: KeptGame): boolean {
  if (!game.id) return false;
  const hasNothingToKeep = isReady(game) && isUntouched(game);
  return browser.keep(KEPT + game.id, hasNothingToKeep ? undefined : game);
}

export function forgetGame(game: KeptGame): void {
  browser.keep(KEPT + game.id, undefined);
}

export function whenGamesChangeElsewhere(listener: () => void): void {
  whenChangedElsewhere(KEPT, listener);
}

/** Moves the games of format 1 into format 2. Each old copy goes only once the new one is safe. */
export function migrateGames(): void {
  for (const { game: name, text, settings, rounds } of browser.recallAll<InFormat1>(
    KEPT_IN_FORMAT_1,
  )) {
    const typed =
      rounds === undefined ? { ...settings } : { ...settings, [ROUNDS]: String(rounds) };
    const game = text === undefined ? { ...readyGame(name), typed } : asNew({ name, text, typed });
    if (keepGame(game)) browser.keep(KEPT_IN_FORMAT_1 + name, undefined);
  }
}
