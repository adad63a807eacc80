/** From the handout to the student's own page, and versions from a roster to a gradebook. */

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { dicebook, given, python } from "./files";
import {
  copied,
  download,
  expectAccessible,
  games,
  giveClass,
  press,
  SMALL,
  test,
  turnTo,
} from "./page";

const namesIn = (zip: string): string => python("-m", "zipfile", "-l", zip);

test("students get the assignment, its starter and grading's marks, and no answers", async ({
  page,
  browser,
}, info) => {
  await page.goto(`${SMALL}&set.rerolls=2&tab=handout`);
  await page.getByLabel("Due").fill("3 March");
  await page.getByLabel("Mark strictly").check();
  await expect(page.getByRole("main")).toContainText("anyone who opens dicebook can build");
  await expectAccessible(page);
  const handedOut = namesIn(await download(page, "Download the students' zip"));
  expect(handedOut).toMatch(/assignment\.pdf.*starter-headings\.xlsx/s);
  expect(handedOut).not.toMatch(/key|starter\.xlsx/);
  expect(namesIn(await download(page, "Download the instructor's files"))).toMatch(
    /starter\.xlsx.*key\.pdf/s,
  );

  const student = await (await browser.newContext()).newPage();
  await student.goto(await copied(page, "Copy the link for students"));
  await expect(student.locator("inner-page")).toContainText(/3 March.*Only the reading/s);
  await expect(student.locator("body")).not.toContainText(
    /long run|best play|Download the workbook/i,
  );
  await expect(student.getByRole("link")).toHaveCount(0);
  expect(await download(student, "Download the starter")).toMatch(/starter-headings\.xlsx$/);
  await student.reload();
  await student.locator(".drop input").setInputFiles(given("faulty.xlsx"));
  const markOf = (...options: string[]): number => {
    const rules = [
      "--rounds=20",
      "--set=rerolls=2",
      `--roster=${given("roster.csv")}`,
      `--out=${info.outputPath("out")}`,
    ];
    return dicebook("grade", given("submissions.zip"), ...rules, ...options).students[1].mark;
  };
  const strictMark = markOf("--strict");
  expect(strictMark).toBeLessThan(markOf());
  await expect(student.locator(".feedback")).toContainText(`${strictMark} out of 100`);
  await expectAccessible(student);
  expect(await student.evaluate(() => localStorage.length)).toBe(0);
  await student.context().close();

  const later = await page.context().newPage();
  await later.goto("#tab=grade");
  await games(later).selectOption({ index: 0 });
  await expect(later.getByRole("main")).toContainText("The marking is strict.");
});

test("versions are dealt as the command deals them, kept for a newcomer, and graded", async ({
  page,
}, info) => {
  const roster = page.getByRole("main").locator("[type=file]").first();
  const deal = async (file: string, values: string): Promise<void> => {
    await page.getByLabel(/Values to deal for.*Parts 1 and 2/).fill(values);
    await roster.setInputFiles(given(file));
    await expect(page.getByRole("main")).toContainText(file);
    await press(page, "Deal the versions");
  };
  const versions = async (): Promise<string> =>
    readFileSync(await download(page, "Download versions.csv"), "utf8");
  await page.goto(`${SMALL}&set.low=2&tab=handout`);
  await deal("roster.csv", "1..2");
  const first = await versions();
  dicebook(
    "handout",
    "--rounds=20",
    `--roster=${given("roster.csv")}`,
    "--vary=low=1..2",
    `--out=${info.outputPath("out")}`,
  );
  expect(first).toBe(readFileSync(info.outputPath("out", "versions.csv"), "utf8"));
  const zips = namesIn(await download(page, "Download a zip for each student"));
  expect(zips.match(/10\d .*\.zip/g)).toHaveLength(4);
  expect(zips).not.toMatch(/key|versions/);
  const own = first.match(/^"101","(\d)"/m)?.[1];
  expect(await copied(page, "Copy the link for 101 Red, Alpha")).toContain(`set.low=${own}&`);
  await expectAccessible(page);

  await page.reload();
  await press(page, "Fill in those values");
  await expect(page.getByLabel(/Values to deal for.*Parts 1 and 2/)).toHaveValue("1..2");
  await deal("one-more.csv", "3,4");
  await expect(page.getByRole("alert")).toContainText("press 'Deal afresh'");
  await deal("renumbered.csv", "1,2");
  await expect(page.getByRole("alert")).toContainText("now has the ID");
  await deal("other-section.csv", "3,4"); // which leaves the first class's deal as it is
  expect(await versions()).toContain('"4"');
  await deal("one-more.csv", "1,2");
  expect((await versions()).split(/\r?\n/)).toEqual(
    expect.arrayContaining(first.split(/\r?\n/).slice(1)),
  );

  await turnTo(page, "Grade a class");
  await giveClass(page, "all-right.zip");
  await expect(page.getByRole("main")).toContainText("Did this class get those versions?");
  await expect(page.getByRole("button", { name: "Download the gradebook" })).toBeHidden();
  await press(page, "Yes, use those versions");
  // Every workbook plays by low = 2.
  const dealt = [...first.matchAll(/^"(10\d)","(\d)"/gm)];
  expect(dealt).toHaveLength(4);
  for (const [, id, low] of dealt) {
    const mark = page.locator(".student > summary", { hasText: id }).locator("strong");
    await expect(mark).toHaveText(low === "2" ? "100" : /^\d\d(\.\d+)?$/);
  }
  await giveClass(page, "other-section.zip", "other-section.csv");
  await expect(page.locator(".concern")).toContainText(/Omega.*Did this class get/s);
});
