// Photographs dist/ in light and dark, at the widths of a desktop and a phone.
// usage: node scripts/site/screenshots.js FOLDER [TAB]...      It also writes readme.png, the picture for docs/screenshot.png.

import { join } from "node:path";

import { chromium } from "@playwright/test";

import { launchOptions } from "./browser.js";
import { serve } from "./server.js";

const [folder, ...named] = process.argv.slice(2);
const tabs = named.length > 0 ? named : ["Validate", "Contract", "Convert", "Rows"];
const viewports = [
  { width: 1440, height: 860 },
  { width: 390, height: 844 },
];

const site = await serve("dist");
const browser = await chromium.launch(launchOptions);
for (const viewport of viewports) {
  const page = await browser.newPage({ viewport, serviceWorkers: "block", reducedMotion: "reduce" });
  page.on("pageerror", console.error);
  await page.goto(site.url);
  for (const tab of tabs) {
    await page.getByRole("tab", { name: tab }).click();
    await page.getByRole("tabpanel", { name: tab }).locator("[role=status][aria-busy=false]").waitFor();
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      const path = join(folder, `${tab.toLowerCase()}-${viewport.width}-${colorScheme}.png`);
      await page.screenshot({ path, fullPage: true });
    }
  }
}

const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, serviceWorkers: "block", reducedMotion: "reduce" });
await page.goto(site.url);
await page.getByRole("button", { name: "Examples" }).click();
await page.getByRole("dialog").getByText("Business rules", { exact: true }).first().click();
await page.getByRole("textbox", { name: "XPath" }).fill("//inv:Line[inv:Price < 1]/inv:Description");
await page.getByRole("region", { name: "Query results" }).getByRole("listitem").waitFor();
await page.getByText("the sum of the lines, 229.55").first().waitFor();
await page.screenshot({ path: join(folder, "readme.png") });
await browser.close();
site.stop();
