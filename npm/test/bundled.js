// The manual's recipe for bundlers.

import init, { checkWellFormed } from "xmlproof";
import engine from "xmlproof/xmlproof_bg.wasm?url";

await init(engine);
document.querySelector("output").textContent = checkWellFormed("<a></b>").verdict;
