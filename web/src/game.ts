/**
 * The game that all the tabs are about: opening one, and changing it.
 *
 * The address always has the whole game, so it can be passed on. But each entry of the history also
 * has the game's identity, which no link has. So Back and Reload open the kept game as it is now,
 * while a link opens as a copy.
 */

import {
  asNew,
  forgetGame,
  isReady,
  type KeptGame,
  keepGame,
  keptGame,
  keptGames,
  readyGame,
  whenGamesChangeElsewhere,
} from "./library";
import {
  filled,
  fragmentOf,
  type Game,
  isSameGame,
  isUntouched,
  type Place,
  readFragment,
} from "./link";
import { notify } from "./notices";
import { Outcome } from "./outcome";
import type { Description, Listed } from "./results";
import { redraw } from "./screen";
import { fromSite } from "./site";
import { browser } from "./storage";

/** The game that opens first. */
const ASSIGNMENT = "difference";
/** A pause this long in the editor starts the solving. */
const TYPING_MS = 400;

export const state = {
  game: { id: "", name: "", typed: {}, typedOver: {} } as KeptGame,
  place: { tab: "build" } as Place,
  isLinkCutOff: false,
  /** Counts the games opened. It stays the same when an edit makes a template one's own. */
  opening: 0,
};
export const gallery = new Outcome<Listed[]>();
/** What other modules do when another game opens, when the game changes, and when it has settled. */
export const listeners = {
  open: [] as (() => void)[],
  change: [] as (() => void)[],
  settle: [] as (() => void)[],
};
let pause: ReturnType<typeof setTimeout> | undefined;

export function loadGallery(): Promise<unknown> {
  return gallery.get("index", () => fromSite("gallery/index", "The list of games"));
}

export function isInGallery(name: string): boolean {
  return gallery.value?.some((listed) => listed.name === name) ?? false;
}

/** The game as Python's jobs take it. */
export function request(): Game & Pick<KeptGame, "typedOver"> {
  const { name, text, typed, typedOver } = state.game;
  return { name, text, typed: filled(typed), typedOver };
}

// Opening a game

/** Opens the game and the place that the address names. */
export function followAddress(): void {
  const link = readFragment(location.hash);
  state.isLinkCutOff = !link;
  redraw();
  if (!link) return;
  state.place = link.place;
  open(gameAt(link.game, link.place));
}

/** What `settle` puts in an entry of the history. */
interface Visited {
  id: string;
  /** Whether the browser was refusing to keep things, so that the address may be the only copy. */
  isUnsaved: boolean;
}

function gameAt(linked: Game | undefined, place: Place): KeptGame {
  if (!linked) return state.game.id ? state.game : readyGame(ASSIGNMENT); // only a tab is named
  if (place.tab === "student") return { ...linked, id: "", typedOver: {} };
  const visited: Visited | null = history.state;
  const wasLostByReloading = visited?.isUnsaved && browser.isWorking;
  if (!visited?.id || wasLostByReloading) return copyFromLink(linked);
  const wasOpen = { ...linked, id: visited.id, typedOver: {} };
  if (isReady(wasOpen)) return readyGame(linked.name);
  return keptGame(visited.id) ?? wasOpen; // unless it has been deleted
}

/** Keeps a link's game as a copy, unless there is such a copy already, or nothing to lose. */
function copyFromLink(linked: Game): KeptGame {
  const isPlainTemplate = isUntouched(linked) && isInGallery(linked.name);
  if (isPlainTemplate && isUntouched(readyGame(linked.name))) return readyGame(linked.name);
  const earlier = keptGames().find((game) => game.isFromLink && isSameGame(game, linked));
  const copy = earlier ?? asNew({ ...linked, isFromLink: true });
  if (!isPlainTemplate) keepGame(copy);
  return copy;
}

/** Opens a game, so that Back returns to the one before. */
export function goTo(game: KeptGame): void {
  history.pushState(null, "");
  open(game);
}

