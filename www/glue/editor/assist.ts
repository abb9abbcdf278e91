// Completion, hover and going to a declaration. The engine works them out; `crates/protocol/src/hints.rs` describes its answers.

import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  acceptCompletion,
  autocompletion,
  pickedCompletion,
  snippet,
} from "@codemirror/autocomplete";
import { type Extension, Prec, type TransactionSpec } from "@codemirror/state";
import { EditorView, type Tooltip, hoverTooltip, keymap } from "@codemirror/view";

import { assistTheme } from "./assist-theme.ts";
import { renameEndTag } from "./tags.ts";

interface Span {
  start: number;
  end: number;
}

interface Description {
  title: string;
  documentation?: string;
  facts: [name: string, value: string][];
}

interface Offer {
  label: string;
  kind: string;
  detail: string;
  is_required: boolean;
  parts: string[];
  declaration?: string;
  description?: Description;
}

/** What `src/assist` gives an editor of XML, XSD, rules or XPath. */
export interface Assistant {
  complete(offset: number): Promise<{ span: Span; declare_at: number; items: Offer[] } | undefined>;
  describe(offset: number): Promise<{ span: Span; description: Description; declaration?: unknown } | undefined>;
  reveal(declaration: unknown): void;
  divert(pasted: string): boolean;
}

/** While only this is typed, the list is filtered without asking the engine again. */
const NAME = /^[\p{L}\p{N}_:.-]*$/u;

export function assist(assistant: Assistant): Extension {
  const goToDeclaration = (offset: number) => {
    void assistant.describe(offset).then((found) => {
      if (found?.declaration) assistant.reveal(found.declaration);
    });
    return true;
  };
  return [
    assistTheme,
    autocompletion({
      override: [(context) => complete(assistant, context)],
      activateOnTypingDelay: 20,
      // An accepted name often leaves the cursor where a value goes.
      activateOnCompletion: ({ type }) => /element|attribute/.test(type ?? ""),
      // Equal matches keep the schema's order.
      compareCompletions: () => 0,
      optionClass: ({ boost }) => (boost ? "cm-required" : ""),
    }),
    hoverTooltip((_, offset) => hover(assistant, offset), { hideOnChange: true }),
    Prec.high(
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        { key: "F12", run: (view) => goToDeclaration(view.state.selection.main.head) },
      ]),
    ),
    EditorView.domEventHandlers({
      paste: (event) => assistant.divert(event.clipboardData?.getData("text/plain") ?? ""),
      mousedown(event, view) {
        const offset = view.posAtCoords(event);
        return event.button === 0 && (event.ctrlKey || event.metaKey) && offset !== null && goToDeclaration(offset);
      },
    }),
  ];
}

async function complete(assistant: Assistant, { state, pos, explicit }: CompletionContext): Promise<CompletionResult | null> {
  const found = await assistant.complete(pos);
  // Between tags a space or a `>` is no request for an element; a letter, a `<` or Ctrl+Space is.
  if (!found?.items[0] || (!explicit && found.span.start === pos && found.items[0].parts[0]?.startsWith("<"))) return null;
  // Only the text before the cursor filters the list.
  const rest = state.sliceDoc(pos, found.span.end);
  const options = found.items.map(({ description, ...offer }): Completion => {
    const declaration = offer.declaration ?? "";
    const isName = offer.kind === "element" || offer.kind === "attribute";
    const isBareName = isName && offer.parts.join() === offer.label;
    // In front of another attribute, the user is adding one, unless the cursor was put inside its name to complete that.
    const addsAttribute = isBareName && offer.kind === "attribute" && !offer.label.endsWith(rest) && !(explicit && pos > found.span.start);
    const parts = addsAttribute ? [`${offer.label}="`, '" '] : offer.parts;
    const replacesRest = !isName || offer.label.endsWith(rest) || (isBareName && !addsAttribute);
    return {
      label: offer.label,
      type: offer.kind,
      detail: offer.detail,
      boost: offer.is_required ? 1 : 0,
      ...(description && { info: () => card(description) }),
      apply(view, completion, from, to) {
        const endTag = isBareName ? renameEndTag(view.state, from, offer.label) : [];
        view.dispatch({ changes: [{ from: found.declare_at, insert: declaration }, endTag], userEvent: "input.complete" });
        const [start, end] = [from + declaration.length, to + declaration.length + (replacesRest ? rest.length : 0)];
        if (parts.length > 1) snippet(template(parts))(view, completion, start, end);
        else view.dispatch(plainText(completion, start, end, parts.join()));
      },
    };
  });
  return { from: found.span.start, options, validFor: NAME };
}

/** A completion with no stops, which leaves the cursor after it. */
function plainText(completion: Completion, from: number, to: number, insert: string): TransactionSpec {
  const selection = { anchor: from + insert.length };
  return { changes: { from, to, insert }, selection, annotations: pickedCompletion.of(completion), userEvent: "input.complete", scrollIntoView: true };
}

/** A CodeMirror snippet that stops between the parts and, unless it spans lines, lets Tab leave it at its end. */
function template(parts: string[]): string {
  const text = parts.map((part) => part.replace(/[{}]/g, "\\$&")).join("${}");
  return text.includes("\n") ? text : text + "${}";
}

async function hover(assistant: Assistant, offset: number): Promise<Tooltip | null> {
  const found = await assistant.describe(offset);
  if (!found) return null;
  const dom = card(found.description);
  if (found.declaration) {
    const button = element("button", "Go to the declaration");
    button.onclick = () => {
      assistant.reveal(found.declaration);
    };
    button.append(element("kbd", "F12"));
    dom.append(button);
  }
  return { pos: found.span.start, end: found.span.end, create: () => ({ dom }) };
}

function card({ title, documentation, facts }: Description): HTMLElement {
  const list = element("dl", ...facts.flatMap(([name, value]) => [element("dt", name), element("dd", value)]));
  const card = element("div", element("strong", title), documentation ? element("p", documentation) : "", facts.length ? list : "");
  card.className = "cm-description";
  return card;
}

/** An element with these children. Strings are added as text, never as markup. */
function element(tag: keyof HTMLElementTagNameMap, ...children: (string | Node)[]): HTMLElement {
  const created = document.createElement(tag);
  created.append(...children);
  return created;
}
