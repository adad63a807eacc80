/** The options that several tabs share: the name and paper for every file, and strict marking. */

import { html, type TemplateResult } from "lit-html";
import { redraw } from "./screen";
import { browser, thisTab } from "./storage";
import { typed } from "./widgets";

export const printing = browser.recall<{ author: string; paper: string }>("printing") ?? {
  author: "",
  paper: "letter",
};
export const marking = thisTab.recall<{ strict: boolean }>("marking") ?? { strict: false };
/** Each is called when `marking` changes, to drop the marks that were given before. */
export const onStrictness: (() => void)[] = [];

export function printingView(): TemplateResult {
  const set = (name: keyof typeof printing) => (event: Event) => {
    printing[name] = typed(event);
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
  const toggle = (): void => {
    marking.strict = !marking.strict;
    thisTab.keep("marking", marking);
    for (const listener of onStrictness) listener();
    redraw();
  };
  return html`<label class="tick">
    <input type="checkbox" .checked=${marking.strict} @change=${toggle}>
    Mark strictly: accept only the reading of the rules that is chosen under Settings
  </label>`;
}
