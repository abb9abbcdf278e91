import assert from "node:assert/strict";
import { test } from "node:test";

import init, { Schema, toTable } from "xmlproof";

await init();

const order = (id, ...prices) => `<order id="${id}">${prices.map((price) => `<item><price>${price}</price></item>`).join("")}</order>`;

test("named documents, as text or bytes, become one CSV", () => {
  const csv = toTable({ "a.xml": order(7, "1.10", "2"), "b.xml": Buffer.from(order(8, "-3")) });
  assert.equal(csv, "\uFEFFfile,order.id,price\r\na.xml,7,1.10\r\na.xml,7,2\r\nb.xml,8,-3\r\n");
});

test("a schema tells numbers from text in JSON Lines, and a document without a row is warned of", () => {
  const schema = new Schema(`<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="order"><complexType>
    <sequence><element name="item" minOccurs="0"/></sequence><attribute name="id" type="string"/></complexType></element></schema>`);
  const files = [];
  const lines = toTable([order(7, "1.10"), order(8)], { schema, record: "item", outputFormat: "jsonl", onWarning: ({ file }) => files.push(file) });
  assert.deepEqual([lines, files], ['{"file":"documents[0]","order.id":"7","price":1.10}\n', ["documents[1]"]]);
});

test("a malformed document or an unknown record throws", () => {
  assert.throws(() => toTable(Buffer.from("<a>")), { name: "XmlproofError" });
  assert.throws(() => toTable(order(7, 1), { record: "itme" }), (error) => error.diagnostics[0].help === "choose `item`");
});
