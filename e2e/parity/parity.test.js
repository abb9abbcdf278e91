// Gives the same files to the page's worker, the npm package and the command, and requires the same diagnostics.
//
// The worker chooses the schema, as it does in the page. The other two are told what "Copy as command" would tell them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, extname, join } from "node:path";
import { test } from "node:test";

import init, { Schema, checkSchema } from "../../target/npm/package/index.js";
import { PageWorker } from "../../target/npm/package/xmlproof.js";
import { cases } from "./cases.js";

const COMMAND = join(import.meta.dirname, "../../target", process.env.PROFILE ?? "release", "xmlproof");
const DOCUMENT = "doc.xml";
const KINDS = { ".xsd": "schema", ".wsdl": "schema" };

await init(readFileSync(join(import.meta.dirname, "../../target/npm/package/xmlproof_bg.wasm")));

/** What every front end has of a diagnostic, in an order that none of them decides. */
function comparable(verdict, diagnostics) {
  const flat = diagnostics.map(({ severity, code, message, help, path, fixes, location, ...place }) => {
    const { file, line, column } = location ? { file: location.file, ...location.range.start } : place;
    return { code, file, line, column, severity, message, help: help ?? null, path: path ?? null, fixes: fixes.map(({ title }) => title) };
  });
  return { verdict, diagnostics: flat.sort((one, other) => JSON.stringify(one).localeCompare(JSON.stringify(other))) };
}

function inWorker({ files, payload = false }) {
  let answer;
  const worker = new PageWorker((_, output) => (answer = output));
  for (const [path, text] of Object.entries(files)) worker.receive({ Put: [path, KINDS[extname(path)] ?? "document"] }, text);
  const run = (job) => {
    worker.receive({ Run: job }, { document: DOCUMENT, preferred: [], is_opened: false, version: "auto", payload });
    return answer;
  };
  const { outcome, diagnostics } = run("check");
  const verdict = { Valid: "valid", Invalid: "invalid" }[outcome] ?? "could-not-check";
  return { result: comparable(verdict, diagnostics), told: run("find-schema-arguments") };
}

function inPackage({ files }, { schemas, catalogs, payload }) {
  const options = { entry: schemas, catalog: catalogs };
  const schema = checkSchema(files, options);
  if (!schema.valid) return comparable("could-not-check", schema.diagnostics);
  const { verdict, diagnostics } = new Schema(files, options).validate(files[DOCUMENT], { file: DOCUMENT, payload });
  return comparable(verdict, [...schema.diagnostics, ...diagnostics]);
}

function inCommand({ files }, words) {
  const cwd = mkdtempSync(join(tmpdir(), "xmlproof-parity-"));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  const { stdout } = spawnSync(COMMAND, ["validate", "--output-format=json", ...words], { cwd, encoding: "utf8" });
  rmSync(cwd, { recursive: true });
  const { schema, projectSchemas = [schema], documents } = JSON.parse(stdout);
  return comparable(documents[0].verdict, [...projectSchemas, ...documents].flatMap(({ diagnostics }) => diagnostics));
}

for (const [name, workspace] of Object.entries(cases)) {
  test(name, () => {
    const { result, told } = inWorker(workspace);
    assert.deepEqual([result.verdict, result.diagnostics.map(({ code }) => code)], [workspace.verdict, workspace.codes]);
    assert.deepEqual(inPackage(workspace, told), result);
    const words = [...told.schemas.map((path) => `--schema=${path}`), ...told.catalogs.map((path) => `--catalog=${path}`)];
    assert.deepEqual(inCommand(workspace, [...words, ...(told.payload ? ["--payload"] : []), DOCUMENT]), result);
    if ("xmlproof.toml" in workspace.files) assert.deepEqual(inCommand(workspace, []), result);
  });
}
