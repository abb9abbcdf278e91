import assert from "node:assert/strict";
import { test } from "node:test";

import init, { Schema, format, formatJson, toJson, toXml } from "xmlproof";

await init();

const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';
const schema = new Schema(`<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="list"><complexType>
  <sequence><element name="n" type="decimal" maxOccurs="unbounded"/></sequence><attribute name="open" type="boolean"/>
</complexType></element></schema>`);

test("toXml takes text or bytes, and the options of the command", () => {
  assert.equal(toXml('{"id": 1.50}'), `${DECLARATION}<id>1.50</id>\n`);
  const xml = toXml(Buffer.from('{"é": [1, 2], "n": null}'), { arrays: "repeat", null: "omit", indent: 0, root: "r" });
  assert.equal(xml, `${DECLARATION}<r><é>1</é><é>2</é></r>\n`);
  const event = JSON.parse(toXml('{"value": 1}', { event: true, outputType: "file" }));
  assert.deepEqual(event, { value: btoa(toXml("1")), metadata: { fileFormat: "xml" } });
  assert.throws(() => toXml("1", { array: "repeat" }), TypeError);
});

test("errors are thrown with their path, and warnings go to the listener", () => {
  assert.throws(() => toXml("[[1], []]"), (error) => error.name === "XmlproofError" && error.diagnostics[0].path === "$[1]");
  const codes = [];
  const xml = toXml('{"a b": "1"}', { onWarning: (warning) => codes.push(warning.code) });
  assert.deepEqual([codes, JSON.parse(toJson(xml))], [["key-escaped"], { "a b": "1" }]);
});

test("a schema directs both ways", () => {
  const xml = toXml('{"n": 1.10, "open": true}', { schema, indent: 0 });
  assert.equal(xml, `${DECLARATION}<list open="true"><n>1.10</n></list>\n`);
  assert.equal(toJson(xml, { schema, indent: 0 }), '{"list":{"@open":true,"n":[1.10]}}\n');
  assert.throws(() => schema.toXml('{"n": [1, "x"]}'), (error) => error.diagnostics[0].path === "$.n[1]");
});

test("text ignores the encoding that it declares, and bytes obey it", () => {
  const xml = '<?xml version="1.0" encoding="ISO-8859-1"?><a>é</a>';
  for (const input of [xml, Buffer.from(xml, "latin1")]) assert.deepEqual(JSON.parse(toJson(input)), { a: "é" });
});

test("formatJson keeps the spelling of numbers", () => {
  assert.equal(formatJson("[1.50]"), "[\n  1.50\n]\n");
});

test("several documents give JSON Lines, and each comes back", () => {
  const xml = "<r><a>1</a><a>2</a><value>3</value></r>";
  const lines = toJson([xml, "<b/>"]);
  assert.equal(lines, '{"r":{"a":["1","2"],"value":"3"}}\n{"b":""}\n');
  assert.equal(toXml(lines.split("\n")[0], { arrays: "repeat", indent: 0 }), `${DECLARATION}${xml}\n`);
});

test("format takes a schema, and needs force for a signed document", () => {
  assert.equal(format("<list> <n>1</n></list>", { minify: true }), "<list> <n>1</n></list>\n");
  assert.equal(format("<list> <n>1</n></list>", { minify: true, schema }), "<list><n>1</n></list>\n");
  const signed = '<SignedInfo xmlns="http://www.w3.org/2000/09/xmldsig#"/>';
  assert.throws(() => format(signed), (error) => error.diagnostics[0].code === "signed-document");
  assert.equal(format(signed, { force: true }), `${signed}\n`);
});
