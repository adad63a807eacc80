/** Checking a workbook and grading a class, with one review that the command could have kept. */

import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { dicebook, given, python } from "./files";
import {
  download,
  editor,
  expectAccessible,
  giveClass,
  notices,
  press,
  SMALL,
  test,
  turnTo,
  untilIdle,
  visitWith,
} from "./page";

const GRADING = `${SMALL}&tab=grade`;
const rows = (page: Page) => page.locator(".student > summary");
const row = (page: Page, id: string) => rows(page).filter({ hasText: id });

async function gradebook(page: Page): Promise<string> {
  return readFileSync(await download(page, "Download the gradebook"), "utf8");
}

/** The command's gradebook, from the same files and the review in the test's folder `out`. */
function commandsGradebook(zip = "submissions.zip"): string {
  const options = [
    `--roster=${given("roster.csv")}`,
    "--rounds=20",
    `--out=${test.info().outputPath("out")}`,
  ];
  return readFileSync(dicebook("grade", given(zip), ...options).files[0], "utf8");
}

async function saveReview(page: Page): Promise<string> {
  const path = test.info().outputPath("out", "review.xlsx");
  mkdirSync(test.info().outputPath("out"), { recursive: true });
  copyFileSync(await download(page, "Download review.xlsx"), path);
  return path;
}

async function type(page: Page, id: string, label: string, text: string): Promise<void> {
  const student = page.locator(".student", { has: page.locator("summary", { hasText: id }) });
  if ((await student.getAttribute("open")) === null) await row(page, id).click();
  await student.getByLabel(label).fill(text);
  await page.keyboard.press("Tab");
}

test("a workbook is checked, and dicebook's own gets its report", async ({ page }, info) => {
  await page.goto(`${SMALL}&tab=check`);
  const chooser = page.locator(".drop input");
  await chooser.setInputFiles({ name: "<b>.xlsx", mimeType: "", buffer: Buffer.from("words") });
  await expect(page.getByRole("alert")).toContainText("<b>.xlsx");

  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const dropped = new DataTransfer();
      dropped.items.add(new File([new Uint8Array(bytes)], "faulty.xlsx"));
      return dropped;
    },
    [...readFileSync(given("faulty.xlsx"))],
  );
  await page.locator(".drop").dispatchEvent("drop", { dataTransfer });
  await expect(page.locator("inner-page")).toContainText("double is re-rolled");
  await expect(page.locator("inner-page .named").first()).toBeVisible();
  await expect(page.locator(".warning, .problem")).toHaveCount(0);
  await expectAccessible(page);

  const built = dicebook("build", "--rounds=20", "--set=rerolls=1", `--out=${info.outputPath()}`);
  await chooser.setInputFiles(built.files[0]);
  const report = await download(page, "Download the report (PDF)");
  expect(readFileSync(report, "latin1")).toMatch(/^%PDF/);
  await expect(page.locator("inner-page")).not.toContainText("wrong");
});

test("the page and the command give the same gradebook from the same files", async ({
  page,
}, info) => {
  await page.goto(GRADING);
  await giveClass(page);
  await expect(rows(page)).toHaveText([
    /Gamma.*needs a person/s,
    /Alpha.*100/s,
    /<b>Vert<\/b>.*88/s,
    /Delta.*nothing/s,
  ]);
  expect(await gradebook(page)).toBe(commandsGradebook());
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("review");

  await type(page, "102", "Override", "70");
  await type(page, "103", "Override", "55");
  await type(page, "103", "Override", "200");
  await expect(notices(page)).toContainText("200 is not a mark");
  await expect(page.getByLabel("Override").first()).toHaveValue("55");
  await page.getByLabel("Comment").first().fill("See <i>me</i>");
  const marks = await gradebook(page);
  expect(marks).toContain("u103,A,11");
  await expect(page.locator("inner-page").first()).toContainText("See <i>me</i>");
  await expectAccessible(page);
  expect(await download(page, "Download the feedback")).toMatch(/feedback\.zip$/);
  const review = await saveReview(page);
  expect(commandsGradebook()).toBe(marks);

  python("-m", "web.tests.clear_row", info.outputPath(), "103");
  page.once("dialog", (dialog) => dialog.dismiss());
  await Promise.all([
    page.waitForEvent("dialog"),
    page.getByLabel("Load review.xlsx").setInputFiles(review),
  ]);
  expect(await gradebook(page)).toBe(marks);
  page.once("dialog", (dialog) =>
    /103 Blue, Gamma\. Use/.test(dialog.message()) ? dialog.accept() : dialog.dismiss(),
  );
  await page.getByLabel("Load review.xlsx").setInputFiles(review);
  await expect(row(page, "103")).toContainText("needs a person");
  const cleared = await gradebook(page);
  expect(cleared).not.toContain("u103");
  expect(cleared).toBe(commandsGradebook());

  await page.getByLabel("Load review.xlsx").setInputFiles(given("faulty.xlsx"));
  await expect(notices(page)).toContainText("faulty.xlsx was not loaded");
  expect(await gradebook(page)).toBe(cleared);
});