/** Keeps and opens a game file. */
export function addGame(name: string, text: string): void {
  const game = asNew({ name, text, typed: {} });
  keepGame(game);
  goTo(game);
}

export function deleteGame(): void {
  forgetGame(state.game);
  open(readyGame(ASSIGNMENT));
}

function open(game: KeptGame): void {
  const isAnother = game.id ? game.id !== state.game.id : !isSameGame(game, state.game);
  if (isAnother) {
    state.opening++;
    for (const listener of listeners.open) listener();
  }
  use(game);
}

// Changing it. Each change starts from the kept game, which another tab may have changed.

function latest(): KeptGame {
  return keptGame(state.game.id) ?? state.game;
}

function change(game: KeptGame, afterAPause = false): void {
  keepGame(game);
  use(game, afterAPause);
}

/** Takes what was typed under Settings, in a field whose value in the game file is `own`. */
export function typeValue(name: string, text: string, own: string): void {
  const game = latest();
  const typed = { ...game.typed, [name]: text };
  change({ ...game, typed, typedOver: { ...game.typedOver, [name]: own } });
}

export function setStrict(isStrict: boolean): void {
  change({ ...latest(), isStrict });
}

/** Goes back to the game file's own values for some names. The file itself is never touched. */
export function forgetTyped(names: string[]): void {
  const game = latest();
  const without = (values: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).filter(([name]) => !names.includes(name)));
  change({ ...game, typed: without(game.typed), typedOver: without(game.typedOver) });
}

/** Takes a new text for the game file. `before` is the game as it was last read, if it has been. */
export function editFile(text: string, before: Description | undefined): void {
  let game = latest();
  if (game.text !== state.game.text) {
    game = asNew(state.game);
    const { opening } = state;
    notify("two-tabs", "Another tab has changed this game too. Both are kept, under Your games.", {
      isOver: () => state.opening !== opening,
    });
  } else if (game.text === undefined) {
    // It keeps the template's name, so that a class's review and versions still fit it.
    game = asNew({ ...game, name: before?.name ?? game.name, isFromLink: false });
  }
  // Values that came by link were typed over the file as it stood until now.
  const ownValues = Object.fromEntries(before?.fields.map(({ name, own }) => [name, own]) ?? []);
  const canPause = game.id === state.game.id; // a new identity must reach the history at once
  const typedOver = { ...onlyTyped(ownValues, game), ...game.typedOver };
  change({ ...game, text, typedOver }, canPause);
}

function onlyTyped(values: Record<string, string>, game: Game): Record<string, string> {
  const entries = Object.entries(values);
  return Object.fromEntries(entries.filter(([name]) => Object.hasOwn(game.typed, name)));
}

/** Records the title that the game's file has, for the list of games. */
export function noteTitle(title: string): void {
  state.game = { ...state.game, title };
  const kept = keptGame(state.game.id);
  if (kept && !isReady(kept) && isSameGame(kept, state.game)) keepGame({ ...kept, title });
}

/** Makes a game the current one. It settles at once, or after a pause in typing. */
function use(game: KeptGame, afterAPause = false): void {
  const hasChanged = !isSameGame(game, state.game);
  state.game = game;
  if (hasChanged) {
    for (const listener of listeners.change) listener();
  }
  clearTimeout(pause);
  if (afterAPause) pause = setTimeout(settle, TYPING_MS);
  else settle();
  redraw();
}

function settle(): void {
  const visited: Visited = { id: state.game.id, isUnsaved: !browser.isWorking };
  history.replaceState(visited, "", fragmentOf(state.game, state.place));
  for (const listener of listeners.settle) listener();
}

whenGamesChangeElsewhere(() => {
  redraw(); // for the list of games
  const current = state.game;
  // A ready game with nothing typed is not kept at all. A deleted game stays open, and is not lost.
  const game = isReady(current) ? readyGame(current.name) : latest();
  if (state.isLinkCutOff || isSameGame(game, current)) return;
  use(game, true);
  notify("two-tabs", "This game was changed in another tab, and this tab has followed.", {
    isOver: () => !isSameGame(state.game, game),
  });
});
