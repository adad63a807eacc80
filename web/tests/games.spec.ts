/** A game of one's own is never lost. */

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import {
  copied,
  download,
  editor,
  expectAccessible,
  figure,
  games,
  linkTo,
  notices,
  ONE_DIE,
  ownGames,
  press,
  rounds,
  test,
  turnTo,
  untilIdle,
  visitWith,
} from "./page";

const EIGHT = ONE_DIE.replace("One die", "Eight").replace("6", "8");
const WITH_A_SETTING = ONE_DIE.replace("6", '"sides"').replace(
  "[dice]",
  "[settings]\nsides = 6\n[dice]",
);

test("a colleague's game of the same name opens as a copy, and both stay", async ({ page }) => {
  await page.goto("");
  await page.getByText("A game of your own", { exact: true }).click();
  await press(page, "Start");
  await expect(ownGames(page)).toHaveCount(1);
  await (await editor(page)).fill(EIGHT);
  await expect(ownGames(page)).toHaveText(["Eight"]);
  const ownLink = await copied(page, "Copy a link");

  await page.goto(linkTo("my-game", ONE_DIE));
  await expect(figure(page, "Average")).toContainText("7/2");
  await rounds(page).fill("7");
  await page.goto(ownLink);
  await expect(figure(page, "Average")).toContainText("9/2");
  await rounds(page).fill("9");
  await games(page).selectOption("ready:craps");
  await page.reload();
  await expect(ownGames(page)).toHaveText([
    "Eight",
    "One die (from a link)",
    "Eight (from a link)",
  ]);
  await games(page).selectOption({ label: "Eight" });
  await expect(figure(page, "Average")).toContainText("9/2");
  await expect(rounds(page)).toHaveValue("100");
});

test("editing a template makes a game of one's own, which no link or reset touches", async ({
  page,
}) => {
  await page.goto("#game=craps");
  const file = await editor(page);
  await file.press("Control+End");
  await file.pressSequentially("# mine");
  await expect(file).toContainText("# mine"); // the editor kept the focus throughout
  await expect(ownGames(page)).toHaveText([/\(your copy\)/]);
  await file.fill(EIGHT);
  await expect(ownGames(page)).toHaveText(["Eight"]);

  await page.goto("#game=craps");
  await expect(page.locator(".answers")).toContainText("244/495");
  await rounds(page).fill("12");
  await page.goto("#game=craps&rounds=30");
  await press(page, "Reset the settings");
  await games(page).selectOption("ready:craps");
  await expect(rounds(page)).toHaveValue("12");
  await games(page).selectOption({ label: "Eight" });
  await expect(figure(page, "Average")).toContainText("9/2");
  expect(await download(page, "Save this file")).toMatch(/craps\.toml$/);

  page.once("dialog", (dialog) => dialog.accept());
  await press(page, "Delete this game");
  await expect(ownGames(page).filter({ hasText: "Eight" })).toHaveCount(0);
});

test("Back and Reload open a game as it is now", async ({ page }) => {
  await page.goto(linkTo("mine", ONE_DIE));
  await turnTo(page, "Check my workbook");
  await turnTo(page, "Build");
  await (await editor(page)).fill(EIGHT);
  await page.goBack();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Check my workbook");
  await page.goBack();
  await expect(figure(page, "Average")).toContainText("9/2");
  await rounds(page).fill("7");
  await page.goForward();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Check my workbook");
  await page.goForward();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Eight");
  await page.reload();
  await expect(figure(page, "Total")).toContainText("31.5");
  await expect(ownGames(page)).toHaveCount(1);
});

test("two tabs follow each other, and a tab that missed an edit keeps both", async ({
  page,
  context,
}) => {
  await page.goto(linkTo("mine", ONE_DIE));
  await expect(figure(page, "Average")).toContainText("7/2");
  const other = await context.newPage();
  await other.goto("");
  await games(other).selectOption({ label: "One die (from a link)" });
  await (await editor(page)).fill(EIGHT);
  await expect(notices(other)).toContainText("changed in another tab");
  await rounds(other).fill("2");
  await expect(figure(page, "Total").getByRole("cell")).toHaveText("9");
  await expect(figure(other, "Total").getByRole("cell")).toHaveText("9");
  await other.close();

  // A tab is not told of its own writes, so this is an edit that it has missed.
  await page.evaluate(() => {
    for (const [key, kept] of Object.entries(localStorage)) {
      localStorage[key] = kept.replace("sides = 8", "sides = 12");
    }
  });
  await (await editor(page)).fill(ONE_DIE);
  await expect(notices(page)).toContainText("Both are kept");
  await games(page).selectOption({ label: "Eight (from a link)" });
  await expect(figure(page, "Average")).toContainText("13/2");
  await expect(ownGames(page)).toHaveCount(2);
});

