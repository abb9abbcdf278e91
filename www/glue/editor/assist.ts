// Completion, hover and going to a declaration.

import type { Extension } from "@codemirror/state";

/** What `src/assist` gives an editor of XML or XSD. */
export type Assistant = Extension;

export function assist(assistant: Assistant): Extension {
  return assistant;
}
