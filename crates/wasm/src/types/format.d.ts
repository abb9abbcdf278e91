export interface FormatOptions {
  /** Spaces per level. The default is 2. */
  indent?: number;
  /** Remove the white space between elements. */
  minify?: boolean;
  /** The document's name in diagnostics. */
  file?: string;
}
