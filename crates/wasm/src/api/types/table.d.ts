export interface TableOptions {
  /** The local name of the element that is a row. By default it is the repeating element with the most values. */
  record?: string;
  /** CSV for spreadsheets, which is the default, or a JSON object on each line. */
  outputFormat?: "csv" | "jsonl";
}
