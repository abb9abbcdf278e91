/** Text is already decoded. Bytes of XML are decoded as their byte order mark or XML declaration says. */
export type Input = string | Uint8Array | ArrayBuffer;

/** A place in a file. Lines and columns count from 1, columns in characters. */
export interface Place {
  file: string;
  line: number;
  column: number;
}

/** One replacement. An empty range inserts. */
export interface Edit {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  text: string;
}

/** One mistake: what is wrong, where, which rule says so, and how to mend it. */
export interface Diagnostic extends Place {
  severity: "error" | "warning";
  /** A stable name, such as `value-not-allowed`. */
  code: string;
  /** The specification's name for the broken rule. */
  rule: string | null;
  message: string;
  help: string | null;
  /** The option that the help is about, such as `payload`. */
  setting?: string;
  endLine: number;
  endColumn: number;
  /** The way from the root: `/order/status` in XML, `$.order[1]` in JSON. */
  path: string | null;
  /** The rule in the schema or contract. */
  schemaLocation: Place | null;
  related: (Place & { message: string })[];
  /** Repairs, best first. */
  fixes: { title: string; edits: Edit[] }[];
}

/** What a function throws when its input is at fault. Wrong arguments throw a `TypeError`. */
export interface XmlproofError extends Error {
  name: "XmlproofError";
  diagnostics: Diagnostic[];
}
