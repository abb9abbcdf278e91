// Only compiled, with neither the DOM library nor Node's types.

import init, { Schema, toXml } from "xmlproof";

await init();
export const valid: boolean = (await (await Schema.fromFile("a.xsd")).validateStream(["<a/>"])).valid;
export const xml: string = toXml({ a: 1 });
