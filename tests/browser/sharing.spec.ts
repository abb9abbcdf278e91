import { randomBytes } from "node:crypto";

import { strFromU8, unzipSync } from "fflate";

import { App, expect, test } from "./app.ts";

async function share(app: App): Promise<string> {
  await app.button("Share").click();
  await expect(app.toast).toContainText("Link copied");
  return app.page.url();
}

test("a link opens the files, tab and options in a new profile, and no server sees them", async ({ app, page, browser, site }) => {
  await app.paste("XML", "<shared>é😀</shared>");
  await page.getByLabel("Version").selectOption("1.1");
  await app.openTab("Convert");
  const link = await share(app);
  expect(await app.clipboard()).toBe(link);
  expect(link.startsWith(`${site}#v1.`)).toBe(true);

  const profile = await browser.newContext();
  const other = await App.open(await profile.newPage(), link);
  await expect(other.page.getByRole("tab", { selected: true })).toHaveText("Convert");
  await other.openTab("Validate");
  await expect(other.editor("XML")).toHaveText("<shared>é😀</shared>");
  await expect(other.status).toContainText("XSD 1.1");
  await profile.close();
});

test("opening and editing a link leaves the user's own work alone", async ({ app, page, context, site }) => {
  await app.paste("XML", "<theirs/>");
  const link = await share(app);
  await app.paste("XML", "<mine/>");
  await expect(page).toHaveURL(site);
  await app.saved();

  const visit = await App.open(await context.newPage(), link);
  await expect(visit.editor("XML")).toHaveText("<theirs/>");
  await visit.paste("XML", "<edited/>");
  await visit.saved();
  await visit.page.reload();
  await expect(visit.editor("XML")).toHaveText("<edited/>");
  await expect((await App.open(await context.newPage(), site)).editor("XML")).toHaveText("<mine/>");
  await visit.button("Back to my workspace").click();
  await expect(visit.editor("XML")).toHaveText("<mine/>");
});

test("a link that is cut short says so", async ({ app, page }) => {
  const link = await share(app);
  await page.goto(link.slice(0, -40));
  await expect(page.getByRole("alert")).toContainText("cut short or damaged");
  await expect(app.editor("XML")).toContainText("ORD-1003");
});

test("a link too long to travel says so, and offers a zip", async ({ app, page, site }) => {
  const text = `<a>${randomBytes(80_000).toString("hex").replace(/.{80}/g, "$&\n")}</a>`;
  await app.paste("XML", text);
  await app.button("Share").click();
  await expect(app.toast).toContainText("too long to travel");
  await expect(page).toHaveURL(site);
  const { name, bytes } = await app.download(app.button("Download zip"));
  expect(name).toBe("Orders.zip");
  expect(strFromU8(unzipSync(bytes)["orders/order-1003.xml"])).toBe(text);
});

test("Copy as command gives the line for CI", async ({ app, page }) => {
  await page.getByLabel("Version").selectOption("1.0");
  await app.button("Copy as command").click();
  await expect(app.toast).toContainText("Copied");
  expect(await app.clipboard()).toBe("xmlproof validate --schema orders.xsd --xsd-version 1.0 orders/order-1003.xml");
});
