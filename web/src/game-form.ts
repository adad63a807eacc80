/** The panel beside every tab: choosing the game, and its settings. */

import { html, nothing, type TemplateResult } from "lit-html";
import { live } from "lit-html/directives/live.js";
import {
  deleteGame,
  forgetTyped,
  gallery,
  goTo,
  isInGallery,
  listeners,
  loadGallery,
  state,
  typeValue,
} from "./game";
import { openFile, startGame } from "./game-file";
import { isReady, type KeptGame, keptGames, readyGame } from "./library";
import { filled, linkTo } from "./link";
import { problemView } from "./notices";
import { Outcome } from "./outcome";
import { ask } from "./python";
import type { Description, Field, Listed } from "./results";
import type { View } from "./screen";
import { answers, description, gameProblem, gameTitle } from "./solving";
import { chooser, copy, textOf } from "./widgets";

const isWide = matchMedia("(min-width: 56rem)").matches;
/** The reading of what was last typed in the dice box. The game changes only if it can be read. */
const dice = new Outcome<Description>();
listeners.open.push(() => dice.clear());

/** Whether a game is the gallery's own entry, and not a copy of it. */
function isGalleryEntry(game: KeptGame): boolean {
  return isReady(game) && isInGallery(game.name);
}

/** The games that are not the gallery's: those kept in this browser, and the open one. */
function ownGames(): KeptGame[] {
  const games = keptGames();
  if (!games.some(({ id }) => id === state.game.id)) games.push(state.game);
  return games.filter((game) => !isGalleryEntry(game));
}

/** What the list calls a game of one's own, before any number is added to tell it from another. */
function labelOf(game: KeptGame): string {
  const title = game.title ?? game.name;
  if (game.isFromLink) {
    const values = Object.entries(filled(game.typed)).map(([name, value]) => `${name} = ${value}`);
    return `${[title, ...(game.text === undefined ? values : [])].join(", ")} (from a link)`;
  }
  const isTemplatesTitle = gallery.value?.some((listed) => listed.title === title);
  return isTemplatesTitle ? `${title} (your copy)` : title;
}

/** The gallery's templates as the options of a menu, under what they teach. */
function templatesView(option: (listed: Listed) => TemplateResult): TemplateResult[] {
  const listed = gallery.value ?? [];
  const topics = [...new Set(listed.map(({ teaches }) => teaches))].sort();
  return topics.map(
    (topic) =>
      html`<optgroup label=${topic}>${listed.filter(({ teaches }) => teaches === topic).map(option)}</optgroup>`,
  );
}

function gamesView(): TemplateResult {
  const own = ownGames();
  const labels = own.map(labelOf);
  const option = (id: string, label: string): TemplateResult =>
    html`<option value=${id} .selected=${live(id === state.game.id)}>${label}</option>`;
  const ownOptions = own.map((game, at) => {
    const namesakesBefore = labels.slice(0, at).filter((label) => label === labels[at]).length;
    return option(
      game.id,
      namesakesBefore ? `${labels[at]} ${namesakesBefore + 1}` : `${labels[at]}`,
    );
  });
  const choose = (event: Event): void => {
    const templates = (gallery.value ?? []).map(({ name }) => readyGame(name));
    const game = [...ownGames(), ...templates].find(({ id }) => id === textOf(event));
    if (game) goTo(game);
  };
  return html`<label class="field">Game
      <select @change=${choose}>
        ${own.length ? html`<optgroup label="Your games">${ownOptions}</optgroup>` : nothing}
        ${templatesView(({ name, title }) => option(readyGame(name).id, title))}
      </select>
    </label>
    ${problemView(gallery.problem, loadGallery)}`;
}

function diceView(): TemplateResult {
  const submit = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    const name = String(new FormData(event.target as HTMLFormElement).get("dice")).trim();
    if (!name) return;
    const read = await dice.redo((signal) =>
      ask("games.describe", "Reading the dice", { name }, { signal }),
    );
    if (read) goTo(readyGame(isInGallery(read.name) ? read.name : name));
  };
  return html`<form class="row joined" @submit=${submit} @input=${() => dice.clear()}>
      <label class="field">Or type some dice
        <input name="dice" placeholder="such as 2d6+3" autocapitalize="off" autocomplete="off" spellcheck="false"
          aria-invalid=${Boolean(dice.problem)}>
      </label>
      <button>Solve</button>
    </form>
    ${dice.problem ? html`<p class="fault" role="alert">${dice.problem.message}</p>` : nothing}`;
}

