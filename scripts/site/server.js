// A plain static file server on the loopback address, for `make serve`, tests and benchmarks.

import { once } from "node:events";
import { createServer } from "node:http";

import sirv from "sirv";

/** Serves `folder` on `port`, or on a free one. Resolves to its address and a way to stop it. */
export async function serve(folder, port = 0) {
  const server = createServer(sirv(folder, { dev: true, etag: true, extensions: ["html"] }));
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
