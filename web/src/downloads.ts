/** Gives the visitor files. One that was asked for arrives, or a notice says why not. */

import { html, type TemplateResult } from "lit-html";
import { notify, withdraw } from "./notices";
import type { Download, Problem } from "./results";
import { redraw } from "./screen";

/** How to get a file. */
export interface Source {
  make: () => Promise<{ file: Download; warnings?: string[] }>;
  /** All that the file is made from, to tell whether that changes while the visitor waits. */
  madeFrom: () => unknown;
}

/** The downloads that are on their way, each as its button's label and what it is made from. */
const awaited = new Set<string>();

export function isDownloading(): boolean {
  return awaited.size > 0;
}

/** A button that makes a file and saves it. `look` is a CSS class. */
export function downloadButton(label: string, source: Source, look = ""): TemplateResult {
  return html`<button class=${look} @click=${() => deliver(label, source)}>${label}</button>`;
}

/** The source for a file that has been made already. */
export function alreadyMade(file: Download): Source {
  return { make: async () => ({ file }), madeFrom: () => file.name };
}

async function deliver(label: string, { make, madeFrom }: Source): Promise<void> {
  const now = (): string => JSON.stringify([label, madeFrom()]);
  const asked = now();
  if (awaited.has(asked)) return; // a second press
  awaited.add(asked);
  withdraw(label);
  /** A notice goes at the next change, unless things had changed before it came. */
  const tell = (text: string, isProblem = false): void =>
    notify(label, text, { isProblem, isOver: now() === asked ? () => now() !== asked : undefined });
  try {
    const { file, warnings = [] } = await make();
    save(file.name, bytesOf(file.data));
    const outdated = `${file.name} is as things stood when you asked for it, without your later changes.`;
    const remarks = now() === asked ? warnings : [outdated, ...warnings];
    if (remarks.length) tell(remarks.join(" "));
  } catch (problem) {
    tell(`“${label}” gave no file. ${(problem as Problem).message}`, true);
  }
  awaited.delete(asked);
  redraw();
}

/** Downloads some content as a file. Its URL is kept for a minute, while the browser reads it. */
export function save(name: string, content: BlobPart): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
}
