import { mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { strFromU8, unzipSync, zipSync } from "fflate";

import { type App, CHROMIUM_ONLY, QUICK_IN_FIREFOX, expect, test } from "./app.ts";
import { LIST, element, patched, schema, zip } from "./inputs.ts";

const PROJECT = {
  "shop/README": "Not XML.",
  "shop/docs/bad.XML": "<count>many</count>",
  "shop/docs/day.gpx": "<day>2026-09-01</day>",
  "shop/docs/good.xml": "<count>3</count>",
  "shop/xsd/day.xsd": element("day", "date"),
  "shop/xsd/main.xsd": schema('<xs:include schemaLocation="parts/count.xsd"/>'),
  "shop/xsd/parts/count.xsd": element("count", "int"),
  "__MACOSX/shop/docs/._good.xml": "\0",
};

async function dropZip(app: App, bytes: Uint8Array) {
  const dataTransfer = await app.page.evaluateHandle((base64) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], "download.zip"));
    return transfer;
  }, Buffer.from(bytes).toString("base64"));
  await app.editor("XML").dispatchEvent("drop", { dataTransfer });
}

test("UBL dropped as a zip has its invoices validated with no further click", async ({ app }) => {
  const folder = process.env.XMLPROOF_UBL ?? "";
  test.skip(!folder, "XMLPROOF_UBL names no folder with the UBL 2.1 schemas and the invoices ubl-tc434-example*.xml");
  const paths = (await readdir(folder, { recursive: true })).filter((path) => /\.(xsd|xml)$/i.test(path));
  const files = await Promise.all(paths.map(async (path) => [`ubl/${path}`, await readFile(join(folder, path))] as const));
  await dropZip(app, zipSync(Object.fromEntries(files)));
  await expect(app.status).toHaveText(/^Valid .* UBL-Invoice-2.1.xsd/);
  for (const invoice of ["ubl-tc434-example1.xml", "ubl-tc434-example2.xml", "ubl-tc434-example5.xml"]) {
    await expect(app.file(invoice).getByRole("img")).toHaveAccessibleName("valid");
  }
});

test("a dropped zip is validated with no further click, each document by its own schema", QUICK_IN_FIREFOX, async ({ app, page }) => {
  await dropZip(app, zip(PROJECT));

  await expect(app.status).toHaveText(/^Invalid 1 error in bad.XML, against main.xsd/);
  await expect(app.editor("XSD")).toContainText("parts/count.xsd");
  await expect(app.button("shop")).toBeVisible();
  await expect(app.file("bad.XML").getByRole("img")).toHaveAccessibleName("1 error");
  await expect(app.file("good.xml").getByRole("img")).toHaveAccessibleName("valid");
  await expect(app.file("day.gpx").getByRole("img")).toHaveAccessibleName("valid");
  await expect(app.files).toHaveCount(9);

  await app.button("day.gpx").click();
  await expect(app.status).toHaveText(/^Valid against day.xsd.*\(day.gpx/);
  await expect(app.editor("XSD")).toContainText("xs:date");
  await page.getByLabel("Entry schema").selectOption("xsd/main.xsd");
  await expect(app.status).toHaveText(/^Invalid .* against main.xsd/);
});

test("a folder can be picked, and a rule is shown in its own file", CHROMIUM_ONLY, async ({ app, page }) => {
  await page.locator("#pick-folder").setInputFiles("www/examples/invoice");
  await app.problems.filter({ hasText: "eur" }).getByRole("button", { name: "Show the rule" }).click();
  await expect(app.editor("XSD")).toContainText('name="Currency"');
  await expect(app.button("money.xsd")).toHaveAttribute("aria-current", "true");
});

test("a folder can be dropped", CHROMIUM_ONLY, async ({ app, page }) => {
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [`${process.cwd()}/www/examples/invoice`], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await browser.send("Input.dispatchDragEvent", { type, x: 100, y: 600, data });
  }
  await expect(app.status).toHaveText(/^Invalid 3 errors in invoice.xml, against invoice.xsd/);
});

