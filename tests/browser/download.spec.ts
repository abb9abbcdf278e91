import { firstDownload } from "../../bench/page/download.js";
import { App, CHROMIUM_ONLY, expect, test } from "./app.ts";

const BUDGET_KB = 1100;

test("the first verdict needs no more than the budget, under brotli", CHROMIUM_ONLY, async ({ browser, site }) => {
  test.slow();
  const files = await firstDownload(browser, site, "dist");
  expect(files.map(({ path }) => path).join()).toContain("starter.wasm");
  expect(files.reduce((sum, { brotli }) => sum + brotli, 0) / 1000).toBeLessThan(BUDGET_KB);
});

test("what the starter engine lacks waits for the full one, and is never passed unchecked", CHROMIUM_ONLY, async ({ page, site }) => {
  let release = (): void => undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/engine.wasm", (route) => released.then(() => route.continue()));
  const app = await App.open(page, site);
  await expect(app.status).toHaveText(/^Invalid 1 error in order-1003.xml/);
  await app.openExample("Assertions");
  await expect(app.status).toHaveText(/^Checking/);
  release();
  await expect(app.status).toHaveText(/^Invalid 1 error in batch.xml/);
});
