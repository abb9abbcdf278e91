// The index of a folder of schema sets. With it the page fetches only the zips that a document could need.
// usage: node scripts/site/library.js FOLDER      It writes FOLDER/index.json.

import { createHash } from "node:crypto";
import { readFile, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { unzipSync } from "fflate";

/** Each zip in `folder` with its version and the namespaces of its schemas and rules. */
export async function libraryIndex(folder) {
  const files = (await readdir(folder)).filter((name) => /\.zip$/i.test(name)).sort();
  return Promise.all(files.map(async (file) => ({ file, ...describe(await readFile(join(folder, file))) })));
}

function describe(zip) {
  const version = createHash("sha256").update(zip).digest("hex").slice(0, 12);
  try {
    const texts = (pattern) => Object.values(unzipSync(zip, { filter: ({ name }) => pattern.test(name) })).map(asText);
    const ofSchemas = texts(/\.(xsd|wsdl)$/i).flatMap((text) => namespaces(text, /targetNamespace\s*=\s*["']([^"']*)/g));
    const ruleSets = texts(/\.sch$/i).filter((text) => /<(\w+:)?schema\s/.test(text));
    const ofRules = ruleSets.flatMap((text) => namespaces(text, / uri=["']([^"']*)/g)).map((uri) => `rules ${uri}`);
    return { version, namespaces: [...new Set([...ofSchemas, ...ofRules])] };
  } catch {
    // The page says what is wrong with it.
    return { version };
  }
}

/** Without its zero bytes, the ASCII in UTF-16 reads as it does in UTF-8. */
function asText(bytes) {
  return new TextDecoder().decode(bytes.filter(Boolean));
}

function namespaces(text, attribute) {
  const found = Array.from(text.matchAll(attribute), ([, uri]) => uri.trim());
  return found.length > 0 ? found : [""];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const folder = process.argv[2];
  await writeFile(join(folder, "index.json"), `${JSON.stringify(await libraryIndex(folder), undefined, 2)}\n`);
}
