/** Starts a worker with an engine of its own. Its script lies beside the page's, so both are of one version. */
export function startWorker(name: string): Worker {
  return new Worker(new URL("worker.js", import.meta.url), { type: "module", name });
}
