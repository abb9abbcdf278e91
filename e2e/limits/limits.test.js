// Runs every case through the release command and the npm package, under caps that only a blow-up reaches.
//
// A case makes its `files` from a size. At the size `below`, each of its `jobs` must succeed; at `above`, each must be
// refused with the words of `refusal`. A case with `faulty` expects invalid data and those words at the size `below`.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";

import { contracts } from "./cases/contracts.js";
import { documents } from "./cases/documents.js";
import { rules } from "./cases/rules.js";
import { schemas } from "./cases/schemas.js";
import { values } from "./cases/values.js";
import { jobs } from "./jobs.js";

const root = join(import.meta.dirname, "../..");
const cases = [...documents, ...schemas, ...values, ...contracts, ...rules];

const CPU_SECONDS_PER_JOB = 15;
const MEGABYTES = 1000;
const WASM_PAGES_PER_MEGABYTE = 16;

function shell(script, cwd) {
  // Each arena of glibc reserves addresses, so more cores would need a higher cap.
  const env = { ...process.env, TARGET: join(root, "target"), HERE: import.meta.dirname, MALLOC_ARENA_MAX: "1" };
  return new Promise((resolve) => {
    execFile("sh", ["-c", script], { cwd, env, maxBuffer: Infinity }, (error, stdout, stderr) =>
      resolve({ status: error?.signal ?? error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** Each does some jobs in a folder, and gives the exit code and the words of each. */
const frontEnds = {
  async *command(wanted, megabytes, folder) {
    const caps = `ulimit -t ${CPU_SECONDS_PER_JOB}; ulimit -v ${megabytes * 1024} 2>/dev/null`;
    for (const job of wanted) {
      const { status, stdout, stderr } = await shell(`${caps}; exec "$TARGET/release/xmlproof" ${jobs[job].command}`, folder);
      yield { job, status, said: stderr + stdout };
    }
  },
  // Node reserves gigabytes of addresses, so its cap is on the module's memory.
  async *package(wanted, megabytes, folder) {
    const node = `node --wasm-max-mem-pages=${megabytes * WASM_PAGES_PER_MEGABYTE} "$HERE/call.js" "$TARGET/npm/package"`;
    const { status, stdout, stderr } = await shell(`ulimit -t ${CPU_SECONDS_PER_JOB * wanted.length}; exec ${node} ${wanted.join(" ")}`, folder);
    const outcomes = stdout.split("\n").filter(Boolean).map((line) => JSON.parse(line));
    yield* wanted.map((job, index) => ({ job, ...(outcomes[index] ?? { status: `a crash (${status})`, said: stderr }) }));
  },
};

function attempt(example, size, isRight) {
  test(`${example.name}: ${size}`, async () => {
    const folder = mkdtempSync(join(tmpdir(), "xmlproof-limits-"));
    try {
      for (const [name, contents] of Object.entries(example.files(size))) writeFileSync(join(folder, name), contents);
      for (const frontEnd of example.only ?? Object.keys(frontEnds)) {
        for await (const { job, status, said = "" } of frontEnds[frontEnd](example.jobs, example.megabytes ?? MEGABYTES, folder)) {
          assert.ok(isRight(status, said), `${job} in the ${frontEnd} ended with ${status}: ${said.slice(0, 600)}`);
        }
      }
    } finally {
      rmSync(folder, { recursive: true });
    }
  });
}

describe("limits", { concurrency: Math.min(availableParallelism(), 4) }, () => {
  for (const example of cases) {
    const { below, above, refusal, faulty } = example;
    if (below) attempt(example, below, (status, said) => (faulty ? status === 1 && faulty.test(said) : status === 0));
    if (above) attempt(example, above, (status, said) => [1, 2].includes(status) && refusal.test(said));
  }
});

test("every limit has a case", () => {
  const limits = readFileSync(join(root, "crates/diagnostics/src/limits.rs"), "utf8").match(/(?<=^pub const )\w+/gm);
  const covered = new Set(cases.flatMap((example) => example.limits ?? []));
  // The first two belong to the page and its tests. The last would take its full minute.
  assert.deepEqual(limits.filter((limit) => !covered.has(limit)), ["EDITOR_BYTES", "SHARE_LINK_BYTES", "SQL_RULE_SECONDS"]);
});
