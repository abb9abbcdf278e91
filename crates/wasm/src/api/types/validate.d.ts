/** Schema files by path, or the one file of a schema. Paths are what `schemaLocation` is resolved against. */
export type SchemaFiles = Record<string, Input> | Map<string, Input> | Input;

export interface SchemaOptions {
  /** The files to start from. The default is every file that no other includes, redefines or overrides. */
  entry?: string | string[];
  /** Those of the files that are OASIS XML catalogs. */
  catalog?: string | string[];
  /** `auto`, the default, reads a schema as 1.0, or as 1.1 when it needs that. A version is strict. */
  xsdVersion?: "auto" | "1.0" | "1.1";
  /** For `new Schema`: those of the files that are Schematron rules to run too. */
  rules?: string | string[];
  /** The phase of those rules. */
  phase?: string;
}

export interface ValidateOptions {
  /** The document's name in diagnostics. */
  file?: string;
  /** How many errors to keep; the rest are counted. The default is 1,000. */
  maxErrors?: number;
  /** Checks the payloads in a root that the schema does not declare, as is always done in a SOAP envelope. */
  payload?: boolean;
  /** Adds what the rules find to the report as SVRL. */
  svrl?: boolean;
}

export interface SchemaReport {
  valid: boolean;
  xsdVersion: "1.0" | "1.1";
  /** The files that it was compiled from. */
  entries: string[];
  /** Every file that is a part of it. */
  files: string[];
  diagnostics: Diagnostic[];
}

export interface DocumentReport {
  file: string;
  valid: boolean;
  /** `could-not-check` means that an error prevented a check, as when a limit is reached or the file is a PDF. */
  verdict: "valid" | "invalid" | "could-not-check";
  /** The entry files of the schema that it was checked against. Empty if none ran. */
  schemas: string[];
  /** The rule sets that applied to it, if any did. */
  rules?: string[];
  /** What the rules found, if the option `svrl` asks for it. */
  svrl?: string;
  /** How many of its warnings are about a part of it that was not checked. */
  uncheckedCount: number;
  /** All errors, also those beyond `maxErrors`. */
  errorCount: number;
  diagnostics: Diagnostic[];
}
