// Serves dist/ until it is interrupted: on $PORT, or on 8080, or on a free port if that is taken.

import { serve } from "./server.js";

const { PORT } = process.env;
const { url } = await (PORT ? serve("dist", Number(PORT)) : serve("dist", 8080).catch(() => serve("dist")));
console.log(`xmlproof is at ${url}`);
