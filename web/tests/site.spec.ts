import { readdirSync, statSync } from "node:fs";
import { expect } from "@playwright/test";
import {
  download,
  editor,
  expectAccessible,
  figure,
  games,
  giveClass,
  press,
  rounds,
  SMALL,
  test,
  turnTo,
} from "./page";

test("the site is at most 30 MB", () => {
  const names = readdirSync("dist", { recursive: true, encoding: "utf8" });
  expect(names.reduce((sum, name) => sum + statSync(`dist/${name}`).size, 0)).toBeLessThan(30e6);
});

test("neither the page nor Python can reach another origin", async ({ page, baseURL }) => {
  const [worker] = await Promise.all([page.waitForEvent("worker"), page.goto("")]);
  // The test's own server, under another name.
  const elsewhere = baseURL?.replace("localhost", "127.0.0.1") ?? "";
  for (const place of [page, worker]) {
    const refusal = await (place as typeof page).evaluate(
      (url) =>
        new Promise((resolve) => {
          addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
          fetch(url, { mode: "no-cors" }).then(resolve, () => {});
        }),
      elsewhere,
    );
    expect(refusal).toBe("connect-src");
  }
});

test("long work can be cancelled, and a worker that dies loses nothing", async ({ page }) => {
  await page.goto("#game=pig&set.goal=400");
  await expect(page.getByRole("region", { name: "Progress" })).toContainText("exact answers");
  await press(page, "Cancel");
  await expect(page.getByRole("alert")).toHaveText("You cancelled this.");

  await expect(page.locator("[data-python=ready]")).toBeVisible();
  await expect.poll(() => page.workers().length).toBe(1); // the cancelled one takes a while to go
  await page.workers()[0]?.evaluate(() => {
    self.onmessage = () => {
      throw new RangeError("out of memory");
    };
  });
  await page.getByRole("textbox", { name: "(goal)" }).fill("10");
  await expect(page.getByRole("alert")).toContainText("Python stopped");
  await expect(page.getByRole("textbox", { name: "(goal)" })).toHaveValue("10");
  await press(page, "Try again");
  await expect(page.locator(".answers")).toBeVisible();
});

test("the first screen needs no Python", async ({ page, context }) => {
  await context.route("**/python.zip", (route) => route.abort());
  await page.goto("");
  await expect(figure(page, "Average per round")).toContainText("22/9");
  await expectAccessible(page);
  await games(page).selectOption("ready:craps");
  await expect(page.locator(".answers")).toContainText("244/495");
});

for (const file of ["pyodide.asm.wasm", "python_stdlib.zip", "pyodide.asm.mjs", "python.zip"]) {
  test(`if ${file} does not come, the page says so, and a retry gives the download`, async ({
    page,
    context,
  }) => {
    await context.route(`**/${file}`, (route) => route.abort());
    await page.goto("#game=2d6");
    await expect(page.getByRole("alert")).toContainText("Python could not be loaded");
    await press(page, "Download the workbook");
    await expect(page.getByRole("alert")).toContainText("Python could not be loaded");
    await context.unrouteAll();
    expect(await download(page, "Try again")).toMatch(/2d6\.xlsx$/);
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
}

test("a connection that falls silent is taken to have dropped", async ({ page, context }) => {
  await context.route("**/pyodide.asm.wasm", () => {});
  await page.clock.install();
  await page.goto("");
  await expect(async () => {
    await page.clock.fastForward(61_000);
    await expect(page.getByRole("alert")).toContainText("Python could not be loaded", {
      timeout: 500,
    });
  }).toPass();
  await press(page, "Close");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("without the gallery, the page says so and works on", async ({ page, context }) => {
  await context.route("**/gallery/*", (route) => route.abort());
  await page.goto("");
  await expect(page.getByRole("alert")).toContainText("The list of games could not be loaded");
  await expect(figure(page, "Average per round")).toContainText("22/9");
  await context.unrouteAll();
  await press(page, "Try again");
  await games(page).selectOption("ready:craps");
  await expect(page.locator(".answers")).toContainText("244/495");
});

test("the manual has contents, and leads back to the page as it was", async ({ page }) => {
  await page.goto(`${SMALL}&tab=grade`);
  await giveClass(page);
  await page.locator(".student > summary").first().click();
  await page.getByRole("link", { name: "Upload the gradebook first" }).click();
  await expect(page.getByRole("heading", { name: "Return the marks" })).toBeInViewport();
  const contents = page.getByRole("navigation", { name: "Contents" });
  await contents.getByRole("link", { name: "Reference" }).click();
  await contents.getByRole("link", { name: "Limits" }).click();
  await expect(page.getByRole("heading", { name: "Limits" })).toBeInViewport();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Back to Grade a class" }).click();
  await expect(page.getByLabel("Override")).toBeVisible();

  await turnTo(page, "Manual");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("The web page");
  await page.goBack();
  await expect(rounds(page)).toHaveValue("20");
  await expect(page.getByLabel("Override")).toBeVisible();
});

test.describe(() => {
  test.use({ serviceWorkers: "allow" });

  test("it works offline after one visit", async ({ page, context }) => {
    await page.goto("");
    await expect(page.getByText("The page now works offline.")).toBeVisible();
    await context.setOffline(true);
    await page.goto("#game=2d6");
    await page.reload();
    await expect(figure(page, "Average")).toContainText("7.0000");
    expect(await download(page, "Download the workbook")).toMatch(/\.xlsx$/);
    await expect(await editor(page)).toContainText("format = 2");
    await page.getByRole("link", { name: "every key" }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("The game file");
  });
});
