// Highlights for the nodes that a query has found.

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

export const setHighlights = StateEffect.define<[from: number, to: number][]>();

const found = Decoration.mark({ class: "cm-found" });

export const highlights: Extension = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, changes, newDoc }) {
    const ranges = effects.findLast((effect) => effect.is(setHighlights))?.value;
    const inText = ranges?.filter(([from, to]) => from < to && to <= newDoc.length);
    return inText ? Decoration.set(inText.map(([from, to]) => found.range(from, to)), true) : marks.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