test("a missing include names the file to add", async ({ app }) => {
  const main = schema('<xs:include schemaLocation="types.xsd"/><xs:element name="a" type="small"/>');
  await app.addFiles({ "main.xsd": main, "a.xml": "<a>1</a>" });
  await expect(app.status).toHaveText(/^Could not check/);
  await expect(app.problems).toHaveText([/types.xsd/]);
  await app.addFiles({ "types.xsd": schema('<xs:simpleType name="small"><xs:restriction base="xs:byte"/></xs:simpleType>') });
  await expect(app.status).toHaveText(/^Valid/);
});

test("files are added, renamed, deleted and downloaded", async ({ app, page }) => {
  await app.button("New file").click();
  await page.getByLabel("File name").fill("drafts/new.xml");
  await page.keyboard.press("Enter");
  await expect(app.button("new.xml")).toHaveAttribute("aria-current", "true");
  await app.paste("XML", "<é/>");

  await app.rename("new.xml", "orders.xsd");
  await expect(app.toast).toContainText("There is already orders.xsd");
  await app.rename("drafts", "final");
  const file = await app.download(await app.rowAction("Download", "new.xml"));
  expect([file.name, file.bytes.toString()]).toEqual(["new.xml", "<é/>"]);

  await (await app.rowAction("Delete", "final")).click();
  await expect(app.file("new.xml")).toBeHidden();
  await app.button("Undo").click();
  await expect(app.file("new.xml")).toBeVisible();
  const all = unzipSync((await app.download(app.button("Download all as a zip"))).bytes);
  expect(strFromU8(all["final/new.xml"])).toBe("<é/>");
});

test("a file of the same name is replaced, which can be undone", async ({ app }) => {
  await app.paste("XML", "<mine/>");
  await app.addFiles({ "orders.xsd": element("mine", "string") });
  await expect(app.status).toHaveText(/^Valid/);
  await app.button("Undo").click();
  await expect(app.editor("XSD")).toContainText("line_item");
});

