// Only compiled: the types must accept the first part, and refuse each marked line.

import init, { type Diagnostic, Schema, format } from "xmlproof";

await init();
const schema = new Schema({ "a.xsd": new Uint8Array() }, { entry: ["a.xsd"], xsdVersion: "1.1" });
export const diagnostics: Diagnostic[] = schema.validate("<a/>", { maxErrors: 5 }).diagnostics;
export const valid: boolean = (await schema.validateStream(new Blob())).valid;
export const formatted: string = format("<a/>", { minify: true });

// @ts-expect-error A number is no document.
schema.validate(7);
// @ts-expect-error There is no such option.
format("<a/>", { tabs: true });
