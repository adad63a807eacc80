/** An editor for the game file, which completes words and marks a mistake on its line. */

import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { StreamLanguage } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { Transaction } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { basicSetup, EditorView } from "codemirror";
import { complete, type Words } from "./completion";
import type { Problem } from "./results";

/** `<game-editor>`: set its `text`, `words` and `problem`, and get the new text from its "edit" event. */
class GameEditor extends HTMLElement {
  words?: Words;
  /** The text as the page last knew it, to tell typing from a text that the page put here. */
  private given = "";
  private readonly view = new EditorView({
    extensions: [
      basicSetup,
      autocompletion({
        icons: false,
        override: [(context) => (this.words ? complete(context, this.words) : null)],
      }),
      keymap.of([{ key: "Tab", run: acceptCompletion }]), // with nothing on offer, Tab moves on
      lintGutter(),
      StreamLanguage.define(toml),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "The game file", tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged || state.doc.toString() === this.given) return;
        this.given = state.doc.toString();
        this.dispatchEvent(new CustomEvent("edit", { detail: this.given }));
      }),
    ],
  });

  connectedCallback(): void {
    this.view.setRoot(document);
    this.append(this.view.dom);
  }

  disconnectedCallback(): void {
    this.view.destroy();
  }

  /** Replace the whole text. This is not typing, so it fires no "edit" and cannot be undone. */
  set text(text: string) {
    const insert = this.view.state.toText(text);
    if (insert.toString() === this.given) return;
    this.given = insert.toString();
    const changes = { from: 0, to: this.view.state.doc.length, insert };
    this.view.dispatch({ changes, annotations: Transaction.addToHistory.of(false) });
  }

  /** Mark the line of a mistake, or clear the mark if there is no such line. */
  set problem(problem: Problem | undefined) {
    const { doc } = this.view.state;
    const lines = problem?.line ? [doc.line(Math.min(problem.line, doc.lines))] : [];
    const message = problem?.message ?? "";
    const marks = lines.map(({ from, to }) => ({ from, to, message, severity: "error" as const }));
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }
}
customElements.define("game-editor", GameEditor);
