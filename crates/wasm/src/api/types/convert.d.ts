/** With a schema, `arrays`, `null` and `allowRagged` do not apply. */
export interface ToXmlOptions {
  /** The XML itself, which is the default, or the base64 of its bytes. */
  outputType?: "string" | "file";
  /** Read and write `{"value": …, "metadata": {…}}`, converting only the value. */
  event?: boolean;
  /** Read JSON Lines even if there is just one line. */
  lines?: boolean;
  /** The root element. */
  root?: string;
  /** Spaces per level, or 0 for no line breaks. The default is 4. */
  indent?: number;
  /** Put a member's array items in `<value>` elements, which is the default, or repeat the member's element. */
  arrays?: "wrap" | "repeat";
  /** Write null as an empty element, which is the default, not at all, or with `xsi:nil`. */
  null?: "empty" | "omit" | "nil";
  /** Accept nested arrays of unequal length. */
  allowRagged?: boolean;
}

export interface ToJsonOptions {
  /** Spaces per level, or 0 for no line breaks. The default is 2. */
  indent?: number;
  /** Read `<value>` elements as array items (`wrap`), or as elements like any other, which is the default. */
  arrays?: "wrap" | "repeat";
}

/** Hears each warning of a conversion that succeeds. */
export type WarningListener = (warning: Diagnostic) => void;
