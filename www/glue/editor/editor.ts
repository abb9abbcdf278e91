// The editor as `src/browser/codemirror.rs` sees it.

import { isolateHistory } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState, StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

import { type Assistant, assist } from "./assist.ts";
import { setHighlights } from "./highlights.ts";
import { type Mark, type OnAction, toDiagnostics } from "./marks.ts";
import { addRoot, refreshStyles, removeRoot } from "./roots.ts";
import { type Setup, extensions } from "./setup.ts";

/** Marks a change that the page made, and so need not be told of. */
const fromPage = Annotation.define<true>();

interface History {
  /** The view that shows the document. */
  view?: EditorView;
  /** The document with its undo steps, and how far it was scrolled, when it last went out of view. */
  parked?: { state: EditorState; scroll: StateEffect<unknown> };
}

const histories = new Map<string, History>();

/** Takes along the histories of the file or folder `from`, which has been renamed. */
export function moveHistories(from: string, to: string): void {
  for (const [key, history] of [...histories].filter(([key]) => `${key}/`.startsWith(`${from}/`))) {
    histories.delete(key);
    histories.set(to + key.slice(from.length), history);
  }
}

export function cursorIn(key: string): number {
  return histories.get(key)?.view?.state.selection.main.from ?? 0;
}

export class Editor {
  readonly #view: EditorView;
  readonly #onAction: OnAction;
  #history: History = {};
  /** Whether the document is as it was first opened, and its first error has yet to be scrolled to. */
  #awaitsError = false;

  constructor(host: Element, onChange: (text: string) => void, onAction: OnAction) {
    const root = addRoot(host);
    this.#onAction = onAction;
    this.#view = new EditorView({
      root,
      parent: root,
      dispatchTransactions(transactions, view) {
        view.update(transactions);
        if (transactions.some((transaction) => transaction.reconfigured)) refreshStyles();
        if (transactions.some((transaction) => transaction.docChanged && !transaction.annotation(fromPage))) {
          onChange(view.state.doc.toString());
        }
      },
    });
  }

  open(setup: Setup, assistant: Assistant | undefined, text: string): void {
    this.#park();
    this.#history = histories.get(setup.key ?? "") ?? {};
    if (setup.key) histories.set(setup.key, this.#history);
    this.#history.view = this.#view;
    const all = [extensions(setup), assistant ? assist(assistant) : []];
    const earlier = this.#history.parked;
    this.#awaitsError = !setup.readOnly;
    if (earlier) {
      this.#view.setState(earlier.state.update({ effects: StateEffect.reconfigure.of(all) }).state);
      this.#view.dispatch(setDiagnostics(this.#view.state, []), { effects: earlier.scroll });
      this.setText(text);
    } else {
      this.#view.setState(EditorState.create({ doc: text, extensions: all }));
      this.#view.dispatch({ effects: EditorView.scrollIntoView(0) });
    }
    refreshStyles();
  }

  setText(text: string): void {
    const before = this.#view.state.doc.toString();
    if (before !== text) {
      const changes = difference(before, text);
      const head = placeAfter(changes, before, this.#view.state.selection.main.head);
      this.#view.dispatch({
        changes,
        ...(head !== undefined && { selection: { anchor: head }, scrollIntoView: true }),
        annotations: [fromPage.of(true), isolateHistory.of("full")],
      });
    }
  }

  setMarks(marks: Mark[]): void {
    const { state } = this.#view;
    this.#view.dispatch(setDiagnostics(state, toDiagnostics(marks, state.doc, this.#onAction)));
    const first = marks.reduce((first, { severity, from }) => (severity === "error" ? Math.min(first, from) : first), Infinity);
    // The user's own place in the document comes first.
    this.#awaitsError &&= state.selection.main.to === 0 && this.#view.scrollDOM.scrollTop === 0;
    if (this.#awaitsError && first <= state.doc.length) {
      this.#awaitsError = false;
      this.#view.dispatch({ effects: EditorView.scrollIntoView(first, { y: "center" }) });
    }
  }

  setHighlights(ranges: [number, number][]): void {
    const [first] = ranges;
    // While the user types a query the text follows its result, but never while the user types in the text.
    const scroll = first && !this.#view.hasFocus ? [EditorView.scrollIntoView(Math.min(first[0], this.#view.state.doc.length), { yMargin: 40 })] : [];
    this.#view.dispatch({ effects: [setHighlights.of(ranges), ...scroll] });
  }

  focus(): void {
    this.#view.focus();
  }

  reveal(from: number, to: number): void {
    const end = this.#view.state.doc.length;
    const selection = { anchor: Math.min(from, end), head: Math.min(to, end) };
    this.#view.dispatch({ selection, effects: EditorView.scrollIntoView(selection.anchor, { y: "center" }) });
    this.#view.focus();
  }

  destroy(): void {
    this.#park();
    removeRoot(this.#view.root as ShadowRoot);
    this.#view.destroy();
  }

  #park(): void {
    delete this.#history.view;
    this.#history.parked = { state: this.#view.state, scroll: this.#view.scrollSnapshot() };
  }
}

interface Replacement {
  from: number;
  to: number;
  insert: string;
}

/** Where a cursor inside the replaced text goes: after as many visible characters, which is its place after indenting. */
function placeAfter({ from, to, insert }: Replacement, before: string, head: number): number | undefined {
  if (head <= from || head >= to) return undefined;
  let [place, visible] = [0, before.slice(from, head).replace(/\s/g, "").length];
  const isBlank = (character = "") => /\s/.test(character);
  for (; place < insert.length && visible > 0; place++) visible -= Number(!isBlank(insert[place]));
  if (isBlank(before[head - 1])) while (isBlank(insert[place])) place++;
  return from + place;
}

/** One replacement that leaves the common start and end alone, so that the cursor and the scroll position stay. */
function difference(before: string, after: string): Replacement {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) start++;
  let end = 0;
  while (start + end < shorter && before[before.length - 1 - end] === after[after.length - 1 - end]) end++;
  return { from: start, to: before.length - end, insert: after.slice(start, after.length - end) };
}
