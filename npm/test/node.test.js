import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import init, { Schema, toXml } from "xmlproof";

await init();

test("a schema is loaded from a path, with the files that it needs", async () => {
  const schema = (rest) => `<schema xmlns="http://www.w3.org/2001/XMLSchema" ${rest}</schema>`;
  mkdirSync("xsd/parts", { recursive: true });
  writeFileSync("xsd/main.xsd", schema(`><include schemaLocation="parts/a.xsd"/>`));
  writeFileSync("xsd/parts/a.xsd", schema(`xmlns:c="urn:c"><import namespace="urn:c"/><element name="a" type="c:code"/>`));
  writeFileSync("xsd/parts/c.xsd", schema(`targetNamespace="urn:c"><simpleType name="code"><restriction base="int"/></simpleType>`));
  const loaded = await Schema.fromFile("xsd/main.xsd");
  assert.deepEqual(loaded.files, ["xsd/main.xsd", "xsd/parts/a.xsd", "xsd/parts/c.xsd"]);
  assert.equal((await loaded.validateStream(["<a>x</a>"])).verdict, "invalid");
  await assert.rejects(Schema.fromFile("xsd/none.xsd"), { name: "XmlproofError", message: /cannot read `xsd\/none.xsd`/ });
});

test("a path in place of a schema's text is named as such, and no file is read", () => {
  assert.throws(() => new Schema("xsd/main.xsd"), { name: "TypeError", message: /Schema\.fromFile/ });
});

test("toXml takes an object as it takes its JSON", () => {
  const order = { order: { id: 1, tags: ["a"] } };
  assert.equal(toXml(order), toXml(JSON.stringify(order)));
  assert.equal(toXml([1]), toXml(Buffer.from("[1]")));
  assert.throws(() => toXml(new Map()), TypeError);
});

test("running out of memory is said in words", () => {
  const script = `import init, { format } from "xmlproof"; await init(); format("<a>" + "x".repeat(60e6) + "</a>");`;
  const { stderr } = spawnSync(process.execPath, ["--wasm-max-mem-pages=500", "--input-type=module", "--eval", script]);
  assert.match(String(stderr), /Error: xmlproof ran out of WebAssembly memory/);
});
