// A worker's script: loads the engine and hands it the page's messages, which `crates/protocol` describes.
//
// On a first visit, the worker that gives the verdict starts with the small starter engine. It changes to the full one
// once that has arrived, or waits for it when the starter cannot answer.

import type { PageWorker } from "#generated/engine";

type Request = { Put: [path: string, kind: string] } | { Remove: string } | { Run: string };
type Message = [request: Request, payload: unknown];

/** The full engine is fetched so long after the first job, so that it does not hold up the first verdict. */
const FETCH_DELAY_MS = 300;
const FULL_ENGINE = new URL("engine.wasm", import.meta.url);

function post(reply: unknown, payload?: unknown): void {
  postMessage([reply, payload]);
}

async function load(bindings: Promise<typeof import("#generated/engine")>, url: URL): Promise<PageWorker> {
  const wasm = fetch(url);
  const { default: init, PageWorker } = await bindings;
  await init({ module_or_path: wasm });
  return new PageWorker(post);
}

let engine: PageWorker | undefined;
/** While the starter is at work: the messages that gave it its files, by path. */
let files: Map<string, Message> | undefined;
let full: Promise<PageWorker> | undefined;
let hasFullArrived = false;

function loadFull(): Promise<PageWorker> {
  full ??= load(import("#generated/engine"), FULL_ENGINE).then((loaded) => {
    hasFullArrived = true;
    return loaded;
  });
  return full;
}

/** A fetch that fails is tried again when the full engine is needed. */
function prefetchFull(): void {
  loadFull().catch(() => (full = undefined));
}

async function changeToFull(): Promise<PageWorker> {
  const loaded = await loadFull();
  for (const message of files?.values() ?? []) loaded.receive(...message);
  files = undefined;
  return loaded;
}

async function start(): Promise<PageWorker> {
  const isCached = "caches" in self && (await caches.match(FULL_ENGINE).catch(() => undefined));
  if (self.name !== "live" || isCached) return loadFull();
  files = new Map();
  return load(import("#generated/starter"), new URL("starter.wasm", import.meta.url));
}

async function receive(message: Message): Promise<void> {
  const [request] = message;
  if (!engine) {
    engine = await start();
    post("Ready");
  }
  if (files && hasFullArrived) engine = await changeToFull();
  if ("Put" in request) files?.set(request.Put[0], message);
  else if ("Remove" in request) files?.delete(request.Remove);
  try {
    engine.receive(...message);
    if (files && "Run" in request) setTimeout(prefetchFull, FETCH_DELAY_MS);
  } catch (error) {
    if (!files) throw error;
    post("Loading");
    engine = await changeToFull();
    post("Ready");
    engine.receive(...message);
  }
}

let queue = Promise.resolve();

addEventListener("message", ({ data }: MessageEvent<Message>) => {
  queue = queue
    .then(() => receive(data))
    .catch((error: unknown) => {
      post({ Failed: error instanceof Error ? error.message : String(error) });
    });
});
