// The modules that wasm-bindgen writes during a build, as far as the glue uses them.

declare module "#generated/page" {
  export default function init(options: { module_or_path: URL }): Promise<unknown>;
}

declare module "#generated/engine" {
  export default function init(options: { module_or_path: Promise<Response> }): Promise<unknown>;

  export class PageWorker {
    constructor(post: (reply: unknown, payload: unknown) => void);
    receive(request: unknown, payload: unknown): void;
  }
}

declare module "#generated/starter" {
  export { PageWorker, default } from "#generated/engine";
}

/** Where DuckDB's own files are, relative to `import.meta.url`. It ends with a slash. */
declare const DUCKDB_FOLDER: string;
