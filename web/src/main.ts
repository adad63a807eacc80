/** The frame of the page, around whichever tab is open, and its start. */

import { html, nothing, type TemplateResult } from "lit-html";
import { buildView } from "./build";
import { checkView } from "./check";
import { isDownloading } from "./downloads";
import { followAddress, loadGallery, state } from "./game";
import { gameFormView } from "./game-form";
import { gradeView } from "./grade";
import { handoutView } from "./handout";
import { migrateGames } from "./library";
import { TABS, type Tab } from "./link";
import { behind, manualView } from "./manual";
import { noticesView, warningsView } from "./notices";
import { activity, cancel, start as startPython } from "./python";
import { redraw, show, type View } from "./screen";
import { browser } from "./storage";
import { studentView } from "./student";

const VIEWS: Record<Tab, () => View> = {
  build: buildView,
  handout: handoutView,
  check: checkView,
  grade: gradeView,
  manual: () => nothing, // it covers the other tabs, and is not one of their columns
};
const NOT_KEPT = ["This browser will not keep what you type. Download your work before you leave."];
let worksOffline = false;

function tabsView(): View {
  if (!state.game.name || state.isLinkCutOff || state.place.tab === "student") return nothing;
  const tabView = ([tab, title]: [string, string]): TemplateResult =>
    html`<a href="#tab=${tab}" aria-current=${tab === state.place.tab ? "page" : nothing}>${title}</a>`;
  return html`<nav aria-label="Jobs">${Object.entries(TABS).map(tabView)}</nav>`;
}

function cutOffView(): TemplateResult {
  const isForStudents = location.hash.includes("tab=student"); // the rest of the page has the answers
  return html`<main>
    <h1>This link is cut off</h1>
    <p role="alert">
      Its end is missing, so the game cannot be read from it. Some mail and chat programs shorten a long link.
      Copy the whole of it, or ask whoever sent it to send it again, or to send the game file.
    </p>
    ${isForStudents ? nothing : html`<p><a href="#tab=build">Go on without it</a></p>`}
  </main>`;
}

function bodyView(): View {
  if (state.isLinkCutOff) return cutOffView();
  if (!state.game.name) return nothing; // the address has not been read yet
  if (state.place.tab === "student") return studentView();
  // The manual only hides the tab behind it, which so keeps all that was open or half typed.
  const isInManual = state.place.tab === "manual";
  return html`<div class="columns" ?hidden=${isInManual}>${gameFormView()}<main>${VIEWS[behind.tab]()}</main></div>
    ${isInManual ? manualView() : nothing}`;
}

/** The job in hand. Until some share of it is `done`, the bar has no value and only shows motion. */
function activityView(): View {
  const { python, title, step, done, later } = activity;
  if (python === "not loaded") {
    return html`<section class="activity stopped" aria-label="Progress">
      <div role="alert"><strong>Python could not be loaded.</strong> Check your connection. Nothing is lost.</div>
      <button class="main" @click=${startPython}>Try again</button>
      <button @click=${cancel}>${title ? "Cancel" : "Close"}</button>
    </section>`;
  }
  if (!title) return nothing; // no job is running or waiting
  const left = done ? `, about ${Math.ceil(20 * (1 - done)) * 5}% left` : "";
  return html`<section class="activity" aria-label="Progress">
    <div>
      <strong>${title}${left}</strong>
      <span>${step}${later ? ` (then ${later} more ${later > 1 ? "jobs" : "job"})` : ""}</span>
    </div>
    <progress aria-label=${title} value=${done || nothing}></progress>
    <button @click=${cancel}>Cancel</button>
  </section>`;
}

function pageView(): TemplateResult {
  return html`<header><span class="name">dicebook</span>${tabsView()}</header>
    ${bodyView()}
    <footer data-python=${activity.python}>
      Everything is worked out in this browser. Nothing is uploaded. ${worksOffline ? "The page now works offline." : ""}
      <span class="unseen" role="status">${activity.title}</span>
    </footer>
    <div class="floating">
      <section class="notices" aria-label="Notices">
        ${warningsView(browser.isWorking ? undefined : NOT_KEPT)} ${noticesView()}
      </section>
      ${activityView()}
    </div>`;
}

// A file dropped beside its box would otherwise replace the page.
for (const kind of ["dragover", "drop"] as const) {
  addEventListener(kind, (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
}
// The browser then asks before it leaves.
addEventListener("beforeunload", (event) => {
  if (isDownloading() || !browser.isWorking) event.preventDefault();
});
navigator.serviceWorker?.ready.then(() => {
  worksOffline = true;
  redraw();
});
migrateGames();
show(pageView);
startPython();
loadGallery().then(() => {
  addEventListener("popstate", followAddress);
  followAddress();
});
