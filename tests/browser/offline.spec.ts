import { once } from "node:events";
import { appendFile, cp, readFile, readdir, rename, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

import type { Page } from "@playwright/test";

import { seal } from "../../scripts/site/seal.js";
import { serve } from "../../scripts/site/server.js";
import { App, CHROMIUM_ONLY, QUICK_IN_FIREFOX, expect, test } from "./app.ts";
import { withQueries } from "./inputs.ts";

test.use({ serviceWorkers: "allow" });

/** Replaces the site in `folder` by a build of its own, whose styles say which `version` it is. */
async function deploy(folder: string, version: string): Promise<void> {
  const names = await readdir("dist");
  const [app, duckdb] = ["app-", "duckdb-"].map((prefix) => names.find((name) => name.startsWith(prefix)) ?? "");
  await rm(folder, { recursive: true, force: true });
  await cp("dist", folder, { recursive: true, filter: (path) => !/duckdb-\d|service-worker/.test(path) });
  await rename(join(folder, app), join(folder, "app"));
  const html = await readFile(join(folder, "index.html"), "utf8");
  await writeFile(join(folder, "index.html"), html.replaceAll(app, "app").replace(/<meta http-equiv.*>/, "<!-- policy -->"));
  await appendFile(join(folder, "app/styles.css"), `body { --version: ${version}; }`);
  await seal(folder, duckdb);
}

const version = (page: Page) => page.evaluate(() => getComputedStyle(document.body).getPropertyValue("--version"));
const installed = (page: Page) => page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");

test("after one visit to a sub-path, the page reloads and works with the server stopped", QUICK_IN_FIREFOX, async ({ page }, { outputDir }) => {
  await deploy(join(outputDir, "tools/xml"), "only");
  const server = await serve(outputDir);
  const app = await App.open(page, `${server.url}tools/xml/`);
  await installed(page);
  server.stop();

  await page.reload();
  await expect(app.status).toHaveText(/^Invalid/);
  await app.paste("XML", (await app.text("XML")).replace("shiped", "shipped"));
  await expect(app.status).toHaveText(/^Valid/);
  expect((await app.download(app.button("Download all as a zip"))).name).toBe("Orders.zip");
  await app.openTab("Convert");
  await expect(app.editor("Output")).toContainText("ORD-1004");
});

test("a new version is offered, and never mixed with the old", async ({ page, context }, { outputDir }) => {
  await deploy(outputDir, "old");
  const server = await serve(outputDir);
  const app = await App.open(page, server.url);
  await installed(page);
  await app.paste("XML", "<kept/>");
  await app.saved();

  await deploy(outputDir, "new");
  const other = await App.open(await context.newPage(), server.url);
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await expect(page.getByText("A new version of xmlproof is ready")).toBeVisible();
  expect([await version(page), await version(other.page)]).toEqual(["old", "old"]);

  await Promise.all([page.waitForEvent("load"), app.button("Reload").click()]);
  await expect(app.problems.first()).toContainText("kept");
  expect(await version(page)).toBe("new");
  const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  expect(new Set(loaded.flatMap((url) => /app-\w+/.exec(url) ?? [])).size).toBe(1);

  // The other tab still runs the old version, whose files the server no longer has.
  expect((await other.download(other.button("Download all as a zip"))).name).toBe("Orders.zip");
  server.stop();
});

test("an open tab keeps its files through any number of upgrades, and they go once it is closed", async ({ page, context }, { outputDir }) => {
  const kept = () => page.evaluate(async () => (await caches.keys()).length);
  const offer = async (name: string) => {
    await deploy(outputDir, name);
    await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
    await expect.poll(() => page.evaluate(async () => (await navigator.serviceWorker.ready).installing === null)).toBe(true);
    await expect(page.getByText("A new version of xmlproof is ready")).toBeVisible();
  };
  await deploy(outputDir, "first");
  const server = await serve(outputDir);
  const app = await App.open(page, server.url);
  await installed(page);
  const old = await App.open(await context.newPage(), server.url);

  await offer("skipped");
  for (const name of ["second", "third"]) {
    await offer(name);
    await Promise.all([page.waitForEvent("load"), app.button("Reload").click()]);
    expect(await version(page)).toBe(name);
  }
  server.stop();
  expect(await version(old.page)).toBe("first");
  await old.openTab("Rows");
  await expect(old.status).toContainText("rejected");

  await old.page.close();
  await page.reload();
  await expect.poll(kept).toBe(1);
  await expect(app.status).toBeVisible();
});

test("Reload, under a link of a newer version, fetches that version", async ({ page }, { outputDir }) => {
  await deploy(outputDir, "old");
  const server = await serve(outputDir);
  const app = await App.open(page, server.url);
  await installed(page);
  await deploy(outputDir, "new");
  await page.evaluate(() => (location.hash = "v4.later"));
  await Promise.all([page.waitForEvent("load"), app.toast.getByRole("button", { name: "Reload" }).click()]);
  expect([await version(page), page.url()]).toEqual(["new", `${server.url}#v4.later`]);
  server.stop();
});

test("the page can be installed as an app", CHROMIUM_ONLY, async ({ app, page, context }) => {
  await expect(app.status).toBeVisible();
  await installed(page);
  const { installabilityErrors } = await (await context.newCDPSession(page)).send("Page.getInstallabilityErrors");
  // Test profiles are private windows, where nothing is installed.
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
});

test("the page works on a host with no types and no directory index, SQL and offline use included", async ({ page }) => {
  const server = createServer((request, response) => {
    const type = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" }[extname(request.url ?? "")];
    readFile(join("dist", request.url ?? "")).then(
      (bytes) => response.writeHead(200, { "Content-Type": type ?? "application/octet-stream" }).end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const app = await App.open(page, `http://127.0.0.1:${(server.address() as AddressInfo).port}/index.html`);
  await installed(page);
  await app.openTab("Contract");
  await app.paste("Contract", withQueries(["SELECT 2"]));
  await expect(app.problems).toContainText(["was 2, expected = 1"]);
  await app.saved();
  server.close();
  server.closeAllConnections();
  await page.reload();
  await expect(app.problems).toContainText(["was 2, expected = 1"]);
});
