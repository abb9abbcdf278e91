// Loads the engine the same way in browsers, workers and Node.

import { readFile } from "./node.js";
import load from "./xmlproof.js";

/** The WebAssembly module or where to get it: an address, a `URL`, a `Response`, its bytes or a `WebAssembly.Module`. */
export type EngineSource = string | object;

let loading: Promise<void> | undefined;

/**
 * Loads the engine. Await it once before anything else; further calls do nothing.
 *
 * @param source Needed only if `xmlproof_bg.wasm` is not served beside this module.
 */
export default function init(source?: EngineSource | Promise<EngineSource>): Promise<void> {
  loading ??= start(source).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

async function start(given?: EngineSource | Promise<EngineSource>): Promise<void> {
  const source = (await given) ?? new URL("xmlproof_bg.wasm", import.meta.url);
  await load({ module_or_path: source instanceof URL && source.protocol === "file:" ? readFile(source) : source });
}
