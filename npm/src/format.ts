// Lets formatting take its schema among its other options.

import * as engine from "./xmlproof.js";

/**
 * Indents or minifies XML without changing its meaning. Throws an `XmlproofError` if it is malformed or signed.
 *
 * A `schema` says which elements hold text, in which white space must stay as it is.
 */
export function format(xml: engine.Input, options: engine.FormatOptions & { schema?: engine.Schema } = {}): string {
  const { schema, ...rest } = options;
  return (schema ?? engine).format(xml, rest);
}
