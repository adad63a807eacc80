/** The options that several tabs share: the name and paper for every file, and strict marking. */

import { html, type TemplateResult } from "lit-html";
import { setStrict, state } from "./game";
import { redraw } from "./screen";
import { browser } from "./storage";
import { textOf } from "./widgets";

export const printing = browser.recall<{ author: string; paper: string }>("printing") ?? {
  author: "",
  paper: "letter",
};

export function printingView(): TemplateResult {
  const set = (name: keyof typeof printing) => (event: Event) => {
    printing[name] = textOf(event);
    browser.keep("printing", printing);
    redraw();
  };
  return html`<label class="field">Name on the files<input .value=${printing.author} @input=${set("author")}></label>
    <label class="field">Paper
      <select @change=${set("paper")}>
        <option value="letter" .selected=${printing.paper !== "a4"}>US Letter</option>
        <option value="a4" .selected=${printing.paper === "a4"}>A4</option>
      </select>
    </label>`;
}

export function strictView(): TemplateResult {
  const isStrict = Boolean(state.game.isStrict);
  return html`<label class="tick">
    <input type="checkbox" .checked=${isStrict} @change=${() => setStrict(!isStrict)}>
    Mark strictly: accept only the reading of the rules that is chosen under Settings
  </label>`;
}
