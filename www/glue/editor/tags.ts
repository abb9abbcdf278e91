// Keeps start and end tags in pairs while they are typed.

import { autoCloseTags } from "@codemirror/lang-xml";
import { type ChangeSpec, EditorState, type Extension, Prec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

/** A start or end tag, or else markup whose content is no tag. */
const MARKUP = /<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|<(\/?)([^\s<>/!?]*)(?:"[^"<]*"|'[^'<]*'|[^<>"'])*>/gs;
/** How far from the cursor a tag is looked for. */
const NEARBY = 400;

interface Tag {
  name: string;
  /** Where its name starts. */
  at: number;
  /** 1 for a start tag, -1 for an end tag, 0 for an empty element. */
  depth: number;
}

function tagsOf(state: EditorState): Tag[] {
  return [...state.doc.toString().matchAll(MARKUP)].flatMap((match) => {
    const [whole, slash, name] = match;
    if (slash === undefined || name === undefined) return [];
    return [{ name, at: match.index + 1 + slash.length, depth: slash ? -1 : Number(!whole.endsWith("/>")) }];
  });
}

/** How many more start tags there are than end tags. */
const surplus = (tags: Tag[]) => tags.reduce((sum, { depth }) => sum + depth, 0);

/** The change that gives `name` to the end tag of the start tag whose name is at `at`, if it has one. */
export function renameEndTag(state: EditorState, at: number, name: string): ChangeSpec {
  const tags = tagsOf(state);
  const start = tags.findIndex((tag) => tag.at === at);
  // With an end tag missing, the one that comes next may be the parent's.
  if (tags[start]?.depth !== 1 || surplus(tags) > 0) return [];
  let depth = 0;
  const end = tags.slice(start).find((tag) => (depth += tag.depth) === 0);
  return end ? { from: end.at, to: end.at + end.name.length, insert: name } : [];
}

/** An end tag that is typed or completed in front of the one that was added with its start tag replaces that. */
const dropSecondEndTag = EditorState.transactionFilter.of((transaction) => {
  if (!transaction.docChanged || !(transaction.isUserEvent("input.type") || transaction.isUserEvent("input.complete"))) return transaction;
  const [{ newDoc }, { head }] = [transaction, transaction.newSelection.main];
  const [typed, name] = /<\/([^\s<>]+)>$/.exec(newDoc.sliceString(Math.max(0, head - NEARBY), head)) ?? [];
  const after = newDoc.sliceString(head, head + NEARBY);
  if (!typed || !after.trimStart().startsWith(typed)) return transaction;
  if (surplus(tagsOf(transaction.state).filter((tag) => tag.name === name)) >= 0) return transaction;
  return [transaction, { changes: { from: head, to: head + after.indexOf(typed) + typed.length }, sequential: true }];
});

/** CodeMirror would write the rest of an end tag after `</`, and the name that the user goes on to type would follow it. */
const plainSlash = EditorView.inputHandler.of((view, _from, _to, text, insert) => {
  if (text === "/" && !view.composing) view.dispatch(insert());
  return text === "/" && !view.composing;
});

export const pairedTags: Extension = [Prec.high(plainSlash), autoCloseTags, dropSecondEndTag];
