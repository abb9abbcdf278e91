import { readFile, readdir } from "node:fs/promises";
import { join, relative } from "node:path";

import { zipSync } from "fflate";

import { App, CHROMIUM_ONLY, QUICK_IN_FIREFOX, expect, test } from "./app.ts";

const rules = (body: string) => `<schema xmlns="http://purl.oclc.org/dsdl/schematron" queryBinding="xslt2">${body}</schema>`;
const assertion = (context: string, id: string, test: string) => `<rule context="${context}"><assert id="${id}" test="${test}">${id} holds.</assert></rule>`;
const CHEAP = rules(`<pattern>${assertion("line_item", "CHEAP", "xs:decimal(price) le 40")}</pattern>`);

async function zipOf(folder: string, name: string): Promise<Uint8Array> {
  const entries = (await readdir(folder, { recursive: true, withFileTypes: true })).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath, entry.name));
  return zipSync(Object.fromEntries(await Promise.all(paths.map(async (path) => [`${name}/${relative(folder, path)}`, await readFile(path)] as const))));
}

test("a finding is underlined on its value, shows its rule, and goes when the value is mended", QUICK_IN_FIREFOX, async ({ app }) => {
  await app.openExample("Business rules");
  await expect(app.squiggles("XML").last()).toHaveText("220.80");
  await expect(app.problems.filter({ hasText: "INV-01" })).toContainText("the sum of the lines, 229.55");
  await app.button("XSD").click();
  await app.problems.filter({ hasText: "INV-01" }).getByRole("button", { name: "Show the rule" }).click();
  await expect(app.editor("Rules")).toBeFocused();
  await app.paste("XML", (await app.text("XML")).replace("220.80", "229.55"));
  await expect(app.status).toHaveText("Valid against invoice.xsd and invoice.sch; 1 warning (invoice.xml, XSD 1.0)");
});

test("a rule set can be switched off or run in one phase, and a reload and the command keep that", CHROMIUM_ONLY, async ({ app, page }) => {
  await app.openExample("Business rules");
  await expect(app.problems).toHaveCount(2);
  await page.getByLabel("Phase").selectOption("sums");
  await expect(app.status).toContainText("invoice.sch in the phase sums");
  await expect(app.problems).toHaveCount(1);
  await app.button(/command/i).click();
  await expect(app.toast).toContainText("xmlproof validate --schema xsd/invoice.xsd --rules invoice.sch --phase sums invoice.xml");
  await page.getByRole("checkbox", { name: "invoice.sch" }).uncheck();
  await app.saved();
  await page.reload();
  await expect(app.status).toHaveText(/^Valid against invoice.xsd; invoice.sch in the phase sums switched off/);
});

test("a filter narrows the list and the underlines, and leaves the verdict", async ({ app, page }) => {
  await app.openExample("Business rules");
  await app.paste("XML", (await app.text("XML")).replace("2026-09-14", "soon"));
  await expect(app.problems).toHaveCount(3);
  await app.button("1 warning").click();
  await expect(app.problems).toHaveText([/INV-03/]);
  await app.button("2 errors").click();
  await page.getByLabel("Source", { exact: true }).selectOption("XSD and syntax");
  await expect(app.squiggles("XML")).toHaveText(["soon"]);
  await expect(page.getByText("2 hidden")).toBeVisible();
  await expect(app.status).toHaveText(/^Invalid 2 errors/);
});

for (const editor of ["XSD", "XML"]) {
  test(`rules that are pasted into the ${editor} editor go to their own, and replace nothing`, async ({ app }) => {
    const before = await app.text(editor);
    await app.paste(editor, CHEAP);
    await expect(app.editor("Rules")).toContainText("CHEAP");
    await expect(app.problems.filter({ hasText: "CHEAP holds" })).toHaveCount(1);
    await app.button("XSD").click();
    expect(await app.text(editor)).toBe(before);
  });
}

test("rules with a mistake are underlined, and the document is then not valid", async ({ app }) => {
  await app.button("order-1001.xml").click();
  await expect(app.status).toHaveText(/^Valid against orders.xsd; no business rules loaded/);
  await app.button("Rules").click();
  await app.paste("Rules", CHEAP.replace("xs:decimal", "xs:decimol"));
  await expect(app.squiggles("Rules")).toContainText(["xs:decimol"]);
  await expect(app.status).toHaveText(/^Could not check .*the rules in rules.sch have mistakes/);
  await app.openTab("Rows");
  await expect(app.status).toHaveText(/^Could not check The rules/);
});

test("the Rules editor completes elements, and the document's names in a test", async ({ app, page }) => {
  await app.button("Rules").click();
  await app.paste("Rules", rules(`<pattern><rule context="line_item"></rule></pattern>`));
  for (let left = "</rule></pattern></schema>".length; left > 0; left--) await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("<ass");
  await page.getByRole("option", { name: "assert" }).click();
  await page.keyboard.type("A");
  await page.keyboard.press("Tab");
  await page.keyboard.type("pri");
  await page.getByRole("option", { name: /^price/ }).click();
  await expect(app.editor("Rules")).toContainText(`<assert id="A" test="price"></assert>`);
});

