// Makes an assembled site one version: names its files by their content, and adds the policy and the service worker.

import { createHash } from "node:crypto";
import { readFile, readdir, rename, writeFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";

import { build } from "esbuild";

const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "worker-src 'self'",
  "manifest-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** Seals the site in the folder `site`, whose files are under `app/`. Those under `onDemand/` are not precached. */
export async function seal(site, onDemand) {
  const index = join(site, "index.html");
  const html = await readFile(index, "utf8");
  // Live reloading needs an inline script, and every request to reach the server.
  if (html.includes(".well-known/trunk")) return;

  const entries = await readdir(site, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile())
    .map((entry) => relative(site, join(entry.parentPath, entry.name)).replaceAll(sep, "/"))
    .filter((path) => !path.startsWith(`${onDemand}/`))
    .sort();
  const hash = createHash("sha256");
  for (const path of paths) hash.update(path).update(await readFile(join(site, path)));
  const app = `app-${hash.digest("hex").slice(0, 12)}`;

  await rename(join(site, "app"), join(site, app));
  const policy = `<meta http-equiv="Content-Security-Policy" content="${POLICY}" />`;
  await writeFile(index, html.replace("<!-- policy -->", policy).replaceAll('"app/', `"${app}/`));
  const files = paths.filter((path) => path !== "index.html").map((path) => path.replace(/^app\//, `${app}/`));
  await build({
    entryPoints: ["www/service-worker/service-worker.ts"],
    outdir: site,
    bundle: true,
    define: { SITE: JSON.stringify({ app, files, onDemand }) },
  });
}
