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
// An unoptimised page is never downloaded, so it is spared a second engine.
const starterBuild = profile === "release" ? "starter" : profile;
const starter = resolve("target/engine", starterBuild);
const duckdb = `duckdb-${manifest.dependencies["@duckdb/duckdb-wasm"]}`;

for (const build of [profile, starterBuild]) execFileSync("scripts/build-engine", [build], { stdio: "inherit" });

await mkdir(app, { recursive: true });
await cp("www/public", site, { recursive: true });
await cp(join(engine, "xmlproof_bg.wasm"), join(app, "engine.wasm"));
await cp(join(starter, "xmlproof_bg.wasm"), join(app, "starter.wasm"));
// The bindings hold their module's state, so each engine needs a file of its own.
await cp(join(starter, "xmlproof.js"), join(site, "starter.js"));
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
  alias: {
    "#generated/page": join(site, "page.js"),
    "#generated/engine": join(engine, "xmlproof.js"),
    "#generated/starter": join(site, "starter.js"),
  },
  define: { DUCKDB_FOLDER: JSON.stringify(`../${duckdb}/`) },
  logLevel: "warning",
  // wasm-bindgen lists a module once for each function that it imports from it.
  logOverride: { "duplicate-object-key": "silent" },
});
for (const bindings of ["page.js", "starter.js"]) await rm(join(site, bindings));

await seal(site, duckdb);
