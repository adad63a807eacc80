/** Offers the words that can stand at the cursor in a game file, each with its line of help. */

import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { Help, Language } from "./results";

export interface Words {
  language: Language;
  /** The names that this game file gives. */
  own: Help;
}

/** What is being written at the cursor. `path` leads to its table, or for a text to its key. */
interface Cursor {
  writing: "header" | "key" | "text" | "other";
  path: string[];
}

/** Stands in a path for an item of a list, as in `parts.[]`. */
const ITEM = "[]";
/** A comment, a text in any of TOML's four quotes, a bare word, or a sign. A text may be unclosed. */
const TOKEN =
  /#.*|"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?|[\w.-]+|\S|\n/g;
const CLOSED_TEXT = /^("""[\s\S]*"""|'''[\s\S]*'''|"(?:\\.|[^"\\])*"|'[^']*')$/;

/** Follows the TOML before the cursor, which is seldom complete enough to parse. */
function cursorAfter(text: string): Cursor {
  let section: string[] = [];
  /** Each `{` or `[` that is still open, with the path inside it. */
  const brackets: { sign: string; path: string[] }[] = [];
  /** The key or the header that is being written. */
  let key: string[] = [];
  let writing: Cursor["writing"] = "key";
  let isListHeader = false;
  const path = (): string[] => [...(brackets.at(-1)?.path ?? section), ...key];
  const startAnew = (): void => {
    key = [];
    writing = brackets.at(-1)?.sign === "[" ? "other" : "key";
  };

  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const reachesCursor = index + token.length === text.length;
    const isText = /^["']/.test(token);
    if (reachesCursor && token.startsWith("#")) return { writing: "other", path: [] };
    if (reachesCursor && isText && !CLOSED_TEXT.test(token)) {
      return { writing: writing === "other" ? "text" : "other", path: path() };
    }
    if (isText || /^[\w.-]/.test(token)) {
      if (writing !== "other") key.push(...token.split(".").filter(Boolean));
    } else if (token === "[" && writing !== "other") {
      isListHeader = writing === "header"; // the second bracket of [[
      section = [];
      writing = "header";
    } else if (token === "]" && writing === "header") {
      section = isListHeader ? [...key, ITEM] : key;
      writing = "other";
    } else if (token === "=") {
      writing = "other";
    } else if (token === "{" || token === "[") {
      brackets.push({ sign: token, path: token === "[" ? [...path(), ITEM] : path() });
      startAnew();
    } else if (token === "}" || token === "]") {
      brackets.pop();
      writing = "other";
    } else if (token === "," || token === "\n") {
      startAnew();
    }
  }
  return { writing, path: path() };
}

/** The keys that a table may have. */
function keysAt(path: string[], { keysByPlace }: Language): Help {
  // A mistake repeats the game's own sections, as in `turn.ends = []`.
  const isInsideAMistake = path[0] === "mistakes" && path.length > 2;
  const steps = isInsideAMistake ? path.slice(2) : path;
  for (const [place, keys] of Object.entries(keysByPlace)) {
    const pattern = place.split(".").filter(Boolean);
    const fits = (step: string, at: number): boolean => step === "*" || step === steps[at];
    if (pattern.length === steps.length && pattern.every(fits)) return keys;
  }
  return {};
}

function offer(words: Help, type: string, ending = ""): Completion[] {
  return Object.entries(words).map(([label, detail]) => ({
    label,
    detail,
    type,
    apply: label + ending,
  }));
}

function optionsFor({ writing, path }: Cursor, { language, own }: Words): Completion[] {
  if (writing === "header") {
    return offer(path.length ? keysAt(path, language) : language.sections, "namespace");
  }
  if (writing === "key") return offer(keysAt(path, language), "property", " = ");
  const key = path.findLast((step) => step !== ITEM) ?? "";
  if (writing !== "text" || language.proseKeys.includes(key)) return [];
  return [
    ...offer(own, "variable").map((option) => ({ ...option, boost: 1 })),
    ...offer(language.names, "constant"),
    ...offer(language.functions, "function"),
  ];
}

export function complete(context: CompletionContext, words: Words): CompletionResult | null {
  const word = context.matchBefore(/[A-Za-z_]\w*/);
  if (!word && !context.explicit) return null;
  const from = word?.from ?? context.pos;
  const options = optionsFor(cursorAfter(context.state.sliceDoc(0, from)), words);
  return { from, options, validFor: /^\w*$/ };
}
