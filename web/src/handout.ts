/** The "Hand out" tab: a link and a zip for students, the instructor's files, and versions. */

import { html, nothing, type TemplateResult } from "lit-html";
import { bytesOf, downloadButton, ready, type Source } from "./downloads";
import { listeners, request, state } from "./game";
import { linkTo, ROUNDS } from "./link";
import { problemView, warningsView } from "./notices";
import { marking, printing, printingView, strictView } from "./options";
import { Outcome } from "./outcome";
import { ask } from "./python";
import type { Download, Field, Results } from "./results";
import { redraw, type View } from "./screen";
import { description, gameProblem, gameTitle, solve } from "./solving";
import { browser, thisTab } from "./storage";
import { chooser, copy, manualLink, table, typed } from "./widgets";

type Handout = Results["handouts.files"];

/** Each game's latest versions.csv, so that students keep their versions when it is dealt again. */
const DEALS = "deals.1.";

let due = thisTab.recall<string>("due") ?? "";
/** The latest handout for the whole class, which serves both of its download buttons. */
let forClass: { asked: string; made: Handout } | undefined;

const dealt = new Outcome<Handout>();
let roster: File | undefined;
/** A versions.csv that the visitor chose, to go on from in place of the one kept here. */
let earlierDeal: File | undefined;
/** The values to deal, as they were typed, by the name of a setting or an input. */
let vary = new Map<string, string>();
listeners.open.push(() => {
  vary = new Map();
  earlierDeal = undefined;
});
listeners.change.push(() => dealt.clear());

/** The versions.csv that was last dealt in this browser for the open game. */
export function keptDeal(): File | undefined {
  const kept = browser.recall<Download>(DEALS + state.game.id);
  return kept && new File([bytesOf(kept.data)], kept.name);
}

function handoutRequest(options: object = {}): object {
  return { ...request(), options: { ...printing, ...marking, due, ...options } };
}

/** The link for students. `values` are one student's own. */
function studentsLink(values: Record<string, string> = {}): string {
  const game = { ...state.game, typed: { ...state.game.typed, ...values } };
  return linkTo(game, { tab: "student", ...printing, due, strict: marking.strict ? "yes" : "" });
}

function classFile(kind: "forStudents" | "forInstructor"): Source {
  const make = async (): ReturnType<Source["make"]> => {
    const asked = JSON.stringify(handoutRequest());
    const isMade = forClass?.asked === asked;
    const made =
      isMade && forClass
        ? forClass.made
        : await ask("handouts.files", "Writing the handout", handoutRequest());
    forClass = { asked, made };
    return { file: made[kind], warnings: made.warnings };
  };
  return { make, madeFrom: handoutRequest };
}

// Versions

function variedFields(): Field[] {
  return description.value?.fields.filter(({ name }) => name !== ROUNDS) ?? [];
}

function valuesToDeal(): Record<string, string> {
  const pairs = variedFields().map(({ name }) => [name, vary.get(name)?.trim() ?? ""] as const);
  return Object.fromEntries(pairs.filter(([, values]) => values));
}

/** Deals the versions. With `force`, a student may get another than they were dealt before. */
async function deal(force = false): Promise<void> {
  if (!roster) return;
  const path = `given/roster/${roster.name}`;
  const earlier = force ? undefined : (earlierDeal ?? keptDeal());
  const files = earlier ? { [path]: roster, "out/versions.csv": earlier } : { [path]: roster };
  const asked = handoutRequest({ roster: path, vary: valuesToDeal() });
  dealt.clear();
  const made = await dealt.get(handoutRequest(), (signal) =>
    ask("handouts.files", "Dealing the versions", asked, { files, signal }),
  );
  if (!made) return;
  browser.keep(DEALS + state.game.id, made.versions);
  earlierDeal = undefined;
}

function varyView({ name, label, own }: Field): TemplateResult {
  const set = (event: Event): void => {
    vary.set(name, typed(event));
    dealt.clear();
  };
  const now = new Map(Object.entries(request().typed)).get(name) ?? own;
  return html`<label class="field beside wide">
    <span><span class="unseen">Values to deal for </span>${label}</span>
    <input autocapitalize="off" .value=${vary.get(name) ?? ""} placeholder="${now} for all" @input=${set}>
  </label>`;
}

