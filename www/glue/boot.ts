// The page's one script: starts the Rust program, which imports the rest of the glue.

import init from "#generated/page";

import { keepFocus } from "./focus.ts";

keepFocus();

try {
  await init({ module_or_path: new URL("page.wasm", import.meta.url) });
} catch (error) {
  const advice = "It needs Chrome 111, Firefox 121, Safari 16.4 or a later browser, and a network for the first visit.";
  document.querySelector(".splash")?.replaceChildren(`xmlproof could not start (${String(error)}). ${advice}`);
}
