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

/** Converts XML to JSON text. It is text so that no number loses a digit. Throws an `XmlproofError`. */
export function toJson(xml: engine.Input, options: engine.ToJsonOptions & ConversionOptions = {}): string {
  const { schema, onWarning, ...rest } = options;
  return (schema ?? engine).toJson(xml, rest, onWarning);
}
