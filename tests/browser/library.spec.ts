// The library of schema sets, and links that name a set.

import { randomBytes } from "node:crypto";
import { mkdir, readFile, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { serve } from "../../scripts/site/server.js";
import { App, expect, test } from "./app.ts";
import { schema, zip } from "./inputs.ts";

/** A set that is too large for a link. */
const SHOP = zip({
  "shop/main.xsd": schema('<xs:include schemaLocation="parts/large.xsd"/><xs:element name="n" type="xs:int"/>', 'targetNamespace="urn:shop"'),
  "shop/parts/large.xsd": schema(`<!--${randomBytes(60_000).toString("base64")}-->`),
});
const FAILING = '<n xmlns="urn:shop">many</n>';

async function share(app: App): Promise<string> {
  await app.button("Share").click();
  await expect(app.toast).toContainText("It names the schemas of");
  expect(app.page.url().length).toBeLessThan(40_000);
  return app.page.url();
}

test("a kept set serves every workspace and a link; without it a reader sees the sender's findings", async ({ app, page, browser }) => {
  await app.addFiles({ "shop.zip": SHOP });
  await app.button("Keep in the library").click();
  await expect(app.toast).toContainText("Kept shop in the library");
  await app.openExample("Assertions");
  await app.addFiles({ "order.xml": FAILING });
  await expect(app.status).toHaveText(/^Invalid 1 error in order.xml, against main.xsd/);
  const link = await share(app);

  await page.goto("about:blank");
  await App.open(page, link);
  await expect(app.status).toHaveText(/^Invalid 1 error in order.xml, against main.xsd/);
  await expect(page.getByText("Opened from a link")).toBeVisible();

  const profile = await browser.newContext();
  const reader = await App.open(await profile.newPage(), link);
  await expect(reader.status).toHaveText(/^Could not check .*add the schemas of shop \(2 files\)/);
  await expect(reader.page.getByRole("heading", { name: /^The sender’s findings.*Invalid: 1 error/ })).toBeVisible();
  await expect(reader.problems).toHaveText([/many/]);
  await expect(reader.squiggles("XML")).toHaveText(["many"]);
  await reader.addFiles({ "any-name.zip": SHOP });
  await expect(reader.status).toHaveText(/^Invalid 1 error in order.xml, against main.xsd/);
  await expect(reader.files).toHaveCount(5);
  await profile.close();
});

test.describe(() => {
  test.use({ serviceWorkers: "allow" });

  test("a host's sets load on demand and stay offline", async ({ page }, { outputDir }) => {
    await mkdir(outputDir, { recursive: true });
    await writeFile(join(outputDir, "Shop 2.zip"), SHOP);
    await writeFile(join(outputDir, "Other.zip"), zip({ "other.xsd": schema('<xs:element name="n"/>', 'targetNamespace="urn:other"') }));
    const server = await serve("dist", 0, outputDir);
    const app = await App.open(page, server.url);
    await page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
    await app.addFiles({ "order.xml": FAILING });
    await expect(app.status).toHaveText(/^Invalid 1 error in order.xml, against main.xsd/);
    await app.button("Library").click();
    await expect(page.getByRole("list", { name: "Schema sets" }).getByRole("listitem")).toHaveText([/^Shop 2 2 files/, /^Other On this site/]);
    await app.saved();

    server.stop();
    await page.reload();
    await app.openExample("Blank");
    await app.paste("XML", FAILING.replace("many", "3"));
    await app.button("Use Shop 2 from the library").click();
    await expect(app.status).toHaveText(/^Valid/);
  });
});

test("a failing UBL invoice is shared", async ({ app, browser }) => {
  const folder = process.env.XMLPROOF_UBL ?? "";
  test.skip(!folder, "XMLPROOF_UBL names no folder with the UBL 2.1 schemas and the invoice ubl-tc434-example1.xml");
  const paths = (await readdir(folder, { recursive: true })).filter((path) => /\.xsd$|ubl-tc434-example1\.xml$/.test(path));
  const read = async (path: string) => [path, (await readFile(join(folder, path), "utf8")).replace("<cbc:IssueDate>", "$&soon")] as const;
  await app.addFiles({ "ubl.zip": zip(Object.fromEntries(await Promise.all(paths.map(read)))) });
  await expect(app.status).toHaveText(/^Invalid 1 error/);
  const profile = await browser.newContext();
  const reader = await App.open(await profile.newPage(), await share(app));
  await expect(reader.status).toContainText("add the schemas of UBL-Invoice-2.1.xsd");
  await expect(reader.problems).toHaveText([/soon/]);
  await profile.close();
});
