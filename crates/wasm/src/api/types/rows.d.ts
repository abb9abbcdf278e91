/** Why a row is rejected. */
export interface Reason {
  /** The first error, as one line. */
  errorText: string;
  /** The errors and warnings, placed in the row's XML. */
  diagnostics: Diagnostic[];
}

export interface RouterOptions {
  /** The field that holds the XML: a CSV column, a JSON key, or a dotted path such as `body.xml`. */
  select: string;
  /** The array that holds the rows inside one JSON object, such as `data.items`. By default it is the one that holds XML. */
  rows?: string;
  /** The CSV has no header, so `select` is the number of a column, from `"1"`. */
  noHeader?: boolean;
  /** By default it is told from the first bytes and from the extension of `file`. */
  format?: "jsonl" | "json" | "csv";
  /** The encoding of bytes without a byte order mark, such as `windows-1252`. The default is UTF-8. */
  encoding?: string;
  /** The input's name in diagnostics. */
  file?: string;
}

/** The next part of each output. */
export interface RoutedBytes {
  /** Valid rows, byte for byte in the input's format. */
  valid: Uint8Array;
  /** A line of JSON for each other row. */
  errors: Uint8Array;
}

export interface RouteSummary {
  valid: number;
  rejected: number;
  /** Lines with nothing but white space or separators. They are in neither output. */
  blank: number;
  /** The path of the array that holds the rows, if that is inside an object. */
  array: string | null;
  /** Why rows were rejected, commonest first, each with its first row. */
  causes: { count: number; row: number; message: string }[];
  warnings: Diagnostic[];
}
