export interface FormatOptions {
  /** Spaces per level. The default is 2. */
  indent?: number;
  /** Remove the line breaks and indentation between elements. */
  minify?: boolean;
  /** Format a signed document, which breaks its signature. */
  force?: boolean;
  /** The document's name in diagnostics. */
  file?: string;
}
