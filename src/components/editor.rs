//! A text box on CodeMirror, which follows its properties.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::Element;
use xmlproof_diagnostics::{Diagnostic, Locator, Span};
use yew::prelude::*;

use crate::browser::codemirror::{CodeMirror, Language, Mark, Setup};
use crate::browser::to_js;
use crate::state::{Problems, Reveal, Text, Workspace};

/// What the user can do about a problem, from its tooltip or its row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemAction {
    /// Apply the fix of this index.
    Fix(usize),
    /// Go to the rule that was broken.
    ShowRule,
}

impl ProblemAction {
    pub(super) fn apply(self, workspace: &mut Workspace, problems: &Problems, diagnostic: &Diagnostic) {
        match (self, &diagnostic.schema_location) {
            (Self::Fix(index), _) => problems.fix(workspace, diagnostic, &diagnostic.fixes[index]),
            (Self::ShowRule, Some(rule)) => workspace.reveal(rule.clone()),
            (Self::ShowRule, None) => {}
        }
    }
}

#[derive(Clone, Properties, PartialEq)]
pub struct EditorProps {
    /// The accessible name of the text box.
    pub label: AttrValue,
    pub language: Language,
    pub text: Text,
    /// Hears what the user types. Without it the editor is read-only.
    #[prop_or_default]
    pub onchange: Option<Callback<Text>>,
    /// What to underline in `text`. With `None`, the earlier underlines stay and move with the edits.
    #[prop_or(Some(Rc::default()))]
    pub diagnostics: Option<Rc<[Diagnostic]>>,
    #[prop_or_default]
    pub on_action: Option<Callback<(Diagnostic, ProblemAction)>>,
    /// What to highlight in `text`. With `None`, the earlier highlights stay and move with the edits.
    #[prop_or(Some(Rc::default()))]
    pub highlights: Option<Rc<[Span]>>,
    /// A range to select.
    #[prop_or_default]
    pub reveal: Option<Reveal>,
    /// Whether to take the focus, with the cursor where it was.
    #[prop_or_default]
    pub takes_focus: bool,
    /// What the undo history is kept under while another text is shown.
    #[prop_or_default]
    pub history: Option<String>,
    /// What `www/glue/editor/assist.ts` is given.
    #[prop_or(JsValue::UNDEFINED)]
    pub assistant: JsValue,
    #[prop_or_default]
    pub wrap: bool,
    #[prop_or_default]
    pub placeholder: AttrValue,
}

impl EditorProps {
    fn setup(&self) -> Setup {
        Setup {
            key: self.history.clone(),
            label: self.label.to_string(),
            language: self.language,
            read_only: self.onchange.is_none(),
            wrap: self.wrap,
            placeholder: self.placeholder.to_string(),
        }
    }
}

/// What CodeMirror was last told, and has said since.
#[derive(Default)]
struct Shown {
    props: Option<EditorProps>,
    underlined: Rc<[Diagnostic]>,
    /// Typed texts that have yet to come back as properties. Showing one again would undo the keystrokes after it.
    typed: VecDeque<Text>,
}

struct Mounted {
    view: CodeMirror,
    shown: Rc<RefCell<Shown>>,
    _on_change: Closure<dyn Fn(String)>,
    _on_action: Closure<dyn Fn(usize, usize)>,
}

impl Mounted {
    fn new(host: &Element) -> Self {
        let shown = Rc::new(RefCell::new(Shown::default()));
        let (typed_in, acted_in) = (shown.clone(), shown.clone());
        let on_change = Closure::<dyn Fn(String)>::new(move |text: String| {
            let text = Text::from(text);
            typed_in.borrow_mut().typed.push_back(text.clone());
            let onchange = typed_in.borrow().props.as_ref().and_then(|props| props.onchange.clone());
            onchange.unwrap_or_default().emit(text);
        });
        let on_action = Closure::<dyn Fn(usize, usize)>::new(move |mark: usize, action: usize| {
            let Shown { props, underlined, .. } = &*acted_in.borrow();
            // The ranges of an older text cannot be acted on.
            let current = props.as_ref().filter(|props| props.diagnostics.is_some());
            if let Some((on_action, diagnostic)) =
                current.and_then(|props| props.on_action.as_ref()).zip(underlined.get(mark))
            {
                let action =
                    if action < diagnostic.fixes.len() { ProblemAction::Fix(action) } else { ProblemAction::ShowRule };
                on_action.emit((diagnostic.clone(), action));
            }
        });
        Self {
            view: CodeMirror::new(host, &on_change, &on_action),
            shown,
            _on_change: on_change,
            _on_action: on_action,
        }
    }

    fn follow(&self, props: &EditorProps) {
        let mut shown = self.shown.borrow_mut();
        let before = shown.props.replace(props.clone());
        let same_document =
            before.as_ref().filter(|before| before.setup() == props.setup() && before.assistant == props.assistant);
        let echo = shown.typed.iter().rposition(|typed| *typed == props.text);
        match (same_document, echo) {
            (Some(_), Some(index)) => drop(shown.typed.drain(..=index)),
            (Some(before), None) if before.text == props.text => {}
            (Some(_), None) => {
                shown.typed.clear();
                self.view.set_text(&props.text);
            }
            (None, _) => {
                shown.typed.clear();
                self.view.open(&to_js(&props.setup()), &props.assistant, &props.text);
            }
        }

        let locator = Locator::new(&props.text);
        let unchanged =
            same_document.is_some_and(|before| before.diagnostics == props.diagnostics && before.text == props.text);
        if let Some(diagnostics) = props.diagnostics.as_ref().filter(|_| !unchanged && shown.typed.is_empty()) {
            let marks = diagnostics.iter().map(|diagnostic| Mark::new(diagnostic, &locator, props.on_action.is_some()));
            self.view.set_marks(&to_js(&marks.collect::<Vec<_>>()));
            shown.underlined = diagnostics.clone();
        }
        let is_same = same_document.is_some_and(|before| before.highlights == props.highlights);
        if let Some(spans) = props.highlights.as_ref().filter(|_| !is_same) {
            let ranges = spans.iter().map(|span| [span.start, span.end].map(|offset| locator.utf16_offset(offset)));
            self.view.set_highlights(&to_js(&ranges.collect::<Vec<_>>()));
        }
        if props.takes_focus {
            self.view.focus();
        }
        if let Some(Reveal(place)) =
            props.reveal.as_ref().filter(|_| before.is_none_or(|before| before.reveal != props.reveal))
        {
            self.view
                .reveal(locator.utf16_offset(place.range.start.offset), locator.utf16_offset(place.range.end.offset));
        }
    }
}

impl Drop for Mounted {
    fn drop(&mut self) {
        self.view.destroy();
    }
}

/// A code editor that fills its place.
#[component]
pub fn Editor(props: &EditorProps) -> Html {
    let host = use_node_ref();
    let mounted = use_mut_ref(|| None);
    let (node, props) = (host.clone(), props.clone());
    use_effect(move || {
        if let Some(host) = node.cast::<Element>() {
            mounted.borrow_mut().get_or_insert_with(|| Mounted::new(&host)).follow(&props);
        }
    });
    html! { <div class="editor" ref={host} /> }
}
