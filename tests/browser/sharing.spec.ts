import { randomBytes } from "node:crypto";

import { strFromU8, unzipSync } from "fflate";

import { App, QUICK_IN_FIREFOX, expect, test } from "./app.ts";

async function share(app: App): Promise<string> {
  await app.button("Share").click();
  await expect(app.toast).toContainText("Link copied");
  return app.page.url();
}

test("a link opens the files, tab and options in a new profile, and no server sees them", QUICK_IN_FIREFOX, async ({ app, page, browser, site }) => {
  await app.paste("XML", "<shared>é😀</shared>");
  await page.getByLabel("Version").selectOption("1.1");
  await app.openTab("Convert");
  const link = await share(app);
  expect(await app.clipboard()).toBe(link);
  expect(link.startsWith(`${site}#v2.`)).toBe(true);

  const profile = await browser.newContext();
  const other = await App.open(await profile.newPage(), link);
  await expect(other.page.getByRole("tab", { selected: true })).toHaveText("Convert");
  await other.openTab("Validate");
  await expect(other.editor("XML")).toHaveText("<shared>é😀</shared>");
  await expect(other.page.getByLabel("Version")).toHaveValue("1.1");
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
  await expect(visit.button("Orders (from a link)")).toBeVisible();
  await expect((await App.open(await context.newPage(), site)).editor("XML")).toHaveText("<mine/>");
  await visit.button("Back to my workspace").click();
  await expect(visit.editor("XML")).toHaveText("<mine/>");
});

test("a link that is only looked at stays in the address bar, and is saved once it is renamed", async ({ app, page, context }) => {
  await app.openTab("Rows");
  await expect(app.status).toContainText("rejected");
  const link = await share(app);
  const visit = await App.open(await context.newPage(), link);
  await expect(visit.status).toContainText("rejected");
  await expect(visit.page.getByText("Opened from a link")).toBeVisible();
  await expect(visit.page).toHaveURL(page.url());

  await visit.openWorkspaces();
  await visit.page.getByRole("dialog").getByLabel("Name").fill("Renamed");
  await visit.saved();
  await visit.page.reload();
  await expect(visit.button("Renamed")).toBeVisible();
});

test("a link that is cut short says so", async ({ app, page }) => {
  const link = await share(app);
  await page.goto(link.slice(0, -40));
  await expect(page.getByRole("alert")).toContainText("cut short or damaged");
  await expect(app.editor("XML")).toContainText("ORD-1003");
});

test("a link that is opened while a change is being saved is still followed", async ({ app, page }) => {
  // The address changes at once, but `hashchange` comes in a later task. Here it is held back until after a save.
  await page.addInitScript(() => addEventListener("hashchange", (event) => event.stopImmediatePropagation(), { once: true }));
  await page.reload();
  await app.saved();
  await page.evaluate(() => (location.hash = "v1.cut"));
  await app.paste("XML", "<edited/>");
  await expect(app.problems.first()).toContainText("edited");
  await app.saved();
  await page.evaluate(() => dispatchEvent(new HashChangeEvent("hashchange")));
  await expect(page.getByRole("alert")).toContainText("cut short or damaged");
});

test("a link of a newer version stays in the address bar, for the reload", async ({ app, page, site }) => {
  await page.goto(`${site}#v4.later`);
  await expect(page.getByRole("alert")).toContainText("newer version");
  await app.paste("XML", "<mine/>");
  await app.saved();
  await Promise.all([page.waitForEvent("load"), app.button("Reload").click()]);
  await expect(page.getByRole("alert")).toContainText("newer version");
  await expect(app.editor("XML")).toHaveText("<mine/>");
  await expect(page).toHaveURL(`${site}#v4.later`);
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

test("the clipboard is written to during the click, as Safari demands", async ({ app, page }) => {
  const calls = await page.evaluateHandle(() => {
    const calls: (string | undefined)[] = [];
    Clipboard.prototype.write = Clipboard.prototype.writeText = async () => void calls.push(window.event?.type);
    return calls;
  });
  for (const name of ["Share", "Copy as command", "Copy orders.xsd"]) await app.button(name).click();
  await expect.poll(() => calls.jsonValue()).toEqual(["click", "click", "click"]);
});

test("without a clipboard, as on a plain HTTP host, the link and the command are shown", async ({ app, page }) => {
  await page.evaluate(() => Reflect.deleteProperty(Navigator.prototype, "clipboard"));
  await app.button("Share").click();
  await expect(app.toast).toContainText("The link is in the address bar");
  await expect(page).toHaveURL(/#v2\./);
  await app.button("Copy as command").click();
  await expect(app.toast).toContainText("The command is xmlproof validate");
});