test("a function that calls itself without end is refused, and the engine lives", QUICK_IN_FIREFOX, async ({ app }) => {
  const endless = `<function xmlns="http://www.w3.org/1999/XSL/Transform" name="f:deep"><param name="n"/><sequence select="1 + f:deep($n + 1)"/></function>`;
  await app.addFiles({ "a.xml": "<a/>", "deep.sch": rules(`<ns prefix="f" uri="urn:f"/>${endless}<pattern>${assertion("a", "DEEP", "f:deep(0)")}</pattern>`) });
  await expect(app.problems.first()).toContainText("nest past the limit");
  await app.paste("XPath", "let $f := function($f) { 1 + $f($f) } return $f($f)");
  await expect(app.page.getByRole("region", { name: "Query results" })).toContainText("nest past the limit");
});

test("the XPath bar lists and highlights as one types, completes names, and copies the path at the cursor", CHROMIUM_ONLY, async ({ app, page }) => {
  await app.openExample("Business rules");
  const results = page.getByRole("region", { name: "Query results" });
  await app.editor("XPath").pressSequentially("//inv:Line/");
  await expect(page.getByRole("listbox").getByRole("option")).toHaveText([/^inv:Description/, /^inv:Quantity/, /^inv:Price/]);
  await page.getByRole("option", { name: /^inv:Price/ }).click();
  await expect(results).toContainText("2 items");
  await expect(app.editor("XML").locator(".cm-found")).toHaveText([`<inv:Price currency="EUR">`, `<inv:Price currency="EUR">`]);
  await results.getByRole("button").last().click();
  await app.button("Copy the path at the cursor").dblclick();
  await expect.poll(() => app.clipboard()).toBe("/inv:Invoice/inv:Line[2]/inv:Price");

  await app.paste("XPath", "sum(//inv:Quantity) + lenght(.)");
  await expect(results).toContainText("XPST0017");
  await expect(app.squiggles("XPath")).toContainText(["lenght"]);
  await app.paste("XPath", "sum(//inv:Quantity)");
  await app.saved();
  await page.reload();
  await expect(results.getByRole("listitem")).toHaveText([/^37/]);
});

test("rules in the library are offered to a document that they know, and to no other", async ({ app, page }) => {
  await app.addFiles({ "cheap.sch": CHEAP });
  await app.button("Keep in the library").click();
  await expect(app.toast).toContainText("Kept");
  await app.openExample("Keys and references");
  await expect(app.status).toContainText("stock.xml");
  await expect(page.getByText("Also check")).toBeHidden();
  await app.openExample("Orders");
  await app.button("Also check the rules of cheap").click();
  await expect(app.status).toContainText("against orders.xsd and cheap.sch");
  await expect(page.getByText("Also check")).toBeHidden();
});

test("with UBL and EN 16931, a broken total shows BR-CO-16 on it, also through a link", CHROMIUM_ONLY, async ({ app, page, browser }) => {
  const { XMLPROOF_UBL: ubl, XMLPROOF_EN16931: en16931 } = process.env;
  test.skip(!ubl || !en16931, "XMLPROOF_UBL and XMLPROOF_EN16931 name folders with the UBL 2.1 schemas and the EN 16931 rules");
  const invoice = await readFile(join(ubl ?? "", "docs/ubl-tc434-example1.xml"), "utf8");
  const zips = { "ubl.zip": await zipOf(join(ubl ?? "", "xsd"), "ubl"), "en16931.zip": await zipOf(en16931 ?? "", "en16931") };
  await app.addFiles({ "invoice.xml": invoice, ...zips });
  await expect(app.status).toHaveText(/^Valid against UBL-Invoice-2.1.xsd and EN16931-UBL-validation.sch/);
  await app.paste("XML", invoice.replace(/(<cbc:PayableAmount[^>]*>)[^<]*/, (_, tag: string) => `${tag}999.99`));
  await expect(app.problems).toHaveText([/BR-CO-16/]);
  await app.problems.getByRole("button").first().click();
  await expect(app.squiggles("XML")).toHaveText(["999.99"]);
  await app.button("Show the rule").click();
  await expect(app.editor("Rules")).toContainText("BR-CO-16");

  await app.button("Share").click();
  await expect(page).toHaveURL(/#v3\./);
  const reader = await App.open(await browser.newPage(), page.url());
  await expect(reader.problems).toHaveText([/BR-CO-16/]);
  await reader.addFiles({ "ubl.zip": zips["ubl.zip"] });
  await expect(reader.toast).toContainText("The link needs all of");
  await expect(reader.status).toHaveText(/^Could not check/);
  await reader.addFiles({ "en16931.zip": zips["en16931.zip"] });
  await expect(reader.status).toHaveText(/^Invalid 1 error in invoice.xml, against UBL-Invoice-2.1.xsd and EN16931-UBL-validation.sch/);
  await reader.page.close();
});
