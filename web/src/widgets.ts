/** Small pieces that several views use. */

import { html, nothing, type TemplateResult } from "lit-html";
import { notify, withdraw } from "./notices";

const COPIED_MS = 8_000;
let copied: ReturnType<typeof setTimeout> | undefined;

/** The text in the field that an event came from. */
export function textOf(event: Event): string {
  return (event.target as HTMLInputElement).value;
}

/** A link to a page of the manual, such as "web", or to a heading on it, as in "web#build". */
export function manualLink(target: string, words: string): TemplateResult {
  return html`<a href="#tab=manual&page=${target.replace("#", "&at=")}">${words}</a>`;
}

export function table(caption: string, header: string[], rows: unknown[][]): TemplateResult {
  return html`<div class="scrolls" tabindex="0" role="group" aria-label=${caption}>
    <table class="numbers" aria-label=${caption}>
      <thead><tr>${header.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
      <tbody>
        ${rows.map(
          ([first, ...rest]) =>
            html`<tr><th scope="row">${first}</th>${rest.map((cell) => html`<td>${cell}</td>`)}</tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}

/** Puts a text on the clipboard, and says so. If the browser will not, it shows the text to copy. */
export async function copy(text: string, whatItIs: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    prompt("Copy this:", text);
    return;
  }
  notify("copied", `Copied. ${whatItIs}`);
  clearTimeout(copied);
  copied = setTimeout(() => withdraw("copied"), COPIED_MS);
}

/** What a file chooser asks for, and what it does with the files. */
export interface Wanted {
  label: string;
  hint?: string;
  many?: "files" | "folder";
  take: (files: [File, ...File[]]) => void;
}

/** A file chooser. With a hint it is a large box, which files can be dropped on. */
export function chooser({ label, hint, many, take }: Wanted): TemplateResult {
  // A browser will not read a file that has changed since it was chosen, so keep a copy.
  const copyOf = async (file: File): Promise<File> =>
    new File([await file.arrayBuffer()], file.webkitRelativePath || file.name, file);
  const read = async (files: FileList | null | undefined): Promise<void> => {
    withdraw("unread");
    const [first, ...others] = await Promise.all([...(files ?? [])].map(copyOf)).catch(() => {
      notify("unread", "That could not be read. If it is a folder, zip it first.", {
        isProblem: true,
      });
      return [];
    });
    if (first) take([first, ...others]);
  };
  const drop = (event: DragEvent): void => void read(event.dataTransfer?.files);
  const pick = (event: Event): void => {
    const input = event.target as HTMLInputElement;
    read(input.files);
    input.value = ""; // so that choosing the same file again counts as a change
  };
  return html`<label class=${hint ? "drop" : "button"} @drop=${drop}>
    <input type="file" ?multiple=${!!many} ?webkitdirectory=${many === "folder"} @change=${pick}>
    <strong>${label}</strong>${hint ? html`<span>${hint}</span>` : nothing}
  </label>`;
}

/**
 * Shows a page that dicebook wrote inside this one, in a shadow root so that its styles stay its own.
 * The HTML is safe to insert, because dicebook escapes all the text that it takes from users.
 */
class InnerPage extends HTMLElement {
  private readonly root = this.attachShadow({ mode: "open" });

  set page(text: string) {
    const page = new DOMParser().parseFromString(text, "text/html");
    page.querySelector("h1")?.remove();
    // A piece of a sheet can scroll, so the keyboard must be able to reach it.
    for (const sheet of page.querySelectorAll<HTMLElement>(".sheet")) sheet.tabIndex = 0;
    for (const heading of page.querySelectorAll("h2")) heading.ariaLevel = "3";
    for (const heading of page.querySelectorAll("h3")) heading.ariaLevel = "4";
    // The assignment has no styles of its own, so style.css reaches these as parts.
    for (const element of page.querySelectorAll("h2, h3, table, th, td")) {
      element.part.add(element.localName);
    }
    this.root.replaceChildren(...page.querySelectorAll("style"), ...page.body.children);
  }
}
customElements.define("inner-page", InnerPage);
