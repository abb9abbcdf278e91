// A worker's script: loads the engine and hands it the page's messages, which `crates/protocol` describes.

import init, { PageWorker } from "#generated/engine";

function post(reply: unknown, payload?: unknown): void {
  postMessage([reply, payload]);
}

const engine = init({ module_or_path: new URL("engine.wasm", import.meta.url) }).then(() => {
  post("Ready");
  return new PageWorker(post);
});

addEventListener("message", ({ data: [request, payload] }: MessageEvent<[unknown, unknown]>) => {
  engine
    .then((worker) => {
      worker.receive(request, payload);
    })
    .catch((error: unknown) => {
      post({ Failed: error instanceof Error ? error.message : String(error) });
    });
});
