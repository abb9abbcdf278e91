import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { test } from "node:test";

import init, { Schema, checkSchema, checkWellFormed, format } from "xmlproof";

await init();

const xsd = (body) => `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">${body}</xs:schema>`;
const files = {
  "xsd/towns.xsd": xsd(`<xs:include schemaLocation="../town.xsd"/>
    <xs:element name="towns"><xs:complexType><xs:sequence>
      <xs:element name="town" type="Town" maxOccurs="unbounded"/>
    </xs:sequence></xs:complexType></xs:element>`),
  "town.xsd": Buffer.from(
    xsd(`<xs:simpleType name="Town"><xs:restriction base="xs:string">
      <xs:enumeration value="Köln"/><xs:enumeration value="😀"/>
    </xs:restriction></xs:simpleType>`),
  ),
};
const schema = new Schema(files, { entry: ["xsd/towns.xsd"] });

test("a mistake has its place in the document and in the schema", () => {
  const report = schema.validate("<towns>\n<town>😀</town><town>Kölm</town></towns>", { file: "towns.xml" });
  assert.deepEqual([report.valid, report.verdict, report.errorCount], [false, "invalid", 1]);
  const { code, file, line, column, endColumn, path, schemaLocation } = report.diagnostics[0];
  assert.deepEqual(
    [code, file, line, column, endColumn, path, schemaLocation.file],
    ["value-not-allowed", "towns.xml", 2, 21, 25, "/towns/town", "town.xsd"],
  );
});

test("without an entry, the files that no other includes are the entries", () => {
  assert.equal(new Schema(new Map(Object.entries(files).reverse())).validate("<towns><town>Köln</town></towns>").valid, true);
});

test("bytes obey the declared encoding, and strings ignore it", () => {
  const text = '<?xml version="1.0" encoding="ISO-8859-1"?><towns><town>Köln</town></towns>';
  assert.equal(schema.validate(text).valid, true);
  assert.equal(schema.validate(Buffer.from(text, "latin1")).valid, true);
  assert.equal(schema.validate(new Uint8Array(Buffer.from(text, "latin1")).buffer).valid, true);
  assert.equal(schema.validate(Buffer.from(text, "utf8")).valid, false);
});

test("a long string is never cut inside a character", () => {
  for (let padding = 65_505; padding < 65_530; padding++) {
    assert.equal(schema.validate(`<towns>${" ".repeat(padding)}<town>😀</town></towns>`).valid, true);
  }
});

test("a stream of any kind gives the report of the whole", async () => {
  const text = `<towns>${"<town>😀</town><town>Bonn</town>".repeat(50)}</towns>`;
  const bytes = [...Buffer.from(text)].map((byte) => Uint8Array.of(byte));
  const whole = schema.validate(text, { maxErrors: 3 });
  assert.deepEqual([whole.errorCount, whole.diagnostics.length], [50, 3]);
  for (const chunks of [Readable.from(bytes), new Blob(bytes), new Blob(bytes).stream(), [...text], text]) {
    assert.deepEqual(await schema.validateStream(chunks, { maxErrors: 3 }), whole);
  }
});

test("a broken schema throws its diagnostics, and checkSchema returns them", () => {
  const broken = { "a.xsd": xsd('<xs:element name="a" type="Missing"/>') };
  const { valid, diagnostics } = checkSchema(broken);
  assert.deepEqual([valid, diagnostics[0].code], [false, "undefined-name"]);
  assert.throws(() => new Schema(broken), { name: "XmlproofError", diagnostics });
});

test("the version is chosen or can be fixed", () => {
  const asserting = xsd('<xs:complexType name="T"><xs:assert test="true()"/></xs:complexType>');
  assert.deepEqual([schema.xsdVersion, new Schema(asserting).xsdVersion], ["1.0", "1.1"]);
  assert.equal(checkSchema(asserting, { xsdVersion: "1.0" }).valid, false);
});

test("wrong arguments throw a TypeError and leave the schema usable", () => {
  assert.throws(() => schema.validate(7), TypeError);
  assert.throws(() => schema.validate("<a/>", { maxErors: 1 }), /maxErors/);
  assert.throws(() => schema.validator().feed(null), TypeError);
  assert.equal(schema.validate("<towns><town>Köln</town></towns>").valid, true);
});

test("syntax is checked and formatted without a schema", () => {
  assert.equal(checkWellFormed("<a>&</a>").diagnostics[0].code, "unescaped-character");
  assert.equal(format("<a><b/></a>", { indent: 1 }), "<a>\n <b/>\n</a>\n");
  assert.throws(() => format("<a>"), { name: "XmlproofError" });
});

test("input past a limit could not be checked", () => {
  const { verdict, diagnostics } = checkWellFormed("<a>".repeat(1_000_000));
  assert.deepEqual([verdict, diagnostics[0].code], ["could-not-check", "limit-exceeded"]);
  assert.equal(checkWellFormed("<a>".repeat(10_000) + "</a>".repeat(10_000)).valid, true);
});
