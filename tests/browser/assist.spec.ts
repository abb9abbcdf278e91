// Completion, hover, going to a declaration and the diagram.

import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";

import AxeBuilder from "@axe-core/playwright";
import type { Locator } from "@playwright/test";

import { type App, QUICK_IN_FIREFOX, expect, test } from "./app.ts";

const MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";

const PARCEL = `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:u="urn:units">
  <xs:import namespace="urn:units" schemaLocation="units.xsd"/>
  <xs:element name="parcel">
    <xs:complexType>
      <xs:sequence>
        <xs:element name="label" minOccurs="0">
          <xs:annotation><xs:documentation><![CDATA[${MARKUP}]]></xs:documentation></xs:annotation>
          <xs:simpleType>
            <xs:restriction base="xs:string"><xs:enumeration value="\${top} &amp; #{1}"/></xs:restriction>
          </xs:simpleType>
        </xs:element>
        <xs:element ref="u:weight" maxOccurs="unbounded"/>
      </xs:sequence>
    </xs:complexType>
  </xs:element>
</xs:schema>`;

const UNITS = `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns="urn:units" targetNamespace="urn:units">
  <xs:element name="weight">
    <xs:complexType>
      <xs:simpleContent>
        <xs:extension base="xs:decimal"><xs:attribute name="unit" type="Unit" use="required"/></xs:extension>
      </xs:simpleContent>
    </xs:complexType>
  </xs:element>
  <xs:simpleType name="Unit">
    <xs:restriction base="xs:token"><xs:enumeration value="kg"/><xs:enumeration value="lb"/></xs:restriction>
  </xs:simpleType>
</xs:schema>`;

const offers = (app: App) => app.page.getByRole("listbox", { name: "Completions" }).getByRole("option");
const description = (app: App) => app.page.locator(".cm-description");
const selection = (editor: Locator) => editor.evaluate(() => getSelection()?.toString());

async function openParcel(app: App, document: string): Promise<void> {
  await app.addFiles({ "parcel.xsd": PARCEL, "units.xsd": UNITS, "parcel.xml": document });
  await expect(app.editor("XML")).toContainText("<parcel");
  await expect(app.editor("XSD")).toContainText('name="parcel"');
}

/** Puts the cursor at the end of a line, counted from 1. */
async function goToLine(editor: Locator, line: number): Promise<void> {
  await editor.press("ControlOrMeta+Home");
  for (let moved = 1; moved < line; moved++) await editor.press("ArrowDown");
  await editor.press("End");
}

test("completion writes an element with its prefix, attribute, value and end tag", QUICK_IN_FIREFOX, async ({ app }) => {
  await openParcel(app, "<parcel>\n<!--😀-->\n</parcel>");
  await goToLine(app.editor("XML"), 2);
  await app.page.keyboard.type("<");
  await expect(offers(app)).toHaveText([/^u:weight/, /^label/]);
  await offers(app).first().click();
  await expect(offers(app)).toHaveText(["kg", "lb"]);
  await offers(app).last().click();
  await app.page.keyboard.press("Tab");
  await app.page.keyboard.type("2.5");
  expect(await app.text("XML")).toBe('<parcel xmlns:u="urn:units">\n<!--😀--><u:weight unit="lb">2.5</u:weight>\n</parcel>');
  await expect(app.status).toHaveText(/^Valid/);
});

test("a value is replaced whole, and is inserted as text", async ({ app }) => {
  await openParcel(app, "<parcel><label>\nwrong</label></parcel>");
  await goToLine(app.editor("XML"), 2);
  await app.page.keyboard.press("Home");
  await app.page.keyboard.press("Control+Space");
  await offers(app).click();
  await app.page.keyboard.type("!");
  expect(await app.text("XML")).toBe("<parcel><label>\n${top} &amp; #{1}!</label></parcel>");
});

test("completing a name changes both its tags, and keeps the word after the cursor", async ({ app, page }) => {
  await openParcel(app, "<parcel>\n<lab>x</lab>\n</parcel>");
  await goToLine(app.editor("XML"), 2);
  for (let moved = 0; moved < ">x</lab>".length; moved++) await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Control+Space");
  await offers(app).filter({ hasText: /^label/ }).click();
  expect(await app.text("XML")).toBe("<parcel>\n<label>x</label>\n</parcel>");

  await app.paste("XML", "<parcel>\nfragile\n</parcel>");
  await goToLine(app.editor("XML"), 2);
  await page.keyboard.press("Home");
  await page.keyboard.type("<la");
  await offers(app).filter({ hasText: /^label/ }).click();
  expect(await app.text("XML")).toBe("<parcel>\n<label></label>fragile\n</parcel>");
});

