import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";

import { type App, expect, test } from "./app.ts";
import { LIST } from "./inputs.ts";

const TABS = ["Validate", "Contract", "Convert", "Rows"];

async function expectNoSeriousFinding(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).options({ preload: false }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect.soft(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))).toEqual([]);
}

async function settle(app: App, tab: string): Promise<void> {
  await app.openTab(tab);
  await expect(app.page.getByRole("tabpanel", { name: tab }).getByRole("status")).toHaveAttribute("aria-busy", "false");
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme });
    for (const tab of TABS) {
      await settle(app, tab);
      await expectNoSeriousFinding(page);
    }
    for (const opener of ["Examples", "Keyboard shortcuts", "Orders", "Library", "Trash"]) {
      await app.button(opener).click();
      await expect(page.getByRole("dialog")).toBeVisible();
      await expectNoSeriousFinding(page);
      await app.button("Close").click();
    }
  });
}

test("the theme can be chosen against the system's, and is remembered", async ({ app, page }) => {
  await app.button("Switch between light and dark").click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(17, 19, 22)");
});

test("on a phone every tab fits the width, and the files are a tap away", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await page.reload();
  for (const tab of TABS) {
    await settle(app, tab);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), tab).toBeLessThanOrEqual(390);
  }
  await app.openTab("Validate");
  await expect(app.status).toBeInViewport();
  await app.button("Show files").click();
  await app.button("order-1001.xml").click();
  await expect(app.status).toHaveText(/^Valid/);
});

test("files are renamed, downloaded and deleted by keyboard, and the focus never falls to the body", async ({ app, page }) => {
  await app.button("order-1001.xml").focus();
  for (const verb of ["Rename", "Download", "Delete"]) {
    await page.keyboard.press("Tab");
    await expect(app.button(`${verb} order-1001.xml`)).toBeFocused();
  }
  await page.keyboard.press("Enter");
  await expect(app.button("order-1002.xml")).toBeFocused();

  await page.keyboard.press("F2");
  await page.getByLabel("File name").fill("orders/order-1002b.xml");
  await page.keyboard.press("Enter");
  await expect(app.button("order-1002b.xml")).toBeFocused();
  await page.keyboard.press("F2");
  await page.getByLabel("File name").fill("orders/left.xml");
  await app.editor("XSD").click();
  await expect(app.file("left.xml")).toBeVisible();

  await app.button("New file").press("Enter");
  await page.getByLabel("File name").fill("new.xml");
  await page.keyboard.press("Enter");
  await expect(app.editor("XML")).toBeFocused();
  await expect(app.editor("XML")).toContainText("Paste an XML document");

  const onBody = () => page.evaluate(() => document.activeElement === document.body);
  await app.button("Dismiss").press("Enter");
  await expect(app.button("Dismiss")).toBeHidden();
  await expect.poll(onBody).toBe(false);
  await app.openWorkspaces();
  await app.button("New workspace").press("Enter");
  await expect(app.files).toHaveCount(0);
  await expect.poll(onBody).toBe(false);
});

test("a laptop shows the first error and four problems, and a tablet cuts nothing off", async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  const name = "invoice-of-a-customer-with-a-long-name-2026-0042.xml";
  await app.addFiles({ "list.xsd": LIST, [name]: `<list>${"<n>1</n>\n".repeat(300)}${"<n>x</n>\n".repeat(6)}</list>` });
  await expect(app.squiggles("XML").first()).toBeInViewport();
  await expect(app.problems.nth(3)).toBeInViewport({ ratio: 0.95 });
  await expect(app.file(name).getByText("6-0042.xml", { exact: true })).toBeInViewport({ ratio: 1 });

  await app.openExample("Orders");
  await page.setViewportSize({ width: 768, height: 1024 });
  const cutOff = () =>
    [...document.querySelectorAll("header :is(button, select), .toolbar :is(button, select)")]
      .filter((control) => control.getBoundingClientRect().right > (control.closest(".pane") ?? document.body).getBoundingClientRect().right)
      .map((control) => control.textContent);
  for (const tab of TABS) {
    await settle(app, tab);
    expect(await page.evaluate(cutOff), tab).toEqual([]);
  }
});