test("a typed value shows the file's own, and lapses when the file changes or drops it", async ({
  page,
}) => {
  await page.goto(`${linkTo("mine", WITH_A_SETTING)}&set.sides=4`);
  const settings = page.getByRole("complementary");
  await expect(figure(page, "Average")).toContainText("5/2");
  await expect(settings).toContainText("the game file has 6");
  const file = await editor(page);
  await file.fill(WITH_A_SETTING.replace("One die", "Retitled"));
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Retitled");
  await expect(settings.getByRole("textbox", { name: "sides" })).toHaveValue("4");
  await file.fill(WITH_A_SETTING.replace("6", "10"));
  await expect(figure(page, "Average")).toContainText("11/2");
  await expect(notices(page)).toContainText("sides = 4");

  await settings.getByRole("textbox", { name: "sides" }).fill("0");
  await expect(notices(page)).not.toContainText("sides = 4");
  await page.reload();
  await expect(settings.getByRole("textbox", { name: "sides" })).toHaveAttribute(
    "aria-invalid",
    "true",
  );
  await (await editor(page)).fill(EIGHT);
  await expect(figure(page, "Average")).toContainText("9/2");
});

test("a mistake in the dice box leaves the last answer", async ({ page }) => {
  await page.goto("");
  const box = page.getByLabel("Or type some dice");
  await box.fill("2d6 + 3");
  await press(page, "Solve");
  await expect(figure(page, "Average")).toContainText("10.0000");
  for (const slip of ["2d6 3", "hello"]) {
    await box.fill(slip);
    await expect(page.getByRole("alert")).toHaveCount(0);
    await press(page, "Solve");
    await expect(page.getByRole("alert")).toContainText(slip);
    await expect(figure(page, "Average")).toContainText("10.0000");
  }
  await page.goBack();
  await expect(figure(page, "Average per round")).toContainText("22/9");
});

for (const format of ["format-1", "format-2"]) {
  test(`the games and links of ${format} open`, async ({ page }) => {
    const links = await visitWith(page, format);
    await page.reload();
    await expect(ownGames(page)).toHaveCount(2);
    const totals = [];
    for (const option of await ownGames(page).all()) {
      await games(page).selectOption((await option.getAttribute("value")) ?? "");
      totals.push(await figure(page, "Total").getByRole("cell").innerText());
    }
    expect(totals.sort()).toEqual(["54", "550"]);
    await games(page).selectOption("ready:pig");
    await expect(page.getByRole("textbox", { name: "(goal)" })).toHaveValue("10");

    await page.goto(links.file ?? "");
    await expect(figure(page, "Average")).toContainText("11/2");
    await page.goto(links.settings ?? "");
    await expect(page.getByRole("textbox", { name: "(goal)" })).toHaveValue("10");

    await page.goto("#game=difference&rounds=20&tab=grade");
    await expect(page.locator(".kept li")).toHaveCount(1);
  });
}

test("a link that is cut off is called that, wherever it is cut", async ({ page }) => {
  await page.goto(`${linkTo("mine", WITH_A_SETTING)}&set.sides=12`);
  const link = await copied(page, "Copy a link");
  const cuts = [link.indexOf("=12") + 2, link.indexOf("text=") + 20, link.length - 2];
  for (const cut of [
    ...cuts.map((end) => link.slice(0, end)),
    linkTo("old", ONE_DIE).slice(0, -9),
  ]) {
    await page.goto(cut);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("This link is cut off");
    await page.getByRole("link", { name: "Go on without it" }).click();
    await expect(ownGames(page)).toHaveCount(1);
  }
  await turnTo(page, "Hand out");
  await page.goto((await copied(page, "Copy the link for students")).slice(0, -30));
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("This link is cut off");
  await expect(page.getByRole("link")).toHaveCount(0);
});

test("Back does not bring back a setting that was reset", async ({ page }) => {
  await page.goto("#game=craps");
  await rounds(page).fill("7");
  await turnTo(page, "Hand out");
  await press(page, "Reset the settings");
  await page.goBack();
  await expect(page.locator(".answers")).toBeVisible();
  await expect(rounds(page)).not.toHaveValue("7");
});

