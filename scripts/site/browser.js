// Finds the browser that tests, benchmarks and screenshots use.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
  .find((path) => existsSync(path));

/** $CHROMIUM, or else one on PATH, or else Playwright's own. */
export const launchOptions = { executablePath: process.env.CHROMIUM ?? onPath };
