//! The binding to `www/glue/editor`. Offsets on that side count UTF-16 units.

use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use xmlproof_diagnostics::{Diagnostic, Locator, Severity};

use crate::state::Workspace;

#[wasm_bindgen(raw_module = "#glue/editor/editor.ts")]
extern "C" {
    /// A CodeMirror view.
    #[wasm_bindgen(js_name = Editor)]
    pub type CodeMirror;

    /// Mounts an editor in `host`.
    #[wasm_bindgen(constructor, js_class = "Editor")]
    pub fn new(
        host: &Element,
        on_change: &Closure<dyn Fn(String)>,
        on_action: &Closure<dyn Fn(usize, usize)>,
    ) -> CodeMirror;

    /// Switches to the document that [`Setup::key`] names, with the history that it had.
    #[wasm_bindgen(method, js_class = "Editor")]
    pub fn open(this: &CodeMirror, setup: &JsValue, assistant: &JsValue, text: &str);

    /// Changes the text, as one step that can be undone.
    #[wasm_bindgen(method, js_class = "Editor", js_name = setText)]
    pub fn set_text(this: &CodeMirror, text: &str);

    /// Replaces the underlines with a list of [`Mark`]s.
    #[wasm_bindgen(method, js_class = "Editor", js_name = setMarks)]
    pub fn set_marks(this: &CodeMirror, marks: &JsValue);

    /// Replaces the highlights with a list of ranges, each a pair of offsets.
    #[wasm_bindgen(method, js_class = "Editor", js_name = setHighlights)]
    pub fn set_highlights(this: &CodeMirror, ranges: &JsValue);

    /// Selects a range, scrolls to it and takes the focus.
    #[wasm_bindgen(method, js_class = "Editor")]
    pub fn reveal(this: &CodeMirror, from: usize, to: usize);

    /// Takes the focus.
    #[wasm_bindgen(method, js_class = "Editor")]
    pub fn focus(this: &CodeMirror);

    /// Removes the editor, and keeps its document's history.
    #[wasm_bindgen(method, js_class = "Editor")]
    pub fn destroy(this: &CodeMirror);

    /// Where the cursor is in the document that is open under this [`history_key`].
    #[wasm_bindgen(js_name = cursorIn)]
    pub fn cursor_in(key: &str) -> usize;

    /// Takes along the undo histories of a renamed file or folder. Both places are given as by [`history_key`].
    #[wasm_bindgen(js_name = moveHistories)]
    pub fn move_histories(from: &str, to: &str);
}

/// What the undo history of the file at `path` is kept under.
pub fn history_key(workspace: &Workspace, path: &str) -> String {
    format!("{}/{path}", workspace.id)
}

/// The syntax that an editor highlights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// XML, schemas included.
    Xml,
    /// JSON.
    Json,
    /// YAML.
    Yaml,
    /// An XPath expression, on one line.
    XPath,
    /// None.
    Plain,
}

/// How a document is presented.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Setup {
    /// What its undo history is kept under. A document with no key keeps none.
    pub key: Option<String>,
    /// The accessible name of the text box.
    pub label: String,
    /// Its syntax.
    pub language: Language,
    /// Whether typing is refused.
    pub read_only: bool,
    /// Whether long lines are wrapped.
    pub wrap: bool,
    /// What an empty editor says.
    pub placeholder: String,
}

/// An underline, with its tooltip.
#[derive(Debug, Serialize)]
pub struct Mark<'a> {
    from: usize,
    to: usize,
    severity: Severity,
    message: &'a str,
    help: Option<&'a str>,
    fixes: Vec<&'a str>,
    rule: bool,
}

impl<'a> Mark<'a> {
    /// The mark of `diagnostic`. Unless it is `actionable`, its tooltip offers neither fixes nor the rule.
    pub fn new(diagnostic: &'a Diagnostic, locator: &Locator, actionable: bool) -> Self {
        let span = diagnostic.location.range.span();
        Self {
            from: locator.utf16_offset(span.start),
            to: locator.utf16_offset(span.end),
            severity: diagnostic.severity,
            message: &diagnostic.message,
            help: diagnostic.help.as_deref(),
            fixes: diagnostic.fixes.iter().filter(|_| actionable).map(|fix| fix.title.as_str()).collect(),
            rule: actionable && diagnostic.schema_location.is_some(),
        }
    }
}
