/** The "Hand out" tab: a link and a zip for students, the instructor's files, and versions. */

import { html, nothing, type TemplateResult } from "lit-html";
import { fileOfDeal, findDeal, type KeptDeal, keepDeal, keptDeals } from "./deals";
import { alreadyMade, downloadButton, type Source } from "./downloads";
import { listeners, request, state } from "./game";
import { linkTo, ROUNDS } from "./link";
import { problemView, warningsView } from "./notices";
import { printing, printingView, strictView } from "./options";
import { Outcome } from "./outcome";
import { ask } from "./python";
import type { Field, Results } from "./results";
import { redraw, type View } from "./screen";
import { description, gameProblem, gameTitle, isPlayable, solve } from "./solving";
import { newId, thisTab } from "./storage";
import { chooser, copy, manualLink, table, textOf } from "./widgets";

type Handout = Results["handouts.files"];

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

function handoutRequest(options: object = {}): object {
  const strict = Boolean(state.game.isStrict);
  return { ...request(), options: { ...printing, strict, due, ...options } };
}

/** The link for students. `values` are one student's own. */
function studentsLink(values: Record<string, string> = {}): string {
  const game = { ...state.game, typed: { ...state.game.typed, ...values } };
  return linkTo(game, { tab: "student", ...printing, due });
}

function handoutFile(kind: "forStudents" | "forInstructor"): Source {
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

/** Deals the versions. With `afresh`, a student may get another than they were dealt before. */
async function deal(afresh = false): Promise<void> {
  const [classList, game] = [roster, state.game.name];
  if (!classList) return;
  const path = `given/roster/${classList.name}`;
  let before: KeptDeal | undefined;
  dealt.clear();
  const made = await dealt.get(handoutRequest(), async (signal) => {
    if (!afresh) before = await findDeal(game, classList, signal);
    const earlier = afresh ? undefined : (earlierDeal ?? (before && fileOfDeal(before)));
    const files = earlier
      ? { [path]: classList, "out/versions.csv": earlier }
      : { [path]: classList };
    const dealtBefore = earlierDeal
      ? []
      : (before?.students.map(({ idAndName }) => idAndName) ?? []);
    const asked = handoutRequest({ roster: path, vary: valuesToDeal(), dealt_before: dealtBefore });
    return ask("handouts.files", "Dealing the versions", asked, { files, signal });
  });
  if (!made?.versions) return;
  const replaced = earlierDeal ? undefined : before; // only a deal that this one goes on from
  keepDeal(
    { id: replaced?.id ?? newId(), game, vary: valuesToDeal(), versions: made.versions },
    made.dealt,
  );
  earlierDeal = undefined;
}

function varyView({ name, label, own }: Field): TemplateResult {
  const set = (event: Event): void => {
    vary.set(name, textOf(event));
    dealt.clear();
  };
  const now = new Map(Object.entries(request().typed)).get(name) ?? own;
  return html`<label class="field beside wide">
    <span><span class="unseen">Values to deal for </span>${label}</span>
    <input autocapitalize="off" .value=${vary.get(name) ?? ""} placeholder="${now} for all" @input=${set}>
  </label>`;
}

function earlierView(earlier: KeptDeal): View {
  if (dealt.value) return nothing;
  const fillIn = (): void => {
    vary = new Map(Object.entries(earlier.vary));
    dealt.clear();
  };
  return html`<p>
    You have dealt to ${earlier.label}. For their files and links, deal the same values from their roster.
    <button @click=${fillIn}>Fill in those values</button>
  </p>`;
}

function dealtView(made: Handout): TemplateResult {
  const rows = made.dealt.map(({ idAndName: student, inWords, values }) => {
    const copyLink = (): Promise<void> =>
      copy(studentsLink(values), `This link is for ${student} alone.`);
    const button = html`<button aria-label="Copy the link for ${student}" @click=${copyLink}>Copy link</button>`;
    return [student, inWords, button];
  });
  return html`${warningsView(made.warnings)}
    <p>Send each student their own zip or their own link. Keep versions.csv: you need it to grade them.</p>
    <div class="row" role="group" aria-label="Downloads of the versions">
      ${downloadButton("Download a zip for each student", alreadyMade(made.forStudents), "main")}
      ${made.versions ? downloadButton("Download versions.csv", alreadyMade(made.versions), "main") : nothing}
      ${downloadButton("Your files for these versions", alreadyMade(made.forInstructor))}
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
    ${keptDeals()
      .filter(({ game }) => game === state.game.name)
      .map(earlierView)}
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
      ${downloadButton("Download the students' zip", handoutFile("forStudents"), "main")}
      <a href=${studentsLink()} target="_blank">See what students see</a>
    </div>
    <p>
      Neither shows the answers, though feedback on a fault may quote a right value. <strong>But they are no secret:</strong> anyone who opens dicebook can build the
      answers, the key and the model workbook. Grading ${manualLink("instructors#signs-of-copying", "points out")}
      a student who hands in that workbook.
    </p>
    <h2>For you</h2>
    <div class="row">
      ${downloadButton("Download the instructor's files", handoutFile("forInstructor"))}
      <span>These have the key and a worked starter, so keep them to yourself.</span>
    </div>`;
}

export function handoutView(): TemplateResult {
  const setDue = (event: Event): void => {
    due = textOf(event);
    thisTab.keep("due", due);
    redraw();
  };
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
    ${isPlayable() ? html`${wholeClassView()} ${versionsView()}` : nothing}`;
}
