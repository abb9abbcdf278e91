import { expect, test } from "./app.ts";

const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';

test.beforeEach(async ({ app }) => {
  await app.openTab("Convert");
});

test("typed JSON becomes XML, and a mistake keeps the last output beside a placed error", async ({ app, page }) => {
  await app.paste("JSON", '{"id": 1.50, "name": "A & B"}');
  const xml = `${DECLARATION}<value>\n    <id>1.50</id>\n    <name>A &amp; B</name>\n</value>\n`;
  await expect.poll(() => app.text("Output")).toBe(xml);
  const saved = await app.download(app.button("Download the output"));
  expect([saved.name, saved.bytes.toString()]).toEqual(["order.xml", xml]);

  await app.editor("JSON").press("ControlOrMeta+End");
  await page.keyboard.type(" x");
  await expect(app.status).toContainText("Could not convert");
  await expect(app.problems).toContainText(["order.json:1:31"]);
  await expect(app.editor("Output")).toContainText("1.50");
  await expect(app.button("Copy the output")).toBeDisabled();
});

test("each option changes the output", async ({ app, page }) => {
  await app.paste("JSON", '{"a": [[1], []], "n": null}');
  await expect(app.problems).toContainText(["$.a[1]"]);
  await page.getByLabel("Allow ragged").check();
  await page.getByLabel("Arrays").selectOption("Repeat");
  await page.getByLabel("Null").selectOption("Omit");
  await page.getByLabel("Indent").selectOption("None");
  await expect.poll(() => app.text("Output")).toBe(`${DECLARATION}<value><a><value>1</value></a><a/></value>\n`);

  await page.getByLabel("Event").check();
  await page.getByLabel("Output type").selectOption("File (base64)");
  await app.paste("JSON", '{"value": 1, "metadata": {}}');
  const base64 = btoa(`${DECLARATION}<value>1</value>\n`);
  await expect.poll(() => app.text("Output")).toBe(`{"value": "${base64}", "metadata": {"fileFormat": "xml"}}\n`);
});

test("XML becomes JSON, with a warning for what JSON cannot keep", async ({ app }) => {
  await app.button("XML to JSON").click();
  await app.paste("XML", "<p>one <b>two</b></p>");
  await expect(app.problems).toContainText(["mixes text and elements"]);
  expect(JSON.parse(await app.text("Output"))).toEqual({ p: { "#text": "one ", b: "two" } });
});

test("the open XSD directs the conversion, and its errors are placed in the JSON", async ({ app, page }) => {
  const item = '{"price": {"value": 1.50, "currency": "EUR"}, "sku": "A"}';
  await app.paste("JSON", `{"status": "shiped", "line_item": [${item}],\n"placed_at": "2026-01-01T00:00:00", "order_id": 1, "version": 1}`);
  await expect(app.problems).toContainText(["order.json:1:12"]);
  await app.problems.getByRole("button", { name: /replace it with/ }).click();
  await expect(app.status).toContainText("Valid");
  await expect(app.editor("Output")).toContainText('<price currency="EUR">1.50</price>');

  await page.getByLabel("Follow the XSD").uncheck();
  await expect(app.status).toContainText("The output has 1 error against orders.xsd");
});

test("switching back to XML sets the options that bring the document back", async ({ app, page }) => {
  const xml = '<r xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><a>1</a><a xsi:nil="true"/></r>';
  await app.button("XML to JSON").click();
  await page.getByLabel("Indent").selectOption("None");
  await app.paste("XML", xml);
  const json = '{"r":{"a":["1",null]}}\n';
  await expect.poll(() => app.text("Output")).toBe(json);

  await app.button("JSON to XML").click();
  await app.paste("JSON", json);
  await expect.poll(() => app.text("Output")).toBe(`${DECLARATION}${xml}\n`);
});

test("documents become a table, whose cells lead to their values", async ({ app, page }) => {
  const bill = (id: number, ...prices: string[]) =>
    `<bill id="${String(id)}">\n${prices.map((price) => `<line><price>${price}</price></line>\n`).join("")}</bill>`;
  await app.addFiles({ "a.xml": bill(7, "1.10", "2"), "b.xml": bill(8, "=3"), "c.xml": "<note/>" });
  await app.openTab("Convert");
  await app.button("XML to table").click();
  await expect(app.status).toContainText("3 rows");
  await expect(app.status).toContainText("with another root element");
  await expect(page.getByRole("columnheader")).toHaveText(["file", "bill.id", "price"]);
  const saved = await app.download(app.button("Download the table"));
  expect([saved.name, saved.bytes.toString()]).toEqual(["line.csv", "\uFEFFfile,bill.id,price\r\na.xml,7,1.10\r\na.xml,7,2\r\nb.xml,8,\"'=3\"\r\n"]);

  for (const value of ["=3", "1.10"]) {
    await page.getByRole("cell", { name: value, exact: true }).click();
    await expect.poll(() => page.evaluate(() => getSelection()?.toString())).toBe(value);
  }

  await page.getByLabel("A row for each").selectOption("bill");
  await expect(app.status).toContainText("2 rows");
  await expect(page.getByRole("cell", { name: '["1.10","2"]' })).toBeVisible();
});
