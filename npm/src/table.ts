// Lets a table take its documents in any form, and its schema and its listener among its other options.

import type { ConversionOptions } from "./convert.js";
import * as engine from "./xmlproof.js";

/** One document, several, or several by the names that the column `file` is to show. */
export type Documents = engine.Input | engine.Input[] | Record<string, engine.Input> | Map<string, engine.Input>;

/**
 * Makes one table of many documents, as CSV or JSON Lines. Throws an `XmlproofError` if one is malformed.
 *
 * A `schema` orders the columns and tells numbers from text. `onWarning` hears of each document that gives no row.
 */
export function toTable(documents: Documents, options: engine.TableOptions & ConversionOptions = {}): string {
  const { schema, onWarning, ...rest } = options;
  return (schema ?? engine).toTable(named(documents), rest, onWarning);
}

function named(documents: Documents): [string, engine.Input][] {
  if (Array.isArray(documents)) return documents.map((document, index) => [`documents[${String(index)}]`, document]);
  if (documents instanceof Map) return [...documents];
  const isOne = typeof documents !== "object" || Symbol.toStringTag in documents;
  return isOne ? [["document.xml", documents as engine.Input]] : Object.entries(documents);
}
