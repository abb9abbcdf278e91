import type { Page } from "@playwright/test";

import { App, CHROMIUM_ONLY, QUICK_IN_FIREFOX, expect, test } from "./app.ts";

function fillStorage(page: Page): Promise<void> {
  return page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (...parameters) {
      if ("freed" in window) return put.apply(this, parameters);
      throw new DOMException("", "QuotaExceededError");
    };
  });
}

const freeStorage = (page: Page) => page.evaluate(() => void Object.assign(window, { freed: true }));

test("work survives a reload", async ({ app, page }) => {
  await app.button("order-1001.xml").click();
  await expect(app.editor("XML")).toContainText("ORD-1001");
  await app.paste("XML", "<kept/>");
  await app.openTab("Rows");
  await expect(page.getByRole("tab", { selected: true })).toHaveText("Rows");
  await app.saved();
  await page.reload();
  await expect(page.getByRole("tab", { selected: true })).toHaveText("Rows");
  await app.openTab("Validate");
  await expect(app.editor("XML")).toHaveText("<kept/>");
});

test("a crash of the engine loses nothing, and the next edit starts another", CHROMIUM_ONLY, async ({ app, page }) => {
  await expect(app.status).toHaveText(/^Invalid/);
  await expect(app.file("order-1003.xml").getByRole("img")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+b");
  await expect(app.files).toHaveCount(0);
  await page.workers()[0].evaluate(() => {
    TextDecoder.prototype.decode = () => {
      throw new Error("out of order");
    };
  });
  await app.paste("XML", "<first/>");
  await expect(app.status).toHaveText(/^Could not check the engine stopped: out of order/);
  await expect(app.editor("XML")).toHaveText("<first/>");
  await app.paste("XML", "<second/>");
  await expect(app.problems.first()).toContainText("second");
});

test("two tabs see each other's edits, and neither overwrites the other's", QUICK_IN_FIREFOX, async ({ app, page, context, site }) => {
  await app.saved();
  const other = await App.open(await context.newPage(), site);
  await other.paste("XSD", "<from-the-second/>");
  await expect(app.editor("XSD")).toHaveText("<from-the-second/>");
  await app.paste("XML", "<from-the-first/>");
  await expect(other.editor("XML")).toHaveText("<from-the-first/>");
  await Promise.all([app.saved(), other.saved()]);
  await other.page.close();
  await page.reload();
  await expect(app.editor("XSD")).toHaveText("<from-the-second/>");
  await expect(app.editor("XML")).toHaveText("<from-the-first/>");
});

test("a name given in one tab is not undone by an edit in another", async ({ app, page, context, site }) => {
  await app.saved();
  const other = await App.open(await context.newPage(), site);
  await other.button("Orders").click();
  await other.page.getByRole("dialog").getByLabel("Name").fill("Renamed");
  await other.button("Close").click();
  await expect(app.button("Renamed")).toBeVisible();
  await app.paste("XML", "<edited/>");
  await expect(other.editor("XML")).toHaveText("<edited/>");
  await app.saved();
  await page.reload();
  await expect(app.button("Renamed")).toBeVisible();
});

test("full storage is reported, and saving resumes with nothing missing", async ({ app, page }) => {
  await app.saved();
  await fillStorage(page);
  await app.paste("XML", "<while-full/>");
  await expect(page.getByRole("region", { name: "Notices" })).toContainText("not saved. This browser’s storage is full");
  await freeStorage(page);
  await app.paste("XSD", "<afterwards/>");
  await app.saved();
  await page.reload();
  await expect(app.editor("XML")).toHaveText("<while-full/>");
});

test("the browser's own quota is reported too", CHROMIUM_ONLY, async ({ page, context, site }) => {
  const browser = await context.newCDPSession(page);
  await page.goto(`${site}icon.svg`);
  await browser.send("Storage.overrideQuotaForOrigin", { origin: new URL(site).origin, quotaSize: 1 });
  const app = await App.open(page, site);
  await expect(page.getByRole("region", { name: "Notices" })).toContainText("storage is full");
  await expect(app.status).toHaveText(/^Invalid/);
});

test("a change that could not be saved does not later overwrite a newer one of another tab", async ({ app, page, context, site }) => {
  await app.saved();
  const other = await App.open(await context.newPage(), site);
  await fillStorage(page);
  await app.paste("XML", "<older/>");
  await expect(other.editor("XML")).toHaveText("<older/>");
  await other.paste("XML", "<newer/>");
  await expect(app.editor("XML")).toHaveText("<newer/>");
  await other.saved();
  await freeStorage(page);
  await app.paste("XSD", "<afterwards/>");
  await app.saved();
  await page.reload();
  await expect(app.editor("XML")).toHaveText("<newer/>");
});

test("where storage is forbidden, the page says so and still works", async ({ page, site }) => {
  await page.addInitScript(() => {
    for (const name of ["indexedDB", "localStorage", "BroadcastChannel"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("", "SecurityError");
        },
      });
    }
  });
  const app = await App.open(page, site);
  await expect(page.getByRole("region", { name: "Notices" })).toContainText("storage cannot be used");
  await expect(app.status).toHaveText(/^Invalid/);
  await app.paste("XML", "<in-memory/>");
  await app.openExample("Assertions");
  await app.switchTo("Orders");
  await expect(app.editor("XML")).toHaveText("<in-memory/>");
  await expect(page.getByText("Not saved", { exact: true })).toBeVisible();
});

