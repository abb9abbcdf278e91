let started: () => void;

/** Resolves when a worker has first said anything, which it does once its engine has been downloaded. */
export const engineStarted = new Promise<void>((resolve) => (started = resolve));

/** Starts a worker with an engine of its own. Its script lies beside the page's, so both are of one version. */
export function startWorker(name: string): Worker {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module", name });
  for (const event of ["message", "error"]) worker.addEventListener(event, started, { once: true });
  return worker;
}