test("completion in an XSD that is not well-formed offers constructs and the types of other files", async ({ app }) => {
  await openParcel(app, "<parcel/>");
  await goToLine(app.editor("XSD"), 2);
  await app.page.keyboard.type("<xs:attri");
  await expect(offers(app)).toHaveText(["xs:attribute", "xs:attributeGroup"]);
  await app.page.keyboard.type('bute name="a" type="u:');
  await offers(app).filter({ hasText: "u:Unit" }).click();
  await expect(app.editor("XSD")).toContainText('<xs:attribute name="a" type="u:Unit');
});

test("markup in documentation shows as text in hover, completion and the diagram", async ({ app }) => {
  await openParcel(app, "<parcel>\n<label/>\n</parcel>");
  await app.editor("XML").getByText("label").hover();
  await expect(description(app)).toContainText(MARKUP);
  await goToLine(app.editor("XML"), 2);
  await app.page.keyboard.press("Shift+Home");
  await app.page.keyboard.press("Delete");
  await app.page.keyboard.type("<la");
  await expect(app.page.locator(".cm-completionInfo")).toContainText(MARKUP);
  await expect(description(app).locator("img, b")).toHaveCount(0);
  await app.button("Diagram").click();
  await app.button(/^label/).click();
  await expect(app.page.getByRole("region", { name: "Details" })).toContainText(MARKUP);
});

test("a declaration is reached from XML and from a reference, across files", async ({ app }) => {
  await openParcel(app, '<parcel><w:weight xmlns:w="urn:units" unit="kg">1</w:weight></parcel>');
  await app.editor("XML").getByText("unit", { exact: true }).hover();
  await expect(description(app)).toContainText("kg or lb");
  await app.button(/^Go to the declaration/).click();
  await expect(app.editor("XSD")).toContainText('name="Unit"');
  await expect.poll(() => selection(app.editor("XSD"))).toBe("xs:attribute");

  await app.editor("XSD").getByText('"Unit"', { exact: true }).first().click({ modifiers: ["ControlOrMeta"] });
  await expect.poll(() => selection(app.editor("XSD"))).toBe("xs:simpleType");

  await app.editor("XML").getByText("parcel").first().click();
  await app.page.keyboard.press("F12");
  await expect(app.editor("XSD")).toContainText('name="parcel"');
});

test("the diagram opens box by box, leads to the source, and stays as it was left", async ({ app }) => {
  await openParcel(app, "<parcel/>");
  await app.button("Diagram").click();
  const boxes = app.page.getByRole("group", { name: "Schema diagram" }).locator(".box");
  await expect(boxes).toContainText(["parcel", "sequence", "label 0..1 xs:string", "weight 1..* xs:decimal"]);
  await app.button(/^weight/).click();
  await expect(app.button("Inside weight")).toHaveAttribute("aria-expanded", "true");
  for (const colorScheme of ["light", "dark"] as const) {
    await app.page.emulateMedia({ colorScheme });
    expect((await new AxeBuilder({ page: app.page }).include(".diagram").analyze()).violations).toEqual([]);
  }
  await app.button("units.xsd:2").click();
  await expect.poll(() => selection(app.editor("XSD"))).toBe("xs:element");
  await app.button("Diagram").click();
  await expect(app.button(/^unit Unit/)).toBeVisible();
  await app.page.getByRole("textbox", { name: "Find" }).fill("uni");
  await expect(boxes).toHaveText([/^Unit/]);
  await app.page.getByRole("textbox", { name: "Find" }).fill("lab");
  await expect(boxes).toHaveText([/^label 0..1/]);
});

test("completion and the diagram work in a real UBL invoice", async ({ app }) => {
  const folder = process.env.XMLPROOF_UBL ?? "";
  test.skip(!folder, "XMLPROOF_UBL names no folder with the UBL 2.1 schemas and the invoice ubl-tc434-example1.xml");
  const paths = (await readdir(folder, { recursive: true })).filter((path) => /\.xsd$|ubl-tc434-example1\.xml$/.test(path));
  const files = await Promise.all(paths.map(async (path) => [path, await readFile(join(folder, path))] as const));
  await app.addFiles(Object.fromEntries(files));
  const issueDate = app.editor("XML").locator(".cm-line", { hasText: "<cbc:IssueDate>" });
  await issueDate.click();
  await app.page.keyboard.press("End");
  await app.page.keyboard.type("<");
  await expect(offers(app)).toHaveText([/^cbc:IssueTime/]);
  await offers(app).click();
  await app.page.keyboard.type("09:30:00");
  await expect(issueDate).toContainText("<cbc:IssueTime>09:30:00</cbc:IssueTime>");
  await expect(app.status).toHaveText(/^Valid/);
  await app.button("Diagram").click();
  await app.button(/^InvoiceLine 1\.\.\*/).click();
  await expect(app.button(/^LineExtensionAmount/)).toBeVisible();
});
