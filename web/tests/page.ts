/** What a person does on the page. Every test also fails on an error or a request elsewhere. */

import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import lz from "lz-string";
import { given } from "./files";

export const test = base.extend({
  page: async ({ page, context, baseURL }, use) => {
    const strays: string[] = [];
    context.on("request", (request) => {
      const url = request.url();
      if (!url.startsWith(baseURL ?? "") && !/^(blob|data):/.test(url)) strays.push(url);
    });
    page.on("pageerror", (error) => strays.push(String(error)));
    await use(page);
    expect(strays).toEqual([]);
  },
});

export const ONE_DIE =
  'format = 2\ntitle = "One die"\n[dice]\ndie = { sides = 6 }\n[turn]\nscore = "die"\n';
/** The assignment, with as many rounds as the generated class's workbooks have. */
export const SMALL = "#game=difference&rounds=20";

/** A link to a game file, as version 1.0.0 wrote one. */
export function linkTo(game: string, text: string): string {
  return `#${new URLSearchParams({ game, text: lz.compressToEncodedURIComponent(text) })}`;
}

export async function press(page: Page, name: string): Promise<void> {
  await page.getByRole("button", { name, exact: true }).click();
}

export async function untilIdle(page: Page): Promise<void> {
  await expect(page.getByRole("region", { name: "Progress" })).toBeHidden();
}

export async function download(page: Page, button: string): Promise<string> {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  const path = test.info().outputPath(file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

export async function turnTo(page: Page, tab: string): Promise<void> {
  await page.getByRole("navigation", { name: "Jobs" }).getByRole("link", { name: tab }).click();
}

export function games(page: Page) {
  return page.getByRole("combobox", { name: "Game", exact: true });
}

export function rounds(page: Page) {
  return page.getByRole("textbox", { name: /^Rounds/ });
}

export function ownGames(page: Page) {
  return games(page).locator("[label='Your games'] option");
}

export async function editor(page: Page) {
  const isOpen = (await page.locator(".game-file").getAttribute("open")) !== null;
  if (!isOpen) await page.getByText("Edit the game file").click();
  return page.getByRole("textbox", { name: "The game file", exact: true });
}

export function notices(page: Page) {
  return page.getByRole("region", { name: "Notices" });
}

/** Presses a button that copies something, and gives what it copied. */
export async function copied(page: Page, button: string): Promise<string> {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await press(page, button);
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(clipboard).not.toBe("");
  return clipboard();
}

/** Opens the page in a browser that has kept what a fixture says, and gives that fixture's links. */
export async function visitWith(page: Page, fixture: string): Promise<Record<string, string>> {
  const { storage, links } = JSON.parse(readFileSync(`tests/fixtures/${fixture}.json`, "utf8"));
  await page.goto("gallery/index.json");
  await page.evaluate((kept) => Object.assign(localStorage, kept), storage);
  await page.goto("");
  return links;
}

export async function giveClass(
  page: Page,
  zip = "submissions.zip",
  roster = "roster.csv",
): Promise<void> {
  await page.locator(".drop input").first().setInputFiles(given(zip));
  await page.locator(".drop input").last().setInputFiles(given(roster));
}

export function figure(page: Page, label: string) {
  return page.locator(".answers").getByRole("row", { name: label }).first();
}

/** Nothing may stick out of a phone's screen either. */
export async function expectAccessible(page: Page): Promise<void> {
  await page.setViewportSize({ width: 360, height: 768 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`)).toEqual([]);
  await page.setViewportSize({ width: 1366, height: 768 });
}
