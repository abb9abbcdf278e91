// Real invoices and bank statements become tables that DuckDB reads, with the sums that the documents have.
//
// XMLPROOF_REAL names a folder with the public UBL 2.1 and camt.053 documents.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { DuckDBInstance } from "@duckdb/node-api";

const real = process.env.XMLPROOF_REAL;
const command = process.env.XMLPROOF_COMMAND ?? join(import.meta.dirname, "../target/release/xmlproof");

const FAMILIES = [
  { folder: "ubl-2.1", schema: "xsd/maindoc/UBL-Invoice-2.1.xsd", record: "cac:InvoiceLine", amount: "cbc:LineExtensionAmount" },
  { folder: "iso20022-camt053", schema: "xsd/camt.053.001.02.xsd", record: "Ntry", amount: "Amt" },
];

/** The first amount of each record, in hundred-thousandths, found without the engine. */
function amounts(file, { record, amount }) {
  const text = readFileSync(file, "utf8").replaceAll(/<!--.*?-->/gs, "");
  const found = text.matchAll(new RegExp(`<${record}>.*?<${amount}\\b[^>]*>(.*?)<`, "gs"));
  return [...found].map(([, number]) => Math.round(Number(number) * 1e5));
}

for (const family of FAMILIES) {
  for (const [format, usesSchema] of [["csv", false], ["jsonl", true]]) {
    test(`${family.folder} as ${format}`, { skip: !real && "XMLPROOF_REAL names no folder of real documents" }, async (context) => {
      const [documents, scratch] = [join(real, family.folder, "docs"), mkdtempSync(join(tmpdir(), "tables-"))];
      context.after(() => rmSync(scratch, { recursive: true }));
      const [files, table] = [readdirSync(documents).sort(), join(scratch, `table.${format}`)];
      const schema = usesSchema ? ["--schema", join(real, family.folder, family.schema)] : [];
      execFileSync(command, ["to-table", ...files, ...schema, "--output", table], { cwd: documents, stdio: "pipe" });

      const connection = await (await DuckDBInstance.create()).connect();
      const sum = `round(sum("${family.amount.split(":").at(-1)}") * 1e5)::DOUBLE`;
      const result = await connection.runAndReadAll(`SELECT file, count(*)::INT, ${sum} FROM '${table}' GROUP BY file ORDER BY file`);
      const expected = files.map((file) => [file, amounts(join(documents, file), family)]).filter(([, all]) => all.length > 0);
      assert.ok(expected.length > 3);
      assert.deepEqual(result.getRows(), expected.map(([file, all]) => [file, all.length, all.reduce((a, b) => a + b)]));
    });
  }
}
