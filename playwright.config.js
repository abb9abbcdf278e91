import { defineConfig } from "@playwright/test";

import { launchOptions } from "./scripts/site/browser.js";

export default defineConfig({
  testDir: "tests/browser",
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  // Tests wait for conditions and never for time, so these only bound a failure on a slow machine.
  timeout: 180_000,
  expect: { timeout: 45_000 },
  use: { viewport: { width: 1440, height: 900 }, serviceWorkers: "block", reducedMotion: "reduce", actionTimeout: 45_000 },
  projects: [
    { name: "chromium", use: { launchOptions, permissions: ["clipboard-read", "clipboard-write"] } },
  ],
});
