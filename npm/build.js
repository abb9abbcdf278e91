// Lays out the npm package in target/npm/package: the engine, the modules of npm/src, and an index of both.
// usage: node npm/build.js debug|release

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");
const [sources, output] = ["source", "package"].map((name) => join(root, "target/npm", name));
const read = (...path) => readFileSync(join(...path), "utf8");

/** What is exported for the page or within the package alone. */
const PRIVATE = /^(PageWorker|initSync|Init\w+|SyncInitInput|disk|readFile)$/;

/** Exports every name once. A name in npm/src takes the place of the engine's. */
function index() {
  const seen = new Set();
  const modules = [...readdirSync(join(root, "npm/src")), "xmlproof.d.ts"].map((file) => {
    const declared = read(sources, file).matchAll(/^export (?:async )?(class|function|const|interface|type)\*? (\w+)/gm);
    const names = [...declared].filter(([, , name]) => !PRIVATE.test(name) && !seen.has(name) && seen.add(name));
    const list = names.map(([, kind, name]) => (kind === "interface" || kind === "type" ? `type ${name}` : name));
    return `export { ${list.join(", ")} } from "./${file.split(".")[0]}.js";\n`;
  });
  return `export { default } from "./init.js";\n${modules.join("")}`;
}

rmSync(join(root, "target/npm"), { recursive: true, force: true });
cpSync(join(root, "npm/src"), sources, { recursive: true });
for (const file of ["xmlproof.js", "xmlproof.d.ts", "xmlproof_bg.wasm"]) {
  cpSync(join(root, "target/engine", process.argv[2], file), join(output, file));
}
// `Symbol.dispose` is in the engine's types, but not in the library that most projects compile against.
// The loader's types, which come last, would need the DOM library, and only `init` calls it.
const [types] = read(output, "xmlproof.d.ts").split("export type InitInput");
const loader = "export default function load(options: { module_or_path: unknown }): Promise<unknown>;\n";
writeFileSync(join(output, "xmlproof.d.ts"), `/// <reference lib="esnext.disposable" />\n${types}${loader}`);
cpSync(join(output, "xmlproof.d.ts"), join(sources, "xmlproof.d.ts"));
writeFileSync(join(sources, "index.ts"), index());

const options = ["--strict", "--declaration", "--target", "es2022", "--module", "es2022", "--moduleResolution", "bundler"];
execFileSync("npx", ["tsc", ...options, "--outDir", output, join(sources, "index.ts")], { cwd: root, stdio: "inherit" });

const version = read(root, "Cargo.toml").match(/^version = "(.*)"/m)[1];
writeFileSync(join(output, "package.json"), JSON.stringify({ ...JSON.parse(read(root, "npm/manifest.json")), version }, null, 2));
cpSync(join(root, "docs/javascript.md"), join(output, "README.md"));
for (const licence of readdirSync(root).filter((name) => name.startsWith("LICENSE"))) {
  cpSync(join(root, licence), join(output, licence));
}
