// A plain static file server on the loopback address, for `make serve`, tests and benchmarks.

import { once } from "node:events";
import { createServer } from "node:http";

import sirv from "sirv";

import { libraryIndex } from "./library.js";

/** Answers for `/library/` from the zips in `folder`, and leaves the rest to `site`. */
function withLibrary(site, folder) {
  const zips = sirv(folder, { dev: true, etag: true });
  return async (request, response) => {
    if (request.url === "/library/index.json") response.end(JSON.stringify(await libraryIndex(folder).catch(() => [])));
    else if (/^\/library\/[^/]+\.zip$/i.test(request.url)) zips(Object.assign(request, { url: request.url.slice("/library".length) }), response);
    else site(request, response);
  };
}

/** Serves `folder` on `port`, or on a free one, with the zips in the folder `library`. Resolves to its address and a way to stop it. */
export async function serve(folder, port = 0, library = "") {
  const site = sirv(folder, { dev: true, etag: true, extensions: ["html"] });
  const server = createServer(library ? withLibrary(site, library) : site);
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
