// Runs quality SQL in DuckDB, which is fetched from this site when a contract first needs it.
// The engine writes every statement, those that seal the database too. This module only runs them, and watches the time.

import type { AsyncDuckDB, AsyncDuckDBConnection } from "@duckdb/duckdb-wasm";

interface SqlJob {
  optional: string[];
  setup: string[];
  queries: string[];
}

interface Running {
  engine: AsyncDuckDB;
  worker: Worker;
}

/** A Rust `Result`. */
type Result<T> = { Ok: T } | { Err: string };
type Answer = Result<string | null>;

/** How long a statement of a job that nobody waits for may hold up the next job. Starting DuckDB again takes as long. */
const STALE_PATIENCE_MS = 2000;
const WATCH_INTERVAL_MS = 200;
/** About the size of its module. A compressed response does not tell. */
const DUCKDB_BYTES = 34e6;

let running: Running | undefined;
let newest: SqlJob | undefined;
let queue: Promise<unknown> = Promise.resolve();
let reportProgress: ((share: number) => void) | undefined;

/** The answers to `job`. Jobs take turns, and one that a newer job has overtaken is abandoned. It never rejects. */
export function runSql(job: SqlJob, secondsPerQuery: number, onProgress: (share: number) => void): Promise<Result<Answer[]>> {
  newest = job;
  reportProgress = onProgress;
  const answers = queue.then(() => attempt(answer(job, secondsPerQuery)));
  queue = answers;
  return answers;
}

async function answer(job: SqlJob, seconds: number): Promise<Answer[]> {
  const answers: Answer[] = [];
  let connection: AsyncDuckDBConnection | undefined;
  for (const query of job.queries) {
    if (job !== newest) throw new Error("a newer test has started");
    // A query that was stopped took DuckDB with it.
    if (!connection || !running) connection = await prepare(job, seconds);
    answers.push(await attempt(watch(job, seconds, firstValue(connection, query), "the query")));
  }
  return answers;
}

/** A new, sealed database with the tables of `job`. */
async function prepare(job: SqlJob, seconds: number): Promise<AsyncDuckDBConnection> {
  const { engine } = (running ??= await start());
  const load = async () => {
    await engine.reset();
    await engine.open({});
    const connection = await engine.connect();
    for (const setting of job.optional) await attempt(connection.query(setting));
    for (const statement of job.setup) await connection.query(statement);
    return connection;
  };
  return watch(job, seconds, load(), "loading the records").catch((error: unknown) => {
    // It may have run out of memory, after which not even a reset works.
    stop();
    throw error;
  });
}

function stop(): void {
  void running?.engine.terminate();
  running = undefined;
}

async function start(): Promise<Running> {
  const address = (file: string) => new URL(DUCKDB_FOLDER + file, import.meta.url).href;
  reportProgress?.(0);
  let worker: Worker | undefined;
  try {
    const [{ AsyncDuckDB, VoidLogger }, module] = await Promise.all([import("@duckdb/duckdb-wasm"), download(address("duckdb-eh.wasm"))]);
    const started = (worker = new Worker(address("duckdb-browser-eh.worker.js")));
    const engine = new AsyncDuckDB(new VoidLogger(), started);
    await new Promise((resolve, reject) => {
      started.addEventListener("error", reject);
      engine.instantiate(module).then(resolve, reject);
    }).finally(() => {
      URL.revokeObjectURL(module);
    });
    return { engine, worker };
  } catch {
    worker?.terminate();
    throw new Error("DuckDB could not be loaded. It is fetched once from this site, and works offline after that.");
  } finally {
    reportProgress?.(1);
  }
}

/**
 * An address of the module that has the right type, whichever the host gave it.
 * DuckDB's own loader would wait for ever on another type, or if it could not have the file.
 */
async function download(address: string): Promise<string> {
  const response = await fetch(address);
  if (!response.ok || !response.body) throw new Error(response.statusText);
  const [reader, parts] = [response.body.getReader(), [] as BlobPart[]];
  for (let loaded = 0, part = await reader.read(); !part.done; part = await reader.read()) {
    parts.push(part.value);
    loaded += part.value.length;
    reportProgress?.(Math.min(Math.round((100 * loaded) / DUCKDB_BYTES), 99) / 100);
  }
  const module = new Blob(parts, { type: "application/wasm" });
  if ((await module.slice(0, 4).text()) !== "\0asm") throw new Error("the host sent something else");
  return URL.createObjectURL(module);
}

async function firstValue(connection: AsyncDuckDBConnection, query: string): Promise<string | null> {
  const table = await connection.query(query);
  return table.numRows > 0 ? (table.getChildAt(0)?.get(0) as string | null) : null;
}

/**
 * `work`, unless it takes too long or the worker crashes, in which case DuckDB is ended.
 * A busy worker hears no message, and after a crash the library leaves its promises pending for ever.
 */
function watch<T>(job: SqlJob, seconds: number, work: Promise<T>, what: string): Promise<T> {
  const [started, ended] = [performance.now(), new AbortController()];
  let timer: number | undefined;
  return new Promise<T>((resolve, reject) => {
    const giveUp = (reason: string) => {
      stop();
      reject(new Error(reason));
    };
    const onCrash = ({ message }: ErrorEvent) => {
      giveUp(`DuckDB crashed: ${message}`);
    };
    running?.worker.addEventListener("error", onCrash, { signal: ended.signal });
    timer = window.setInterval(() => {
      const isLate = performance.now() - started >= (job === newest ? seconds * 1000 : STALE_PATIENCE_MS);
      if (isLate) giveUp(`${what} ran longer than the limit of ${String(seconds)} seconds`);
    }, WATCH_INTERVAL_MS);
    work.then(resolve, reject);
  }).finally(() => {
    clearInterval(timer);
    ended.abort();
  });
}

async function attempt<T>(work: Promise<T>): Promise<Result<T>> {
  try {
    return { Ok: await work };
  } catch (error) {
    return { Err: error instanceof Error ? error.message : String(error) };
  }
}
