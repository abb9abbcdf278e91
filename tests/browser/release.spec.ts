import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { App, expect, test } from "./app.ts";
import { element } from "./inputs.ts";

test("release/site.tar.gz works from a plain file server, under a sub-path", async ({ page }) => {
  const root = await mkdtemp(join(tmpdir(), "xmlproof-site-"));
  const folder = join(root, "tools/xml");
  await mkdir(folder, { recursive: true });
  execFileSync("tar", ["-xzf", "release/site.tar.gz", "-C", folder]);
  const server = spawn("python3", ["-u", "-m", "http.server", "--bind", "127.0.0.1", "0"], { cwd: root, stdio: ["ignore", "pipe", "ignore"] });
  try {
    const port = /port (\d+)/.exec(String(await once(server.stdout, "data")))?.[1];
    const app = await App.open(page, `http://127.0.0.1:${port}/tools/xml/`);
    await app.addFiles({ "count.xsd": element("count", "int"), "count.xml": "<count>many</count>" });
    await expect(app.squiggles("XML")).toHaveText(["many"]);
    await app.paste("XML", "<count>3</count>");
    await expect(app.status).toHaveText(/^Valid against count.xsd.*\(count.xml/);
  } finally {
    server.kill();
    await rm(root, { recursive: true });
  }
});
