// What you see is what is used: which schema judges an input, and the verdict on all documents.

import { expect, test } from "./app.ts";
import { LIST, element, schema, zip } from "./inputs.ts";

const CUSTOMER = schema(`<xs:element name="customer"><xs:complexType><xs:sequence>
  <xs:element name="name" type="xs:string"/><xs:element name="age" type="xs:int"/>
</xs:sequence></xs:complexType></xs:element>`);

test("of two schemas for one root, neither a keystroke nor a reload changes the one in use", async ({ app, page }) => {
  await app.addFiles({ "v1.xsd": element("n", "int"), "v2.xsd": element("n", "date"), "n.xml": "<n>1</n>" });
  await expect(app.status).toHaveText(/^Could not check several schemas/);
  await expect(app.button("Use v1.xsd")).toBeVisible();
  await app.button("v2.xsd").click();
  await expect(app.status).toHaveText(/^Invalid .* against v2.xsd/);

  await app.paste("XSD", "<xs:sche");
  await expect(app.status).toHaveText(/^Could not check .* in the schema v2.xsd/);
  await app.saved();
  await page.reload();
  await expect(app.problems.first()).toContainText("v2.xsd:1:");
  await expect(app.file("v2.xsd").getByRole("img")).toHaveAccessibleName(/error/);

  await app.button("v1.xsd").click();
  await expect(app.status).toHaveText(/in the schema v2.xsd/);
  await app.button("Not in use").click();
  await expect(app.status).toHaveText(/^Valid against v1.xsd.*\(n.xml/);
  await expect(page.getByLabel("Entry schema")).toHaveValue("v1.xsd");
  await app.button("v2.xsd").click();
  await expect(app.status).toContainText("the schema in the editor was not used, and has");
  await expect(app.problems.first()).toContainText("v2.xsd:1:");
});

test("each tab uses the schema of its own input, and names it", async ({ app, page }) => {
  await app.paste("XML", (await app.text("XML")).replace("shiped", "shipped"));
  await app.addFiles({
    "customer.xsd": CUSTOMER,
    "customer.json": '{"customer": {"age": 3, "name": "Zoë"}}',
    "customers.csv": "id,xml\n1,<customer><name/><age>3</age></customer>\n2,<customer/>\n",
  });
  await expect(app.editor("XSD")).toContainText('name="customer"');
  await expect(app.status).toHaveText(/^Valid .* orders.xsd/);
  await app.button("Diagram").click();
  await expect(page.getByRole("group", { name: "Schema diagram" })).toContainText("customer");
  await app.openTab("Contract");
  await expect(app.editor("Contract")).toContainText("name: customer");

  await app.openTab("Convert");
  await expect(app.status).toHaveText(/^Valid Converted as customer.xsd directs/);
  await app.openTab("Rows");
  await expect(app.status).toHaveText(/^1 valid, 1 rejected against customer.xsd/);
  await page.getByLabel("Entry schema").selectOption("orders.xsd");
  await expect(app.status).toHaveText(/^0 valid, 2 rejected against orders.xsd/);
  await app.button("orders.jsonl").click();
  await expect(page.getByLabel("Entry schema")).toHaveValue("Automatic: orders.xsd");

  await app.openTab("Validate");
  await app.button("Sample").click();
  await expect(app.status).toHaveText(/^Valid against customer.xsd.*\(sample.xml/);
});

test("an inferred schema judges its documents whatever they hint at, and what Infer left out is named", async ({ app }) => {
  const hinted = '<n xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="old.xsd">1</n>';
  await app.addFiles({ "old.xsd": element("n", "date"), "a.xml": hinted, "cut.xml": "<n>2" });
  await expect(app.status).toHaveText(/^Invalid/);
  await app.button("Sample").click();
  await expect(app.status).toHaveText(/^Valid .*\(sample.xml/);
  await app.button("Infer XSD").click();
  await expect(app.toast).toContainText("inferred from 1 document. Left out, as not well-formed: cut.xml");
  await expect(app.status).toHaveText(/^Valid against (?!old.xsd).*\(a.xml/);
});

test("a first document gets a workspace of its own; its payload switch and project file are used and saved", async ({ app, page }) => {
  await app.addFiles({ "invoice-7.xml": "<wrapper><n>1</n></wrapper>" });
  await expect(app.status).toHaveText(/^Could not check/);
  await expect(app.button("Add its schema")).toBeVisible();
  await expect(app.button("invoice-7")).toBeVisible();
  await expect(app.files).toHaveCount(1);

  await app.addFiles({ "n.xsd": element("n", "int") });
  await app.button("Check payloads").click();
  await expect(app.status).toHaveText(/^Valid .* 1 part was not checked/);
  await app.saved();
  await page.reload();
  await app.button("Copy as command").click();
  await expect(app.toast).toContainText("xmlproof validate --schema n.xsd --payload invoice-7.xml");

  await app.addFiles({ "wrapper.xsd": element("wrapper", "int"), "xmlproof.toml": '[[check]]\nfiles = ["*.xml"]\nschema = ["n.xsd"]\n' });
  await app.button("xmlproof.toml").click();
  await expect(app.editor("Project")).toContainText("[[check]]");
  await expect(app.status).toHaveText(/^Valid against n.xsd.*\(invoice-7.xml/);
});

test("while a check runs, the old verdict and its report are withdrawn", async ({ app, page }) => {
  await app.openTab("Contract");
  await app.button("JUnit").click();
  await expect(app.button("Download report.xml")).toBeEnabled();
  await page.evaluate(() => void (Worker.prototype.postMessage = () => undefined));
  await app.paste("XML", "<order/>");
  await expect(app.status).toHaveText(/^Checking/);
  await expect(app.button("Download report.xml")).toBeDisabled();
});

test("many documents are summed up, with causes, the next failing file, skipped files and the report", async ({ app, page }) => {
  const content = (n: number) => (n % 50 === 49 ? `<list><n>x${n}</n></list>` : "<list><n>1</n></list>");
  const documents = Object.fromEntries(Array.from({ length: 201 }, (_, n) => [`day/${String(n).padStart(3, "0")}.xml`, content(n)]));
  const large = `<list>${" ".repeat(5_100_000)}</list>`;
  await app.addFiles({ "day.zip": zip({ ...documents, "day/large.xml": large, "day/list.xsd": LIST, "day/scan.pdf": "%PDF" }) });
  await expect(app.status).toHaveText("Invalid 202 documents: 197 valid, 5 invalid; 1 file skipped");
  await expect(page.getByRole("list", { name: "Causes" }).getByRole("listitem")).toHaveText([/4 times in 4 files/, /large.xml/]);
  await expect(page.getByRole("list", { name: "Skipped files" })).toHaveText("day/scan.pdf");
  await expect(app.file("large.xml").getByRole("img").last()).toHaveAccessibleName("1 error");

  const report = JSON.parse((await app.download(app.button("Download the report"))).bytes.toString());
  expect([report.documents.length, report.documents[49].valid, report.skipped]).toEqual([202, false, ["day/scan.pdf"]]);
  for (const name of ["049.xml", "099.xml"]) {
    await app.button("Next failing file").click();
    await expect(app.status).toContainText(`1 error in ${name}`);
  }
  await expect(page.getByText("5 of 202 invalid")).toBeVisible();
});
