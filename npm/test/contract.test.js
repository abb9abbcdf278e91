import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";

import init, { Schema, exportXsd, importXsd, lintContract, testContract } from "xmlproof";

await init();

const xsd = `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
  <xs:element name="order"><xs:complexType><xs:sequence>
    <xs:element name="quantity" type="xs:long"/>
    <xs:element name="note" type="xs:string" nillable="true"/>
  </xs:sequence></xs:complexType></xs:element>
</xs:schema>`;
const { contract, diagnostics } = importXsd(xsd, { id: "orders" });
const withSql = `${contract}  quality:\n  - { type: sql, query: "SELECT sum(quantity) FROM {model}", mustBe: 5 }\n`;
const documents = { "a.xml": "<order><quantity>2</quantity></order>", "b.xml": Buffer.from("<order><quantity>3</quantity></order>") };

async function openDatabase() {
  const { DuckDBInstance } = createRequire(`${process.env.XMLPROOF_ROOT}/`)("@duckdb/node-api");
  const instance = await DuckDBInstance.create();
  const connection = await instance.connect();
  return {
    firstValue: async (sql) => (await connection.runAndReadAll(sql)).getRows()[0]?.[0],
    interrupt: () => connection.interrupt(),
    close: () => [connection, instance].forEach((handle) => handle.closeSync()),
  };
}

test("import places what it cannot say, and its export compiles", () => {
  assert.deepEqual(diagnostics.map(({ code, line }) => [code, line]), [["import-looser", 4]]);
  assert.deepEqual(lintContract(contract), { valid: true, diagnostics: [] });
  assert.equal(new Schema(exportXsd(contract).xsd).validate(documents["a.xml"]).valid, true);
});

test("import keeps to what documents use, and refuses a broken schema", () => {
  const narrowed = importXsd(xsd, { data: documents }).contract;
  assert.ok(narrowed.includes("name: quantity") && !narrowed.includes("name: note"));
  assert.throws(() => importXsd(xsd, { data: "<invoice/>" }), { name: "XmlproofError" });
  assert.throws(() => importXsd(xsd.replace("xs:long", "unknown")), { name: "XmlproofError" });
});

test("a failed check names its offender", async () => {
  const report = await testContract(contract, { "c.xml": "<order>\n<quantity>many</quantity></order>" });
  const [failed] = report.checks.filter(({ result }) => result === "failed");
  assert.deepEqual(failed.offenders, [{ file: "c.xml", line: 2, column: 11, endLine: 2, endColumn: 15, value: "many" }]);
  assert.match(await testContract(contract, documents, { format: "junit" }), /<testsuite .* failures="0"/);
});

test("SQL and filters run in the caller's DuckDB, and are errors without one", async () => {
  assert.equal((await testContract(withSql, documents, { openDatabase })).result, "passed");
  const filtered = await testContract(withSql, documents, { openDatabase, filter: "quantity > 2" });
  assert.equal(filtered.checks.find(({ type }) => type === "field_required").diagnostics.row_count, 1);
  assert.match((await testContract(withSql, documents)).checks.at(-1).reason, /openDatabase/);
});

test("a query is stopped at the time limit, and the next still runs", async () => {
  const endless = `${contract}  quality:\n  - { type: sql, query: "SELECT max(hash(range)) FROM range(1000000000000000)", mustBe: 0 }
  - { type: sql, query: "SELECT count(*) FROM {model} WHERE quantity > 2", mustBe: 0 }\n`;
  const [stopped, next] = (await testContract(endless, documents, { openDatabase, sqlSeconds: 2 })).checks.slice(-2);
  assert.match(stopped.reason, /longer than the limit of 2 seconds/);
  assert.deepEqual(next.offenders.map(({ file }) => file), ["b.xml"]);

  const stuck = () => ({ firstValue: (sql) => (sql.includes("range") ? new Promise(() => {}) : Promise.resolve()), close() {} });
  const { checks } = await testContract(endless, documents, { openDatabase: stuck, sqlSeconds: 0.01 });
  assert.match(checks.at(-1).reason, /could not be stopped/);
});

test("mistakes are thrown", async () => {
  assert.equal(lintContract(contract.replace("required", "requird")).diagnostics[0].help, "did you mean `required`?");
  assert.throws(() => importXsd(xsd, { root: "invoice" }), { name: "XmlproofError" });
  await assert.rejects(testContract("kind: DataContract", documents), { name: "XmlproofError" });
  await assert.rejects(testContract(contract, documents, { schema: "order" }), TypeError);
});

test("the order of the files does not decide what is imported", () => {
  const schema = (rest) => `<schema xmlns="http://www.w3.org/2001/XMLSchema" ${rest}</schema>`;
  const common = schema(`targetNamespace="urn:common"><element name="note" type="string"/>`);
  const main = schema(`><import namespace="urn:common" schemaLocation="common.xsd"/><element name="order" type="int"/>`);
  const { contract } = importXsd({ "common.xsd": common, "main.xsd": main });
  assert.match(contract, /^name: order$/m);
  assert.equal(importXsd({ "main.xsd": main, "common.xsd": common }).contract, contract);
});
