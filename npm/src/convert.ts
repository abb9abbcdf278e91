// Lets a conversion take its schema and its listener among its other options.

import * as engine from "./xmlproof.js";

/** What both directions take. */
export interface ConversionOptions {
  /** The schema that directs the conversion, and that the XML must be valid against. */
  schema?: engine.Schema;
  onWarning?: engine.WarningListener;
}

/** Converts JSON text, JSON Lines, or an object or array to XML. Throws an `XmlproofError` that is placed in the JSON. */
export function toXml(json: engine.Input | object, options: engine.ToXmlOptions & ConversionOptions = {}): string {
  const { schema, onWarning, ...rest } = options;
  return (schema ?? engine).toXml(isValue(json) ? JSON.stringify(json) : (json as engine.Input), rest, onWarning);
}

/** Whether `json` is for `JSON.stringify`, which would turn bytes or a `Map` into nonsense. */
function isValue(json: engine.Input | object): boolean {
  return Array.isArray(json) || Object.prototype.toString.call(json) === "[object Object]";
}

/**
 * Converts XML to JSON text. It is text so that no number loses a digit. Throws an `XmlproofError`.
 *
 * An array of documents gives JSON Lines. `toXml` brings a document back with the same `schema`, or without one with
 * `{ arrays: "repeat", null: "nil" }`.
 */
export function toJson(xml: engine.Input | engine.Input[], options: engine.ToJsonOptions & ConversionOptions = {}): string {
  if (Array.isArray(xml)) return xml.map((document) => toJson(document, { ...options, indent: 0 })).join("");
  const { schema, onWarning, ...rest } = options;
  return (schema ?? engine).toJson(xml, rest, onWarning);
}
