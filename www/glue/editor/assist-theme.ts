// The look of the completion list and of descriptions.

import { EditorView } from "@codemirror/view";

const icon = (kind: string, symbol: string, color: string) => ({
  [`.cm-completionIcon-${kind}::after`]: { content: `"${symbol}"`, color: `var(${color})` },
});

export const assistTheme = EditorView.theme({
  ".cm-tooltip.cm-tooltip-autocomplete > ul": {
    font: "12.5px var(--mono)",
    fontVariantLigatures: "none",
    maxHeight: "258px",
    maxWidth: "min(460px, 90vw)",
    minWidth: "220px",
    padding: "4px",
    scrollbarWidth: "thin",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": {
    alignItems: "center",
    borderRadius: "5px",
    display: "flex",
    gap: "6px",
    height: "25px",
    padding: "0 8px 0 4px",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": { background: "var(--selection)", color: "var(--text)" },
  ".cm-completionIcon": { flex: "none", fontSize: "11px", fontWeight: "600", opacity: "1", padding: "0", width: "18px" },
  ...icon("element", "<>", "--syntax-name"),
  ...icon("attribute", "@", "--syntax-attribute"),
  ...icon("type", "T", "--syntax-literal"),
  ...icon("value", "=", "--syntax-string"),
  ".cm-completionLabel": { flex: "none", maxWidth: "90%", overflow: "hidden", textOverflow: "ellipsis" },
  ".cm-completionMatchedText": { color: "var(--accent)", fontWeight: "700", textDecoration: "none" },
  ".cm-completionDetail": {
    color: "var(--text-soft)",
    flex: "auto",
    font: "11.5px var(--font)",
    marginLeft: "14px",
    overflow: "hidden",
    textAlign: "end",
    textOverflow: "ellipsis",
  },
  ".cm-required .cm-completionLabel::after": {
    color: "var(--unsure)",
    content: '"required"',
    font: "500 11px var(--font)",
    marginLeft: "8px",
  },
  ".cm-tooltip.cm-completionInfo": { margin: "0 4px", padding: "0", whiteSpace: "normal" },
  // With no room beside the list, a description would hide it.
  ".cm-completionInfo-left-narrow, .cm-completionInfo-right-narrow": { display: "none" },
  ".cm-snippetField": { background: "var(--accent-wash)" },
  ".cm-snippetFieldPosition": { borderLeft: "1.4px dotted var(--text-faint)" },

  ".cm-description": { display: "grid", gap: "6px", maxHeight: "320px", overflow: "auto", padding: "10px 12px" },
  ".cm-description :is(p, dl, dd)": { margin: "0", overflowWrap: "anywhere" },
  ".cm-description strong": { color: "var(--syntax-name)", font: "600 12.5px var(--mono)", overflowWrap: "anywhere" },
  ".cm-description p": { whiteSpace: "pre-line" },
  ".cm-description dl": { display: "grid", fontSize: "12px", gap: "1px 12px", gridTemplateColumns: "max-content 1fr" },
  ".cm-description dt": { color: "var(--text-faint)" },
  ".cm-description button": {
    background: "none",
    border: "none",
    color: "var(--accent)",
    cursor: "pointer",
    font: "500 12px var(--font)",
    justifySelf: "start",
    padding: "2px 0 0",
  },
  ".cm-description kbd": { color: "var(--text-faint)", font: "11px var(--mono)", marginLeft: "8px" },
});