test("a later version can upgrade the database, and this one then asks for a reload", async ({ app, page }) => {
  await app.saved();
  await page.evaluate(() => new Promise((resolve) => (indexedDB.open("xmlproof", 1000).onsuccess = resolve)).then(Boolean));
  await app.paste("XML", "<late/>");
  await expect(page.getByRole("region", { name: "Notices" })).toContainText("not saved. A newer version of xmlproof");
});

test("an example opens beside the user's work, which can be reopened and deleted", async ({ app, page }) => {
  await app.paste("XML", "<mine/>");
  await app.openExample("Assertions");
  await app.paste("XML", "<batch/>");
  await app.button("Assertions").click();
  await page.getByRole("dialog").getByText("Orders", { exact: true }).click();
  await expect(app.editor("XML")).toHaveText("<mine/>");

  await app.button("Orders").click();
  await app.button("Delete Assertions").click();
  await expect(page.getByRole("dialog")).toContainText("No other workspace");
});

test("Undo is not offered in another workspace, whose file it would overwrite", async ({ app }) => {
  await app.paste("XML", "<mine/>");
  await app.addFiles({ "orders.xsd": "<replacement/>" });
  await expect(app.button("Undo")).toBeVisible();
  await app.openExample("Data contract");
  await expect(app.button("Data contract")).toBeVisible();
  await expect(app.button("Undo")).toBeHidden();
});

test("a workspace that version 1 saved still opens", async ({ page, site }) => {
  await page.goto(`${site}icon.svg`);
  await page.evaluate(async () => {
    const opening = indexedDB.open("xmlproof", 1);
    opening.onupgradeneeded = () => {
      const view = '{"name":"Frozen","tab":"validate","shown":{"document":"b.xml"},"options":{"validate":{"version":"1.1"}}}';
      opening.result.createObjectStore("workspaces", { keyPath: "id" }).put({ version: 1, id: "first", name: "Frozen", savedAt: 0, view });
      const files = opening.result.createObjectStore("files");
      for (const path of ["a.xml", "b.xml"]) files.put({ path, kind: "document", text: `<${path}/>`, crlf: false }, ["first", path]);
    };
    await new Promise((resolve) => (opening.onsuccess = resolve));
    opening.result.close();
  });
  const app = await App.open(page, site);
  await expect(app.button("Frozen")).toBeVisible();
  await expect(app.editor("XML")).toHaveText("<b.xml/>");
  await expect(page.getByLabel("Version")).toHaveValue("1.1");
});

test("a named example is kept, and two tabs keep each other's options", async ({ app, page, context, site }) => {
  await app.saved();
  const other = await App.open(await context.newPage(), site);
  await other.openTab("Convert");
  await other.page.getByLabel("Indent").selectOption("None");
  await page.getByLabel("Version").selectOption("1.1");
  await other.openTab("Validate");
  await expect(other.page.getByLabel("Version")).toHaveValue("1.1");
  await other.saved();
  await other.page.close();

  await app.openExample("Assertions");
  await app.switchTo("Orders");
  await app.openTab("Validate");
  await expect(page.getByLabel("Version")).toHaveValue("1.1");
  await app.openTab("Convert");
  await expect(page.getByLabel("Indent")).toHaveValue("None");
});

test("unsaved work is never called saved: after a switch and back, or in another tab", async ({ app, page, context, site }) => {
  await app.saved();
  const other = await App.open(await context.newPage(), site);
  await other.saved();
  await Promise.all([page, other.page].map(fillStorage));
  await app.paste("XML", "<while-full/>");
  await expect(other.page.getByText("Not saved", { exact: true })).toBeVisible();
  await app.openExample("Assertions");
  await app.switchTo("Orders");
  await expect(app.editor("XML")).toHaveText("<while-full/>");
  await expect(page.getByText("Not saved", { exact: true })).toBeVisible();
});

test("a workspace that another tab deletes says so, and can be kept", async ({ app, page, context, site }) => {
  await app.paste("XML", "<mine/>");
  await app.saved();
  const other = await App.open(await context.newPage(), site);
  await other.openExample("Assertions");
  await other.openWorkspaces();
  await other.button("Delete Orders").click();
  await expect(page.getByText("Not saved", { exact: true })).toBeVisible();
  await other.button("Close").click();
  await expect(await other.trash()).toHaveText([/^Orders/]);
  await other.button("Empty the trash").click();
  await other.button("Delete 1 item for good").click();
  await expect(other.page.getByText("The trash is empty")).toBeVisible();

  await app.button("Keep it").click();
  await app.saved();
  await page.reload();
  await expect(app.editor("XML")).toHaveText("<mine/>");
  await expect(app.files).toHaveCount(7);
});
