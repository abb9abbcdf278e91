// The editor's look. Colours are the variables of `www/styles/tokens.css`, which reach into the shadow root.

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const syntax = HighlightStyle.define([
  { tag: [tags.tagName, tags.propertyName], color: "var(--syntax-name)" },
  { tag: tags.attributeName, color: "var(--syntax-attribute)" },
  { tag: [tags.attributeValue, tags.string], color: "var(--syntax-string)" },
  { tag: [tags.number, tags.bool, tags.null, tags.character, tags.keyword], color: "var(--syntax-literal)" },
  { tag: [tags.comment, tags.meta, tags.punctuation, tags.definitionOperator], color: "var(--text-faint)" },
]);

const underline = (color: string) => ({
  backgroundImage: "none",
  backgroundColor: `var(--${color}-wash)`,
  borderRadius: "2px",
  paddingBottom: "0",
  textDecoration: `underline wavy var(--${color}) 1px`,
  textDecorationSkipInk: "none",
  textUnderlineOffset: "3px",
});

const control = {
  background: "var(--surface)",
  border: "1px solid var(--line-strong)",
  borderRadius: "6px",
  color: "var(--text)",
  font: "500 12px var(--font)",
  padding: "4px 9px",
};

const chrome = EditorView.theme({
  "&": { height: "100%", color: "var(--text)", fontSize: "var(--code-size)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", fontVariantLigatures: "none", lineHeight: "1.65", scrollbarWidth: "thin" },
  ".cm-content": { padding: "8px 0" },
  ".cm-line": { padding: "0 16px 0 4px" },
  ".cm-cursor": { borderLeft: "2px solid var(--accent)" },
  ".cm-placeholder": { color: "var(--text-faint)", fontFamily: "var(--font)" },
  ".cm-gutters": { background: "var(--surface)", border: "none", color: "var(--text-faint)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "38px", paddingRight: "4px" },
  ".cm-foldGutter .cm-gutterElement": { opacity: "0", transition: "opacity 0.15s" },
  ".cm-gutters:hover .cm-foldGutter .cm-gutterElement": { opacity: "1" },
  ".cm-foldPlaceholder": { background: "var(--hover)", border: "none", color: "var(--text-soft)", padding: "0 6px" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "none" },
  "&.cm-focused .cm-activeLine, &.cm-focused .cm-activeLineGutter": { background: "var(--active-line)" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: "var(--selection)",
  },
  "&.cm-focused .cm-matchingBracket, &.cm-focused .cm-nonmatchingBracket": { background: "var(--hover)" },
  ".cm-found": { background: "var(--selection)", borderRadius: "2px" },
  ".cm-searchMatch": { background: "var(--unsure-wash)", outline: "1px solid var(--unsure)", borderRadius: "2px" },

  ".cm-lintRange-error": underline("bad"),
  ".cm-lintRange-warning": underline("unsure"),
  ".cm-lintPoint-error:after": { borderBottomColor: "var(--bad)" },
  ".cm-lintPoint-warning:after": { borderBottomColor: "var(--unsure)" },
  ".cm-tooltip": {
    background: "var(--raised)",
    border: "1px solid var(--line-strong)",
    borderRadius: "8px",
    boxShadow: "var(--shadow)",
    font: "13px/1.5 var(--font)",
    maxWidth: "min(520px, 92vw)",
  },
  ".cm-tooltip-section:not(:first-child)": { borderTop: "1px solid var(--line)" },
  ".cm-tooltip code": { background: "var(--hover)", borderRadius: "4px", font: "12px var(--mono)", padding: "1px 4px" },
  ".cm-diagnostic": { border: "none", margin: "0", padding: "10px 12px", overflowWrap: "anywhere" },
  ".cm-problem-message": { fontWeight: "500" },
  ".cm-problem-help": { color: "var(--text-soft)" },
  ".cm-diagnosticAction": { ...control, margin: "8px 6px 0 0" },
  ".cm-diagnosticAction::first-letter": { textTransform: "uppercase" },
  ".cm-diagnosticAction:hover": { background: "var(--hover)" },

  ".cm-panels": { background: "var(--canvas)", color: "var(--text)", font: "12px var(--font)", zIndex: "1" },
  ".cm-panels-top": { borderBottom: "1px solid var(--line)" },
  ".cm-button, .cm-textfield": control,
  ".cm-panel.cm-search [name=close]": { color: "var(--text-soft)", fontSize: "18px", right: "8px" },
});

export const theme = [chrome, syntaxHighlighting(syntax)];
