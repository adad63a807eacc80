/** What the Build tab says is so. */

import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { dicebook } from "./files";
import {
  copied,
  download,
  expectAccessible,
  figure,
  games,
  notices,
  press,
  rounds,
  test,
  untilIdle,
} from "./page";

const seed = (page: Page) => page.getByLabel("Seed");

test("the workbook, its twin and the report are those that CPython builds", async ({
  page,
}, info) => {
  await page.goto("#game=difference&rounds=12");
  const book = await download(page, "Download the workbook");
  const report = await download(page, "Download the report (PDF)");
  expect(readFileSync(report, "latin1")).toMatch(/^%PDF/);
  expect(dicebook("verify", book).passed).toBe(true);
  const options = ["--rounds=12", `--seed=${await seed(page).inputValue()}`];
  const { figures } = dicebook("build", ...options, `--out=${info.outputPath("built")}`);
  const cells = Object.keys(figures).map((name) => `--cell=${name}`);
  const saved = dicebook(
    "recalc",
    await download(page, "Recorded workbook"),
    "--times=1",
    ...cells,
  );
  expect(cells.length).toBeGreaterThan(10);
  for (const name in figures) expect(saved.cells[name].mean).toBe(figures[name]);
  await expect(notices(page).locator(".notice")).toHaveCount(0);
});

test("settings move the figures, and are kept by a reload and a new visit", async ({ page }) => {
  await page.goto("");
  await page.getByLabel("Parts 1 and 2").fill("3");
  await expect(figure(page, "Average per round")).toContainText(/13\/6.*22\/9/s);
  await page.getByLabel("Sides on each die").fill("0");
  await expect(page.getByLabel("Sides on each die")).toHaveAttribute("aria-invalid", "true");
  await expect(page.locator(".answers")).toBeHidden();
  await page.getByLabel("Sides on each die").fill("");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await rounds(page).fill("ten");
  await expect(rounds(page)).toHaveAttribute("aria-invalid", "true");
  await press(page, "Close this notice");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await rounds(page).fill("20000");
  await expect(page.getByRole("alert")).toContainText("10,000");
  await rounds(page).fill("");

  await page.goto("");
  await expect(page.getByLabel("Parts 1 and 2")).toHaveValue("3");
  await press(page, "Reset the settings");
  await expect(figure(page, "Average per round")).not.toContainText("13/6");
});

test("the roll on show is the one that is downloaded, even after a cancelled one", async ({
  page,
}) => {
  await page.goto("#game=craps&rounds=1000");
  await press(page, "Roll again");
  const total = page
    .getByRole("grid")
    .getByRole("row", { name: "Net winnings" })
    .first()
    .getByRole("gridcell")
    .nth(1);
  const shown = await total.innerText();
  const first = await seed(page).inputValue();
  await press(page, "Roll again");
  await press(page, "Cancel");
  await expect(page.getByRole("alert")).toHaveText("You cancelled this.");
  await expect(seed(page)).toHaveValue(first);
  const recorded = await download(page, "Recorded workbook");
  const saved = dicebook("recalc", recorded, "--times=1", "--cell=Pass_Total");
  expect(saved.cells.Pass_Total.mean).toBe(Number(shown));

  await page.reload();
  await expect(seed(page)).toHaveValue(first);
  await seed(page).fill("x");
  await press(page, "Show its roll");
  await expect(page.getByRole("alert")).toContainText("seed");
  await seed(page).fill(first);
  await press(page, "Show its roll");
  await expect(total).toHaveText(shown);
});

test("a download arrives whatever changes meanwhile, or a notice says why not", async ({
  page,
}) => {
  await page.goto("#game=craps&rounds=12");
  const arriving = page.waitForEvent("download");
  await press(page, "Download the workbook");
  await press(page, "Roll again");
  await rounds(page).fill("13");
  await page.getByText("Name and paper").click();
  await page.getByLabel("Name on the files").fill("Later");
  await games(page).selectOption("ready:pig");
  expect((await arriving).suggestedFilename()).toBe("craps.xlsx");
  await expect(notices(page)).toContainText("without your later changes");
  await press(page, "Close this notice");
  await expect(notices(page).locator(".notice")).toHaveCount(0);

  await press(page, "Download the report (PDF)");
  await expect(page.getByRole("region", { name: "Progress" })).toContainText("% left");
  await press(page, "Cancel");
  await expect(notices(page)).toContainText("gave no file. You cancelled this.");
  await page.getByRole("textbox", { name: "(goal)" }).fill("0");
  await press(page, "Download the workbook");
  await expect(notices(page).getByRole("alert")).toContainText(/Download the workbook.*goal/);
  await page.getByRole("textbox", { name: "(goal)" }).fill("10");
  await expect(notices(page).locator(".notice")).toHaveCount(0);
});

test("the workbook goes ahead of the best play", async ({ page }) => {
  await page.goto("#game=pig&set.goal=200");
  await expect(page.getByRole("region", { name: "Progress" })).toContainText(
    "Finding the best play",
  );
  await press(page, "Download the workbook");
  await expect(page.getByRole("region", { name: "Progress" })).toContainText(
    /Building the workbook.*1 more job/s,
  );
  await expect(page.getByRole("heading", { name: "Best play", exact: true })).toBeHidden();
  await press(page, "Cancel");
  await untilIdle(page);
});

test("the grid keeps its formula in view and its column, and can be copied", async ({ page }) => {
  await page.goto("#game=difference&rounds=12");
  await press(page, "Roll again");
  const address = page.locator(".formula strong");
  await page.getByRole("gridcell", { selected: true }).click();
  const start = await address.innerText();
  await page.keyboard.press("Control+c");
  await expect(notices(page)).toContainText(start);
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    await page.getByRole("gridcell", { selected: true }).innerText(),
  );
  // On the way down the summary, there are headings that span every column.
  const passed = [];
  for (let row = 0; row < 14; row++) {
    await page.keyboard.press("ArrowDown");
    passed.push((await address.innerText()).replace(/\d+/, ""));
  }
  expect(new Set(passed)).toEqual(new Set(["A", start.replace(/\d+/, "")]));
  expect(passed.slice(passed.indexOf("A"))).toContain(start.replace(/\d+/, ""));
  for (let row = 0; row < 40; row++) await page.keyboard.press("ArrowDown");
  await expect(page.locator(".formula")).toBeInViewport({ ratio: 1 });

  await press(page, "Part 1");
  await expect(page.locator(".formula")).toContainText("RANDBETWEEN(1,6)");
  const rows = (await copied(page, "Copy these cells")).trimEnd().split(/\r?\n/);
  expect(rows.at(-1)).toMatch(/^\d+\t/);
  await expectAccessible(page);
});
