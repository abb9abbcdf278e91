// Installs release/xmlproof.tgz in an empty project outside the checkout, and uses it from Node, TypeScript, a browser and bundlers.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { chromium } from "@playwright/test";
import { build } from "esbuild";

import { launchOptions } from "../scripts/site/browser.js";
import { serve } from "../scripts/site/server.js";

const root = join(import.meta.dirname, "..");
const project = mkdtempSync(join(tmpdir(), "xmlproof-install-"));
// Tests borrow optional companions, such as DuckDB, from the checkout.
const env = { ...process.env, XMLPROOF_ROOT: root };
const run = (command, ...words) => execFileSync(command, words, { cwd: project, env, stdio: "inherit" });

/** browser.html loads the package with no bundler, in the page and in a worker, and shows both verdicts. */
async function useInBrowser() {
  const [server, browser] = await Promise.all([serve(project), chromium.launch(launchOptions)]);
  try {
    const page = await browser.newPage();
    page.on("pageerror", (error) => console.error(error));
    await page.goto(`${server.url}browser.html`);
    assert.equal(await page.locator("output:not(:empty)").textContent(), "page: invalid, worker: valid");
    // A browser gets a long result in parts, which must divide no character.
    const text = "é😀\uFEFF".repeat(50_000);
    const convert = async (json) => (await import("./node_modules/xmlproof/index.js")).toXml(json, { indent: 0 });
    const xml = await page.evaluate(convert, JSON.stringify([text, text]));
    assert.ok(xml.endsWith(`<value><value>${text}</value><value>${text}</value></value>\n`));
    await useBundled(page, server.url);
  } finally {
    await browser.close();
    server.stop();
  }
}

/** bundled.js goes through esbuild, and through Vite's development server. */
async function useBundled(page, projectUrl) {
  const verdictOf = async (base, script) => {
    writeFileSync(join(project, "index.html"), `<!doctype html><output></output><script type="module" src="${script}"></script>`);
    await page.goto(`${base}index.html`);
    return page.locator("output:not(:empty)").textContent();
  };
  await build({ absWorkingDir: project, entryPoints: ["bundled.js"], outfile: "bundle.js", bundle: true, format: "esm", loader: { ".wasm": "file" } });
  assert.equal(await verdictOf(projectUrl, "bundle.js"), "invalid");

  run("npm", "install", "--no-audit", "--no-fund", "--ignore-scripts", "vite@7");
  const { createServer } = await import(pathToFileURL(join(project, "node_modules/vite/dist/node/index.js")));
  const vite = await (await createServer({ root: project, logLevel: "warn", server: { host: "127.0.0.1", port: 0 }, optimizeDeps: { entries: "bundled.js" } })).listen();
  try {
    assert.equal(await verdictOf(vite.resolvedUrls.local[0], "/bundled.js"), "invalid");
  } finally {
    await vite.close();
  }
}

try {
  cpSync(join(root, "npm/test"), project, { recursive: true });
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  run("npm", "install", "--offline", "--no-audit", "--no-fund", join(root, "release/xmlproof.tgz"));
  run("node", "--test", ...readdirSync(project).filter((name) => name.endsWith(".test.js")));
  const tsc = [join(root, "node_modules/.bin/tsc"), "--strict", "--noEmit", "--target", "es2022", "--module", "nodenext"];
  run(...tsc, "typed.ts");
  run(...tsc, "--lib", "es2022", "without-dom.ts");
  await useInBrowser();
} finally {
  rmSync(project, { recursive: true });
}
