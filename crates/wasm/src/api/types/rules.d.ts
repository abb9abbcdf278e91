export interface RulesOptions {
  /** The Schematron files to start from. It can be left out when there is only one file. */
  entry?: string | string[];
  /** The phase to run, or `#ALL`. The default is that of the rules. */
  phase?: string;
}

export interface RulesReport {
  file: string;
  valid: boolean;
  /** The phase that runs, unless all patterns do. */
  phase: string | null;
  phases: string[];
  /** Every file that is a part of the rules. */
  files: string[];
  diagnostics: Diagnostic[];
}

export interface QueryOptions {
  /** The document's name in diagnostics. */
  file?: string;
  /** Prefixes besides those of the root element. The empty one is the default namespace. */
  namespaces?: Record<string, string>;
}

export interface QueryItem {
  /** A node as XML, and anything else as its string. */
  text: string;
  /** Such as `element()` or `xs:decimal`. */
  type: string;
  /** Where a node of the document starts. */
  line: number | null;
  column: number | null;
}
