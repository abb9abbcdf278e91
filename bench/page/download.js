// What a first visit downloads.

import { readFile, readdir } from "node:fs/promises";
import { join, relative } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";

const PARTS = [
  ["Starter engine", /starter\.wasm$/],
  ["Page", /page\.wasm$/],
  ["Editors and glue", /\.js$/],
  ["Styles, icons and HTML", /./],
];

async function sizes(folder, path) {
  const bytes = await readFile(join(folder, path));
  return { path, brotli: brotliCompressSync(bytes).length, gzip: gzipSync(bytes, { level: 9 }).length };
}

/** The files that the site at `url` asks for up to its first verdict, with their sizes. The full engine is withheld. */
export async function firstDownload(browser, url, folder) {
  const [context, paths] = [await browser.newContext({ serviceWorkers: "block" }), new Set()];
  await context.route("**/engine.wasm", (route) => route.abort());
  context.on("response", (response) => {
    if (response.ok()) paths.add(response.url().slice(url.length) || "index.html");
  });
  const page = await context.newPage();
  await page.goto(url);
  await page.getByRole("status").getByText("Invalid", { exact: true }).waitFor();
  const asked = [...paths];
  await context.close();
  return Promise.all(asked.map((path) => sizes(folder, path)));
}

/** Rows of KB under brotli and gzip: each part of what the first verdict needs, their sum, and the rest but for DuckDB. */
export async function download(browser, url, folder) {
  const first = await firstDownload(browser, url, folder);
  const entries = (await readdir(folder, { recursive: true, withFileTypes: true })).filter((entry) => entry.isFile());
  const all = entries.map((entry) => relative(folder, join(entry.parentPath, entry.name)));
  const later = all.filter((path) => !path.includes("duckdb") && !first.some((file) => file.path === path));
  const row = (name, files) => [name, ...["brotli", "gzip"].map((way) => Math.round(files.reduce((sum, file) => sum + file[way], 0) / 1000))];
  const inPart = (name) => first.filter(({ path }) => PARTS.find(([, pattern]) => pattern.test(path))[0] === name);
  return [
    ...PARTS.map(([name]) => row(name, inPart(name))),
    row("Before the first verdict", first),
    row("Afterwards, in the background", await Promise.all(later.map((path) => sizes(folder, path)))),
  ];
}
