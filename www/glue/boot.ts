// The page's one script: starts the Rust program, which imports the rest of the glue.

import init from "#generated/page";

await init({ module_or_path: new URL("page.wasm", import.meta.url) });
