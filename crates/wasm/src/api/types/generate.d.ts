export interface SampleOptions {
  /** The root element, as `name` or `{namespace}name`. By default the largest one that no other element uses. */
  root?: string;
  /** Leave out optional elements and attributes. */
  minimal?: boolean;
}

export interface InferOptions {
  /** Describe every namespace, each in its own file. Otherwise only the root's is, and the others pass unchecked. */
  filePerNamespace?: boolean;
}

export interface Inference {
  /** The text of the entry file. */
  xsd: string;
  /** The name of the entry file. */
  entry: string;
  /** Every file by name, as `new Schema(files, { entry })` takes them. */
  files: Record<string, string>;
  /** What the schema leaves unchecked. */
  warnings: Diagnostic[];
}
