// Takes a contract test to its end, with the caller's DuckDB for its SQL.

import { type Attempt, type CheckOptions, type ContractReport, ContractTest, type Documents, type Input, type SqlJob } from "./xmlproof.js";

/** How long a statement may take to stop once it is interrupted. */
const STOPPING_SECONDS = 5;
/** A timer that is set for longer fires at once. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

/** A new, empty DuckDB 1.4 database in memory. The test seals it, so it is of no use for anything else afterwards. */
export interface SqlDatabase {
  /** Runs one statement, and gives the first value of its first row, if there is one. */
  firstValue(sql: string): Promise<unknown>;
  /** Stops the running statement. Without this, one that is past the time limit runs on, and no later one starts. */
  interrupt?(): void;
  close(): void | Promise<void>;
}

export interface TestOptions extends CheckOptions {
  /** Called only if the contract has SQL, or there is a filter. Without it those checks end as errors. */
  openDatabase?: () => SqlDatabase | Promise<SqlDatabase>;
  /** How long one SQL statement may run. By default 60. */
  sqlSeconds?: number;
  /** `junit` gives the report as JUnit XML. */
  format?: "json" | "junit";
}

/** Tests documents against a data contract. Rejects with an `XmlproofError` if the contract is not valid. */
export function testContract(contract: Input, documents: Documents, options: TestOptions & { format: "junit" }): Promise<string>;
export function testContract(contract: Input, documents: Documents, options?: TestOptions & { format?: "json" }): Promise<ContractReport>;
export async function testContract(contract: Input, documents: Documents, options: TestOptions = {}): Promise<ContractReport | string> {
  const { openDatabase, sqlSeconds = ContractTest.sqlSeconds(), format, ...checkOptions } = options;
  const test = new ContractTest(contract, checkOptions);
  try {
    for (let job; (job = test.run(documents)); ) test.answer(await attempt(answer(job, openDatabase, sqlSeconds)));
  } catch (error) {
    test.free();
    throw error;
  }
  return format === "junit" ? test.finish(true) : (JSON.parse(test.finish(false)) as ContractReport);
}

async function answer(job: SqlJob, openDatabase: TestOptions["openDatabase"], seconds: number): Promise<Attempt<string | null>[]> {
  if (!openDatabase) throw new Error("SQL needs DuckDB: give testContract the option openDatabase.");
  const database = await openDatabase();
  const tooLong = `ran longer than the limit of ${String(seconds)} seconds`;
  // The end of a statement that is past the limit and cannot be stopped.
  let stuck = undefined as Promise<unknown> | undefined;
  const ask = async (sql: string) => {
    if (stuck) throw new Error(`an earlier query ${tooLong}, and could not be stopped`);
    const work = attempt(database.firstValue(sql));
    const ended = await within(seconds, work);
    if (ended && "Err" in ended) throw new Error(ended.Err);
    if (ended) return typeof ended.Ok === "string" ? ended.Ok : null;
    database.interrupt?.();
    if (!database.interrupt || !(await within(STOPPING_SECONDS, work))) stuck = work;
    throw new Error(`the query ${tooLong}`);
  };
  try {
    for (const setting of job.optional) await attempt(ask(setting));
    for (const statement of job.setup) await ask(statement);
    const answers: Attempt<string | null>[] = [];
    for (const [position, query] of job.queries.entries()) {
      const before = answers.at(-1);
      const isNeedless = before && "Ok" in before && before.Ok === "0" && job.skippable.includes(position);
      answers.push(isNeedless ? { Ok: null } : await attempt(ask(query)));
    }
    return answers;
  } finally {
    if (stuck) void attempt(stuck.then(() => database.close()));
    else await database.close();
  }
}

/** The result of `work`, unless it takes longer than `seconds`. */
async function within<T>(seconds: number, work: Promise<T>): Promise<T | undefined> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<undefined>((resolve) => {
    const giveUp = () => {
      resolve(undefined);
    };
    timer = setTimeout(giveUp, Math.min(seconds * 1000, LONGEST_TIMEOUT_MS));
  });
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}

async function attempt<T>(work: Promise<T>): Promise<Attempt<T>> {
  try {
    return { Ok: await work };
  } catch (error) {
    return { Err: error instanceof Error ? error.message : String(error) };
  }
}
