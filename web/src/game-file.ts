/** Editing, opening and saving a game file, and starting a new one. */

import { html, nothing, type TemplateResult } from "lit-html";
import { guard } from "lit-html/directives/guard.js";
import { keyed } from "lit-html/directives/keyed.js";
import { save } from "./downloads";
import { addGame, editFile, listeners, state } from "./game";
import { notify, problemView, withdraw } from "./notices";
import { Outcome } from "./outcome";
import { ask } from "./python";
import type { Help, Language, Problem } from "./results";
import { redrawThen, type View } from "./screen";
import { fromSite } from "./site";
import { answers, description, gameProblem } from "./solving";
import { thisTab } from "./storage";
import { manualLink } from "./widgets";

const NO_EDITOR = "The editor could not be loaded. Check your connection, and reload the page.";

/** The words to complete. It has a value once the editor has loaded. */
const language = new Outcome<Language>();
/** The game's own names, as they were when its file was last valid TOML. */
const names = new Outcome<Help>();
let isOpen = thisTab.recall<boolean>("editor") ?? false;

/** The visitor's own text if there is any, and else the game's as the gallery has it. */
function gameText(): string | undefined {
  return state.game.text ?? description.value?.text;
}

/** Loads the editor when it is first wanted, since it is most of the page's script. */
function prepareEditor(): void {
  if (!isOpen || state.place.tab !== "build") return;
  language.get("once", async () => {
    await import("./editor").catch(() => Promise.reject({ message: NO_EDITOR }));
    return fromSite<Language>("language", "The editor");
  });
  findNames();
}

function findNames(): void {
  const text = gameText();
  if (!isOpen || text === undefined) return;
  names.get(text, (signal) => ask("games.names", "", { text }, { signal, isBackground: true }));
}

function setOpen(open: boolean): void {
  isOpen = open;
  thisTab.keep("editor", isOpen);
  prepareEditor();
}

/** Adds a game of one's own, from the text of a file, a template or a short example. */
async function add(name: string, options: object, files: Record<string, File> = {}): Promise<void> {
  withdraw("open");
  try {
    const text = await ask("games.text", "Opening the game file", { options }, { files });
    state.place = { tab: "build" };
    addGame(name, text);
    setOpen(true);
    redrawThen(() => document.querySelector(".game-file")?.scrollIntoView({ block: "nearest" }));
  } catch (problem) {
    const { opening } = state;
    const isOver = (): boolean => state.opening !== opening;
    notify("open", (problem as Problem).message, { isProblem: true, isOver });
  }
}

export function openFile(file: File): void {
  const path = `given/${file.name}`;
  add(file.name.replace(/\.\w+$/, "") || "my-game", { file: path }, { [path]: file });
}

/** Starts a game of one's own as a copy of a template, or else of a short example. */
export function startGame(name: string, template?: string): void {
  add(name || `my-${template ?? "game"}`, { template });
}

function editorView(text: string): View {
  if (!language.value) return problemView(language.problem, prepareEditor);
  const edit = ({ detail }: CustomEvent<string>): void => editFile(detail, description.value);
  const problem = gameProblem() ?? answers.problem;
  const words = { language: language.value, own: names.value ?? {} };
  // `guard` sets the problem only when it changes. `keyed` makes a new editor for each game, so that
  // Undo cannot bring back another's text.
  const editor = html`<game-editor
    .text=${text} .words=${words} .problem=${guard([problem], () => problem)} @edit=${edit} @focusin=${findNames}
  ></game-editor>`;
  return html`${keyed(state.opening, editor)}`;
}

export function gameFileView(): TemplateResult {
  const text = gameText();
  const toggle = (event: Event): void => setOpen((event.target as HTMLDetailsElement).open);
  const whose =
    state.game.text === undefined
      ? "Your first edit makes this a game of your own, and leaves the original as it is."
      : "Your edits are kept in this browser, under Your games.";
  const inside = (text: string): TemplateResult => html`${editorView(text)}
    <p><button @click=${() => save(`${description.value?.name ?? state.game.name}.toml`, text)}>Save this file</button></p>`;
  return html`<details class="game-file" .open=${isOpen} @toggle=${toggle}>
    <summary>Edit the game file</summary>
    <p class="quiet">
      ${whose} Press Ctrl and Space to see what you can write. The manual has a
      ${manualLink("writing-a-game", "tutorial")}, ${manualLink("writing-a-game#recipes", "recipes")} and
      ${manualLink("game-file", "every key")}.
    </p>
    ${text === undefined ? nothing : inside(text)}
  </details>`;
}

listeners.open.push(() => names.clear());
listeners.change.push(findNames);
listeners.settle.push(prepareEditor);