function dealtView(made: Handout): TemplateResult {
  const rows = made.dealt.map(({ student, inWords, values }) => {
    const copyLink = (): Promise<void> =>
      copy(studentsLink(values), `This link is for ${student} alone.`);
    const button = html`<button aria-label="Copy the link for ${student}" @click=${copyLink}>Copy link</button>`;
    return [student, inWords, button];
  });
  return html`${warningsView(made.warnings)}
    <p>Send each student their own zip or their own link. Keep versions.csv: you need it to grade them.</p>
    <div class="row" role="group" aria-label="Downloads of the versions">
      ${downloadButton("Download a zip for each student", ready(made.forStudents), "main")}
      ${made.versions ? downloadButton("Download versions.csv", ready(made.versions), "main") : nothing}
      ${downloadButton("Your files for these versions", ready(made.forInstructor))}
    </div>
    <div class="dealt">${table("Who has which version", ["Student", "Version", "Link"], rows)}</div>`;
}

function versionsView(): View {
  if (!variedFields().length) return nothing;
  const takeRoster = ([file]: [File, ...File[]]): void => {
    roster = file;
    dealt.clear();
  };
  const takeEarlier = ([file]: [File, ...File[]]): void => {
    earlierDeal = file;
    dealt.clear();
  };
  const canDeal = roster !== undefined && Object.keys(valuesToDeal()).length > 0;
  const dealAfresh = html`<p><button @click=${() => deal(true)}>Deal afresh</button></p>`;
  return html`<h2>Or a version for each student</h2>
    <p>
      To discourage copying, give several values for one or more of these, such as <code>1,2,3</code> or
      <code>1..3</code>. If you deal again after a student joins, the others keep their numbers.
    </p>
    ${variedFields().map(varyView)}
    <div class="row">
      ${chooser({ label: roster?.name ?? "Choose the roster", take: takeRoster })}
      <button class="main" ?disabled=${!canDeal} @click=${() => deal()}>Deal the versions</button>
      ${chooser({ label: earlierDeal ? `Going on from ${earlierDeal.name}` : "Go on from a versions.csv", take: takeEarlier })}
    </div>
    ${problemView(dealt.problem)} ${dealt.problem?.canGoOn ? dealAfresh : nothing}
    ${dealt.value && dealt.isFor(handoutRequest()) ? dealtView(dealt.value) : nothing}`;
}

function wholeClassView(): TemplateResult {
  const copyLink = (): Promise<void> =>
    copy(studentsLink(), "The link opens the assignment, with no answers.");
  return html`<h2>For students</h2>
    <p>
      The link opens on the assignment, its starter and “Check my workbook”, with the marks that grading would give.
      The zip has the assignment and the starter.
    </p>
    <div class="row">
      <button class="main" @click=${copyLink}>Copy the link for students</button>
      ${downloadButton("Download the students' zip", classFile("forStudents"), "main")}
      <a href=${studentsLink()} target="_blank">See what students see</a>
    </div>
    <p>
      Neither shows any answers. <strong>But they are no secret:</strong> anyone who opens dicebook can build the
      answers, the key and the model workbook. Grading ${manualLink("instructors#signs-of-copying", "points out")}
      a student who hands in that workbook.
    </p>
    <h2>For you</h2>
    <div class="row">
      ${downloadButton("Download the instructor's files", classFile("forInstructor"))}
      <span>These have the key and a worked starter, so keep them to yourself.</span>
    </div>`;
}

export function handoutView(): TemplateResult {
  const setDue = (event: Event): void => {
    due = typed(event);
    thisTab.keep("due", due);
    redraw();
  };
  const isPlayable = description.value && !gameProblem();
  return html`<h1>Hand out the assignment</h1>
    <p class="rules">
      Students build a spreadsheet that plays <strong>${gameTitle()}</strong>, with the numbers under Settings.
      Use the same game and settings when you grade.
    </p>
    <div class="row">
      <label class="field">Due<input .value=${due} placeholder="such as 3 March" @input=${setDue}></label>
      ${printingView()}
    </div>
    ${strictView()} ${problemView(gameProblem(), solve)}
    ${isPlayable ? html`${wholeClassView()} ${versionsView()}` : nothing}`;
}
