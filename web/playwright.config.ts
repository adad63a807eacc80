import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const PATH = "/class/dice/";

export default defineConfig({
  globalSetup: "./tests/files.ts",
  workers: 2,
  fullyParallel: true,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: {
    baseURL: `http://localhost:4174${PATH}`,
    viewport: { width: 1366, height: 768 },
    permissions: ["clipboard-read", "clipboard-write"],
    actionTimeout: 60_000,
    serviceWorkers: "block",
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
    },
  },
  webServer: { command: `vite preview --port 4174 --strictPort --base ${PATH}`, port: 4174 },
});
