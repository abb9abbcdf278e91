// Runs each example of the manual, which the package carries as its README.

import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";

const manual = readFileSync(new URL("README.md", import.meta.resolve("xmlproof")), "utf8");

for (const [index, [, code]] of [...manual.matchAll(/^```js\n(.*?)^```/gms)].entries()) {
  test(`example ${index + 1} of the manual runs`, async () => {
    writeFileSync(`example-${index}.js`, code);
    await import(`./example-${index}.js`);
  });
}
