// Lets a conversion take its schema and its listener among its other options.

import * as engine from "./xmlproof.js";

/** What both directions take. */
export interface ConversionOptions {
  /** The schema that directs the conversion, and that the XML must be valid against. */
  schema?: engine.Schema;
  onWarning?: engine.WarningListener;
}

/** Converts JSON text, or JSON Lines, to XML. Throws an `XmlproofError` that is placed in the JSON. */
export function toXml(json: engine.Input, options: engine.ToXmlOptions & ConversionOptions = {}): string {
  const { schema, onWarning, ...rest } = options;
  return (schema ?? engine).toXml(json, rest, onWarning);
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
