// Packs target/npm/package as release/xmlproof.tgz.

import { execFileSync } from "node:child_process";
import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");
const release = join(root, "release");

mkdirSync(release, { recursive: true });
const packed = execFileSync("npm", ["pack", "--json", join(root, "target/npm/package")], { cwd: release, encoding: "utf8" });
renameSync(join(release, JSON.parse(packed)[0].filename), join(release, "xmlproof.tgz"));
