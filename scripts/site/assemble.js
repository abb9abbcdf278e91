// Trunk's post-build hook: turns the compiled page into the whole site.
//
//   index.html, icons, service worker   at the top, under fixed names
//   app-HASH/                           everything else, so that two versions never share a file name
//   duckdb-VERSION/                     fetched only when a contract has SQL

import { execFileSync } from "node:child_process";
import { cp, mkdir, rename, rm } from "node:fs/promises";
import { join, resolve } from "node:path";

import { build } from "esbuild";

import manifest from "../../package.json" with { type: "json" };
import { seal } from "./seal.js";

const { TRUNK_STAGING_DIR: site, TRUNK_PROFILE: profile } = process.env;
const app = join(site, "app");
const engine = resolve("target/engine", profile);
const duckdb = `duckdb-${manifest.dependencies["@duckdb/duckdb-wasm"]}`;

execFileSync("scripts/build-engine", [profile], { stdio: "inherit" });

await mkdir(app, { recursive: true });
await cp("www/public", site, { recursive: true });
await cp(join(engine, "xmlproof_bg.wasm"), join(app, "engine.wasm"));
await rename(join(site, "page_bg.wasm"), join(app, "page.wasm"));
for (const file of ["duckdb-eh.wasm", "duckdb-browser-eh.worker.js"]) {
  await cp(join("node_modules/@duckdb/duckdb-wasm/dist", file), join(site, duckdb, file));
}

await build({
  entryPoints: {
    boot: "www/glue/boot.ts",
    worker: "www/glue/worker.ts",
    "zip-worker": "www/glue/zip-worker.ts",
    styles: "www/styles/index.css",
  },
  outdir: app,
  bundle: true,
  splitting: true,
  format: "esm",
  // The oldest browsers that docs/page.md names.
  target: ["chrome111", "firefox121", "safari16.4"],
  minify: profile === "release",
  alias: { "#generated/page": join(site, "page.js"), "#generated/engine": join(engine, "xmlproof.js") },
  define: { DUCKDB_FOLDER: JSON.stringify(`../${duckdb}/`) },
  logLevel: "warning",
  // wasm-bindgen lists a module once for each function that it imports from it.
  logOverride: { "duplicate-object-key": "silent" },
});
await rm(join(site, "page.js"));

await seal(site, duckdb);
