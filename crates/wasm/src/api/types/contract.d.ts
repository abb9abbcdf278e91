export interface ImportOptions extends SchemaOptions {
  /** The only element to make a schema of, global or local. */
  root?: string;
  /** Keep only the properties that these documents use, and the required ones. */
  data?: Documents;
  id?: string;
  /** The name of the team. */
  owner?: string;
  /** Up to this many properties, a shared type is written out at each use. Beyond, it is described once. By default 500. */
  maxProperties?: number;
}

export interface LintOptions {
  /** What diagnostics call the contract. */
  file?: string;
}

export interface ExportOptions extends LintOptions {
  /** The only schema of the contract to use. */
  schemaName?: string;
}

/** Which checks run, and on which records. */
export interface CheckOptions extends ExportOptions {
  checks?: ("properties" | "quality" | "slaProperties" | "custom")[];
  dimensions?: string[];
  qualityIds?: string[];
  tags?: string[];
  /** An SQL predicate on the records of the one schema under test. */
  filter?: string;
  /** An SQL predicate by the name of a schema. */
  filters?: Record<string, string>;
  metadataOnly?: boolean;
  dryRun?: boolean;
  includeFailedSamples?: boolean;
  /** The values for `${NAME}` in the contract. The environment is never read. */
  variables?: Record<string, string>;
}

/** One document, or several by their names. */
export type Documents = Input | Record<string, Input> | Map<string, Input>;

/** Statements for a new DuckDB database: settings that may fail, statements that must not, and queries for one text each. */
export interface SqlJob {
  optional: string[];
  setup: string[];
  queries: string[];
  /** The positions of the queries that may be answered with `null`, unrun, when the answer before them is `"0"`. */
  skippable: number[];
}

/** A value, or the message of an error. */
export type Attempt<T> = { Ok: T } | { Err: string };

export type CheckResult = "error" | "failed" | "warning" | "passed" | "skipped" | "unknown";

/** One check, as in the JSON report of `xmlproof test`. */
export interface ContractCheck {
  id: string;
  key: string | null;
  category: "schema" | "quality" | "servicelevel" | "custom" | null;
  type: string;
  name: string;
  model: string | null;
  field: string | null;
  qualityId: string | null;
  tags: string[] | null;
  dimension: string | null;
  qualityDefinition: string | null;
  engine: string;
  language: string | null;
  implementation: string | null;
  result: CheckResult;
  reason: string | null;
  diagnostics: Record<string, unknown> | null;
  failedSamples: Record<string, unknown>[] | null;
  /** The first places that break it. */
  offenders: (Place & { endLine: number; endColumn: number; value: string | null })[];
  contractLocation: (Place & { endLine: number; endColumn: number }) | null;
}

/** The JSON report of `xmlproof test`. */
export interface ContractReport {
  runId: string;
  dataContractId: string | null;
  dataContractVersion: string | null;
  dataProductId: string | null;
  filters: Record<string, string> | null;
  timestampStart: string;
  timestampEnd: string;
  result: CheckResult;
  dryRun: boolean;
  checks: ContractCheck[];
  /** The properties that no record has. */
  notes: { message: string; contractLocation: Place & { endLine: number; endColumn: number } }[];
  logs: { level: string; message: string; timestamp: string }[];
}
