// Takes a contract test to its end, with the caller's DuckDB for its SQL.

import { type Attempt, type CheckOptions, type ContractReport, ContractTest, type Documents, type Input, type SqlJob } from "./xmlproof.js";

/** A new, empty DuckDB 1.4 database in memory. The test seals it, so it is of no use for anything else afterwards. */
export interface SqlDatabase {
  /** Runs one statement, and gives the first value of its first row, if there is one. */
  firstValue(sql: string): Promise<unknown>;
  close(): void | Promise<void>;
}

export interface TestOptions extends CheckOptions {
  /** Called only if the contract has SQL, or there is a filter. Without it those checks end as errors. */
  openDatabase?: () => SqlDatabase | Promise<SqlDatabase>;
  /** `junit` gives the report as JUnit XML. */
  format?: "json" | "junit";
}

/** Tests documents against a data contract. Rejects with an `XmlproofError` if the contract is not valid. */
export function testContract(contract: Input, documents: Documents, options: TestOptions & { format: "junit" }): Promise<string>;
export function testContract(contract: Input, documents: Documents, options?: TestOptions & { format?: "json" }): Promise<ContractReport>;
export async function testContract(contract: Input, documents: Documents, options: TestOptions = {}): Promise<ContractReport | string> {
  const { openDatabase, format, ...checkOptions } = options;
  const test = new ContractTest(contract, checkOptions);
  try {
    for (let job; (job = test.run(documents)); ) test.answer(await attempt(answer(job, openDatabase)));
  } catch (error) {
    test.free();
    throw error;
  }
  return format === "junit" ? test.finish(true) : (JSON.parse(test.finish(false)) as ContractReport);
}

async function answer(job: SqlJob, openDatabase: TestOptions["openDatabase"]): Promise<Attempt<string | null>[]> {
  if (!openDatabase) throw new Error("SQL needs DuckDB: give testContract the option openDatabase.");
  const database = await openDatabase();
  const ask = async (sql: string) => {
    const value = await database.firstValue(sql);
    return typeof value === "string" ? value : null;
  };
  try {
    for (const setting of job.optional) await attempt(ask(setting));
    for (const statement of job.setup) await ask(statement);
    const answers = [];
    for (const query of job.queries) answers.push(await attempt(ask(query)));
    return answers;
  } finally {
    await database.close();
  }
}

async function attempt<T>(work: Promise<T>): Promise<Attempt<T>> {
  try {
    return { Ok: await work };
  } catch (error) {
    return { Err: error instanceof Error ? error.message : String(error) };
  }
}
