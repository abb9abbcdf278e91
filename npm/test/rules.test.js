import assert from "node:assert/strict";
import { test } from "node:test";

import init, { Rules, Schema, checkRules, query, route } from "xmlproof";

await init();

const sch = (test) => `<schema xmlns="http://purl.oclc.org/dsdl/schematron" queryBinding="xslt2">
  <phase id="none"><active pattern="other"/></phase>
  <pattern><rule context="n"><assert id="even" test="${test}">The number is even.</assert></rule></pattern>
  <pattern id="other"><rule context="n"/></pattern>
</schema>`;
const files = {
  "n.xsd": '<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="n" type="byte"/></schema>',
  "n.sch": sch(". mod doc(concat('divisor', name(.), '.xml')) = 0"),
  "divisorn.xml": "<d>2</d>",
};

test("rules run alone, and give their findings as SVRL too", () => {
  const report = new Rules(files, { entry: "n.sch" }).validate("<n>7</n>", { svrl: true });
  assert.deepEqual([report.verdict, report.rules, report.diagnostics.map(({ rule, column }) => [rule, column])], ["invalid", ["n.sch"], [["even", 4]]]);
  assert.match(report.svrl, /<svrl:failed-assert id="even" location="\/Q\{\}n\[1\]"/);
  assert.equal(new Rules(files, { entry: "n.sch", phase: "none" }).validate("<n>7</n>").valid, true);
});

test("rules run with a schema, on whole documents, streams and rows", async () => {
  const schema = new Schema(files, { rules: "n.sch" });
  const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);
  assert.equal(codes(schema.validate("<n>701</n>")).at(-1), "rule-failed");
  assert.equal(schema.validate("<n>701</n>").errorCount, 2);
  assert.deepEqual(codes(await schema.validateStream(["<n>", "7</n>"])), ["rule-failed"]);
  assert.deepEqual([...route([{ xml: "<n>8</n>" }, { xml: "<n>7</n>" }], schema, "xml")].map(({ valid }) => valid), [true, false]);
});

test("broken rules throw, or are reported", () => {
  assert.throws(() => new Rules(sch("cuont(.)")), { name: "XmlproofError", message: /^rules.sch:3:\d+: there is no function `cuont`/ });
  assert.throws(() => new Rules(files), TypeError);
  assert.deepEqual(checkRules(sch("(")).map(({ valid, phases }) => [valid, phases]), [[false, ["none"]]]);
});

test("a query gives items with their places", () => {
  assert.deepEqual(query("//p:b, count(//b)", "<a xmlns='urn:a'>\n<b/></a>", { namespaces: { p: "urn:a" } }), [
    { text: '<b xmlns="urn:a"/>', type: "element()", line: 2, column: 1 },
    { text: "1", type: "xs:integer", line: null, column: null },
  ]);
  assert.equal(query("string-length(normalize-unicode('é', 'NFD'))")[0].text, "2");
  assert.throws(() => query("1 + 'a'"), (error) => error.diagnostics[0].rule === "XPTY0004");
});

test("endless recursion is an error, not a crash", () => {
  assert.throws(() => query("let $f := function($f) { $f($f) + 1 } return $f($f)"), { name: "XmlproofError", message: /limit/ });
});
