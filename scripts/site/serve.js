// Serves dist/ until it is interrupted: on $PORT, or on 8080, or on a free port if that is taken.
// $LIBRARY names a folder of zipped schema sets to serve with it.

import { existsSync } from "node:fs";

import { serve } from "./server.js";

const { PORT, LIBRARY } = process.env;
if (LIBRARY && !existsSync(LIBRARY)) {
  console.error(`LIBRARY names no folder: ${LIBRARY}`);
  process.exit(2);
}
const on = (port) => serve("dist", port, LIBRARY);
const { url } = await (PORT ? on(Number(PORT)) : on(8080).catch(() => on(0)));
console.log(`xmlproof is at ${url}`);
