import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { test } from "node:test";

import init, { Router, Schema, route } from "xmlproof";

await init();

const schema = new Schema('<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="n" type="int"/></schema>');
const rows = [{ body: { xml: "<n>1</n>" } }, { body: { xml: Buffer.from("<n>one</n>") } }, { body: { xml: 1 } }, null];

test("each row comes out once and in order, by a path or a function", () => {
  for (const select of ["body.xml", (row) => row?.body.xml]) {
    const routed = [...route(rows, schema, select)];
    assert.deepEqual(routed.map(({ record }) => record), rows);
    assert.deepEqual(routed.map(({ row, valid }) => [row, valid]), [[1, true], [2, false], [3, false], [4, false]]);
    assert.match(routed[1].errorText, /`one`/);
    assert.equal(routed[2].diagnostics[0].code, "field-missing");
  }
});

test("an endless iterable is read only as far as it is asked", () => {
  let made = 0;
  function* endless() {
    for (;;) yield { xml: `<n>${++made}</n>` };
  }
  const [first, second] = route(endless(), schema, "xml");
  assert.deepEqual([first.valid, second.valid, made], [true, true, 2]);
});

test("an async iterable gives one", async () => {
  const verdicts = [];
  for await (const { valid } of route(Readable.from(rows.slice(0, 2)), schema, "body.xml")) verdicts.push(valid);
  assert.deepEqual(verdicts, [true, false]);
});

test("a Router does what the command does", () => {
  const router = new Router(schema, { select: "xml" });
  const parts = [router.feed("id;xml\r\n1;<n>x</n>\r\n2;<n>"), router.feed("2</n>\r\n"), router.finish()];
  const output = (name) => Buffer.concat(parts.map((part) => part[name])).toString();
  assert.equal(output("valid"), "id;xml\r\n2;<n>2</n>\r\n");
  assert.equal(JSON.parse(output("errors")).record, "1;<n>x</n>");
  assert.deepEqual([parts[2].summary.valid, parts[2].summary.rejected], [1, 1]);
  assert.throws(() => new Router(schema, { select: "Xml" }).feed("id;xml\n1;<n/>\n"), /the fields are `id`, `xml`/);
});
