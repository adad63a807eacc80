/** What is known of the open game: its description, its exact answers and its best play. */

import { forgetTyped, isInGallery, listeners, noteTitle, request, state } from "./game";
import { isPlain, isSameGame } from "./link";
import { notify } from "./notices";
import { Outcome } from "./outcome";
import { ask } from "./python";
import type { Description, Problem, Results } from "./results";
import { fromSite } from "./site";

const TITLES = {
  "games.describe": "Reading the game",
  "answers.figures": "Finding the exact answers",
  "answers.best_play": "Finding the best play",
};
type Job = keyof typeof TITLES;

export const description = new Outcome<Description>();
export const answers = new Outcome<Results["answers.figures"]>();
export const bestPlay = new Outcome<Results["answers.best_play"]>();
/** A template's answers as the gallery has it, to compare with once its settings have changed. */
export const unchanged = new Outcome<Results["answers.figures"]>();

/** Why the game cannot be played as it stands, or could not be read. */
export function gameProblem(): Problem | undefined {
  const fault = description.isBusy ? undefined : description.value?.fault;
  return description.problem ?? fault ?? undefined;
}

export function isPlayable(): boolean {
  return description.value !== undefined && !gameProblem();
}

export function gameTitle(): string {
  return description.value?.title ?? state.game.title ?? state.game.name;
}

/** Reads the game and, on the Build tab, solves it. What is known already is not found again. */
export function solve(): void {
  find(description, "games.describe").then((found) => found && takeUp(found));
  if (state.place.tab !== "build") return;
  find(answers, "answers.figures");
  find(bestPlay, "answers.best_play");
  const { name } = state.game;
  if (isTemplate() && !isPlain(state.game)) unchanged.get(name, () => prepared("answers.figures"));
  else unchanged.clear();
}

function isTemplate(): boolean {
  return state.game.text === undefined && isInGallery(state.game.name);
}

function find<J extends Job>(
  outcome: Outcome<Results[J]>,
  job: J,
): Promise<Results[J] | undefined> {
  const game = request();
  return outcome.get(game, (signal) => {
    const isBackground = job !== "games.describe";
    const byPython = (): Promise<Results[J]> =>
      ask(job, TITLES[job], game, { signal, isBackground });
    return isTemplate() && isPlain(game) ? prepared(job).catch(byPython) : byPython();
  });
}

/** A job's result for a template with nothing changed, which the site has ready. */
async function prepared<J extends Job>(job: J): Promise<Results[J]> {
  return (await fromSite<Results>(`gallery/${state.game.name}`, "The game"))[job];
}

/** Records the game's title, and drops the typed values that its file has overtaken. */
function takeUp(read: Description): void {
  noteTitle(read.title);
  const lapsed = read.lapsed.filter((name) => Object.hasOwn(state.game.typed, name));
  if (!lapsed.length) return;
  const values = lapsed.map((name) => `${name} = ${state.game.typed[name]}`).join(", ");
  forgetTyped(lapsed);
  const { typed, id } = state.game;
  notify(
    "lapsed",
    `No longer in use, because the game file has changed it or lacks it: ${values}.`,
    {
      isOver: () => state.game.id !== id || !isSameGame({ ...state.game, typed }, state.game),
    },
  );
}

listeners.open.push(() => {
  for (const outcome of [description, answers, bestPlay, unchanged]) outcome.clear();
});
listeners.change.push(() => {
  for (const outcome of [description, answers, bestPlay]) outcome.outdate();
});
listeners.settle.push(solve);