test("with storage full, the page works, warns, and has the edits after a reload", async ({
  page,
}) => {
  page.on("dialog", (dialog) => dialog.accept());
  await page.goto(linkTo("mine", ONE_DIE));
  await expect(figure(page, "Average")).toContainText("7/2");
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new Error("full");
    };
  });
  await (await editor(page)).fill(EIGHT);
  await expect(notices(page)).toContainText("will not keep");
  await expect(figure(page, "Average")).toContainText("9/2");
  await page.reload();
  await expect(figure(page, "Average")).toContainText("9/2");
});

test("the editor marks a mistake on its line, and keeps what was typed", async ({ page }) => {
  await page.goto(linkTo("mine", ONE_DIE));
  await (await editor(page)).fill(ONE_DIE.replace('"die"', '"dye"'));
  await expect(page.locator(".cm-lintRange-error")).toHaveText('score = "dye"');
  await expect(page.getByRole("alert")).toContainText("line 6");
  await expectAccessible(page);
  await page.reload();
  await expect(await editor(page)).toContainText("dye");

  const text = `${EIGHT}# ½`.replaceAll("\n", "\r\n");
  const buffer = Buffer.from(`\ufeff${text}`, "utf16le");
  await page.getByLabel("Open a game file").setInputFiles({ name: "8.toml", mimeType: "", buffer });
  await expect(figure(page, "Average")).toContainText("9/2");
  expect(readFileSync(await download(page, "Save this file"), "utf8")).toContain("# ½");
  await page.goBack();
  await expect(await editor(page)).toContainText("dye");
});

test("a game starts from a template, and the editor completes what can stand at the cursor", async ({
  page,
}) => {
  await page.goto("");
  await page.getByText("A game of your own", { exact: true }).click();
  await page.getByLabel("Start from").selectOption("craps");
  await press(page, "Start");
  await expect(ownGames(page)).toHaveText([/your copy/]);
  await expect(page.locator(".answers")).toContainText("244/495");
  await untilIdle(page);

  const file = await editor(page);
  const offered = page.locator(".cm-tooltip-autocomplete");
  const cases = [
    ["ti", "The game's title", "heading"],
    ["[tu", "How a turn ends", "The game's title"],
    ["[dice]\na = { si", "The faces are 1", "size"],
    ["[turn]\nends = [\n  { when = 'x', score = 0 },\n  { la", "this ending", "column"],
    ["[strategies]\nbold = [{ when = 'x' }, { st", "stops the turn", "begins"],
    ["[strategies.bold]\nte", "strategy in words", "report"],
    ["[[parts]]\nrounds = 3\n[[parts]]\npl", "for each player", "one player"],
    ["[[mistakes]]\nturn.en", "Rolls that end", "title"],
    ['[turn]\nscore = "2 * hig', "the k-th highest", "A die"],
    ['[turn]\nscore = "ban', "the player's total", "A die"],
    ['[turn]\nscore = "zeb', "A die or a pool: Striped", "highest"],
  ];
  await file.fill('[dice]\nzebra = { sides = 6, label = "Striped" }');
  await expect(page.getByRole("alert")).toBeVisible();
  for (const [text = "", help = "", outOfPlace = ""] of cases) {
    await file.fill(text);
    await file.press("Control+Space");
    await expect(offered, text).toContainText(help);
    await expect(offered, text).not.toContainText(outOfPlace);
  }
  await offered.getByRole("option").first().click();
  await expect(file).toContainText('"zebra');
  for (const prose of ['title = "The hig', "# hig"]) {
    await file.fill(prose);
    await file.press("Control+Space");
    await page.waitForTimeout(500);
    await expect(offered).toBeHidden();
  }
});

test("a game's text stays text", async ({ page }) => {
  const tag = "<img src=x onerror=alert(1)>";
  const text = ONE_DIE.replace('"One die"', `"${tag}"\nrules = "${tag}"`);
  await page.goto(linkTo(`../${tag}`, text));
  await press(page, "Roll again");
  await expect(page.getByRole("grid")).toContainText(tag);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(tag);
  await page.goto(`${linkTo("a", text)}&tab=student&due=${tag}&author=${tag}`);
  await expect(page.locator("inner-page")).toContainText(tag);
  await expect(page.locator("img")).toHaveCount(0);
  await page.goto(`#game=${tag}`);
  await expect(page.getByRole("alert")).toContainText(tag);
  await expect(page.locator("img")).toHaveCount(0);
});
