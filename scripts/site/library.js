// The index of a folder of schema sets. With it the page fetches only the zips that a document could need.
// usage: node scripts/site/library.js FOLDER      It writes FOLDER/index.json.

import { createHash } from "node:crypto";
import { readFile, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { unzipSync } from "fflate";

/** Each zip in `folder` with its version and the target namespaces of its schemas. */
export async function libraryIndex(folder) {
  const files = (await readdir(folder)).filter((name) => /\.zip$/i.test(name)).sort();
  return Promise.all(files.map(async (file) => ({ file, ...describe(await readFile(join(folder, file))) })));
}

function describe(zip) {
  const version = createHash("sha256").update(zip).digest("hex").slice(0, 12);
  try {
    const schemas = Object.values(unzipSync(zip, { filter: ({ name }) => /\.(xsd|wsdl)$/i.test(name) }));
    return { version, namespaces: [...new Set(schemas.flatMap(targetNamespaces))] };
  } catch {
    // The page says what is wrong with it.
    return { version };
  }
}

function targetNamespaces(bytes) {
  // Without its zero bytes, the ASCII in UTF-16 reads as it does in UTF-8.
  const text = new TextDecoder().decode(bytes.filter(Boolean));
  const found = Array.from(text.matchAll(/targetNamespace\s*=\s*["']([^"']*)/g), ([, uri]) => uri.trim());
  return found.length > 0 ? found : [""];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const folder = process.argv[2];
  await writeFile(join(folder, "index.json"), `${JSON.stringify(await libraryIndex(folder), undefined, 2)}\n`);
}
