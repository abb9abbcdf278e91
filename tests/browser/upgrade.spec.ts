// An upgrade between two real builds. `make test-upgrade` builds the earlier one.

import { cp, rm } from "node:fs/promises";

import { serve } from "../../scripts/site/server.js";
import { App, expect, test } from "./app.ts";
import { element } from "./inputs.ts";

test.use({ serviceWorkers: "allow" });

test("the work and the links of the first release open whole after an upgrade", async ({ page, context }, { outputDir }) => {
  const earlier = process.env.XMLPROOF_EARLIER_SITE ?? "";
  test.skip(!earlier, "XMLPROOF_EARLIER_SITE names no build of the first release");
  await cp(earlier, outputDir, { recursive: true });
  const server = await serve(outputDir);
  const app = await App.open(page, server.url);
  await page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
  const document = "<n>\r\n1</n>\r\n";
  await app.addFiles({ "v1.xsd": element("n", "int"), "v2.xsd": element("n", "date"), "é.xml": document });
  await page.getByLabel("Entry schema").selectOption("v2.xsd");
  await page.getByLabel("Version").selectOption("1.1");
  await app.saved();
  await app.button("Share").click();
  await expect(page).toHaveURL(/#v1\./);
  const link = page.url();
  const left = await App.open(await context.newPage(), server.url);

  await rm(outputDir, { recursive: true });
  await cp("dist", outputDir, { recursive: true });
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await Promise.all([page.waitForEvent("load"), app.button("Reload").click()]);
  for (const opened of [app, await App.open(await context.newPage(), link)]) {
    await expect(opened.button("Trash")).toBeVisible();
    await expect(opened.status).toHaveText("Invalid 1 error in é.xml, against v2.xsd (XSD 1.1)");
    expect((await opened.download(await opened.rowAction("Download", "é.xml"))).bytes.toString()).toBe(document);
  }

  // A tab of the earlier version can no longer save, and says so.
  await left.paste("XML", "<late/>");
  await expect(left.page.getByRole("region", { name: "Notices" })).toContainText("not saved. A newer version");
  server.stop();
});