test("files are read in their own encodings, and bad bytes are never mended silently", async ({ app }) => {
  await app.addFiles({
    "name.xsd": Buffer.from(`\ufeff${schema('<xs:element name="name" fixed="Zoë"/>')}`, "utf16le"),
    "declared.xml": Buffer.from('<?xml version="1.0" encoding="ISO-8859-1"?>\r\n<name>Zoë</name>', "latin1"),
    "undeclared.xml": Buffer.from("<name>Zoë</name>", "latin1"),
  });
  await expect(app.status).toHaveText(/^Valid .*\(declared.xml/);
  await app.file("declared.xml").hover();
  const { bytes } = await app.download(app.button("Download declared.xml"));
  expect(bytes.toString("latin1")).toBe('<?xml version="1.0" encoding="ISO-8859-1"?>\r\n<name>Zoë</name>');

  await app.button("undeclared.xml").click();
  await expect(app.problems.first()).toContainText("UTF-8");
});

test("a zip that is cut short, or has a changed byte, is refused", async ({ app }) => {
  await app.addFiles({ "cut.zip": zip(PROJECT).subarray(0, 200) });
  await expect(app.toast).toContainText("cut.zip is damaged");
  await app.addFiles({ "changed.zip": patched(zip({ "a.xml": "<a>100</a>" }, 0), "100", "900") });
  await expect(app.toast).toContainText("changed.zip is damaged: a.xml does not match its checksum");
  await expect(app.file("orders.xsd")).toBeVisible();
});

test("a zip whose paths collide is refused, since one file would be lost", async ({ app }) => {
  await app.addFiles({ "same.zip": patched(zip({ "one.xml": "<one/>", "two.xml": "<two/>" }), "two.xml", "one.xml") });
  await expect(app.toast).toContainText("two files have the path same/one.xml");
  await app.addFiles({ "alike.zip": zip({ "d/a.xml": "<one/>", "d/../a.xml": "<two/>" }) });
  await expect(app.toast).toContainText("two files have the path d/a.xml");
  await expect(app.files).toHaveCount(7);
});

test("a zip's names are read as UTF-8 even where it does not say so", async ({ app }) => {
  await app.addFiles({ "mac.zip": patched(zip({ "caf__.xml": "<a/>" }), "caf__", "café") });
  await expect(app.file("café.xml")).toBeVisible();
});

test("names in code page 437 or with decomposed accents match their includes", async ({ app }) => {
  const main = schema('<xs:include schemaLocation="größe.xsd"/><xs:include schemaLocation="café.xsd"/>');
  const bytes = zip({ "main.xsd": main, "gr__e.xsd": element("a", "int"), "cafe\u0301.xsd": element("b", "int"), "a.xml": "<a>1</a>" });
  await app.addFiles({ "old.zip": patched(bytes, "gr__e", Buffer.from("gr\x94\xe1e", "latin1")) });
  await expect(app.status).toHaveText(/^Valid against main.xsd.*\(a.xml/);
});

test("a file too large to edit is streamed, with progress, cancel and excerpts", async ({ app, page }) => {
  // Holds back the end of a streamed check, so that what comes before it is seen on a machine of any speed.
  await page.evaluate(() => {
    window.Worker = class extends Worker {
      constructor(url: string | URL, options?: WorkerOptions) {
        super(url, options);
        this.addEventListener("message", (event) => {
          const isHeld = options?.name === "stream" && event.data[0] === "Done" && !("released" in window);
          if (isHeld) event.stopImmediatePropagation();
        });
      }
    };
  });
  const padding = `<n>1</n><!--${"-é".repeat(300)} -->\n`.repeat(7_000);
  const large = { "large.xml": `<list>${padding}<n>2</n><n>seven</n><n>3</n>\n</list>` };
  await app.addFiles({ "list.xsd": LIST, ...large });
  await expect(page.getByText("too large to edit")).toBeVisible();
  await expect(page.getByRole("progressbar", { name: "Reading the document" })).toHaveAttribute("value", /^6\d$/);

  await app.button("Cancel").click();
  await expect(app.status).toHaveText(/^Could not check .*cancelled/);
  await app.addFiles(large);
  await app.button("Cancel").click();
  await page.evaluate(() => Object.assign(window, { released: true }));
  await app.button("Check again").click();
  await expect(app.status).toHaveText(/^Invalid 1 error in large.xml/);
  await expect(app.problems).toContainText("large.xml:7001:12");
  await expect(app.problems.locator("pre")).toHaveText("<n>2</n><n>seven</n><n>3</n>");
  await expect(app.problems.locator("mark")).toHaveText("seven");
});

test("markup in file names and values is shown as text", async ({ app, page }) => {
  const markup = "<img src=x id=injected>";
  await app.addFiles({ "a.xsd": element("a", "int"), [`${markup}.xml`]: `<a>${markup.replace("<", "&lt;")}</a>` });
  await expect(app.status).toContainText(`${markup}.xml`);
  await expect(app.file(`${markup}.xml`)).toBeVisible();
  await expect(app.problems.locator("code").first()).toHaveText(markup);
  await app.editor("XML").press("F8");
  await expect(page.locator(".cm-tooltip-lint")).toContainText(markup);
  await expect(page.locator("#injected")).toHaveCount(0);
});

test("a streamed file that has gone from the disk is not called valid", async ({ app, page }, { outputDir }) => {
  const path = join(outputDir, "large.xml");
  await mkdir(outputDir, { recursive: true });
  await writeFile(path, `<list><n>1</n>${" ".repeat(5_100_000)}</list>`);
  await app.paste("XSD", LIST);
  await page.locator("#pick-files").setInputFiles(path);
  await expect(app.status).toHaveText(/^Valid .*\(large.xml/);
  await rm(path);
  await page.getByLabel("Version").selectOption("1.1");
  await expect(app.status).toHaveText(/^Could not check/);
  await expect(app.problems).toContainText("cannot read large.xml");
});