test("each class has its own review, and an entry stays with its piece of work", async ({
  page,
}) => {
  await page.goto(GRADING);
  await giveClass(page);
  await type(page, "103", "Override", "55");
  await expect(row(page, "103")).toContainText("55");
  const review = await saveReview(page);
  await page.getByLabel("Comment").fill("See me"); // and the page is left before that is graded

  await page.reload();
  await giveClass(page, "other-section.zip", "other-section.csv");
  await expect(row(page, "103")).toContainText(/Omega.*needs a person/s);
  await page.getByLabel("Load review.xlsx").setInputFiles(review);
  await expect(notices(page)).toContainText("another class");
  await type(page, "103", "Override", "30");
  expect(await gradebook(page)).toContain("u103,A,6");

  await giveClass(page, "resubmitted.zip");
  await expect(row(page, "103")).toContainText(/Blue, Gamma.*needs a person/s);
  expect(await gradebook(page)).toBe(commandsGradebook("resubmitted.zip"));
  await row(page, "103").click();
  await expect(page.locator(".student[open]")).toContainText(/override 55 and a comment: “See me”/);
  await expect(page.locator("inner-page")).not.toContainText("See me");
  await expect(page.getByLabel("Override")).toHaveValue("");

  await giveClass(page);
  await expect(row(page, "103")).toContainText("55");
  await giveClass(page, "resubmitted.zip");
  await press(page, "Discard the earlier entry");
  await expect(row(page, "103")).toContainText("94");
  await expect(page.locator(".kept li")).toHaveText([/Omega/]);

  await giveClass(page, "other-section.zip", "other-section.csv");
  await expect(row(page, "103")).toContainText("30");
  await page.getByLabel("The review in use").selectOption("");
  await expect(row(page, "103")).toContainText("needs a person");
  page.once("dialog", (dialog) => dialog.accept());
  await page.locator(".kept").getByRole("button", { name: "Delete" }).click();
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("Omega");
});

test("a review outlasts Back, and an edit of the template's file", async ({ page }) => {
  await page.goto(GRADING);
  await giveClass(page);
  await type(page, "103", "Override", "55");
  await turnTo(page, "Build");
  await (await editor(page)).press("Enter");
  await turnTo(page, "Grade a class");
  await press(page, "Grade again");
  await expect(row(page, "103")).toContainText("55");
  await turnTo(page, "Check my workbook");
  await page.goBack();
  expect(await gradebook(page)).toContain("u103,A,11");
});

test("what is typed in two tabs reaches one gradebook", async ({ page, context }) => {
  const other = await context.newPage();
  for (const tab of [page, other]) {
    await tab.goto(GRADING);
    await giveClass(tab);
    await expect(rows(tab)).toHaveCount(4);
  }
  await type(page, "103", "Override", "55");
  await expect(row(other, "103")).toContainText("55");
  await type(other, "104", "Override", "10");
  const marks = await gradebook(page);
  expect(marks).toMatch(/u103,A,11.*u104,A,2/s);
  expect(await gradebook(other)).toBe(marks);
  await expect(page.locator(".kept li")).toHaveCount(1);
});

test("an override of version 1.0.0 counts once the instructor says whose it is", async ({
  page,
}) => {
  await visitWith(page, "format-1");
  await page.goto(GRADING);
  await giveClass(page, "other-section.zip", "other-section.csv");
  await expect(page.getByRole("main")).toContainText("override 55, “See me”");
  await expect(page.getByRole("button", { name: "Download the gradebook" })).toBeHidden();
  await press(page, "No, leave them out");
  expect(await gradebook(page)).not.toContain("u103");
  await giveClass(page);
  await expect(page.getByRole("main")).toContainText("103 Blue, Gamma: override 55");
  await press(page, "Yes, use them");
  expect(await gradebook(page)).toContain("u103,A,11");
  await page.reload();
  await giveClass(page);
  expect(await gradebook(page)).toContain("u103,A,11");
});

test("a review of format 2 counts", async ({ page }) => {
  await visitWith(page, "format-2");
  await page.goto(GRADING);
  await giveClass(page);
  await row(page, "104").click();
  await expect(row(page, "104")).toContainText("10");
  await expect(page.getByLabel("Comment")).toHaveValue("See me");
});

test("a class that fits other rounds is stopped, and can go on", async ({ page }) => {
  await page.goto("#game=difference&rounds=25&tab=grade");
  await giveClass(page, "all-right.zip");
  await expect(page.getByRole("alert")).toContainText('under Settings, change it to "20"');
  await expectAccessible(page);
  await press(page, "Grade with these settings");
  await expect(rows(page)).toHaveCount(4);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a workbook that takes too long is left to a person, and the rest are marked once", async ({
  page,
}) => {
  // The second workbook's time is up as soon as its marking starts.
  await page.addInitScript(() => {
    const plainTimeout = setTimeout;
    const limits = { started: 0 };
    const hurried = (act: () => void, ms: number) =>
      plainTimeout(act, ms === 180_000 && ++limits.started === 2 ? 0 : ms);
    Object.assign(window, { limits, setTimeout: hurried });
  });
  await page.goto(GRADING);
  await giveClass(page, "all-right.zip");
  await expect(rows(page)).toHaveText([/102.*needs a person/s, /100/, /100/, /100/]);
  await row(page, "102").click();
  await expect(page.locator(".student[open]")).toContainText("over 180 seconds");
  await type(page, "102", "Override", "90");
  await expect(row(page, "102")).toContainText("90");
  await untilIdle(page);
  expect(await page.evaluate("limits.started")).toBe(4);
});
