// Nothing is lost: the trash, double clicks, and the bytes of files.

import { execFileSync } from "node:child_process";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";

import { unzipSync } from "fflate";

import { CHROMIUM_ONLY, expect, test } from "./app.ts";
import { LIST, element, zip } from "./inputs.ts";

const COMMAND = resolve(process.env.XMLPROOF ?? "target/release/xmlproof");

test("deleted and replaced files and workspaces come back from the trash, after a reload too", CHROMIUM_ONLY, async ({ app, page }) => {
  await (await app.rowAction("Delete", "order-1001.xml")).dblclick();
  await (await app.rowAction("Delete", "order.json")).click();
  await expect(app.files).toHaveCount(5);
  await app.addFiles({ "orders.xsd": "<replacement/>" });
  await expect(app.editor("XSD")).toHaveText("<replacement/>");
  await app.saved();
  await page.reload();

  const items = await app.trash();
  await expect(items).toHaveText([/^orders.xsd 1 file replaced/, /^order.json 1 file deleted/, /^orders\/order-1001.xml/]);
  for (const name of ["orders/order-1001.xml", "order.json", "orders.xsd"]) await page.getByTitle(`Restore ${name}`).click();
  await app.button("Close").click();
  await expect(app.files).toHaveCount(7);
  await expect(app.editor("XSD")).toContainText("line_item");

  await app.openExample("Assertions");
  await app.openWorkspaces();
  await app.button("Delete Orders").dblclick();
  await expect(page.getByRole("dialog")).toContainText("No other workspace");
  await page.reload();
  await expect(await app.trash()).toHaveText([/^Orders Workspace/]);
  await app.button("Restore").click();
  await expect(page.getByText("The trash is empty")).toBeVisible();
  await app.button("Close").click();
  await app.switchTo("Orders");
  await expect(app.files).toHaveCount(7);
});

test("the second click of a double click does not apply the next problem's fix", async ({ app, page }) => {
  await app.addFiles({ "list.xsd": LIST, "list.xml": '<list><n a="1">1</n><n b="2">2</n></list>' });
  await expect(app.problems).toHaveCount(2);
  const fix = app.problems.first().locator(".fix").first();
  await fix.click();
  await expect(app.problems).toHaveCount(1);
  await fix.dispatchEvent("click", { detail: 2 });
  await page.keyboard.press("End");
  expect(await app.text("XML")).toBe('<list><n>1</n><n b="2">2</n></list>');
});

test("routed rows are the command's, byte for byte, also after a reload", async ({ app, page }, { outputDir }) => {
  const rows = 'id;xml;note\r\n1;"<n>\n1</n>";Zoë\r\n2;<n>two</n>;é\r\n';
  const files = {
    "marked.csv": Buffer.from(`\uFEFF${rows}`),
    "wide.csv": Buffer.from(`\uFEFF${rows}`, "utf16le"),
    "windows.csv": Buffer.from(rows, "latin1"),
  };
  await mkdir(outputDir, { recursive: true });
  await writeFile(join(outputDir, "n.xsd"), element("n", "int"));
  await app.addFiles({ "n.xsd": element("n", "int"), ...files });
  await expect(app.file("wide.csv")).toBeVisible();
  await app.saved();
  await page.reload();

  for (const [name, bytes] of Object.entries(files)) {
    await app.button(name).click();
    await expect(app.editor("Rows")).toContainText("Zoë");
    await app.button("Copy as command").click();
    await expect(app.toast).toContainText(`route ${name}`);
    await expect(app.status).toHaveText(/^1 valid, 1 rejected/);
    await writeFile(join(outputDir, name), bytes);
    execFileSync(COMMAND, (await app.clipboard()).split(" ").slice(1), { cwd: outputDir, stdio: "ignore" });
    for (const button of ["Download the valid rows", "Download the rejected rows"]) {
      const saved = await app.download(app.button(button));
      expect(saved.bytes, saved.name).toEqual(await readFile(join(outputDir, saved.name)));
    }
    expect((await app.download(await app.rowAction("Download", name))).bytes).toEqual(bytes);
  }
});

test("a zip holds every file with its bytes, the unedited contract too, and is read back whole", async ({ app }) => {
  const broken = Buffer.from("<name>Zoë</name>", "latin1");
  await app.addFiles({ "shop.zip": zip({ "n.xsd": element("n", "int"), "broken.xml": broken, ".git/a.xml": "<a/>" }) });
  await expect(app.toast).toContainText("skipped 1: .git");
  await app.rename("broken.xml", ".old/.broken.xml");
  await app.openTab("Contract");
  await expect(app.editor("Contract")).toContainText("apiVersion");
  const contract = await app.text("Contract");
  const { bytes } = await app.download(app.button("Download all as a zip"));
  const files = unzipSync(bytes);
  expect([Buffer.from(files[".old/.broken.xml"]), Buffer.from(files["contract.odcs.yaml"]).toString()]).toEqual([broken, contract]);

  await app.openWorkspaces();
  await app.button("New workspace").click();
  await app.addFiles({ "shop.zip": bytes });
  await expect(app.file(".broken.xml")).toBeVisible();
  const withCrlf = contract.replaceAll("\n", "\r\n");
  await app.addFiles({ "contract.odcs.yaml": withCrlf });
  await expect(app.button("Undo")).toBeVisible();
  expect((await app.download(app.button("Download contract.odcs.yaml").last())).bytes.toString()).toBe(withCrlf);
});