function newGameView(): TemplateResult {
  const start = (event: SubmitEvent): void => {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    startGame(String(form.get("name")).trim(), String(form.get("template")) || undefined);
  };
  return html`<details>
    <summary>A game of your own</summary>
    <form @submit=${start}>
      <label class="field">Start from
        <select name="template">
          <option value="">A short example</option>
          ${templatesView(({ name, title }) => html`<option value=${name}>${title}</option>`)}
        </select>
      </label>
      <div class="row joined">
        <label class="field">Name for its files<input name="name" placeholder="such as my-game" autocapitalize="off"></label>
        <button>Start</button>
      </div>
    </form>
    <div class="row">${chooser({ label: "Open a game file", take: ([file]) => openFile(file) })}</div>
  </details>`;
}

/** The control for one value: a menu if its usual values are all words, and otherwise a text box. */
function controlView({ name, own, usual }: Field, now: string, isAtFault: boolean): TemplateResult {
  const set = (event: Event): void => typeValue(name, textOf(event), own);
  const isChoiceOfWords = usual.length > 0 && usual.every((value) => Number.isNaN(Number(value)));
  if (isChoiceOfWords) {
    const words = [...new Set([...usual, own, now || own])];
    const options = words.map(
      (word) => html`<option .selected=${live(word === (now || own))}>${word}</option>`,
    );
    return html`<select @change=${set}>${options}</select>`;
  }
  return html`<input autocapitalize="off" autocomplete="off" list=${usual.length ? `usual-${name}` : nothing}
      .value=${live(now)} placeholder=${own} aria-invalid=${isAtFault} @input=${set}>
    <datalist id="usual-${name}">${usual.map((value) => html`<option value=${value}></option>`)}</datalist>`;
}

function fieldView(field: Field): TemplateResult {
  // A Map, because a setting may be called "constructor".
  const now = new Map(Object.entries(state.game.typed)).get(field.name) ?? field.own;
  const problem = gameProblem() ?? answers.problem;
  const isAtFault = problem?.field === field.name;
  const isChanged = now.trim() !== "" && now.trim() !== field.own;
  return html`<label class="field beside">
      <span>${field.label}${isChanged ? html` <em>(the game file has ${field.own})</em>` : nothing}</span>
      ${controlView(field, now, isAtFault)}
    </label>
    ${isAtFault ? html`<p class="fault">${problem.message}</p>` : nothing}`;
}

function settingsView(): View {
  const fields = description.value?.fields ?? [];
  if (!fields.length) return nothing;
  return html`<details ?open=${isWide}><summary>Settings</summary>${fields.map(fieldView)}</details>`;
}

function buttonsView(): TemplateResult {
  const { game } = state;
  const typedNames = Object.keys(game.typed);
  const copyLink = (): Promise<void> =>
    copy(linkTo(game, { tab: "build" }), "The link opens a copy of this game, with its answers.");
  const remove = (): void => {
    if (confirm(`Delete “${gameTitle()}” from this browser? This cannot be undone.`)) deleteGame();
  };
  return html`<div class="row">
    <button @click=${copyLink}>Copy a link</button>
    ${typedNames.length ? html`<button @click=${() => forgetTyped(typedNames)}>Reset the settings</button>` : nothing}
    ${isGalleryEntry(game) ? nothing : html`<button @click=${remove}>Delete this game</button>`}
  </div>`;
}

export function gameFormView(): TemplateResult {
  const isBuilding = state.place.tab === "build";
  return html`<aside aria-label="The game"><div>
    ${gamesView()} ${isBuilding ? diceView() : nothing} ${newGameView()} ${settingsView()} ${buttonsView()}
  </div></aside>`;
}
