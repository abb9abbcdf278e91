// Measures the built page in Chromium, and prints the figures as Markdown.
// usage: node bench/page/run.js [UBL_FOLDER [EN16931_FOLDER]]

import { readFile } from "node:fs/promises";

import { chromium } from "@playwright/test";

import { launchOptions } from "../../scripts/site/browser.js";
import { serve } from "../../scripts/site/server.js";
import { download } from "./download.js";
import { Probe } from "./probe.js";

const KEYSTROKES = 20;
const REPEATS = 3;

const order = await readFile("www/examples/orders/orders/order-1001.xml", "utf8");
const schema = { name: "orders.xsd", mimeType: "", buffer: await readFile("www/examples/orders/orders.xsd") };
const item = (price) => `  <line_item>\n    <sku>ABC-1</sku>\n    <price currency="EUR">${price}</price>\n  </line_item>\n`;

/** Adds the schema and an order of 1 MB, after whose first screen every line item has this price. */
const largeOrder = (price) => async (page) => {
  const buffer = Buffer.from(order.replace("</order>", `${item("49.95").repeat(100)}${item(price).repeat(11_000)}</order>`));
  await page.locator("#pick-files").setInputFiles([schema, { name: "large.xml", mimeType: "", buffer }]);
  await page.getByRole("status").getByText("large.xml").waitFor();
};

/** Each workspace: how to open it, and the end tag of a value that an `x` makes invalid. */
const workspaces = [
  ["The example", (page) => page.getByRole("button", { name: "order-1001.xml", exact: true }).click(), "</placed_at>"],
  ["1 MB", largeOrder("49.95"), "</placed_at>"],
  ["1 MB with 11,000 errors", largeOrder("49,95"), "</placed_at>"],
];
const [ubl, rules] = process.argv.slice(2);
if (ubl) {
  const open = async (page) => {
    await page.locator("#pick-folder").setInputFiles(ubl);
    await page.getByRole("status").getByText("UBL-Invoice").waitFor();
  };
  workspaces.push(["UBL 2.1", open, "</cbc:IssueDate>"]);
  const openWithRules = async (page) => {
    await open(page);
    await page.locator("#pick-folder").setInputFiles(rules);
    await page.getByRole("button", { name: "ubl-tc434-example1.xml", exact: true }).click();
    await page.getByRole("status").getByText(/EN16931.*example1/).waitFor();
    await page.getByRole("button", { name: "XSD", exact: true }).click();
  };
  // Only the rules know the currency codes.
  if (rules) workspaces.push(["UBL 2.1 and EN 16931", openWithRules, "</cbc:DocumentCurrencyCode>"]);
}

const percentile = (times, share) => Math.round(times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1]);

async function repeat(times, measure) {
  const results = [];
  while (results.length < times) results.push(await measure());
  return results;
}

async function typing(probe, endTag) {
  const { keyboard } = probe.page;
  await probe.putCursorBefore(endTag);
  const longestTask = await probe.watchLongTasks();
  const times = await repeat(KEYSTROKES, async () => {
    const time = await probe.time(() => keyboard.press("x"), ".cm-lintRange");
    await keyboard.press("Backspace");
    await probe.editor.locator(".cm-lintRange").first().waitFor({ state: "detached" });
    return time;
  });
  await keyboard.type("x".repeat(KEYSTROKES), { delay: 90 });
  await repeat(KEYSTROKES, () => keyboard.press("Backspace", { delay: 30 }));
  await probe.settled();
  return [percentile(times, 0.5), percentile(times, 0.95), (await longestTask()) || "none"];
}

async function actions(probe, endTag) {
  const { page } = probe;
  const button = (name) => page.getByRole("button", { name, exact: true });
  const median = async (act, selector, undo) => {
    const once = async () => {
      const time = await probe.time(act, selector);
      await undo();
      await page.locator(selector).first().waitFor({ state: "detached" });
      return time;
    };
    return percentile(await repeat(REPEATS, once), 0.5);
  };
  if (await button("Dismiss").isVisible()) await button("Dismiss").click();
  await probe.putCursorBefore(endTag.slice(2));
  const name = probe.editor.getByText(endTag.slice(2, -1), { exact: true }).first();
  return [
    await median(() => page.keyboard.press("Control+Space"), ".cm-tooltip-autocomplete", () => page.keyboard.press("Escape")),
    await median(() => name.hover(), ".cm-tooltip-hover", () => page.mouse.move(0, 0)),
    await median(() => button("Diagram").click(), ".diagram li", () => button("Source").click()),
    await median(() => button("Share").click(), ".toast", () => button("Dismiss").click()),
  ];
}

function print(title, head, rows) {
  const lines = [head, head.map((_, index) => (index ? "--:" : "---")), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`### ${title}\n\n${lines.join("\n")}\n`);
}

const site = await serve("dist");
const browser = await chromium.launch(launchOptions);
const [typed, acted] = [[], []];
for (const [name, open, endTag] of workspaces) {
  const probe = await Probe.open(browser, site.url);
  await open(probe.page);
  await probe.settled();
  typed.push([name, ...(await typing(probe, endTag))]);
  acted.push([name, ...(await actions(probe, endTag))]);
  await probe.page.context().close();
}
console.log(`Chromium ${browser.version()}, headless.\n`);
const downloaded = await download(browser, site.url, "dist");
await browser.close();
site.stop();

print("The page's download", ["Part", "KB, brotli", "KB, gzip"], downloaded);
print("From a keystroke to its underline, in ms", ["Workspace", "Median", "95th percentile", "Longest task over 50 ms"], typed);
print("From an action to its result, median ms", ["Workspace", "Completion", "Hover", "Diagram", "Share"], acted);
