import assert from "node:assert/strict";
import { test } from "node:test";

import init, { Schema, infer, sample } from "xmlproof";

await init();

const order = `<order xmlns="urn:a" xmlns:b="urn:b"><b:count>1</b:count></order>`;

test("an inferred schema accepts its documents and its own sample", () => {
  const documents = [order, Buffer.from(`<order xmlns="urn:a"/>`)];
  const { files, entry, warnings } = infer(documents, { filePerNamespace: true });
  assert.deepEqual([Object.keys(files), warnings], [["order.xsd", "b.xsd"], []]);
  const schema = new Schema(files, { entry });
  for (const xml of [...documents, sample(schema)]) assert.equal(schema.validate(xml).valid, true);
  assert.match(sample(schema), /<b:count>1</);
  assert.doesNotMatch(sample(schema, { minimal: true }), /count/);
});

test("one file says what it leaves unchecked", () => {
  const { xsd, warnings } = infer(order);
  assert.match(xsd, /<xs:any namespace="urn:b"/);
  assert.equal(warnings[0].code, "namespace-not-inferred");
});

test("what cannot be done is thrown", () => {
  assert.throws(() => infer([order, "<order>"]), { name: "XmlproofError", message: /^documents\[1\]:1:/ });
  assert.throws(() => infer([]), TypeError);
  const schema = new Schema(infer("<order/>").files);
  assert.throws(() => sample(schema, { root: "invoice" }), { name: "XmlproofError", message: /no global element/ });
});
