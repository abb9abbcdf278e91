// Prints the seconds that xmlproof and SaxonJS take to check one document, as JSON.
// usage: node rules.js RULES.sch COMPILED.sef.json XML

import { readFileSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import SaxonJS from "saxon-js";

import init, { Rules } from "../../target/npm/package/index.js";
import { bestOf } from "./cases.js";

const [entry, compiled, document] = process.argv.slice(2);
const paths = readdirSync(dirname(entry), { recursive: true }).filter((path) => path.endsWith(".sch"));

await init();
const rules = new Rules(new Map(paths.map((path) => [path, readFileSync(join(dirname(entry), path))])), { entry: basename(entry) });
const [stylesheetInternal, sourceText] = [JSON.parse(readFileSync(compiled, "utf8")), readFileSync(document, "utf8")];

const ours = () => {
  if (!rules.validate(sourceText).valid) throw new Error("the document is not valid");
};
console.log(JSON.stringify(await bestOf([ours, () => SaxonJS.transform({ stylesheetInternal, sourceText, destination: "document" })])));
