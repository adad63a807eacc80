import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { games, linkTo, test, untilIdle } from "./page";

const prepared = (name: string) => JSON.parse(readFileSync(`dist/gallery/${name}.json`, "utf8"));

test("every template gets the answers in the browser that CPython prepared", async ({ page }) => {
  test.slow();
  const gallery: { name: string; title: string }[] = prepared("index");
  expect(gallery.length).toBeGreaterThan(20);
  for (const { name, title } of gallery) {
    await page.goto(`#game=${name}`);
    await expect(games(page)).toHaveValue(`ready:${name}`);
    await expect(page.locator(".answers > [aria-busy=false]")).toHaveCount(2);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
    const expected = await page.locator(".answers").textContent();
    await page.goto(linkTo("copy", prepared(name)["games.describe"].text));
    await expect(games(page).locator(":checked")).toHaveText(`${title} (from a link)`);
    await untilIdle(page);
    expect(await page.locator(".answers, .problem").textContent(), name).toBe(expected);
  }
});
