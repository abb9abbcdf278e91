/** Schema files by path, or the one file of a schema. Paths are what `schemaLocation` is resolved against. */
export type SchemaFiles = Record<string, Input> | Map<string, Input> | Input;

export interface SchemaOptions {
  /** The files to start from. The default is every file that no other includes, redefines or overrides. */
  entry?: string | string[];
  /** `auto`, the default, reads a schema as 1.0, or as 1.1 when it needs that. A version is strict. */
  xsdVersion?: "auto" | "1.0" | "1.1";
}

export interface ValidateOptions {
  /** The document's name in diagnostics. */
  file?: string;
  /** How many errors to keep; the rest are counted. The default is 1,000. */
  maxErrors?: number;
}

export interface SchemaReport {
  valid: boolean;
  xsdVersion: "1.0" | "1.1";
  diagnostics: Diagnostic[];
}

export interface DocumentReport {
  file: string;
  valid: boolean;
  /** `could-not-check` means that a limit was reached, or that part of the document is in an external entity. */
  verdict: "valid" | "invalid" | "could-not-check";
  /** All errors, also those beyond `maxErrors`. */
  errorCount: number;
  diagnostics: Diagnostic[];
}
