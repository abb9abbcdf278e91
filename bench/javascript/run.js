// Prints the seconds that xmlproof and its peer take for one piece of work, as JSON.
// usage: node run.js node|chromium WORK FILE...

import { readFileSync } from "node:fs";
import { join, relative } from "node:path";

const root = join(import.meta.dirname, "../..");
const [host, work, ...files] = process.argv.slice(2);

async function inNode() {
  const [{ compare }, xmlproof] = await Promise.all([import("./cases.js"), import("../../target/npm/package/index.js")]);
  return compare(xmlproof, work, ...files.map((file) => readFileSync(file)));
}

async function inChromium() {
  const [{ chromium }, { build }, { launchOptions }, { serve }] = await Promise.all([
    import("@playwright/test"),
    import("esbuild"),
    import("../../scripts/site/browser.js"),
    import("../../scripts/site/server.js"),
  ]);
  const bundle = { entryPoints: [join(import.meta.dirname, "cases.js")], outdir: join(root, "target/bench") };
  await build({ ...bundle, bundle: true, format: "esm", external: ["module", "node:*"], logLevel: "error" });
  const [server, browser] = await Promise.all([serve(root), chromium.launch(launchOptions)]);
  try {
    const page = await browser.newPage();
    await page.goto(`${server.url}bench/package.json`);
    const measure = async ([work, paths]) => {
      const read = async (path) => new Uint8Array(await (await fetch(`/${path}`)).arrayBuffer());
      const [{ compare }, xmlproof] = await Promise.all([import("/target/bench/cases.js"), import("/target/npm/package/index.js")]);
      return compare(xmlproof, work, ...(await Promise.all(paths.map(read))));
    };
    return await page.evaluate(measure, [work, files.map((file) => relative(root, file))]);
  } finally {
    await browser.close();
    server.stop();
  }
}

console.log(JSON.stringify(await (host === "node" ? inNode() : inChromium())));
