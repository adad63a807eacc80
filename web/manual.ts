/** Puts docs/ on the site as manual.json, which src/manual.ts shows. */

import { readFileSync } from "node:fs";
import { Marked } from "marked";
import { getHeadingList, gfmHeadingId } from "marked-gfm-heading-id";
import type { Plugin } from "vite";

export interface ManualPage {
  /** Its file's name in docs/, without the ending. */
  name: string;
  title: string;
  headings: { id: string; text: string }[];
  html: string;
}

const ROOT = new URL("../", import.meta.url);
const FIRST = "web";

function pageOf(name: string): ManualPage {
  const markdown = new Marked(gfmHeadingId(), {
    renderer: {
      link({ href, tokens }): string {
        const words = this.parser.parseInline(tokens);
        if (href.startsWith("../")) return words; // a file of the project, which is not on the site
        const [file, at] = href.split("#");
        const page = file?.replace(".md", "") || name;
        return `<a href="#tab=manual&amp;page=${page}${at ? `&amp;at=${at}` : ""}">${words}</a>`;
      },
    },
  });
  const text = readFileSync(new URL(`docs/${name}.md`, ROOT), "utf8");
  const html = markdown
    .parse(text, { async: false })
    .replaceAll(/<(table|pre)>/g, '<$1 tabindex="0">');
  const [title, ...others] = getHeadingList();
  const headings = others
    .filter(({ level }) => level === 2)
    .map(({ id, raw }) => ({ id, text: raw }));
  return { name, title: title?.raw ?? name, headings, html };
}

/** The pages in the order of the README's list, but with the page's own first. */
function pageNames(): string[] {
  const readme = readFileSync(new URL("README.md", ROOT), "utf8");
  const listed = [...readme.matchAll(/^- \[.*?\]\(docs\/([\w-]+)\.md\)/gm)].map(
    ([, name]) => name ?? "",
  );
  return [...new Set([FIRST, ...listed])];
}

export const manual: Plugin = {
  name: "manual",
  generateBundle(): void {
    const source = JSON.stringify(pageNames().map(pageOf));
    this.emitFile({ type: "asset", fileName: "manual.json", source });
  },
};
