// What a first visit downloads.

import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";

const PARTS = [
  ["Engine", /engine\.wasm$/],
  ["Page", /page\.wasm$/],
  ["Editors and glue", /\.js$/],
  ["Styles, icons and HTML", /./],
];

/** Rows of each part of the site in `folder` with its size under brotli, and their sum. DuckDB is left out. */
export async function download(folder) {
  const sizes = new Map(PARTS.map(([name]) => [name, 0]));
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile() && !path.includes("duckdb")) {
      const [name] = PARTS.find(([, pattern]) => pattern.test(path));
      sizes.set(name, sizes.get(name) + brotliCompressSync(await readFile(path)).length);
    }
  }
  sizes.set("All but DuckDB", [...sizes.values()].reduce((sum, size) => sum + size));
  return [...sizes].map(([name, size]) => [name, Math.round(size / 1000)]);
}
