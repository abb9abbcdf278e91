// What every editor can do.

import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { xmlLanguage } from "@codemirror/lang-xml";
import { yaml } from "@codemirror/lang-yaml";
import { bracketMatching, foldGutter, foldKeymap, indentOnInput } from "@codemirror/language";
import { nextDiagnostic, previousDiagnostic } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, Prec } from "@codemirror/state";
import {
  EditorView,
  drawSelection,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";

import { highlights } from "./highlights.ts";
import { applyFix } from "./marks.ts";
import { pairedTags } from "./tags.ts";
import { theme } from "./theme.ts";

const LANGUAGES = { xml: [xmlLanguage, pairedTags], json: json(), yaml: yaml(), xpath: [], plain: [] };

export interface Setup {
  /** What the undo history is kept under. */
  key?: string;
  label: string;
  language: keyof typeof LANGUAGES;
  readOnly: boolean;
  wrap: boolean;
  placeholder: string;
}

/** Left to itself, Chromium would keep the replaced text's colour with an inline style, which the policy forbids. */
function typeOverSelection(event: InputEvent, view: EditorView): boolean {
  if (event.inputType !== "insertText" || !event.data || !event.cancelable) return false;
  if (view.state.selection.main.empty) {
    // `selectionchange` is a task of its own, so input can arrive before CodeMirror has heard of the selection.
    // In a shadow root Chromium gives the event no target ranges, but gives the root a selection.
    const unheard = (view.root as Partial<Document>).getSelection?.();
    if (!unheard?.anchorNode || !unheard.focusNode || unheard.isCollapsed) return false;
    const anchor = view.posAtDOM(unheard.anchorNode, unheard.anchorOffset);
    view.dispatch({ selection: { anchor, head: view.posAtDOM(unheard.focusNode, unheard.focusOffset) } });
  }
  view.dispatch(view.state.replaceSelection(event.data), { userEvent: "input.type", scrollIntoView: true });
  return true;
}

const common = [
  theme,
  highlights,
  highlightSpecialChars(),
  drawSelection(),
  bracketMatching(),
  search({ top: true }),
  EditorState.allowMultipleSelections.of(true),
  // Dropped files join the workspace; CodeMirror would paste their text.
  EditorView.domEventHandlers({ drop: (event) => event.dataTransfer?.types.includes("Files") }),
  keymap.of([
    { key: "Mod-.", run: applyFix },
    { key: "F8", run: nextDiagnostic, shift: previousDiagnostic },
    ...defaultKeymap,
    ...searchKeymap,
    ...foldKeymap,
  ]),
];

const editing = [
  history(),
  indentOnInput(),
  EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
  // The engine's offsets do not count a byte order mark, so with one in the text every fix would miss its place.
  EditorView.clipboardInputFilter.of((text) => text.replace(/^\uFEFF/, "")),
  keymap.of(historyKeymap),
];

const gutters = [lineNumbers(), foldGutter({ openText: "▾", closedText: "▸" })];

const editingLines = [highlightActiveLine(), highlightActiveLineGutter(), keymap.of([{ key: "Tab", run: indentMore, shift: indentLess }])];

/** A field like any other: Enter adds no line, and Tab leaves it. */
const editingField = [
  Prec.high(keymap.of([{ key: "Enter", run: () => true, shift: () => true }])),
  EditorView.theme({ "& .cm-content": { padding: "5px 0" }, "& .cm-scroller": { maxHeight: "7em" } }),
];

export function extensions(setup: Setup): Extension {
  const isField = setup.language === "xpath";
  return [
    common,
    isField ? [] : gutters,
    LANGUAGES[setup.language],
    setup.readOnly ? EditorState.readOnly.of(true) : [editing, isField ? editingField : editingLines],
    setup.wrap ? EditorView.lineWrapping : [],
    setup.placeholder ? placeholder(setup.placeholder) : [],
    EditorView.contentAttributes.of({ "aria-label": setup.label, tabindex: "0" }),
  ];
}
