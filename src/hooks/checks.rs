//! What the engine says of the whole workspace, for the file tree and for every tab.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use xmlproof_protocol::survey::{Survey, SurveyStreams};
use xmlproof_protocol::validate::{FindSchemaArguments, FindSchemaInView, InView, SchemaArguments};
use xmlproof_protocol::{Kind, SchemaChoice};
use yew::prelude::*;

use super::{use_job, use_store};
use crate::state::Workspace;
use crate::state::overview::Overview;

/// Most jobs end sooner than this, and saying that they run would only flicker.
const NOTICEABLE_MS: u32 = 300;

/// The results that are shared.
#[derive(Clone, Default, PartialEq)]
pub struct Checks {
    /// What was found in each document.
    pub overview: Rc<Overview>,
    /// Whether a newer overview is on its way.
    pub is_surveying: bool,
    /// The schema that goes with the XSD editor.
    pub in_view: InView,
    /// Whether the user has stopped the reading of large documents.
    pub is_cancelled: bool,
    /// Stops that reading with `true`, and starts it afresh with `false`.
    pub set_cancelled: Callback<bool>,
}

impl Checks {
    /// The path of the file in the editor for `kind`. Until the user opens a schema, that of the document is shown.
    pub fn shown<'a>(&'a self, workspace: &'a Workspace, kind: Kind) -> Option<&'a str> {
        let entry =
            self.in_view.entry.as_deref().filter(|path| kind == Kind::Schema && workspace.files.get(path).is_some());
        workspace.opened(kind).or(entry).or_else(|| workspace.shown(kind))
    }
}

#[derive(Properties, PartialEq)]
pub struct ChecksProviderProps {
    pub children: Html,
}

/// Keeps the [`Checks`] of one workspace up to date for its children.
#[component]
pub fn ChecksProvider(ChecksProviderProps { children }: &ChecksProviderProps) -> Html {
    let store = use_store();
    let found = use_job(Some(FindSchemaInView(store.schema_choice())));
    // While a root is half typed it has no schema, and the XSD editor should not jump to another.
    let last_entry = use_mut_ref(|| None);
    let mut in_view = found.answer.as_ref().map(|answer| answer.output.clone()).unwrap_or_default();
    if !in_view.is_of_document && found.answer.as_ref().is_some_and(|answer| !answer.job.0.is_opened) {
        in_view.entry = last_entry.take().or(in_view.entry);
    }
    last_entry.replace(in_view.entry.clone());

    // Cancelling is about one check: the same file is checked again when it is added or opened anew.
    let is_cancelled = use_state_eq(|| false);
    let (resume, set_cancelled) = (is_cancelled.setter(), is_cancelled.setter());
    use_effect_with((store.schema_choice(), store.shown_file(Kind::Document).cloned()), move |_| resume.set(false));
    let set_cancelled = use_callback((), move |cancel, ()| set_cancelled.set(cancel));

    let choices = store.choices();
    let large = store.files.filtered(|_, file| file.kind == Kind::Document && file.text().is_none());
    let large: Vec<String> = large.iter().map(|(path, _)| path.to_owned()).collect();
    // Which schema is on the screen has no say, and must not start the reading of gigabytes again.
    let mut of_large = choices.clone();
    (of_large.common.shown, of_large.common.is_opened) = (None, false);
    let streams = use_job((!large.is_empty() && !*is_cancelled).then(|| SurveyStreams(of_large, large.clone())));
    let texts = use_job(Some(Survey(choices)));
    let of_streams = streams.answer.clone().filter(|_| !streams.running);
    let overview = use_memo((texts.answer.clone(), of_streams, large.len() as u64), |(texts, streams, large)| {
        let marks =
            texts.iter().flat_map(|texts| &texts.output).chain(streams.iter().flat_map(|streams| &streams.output));
        let overview = || Overview::new(&store.files, marks.cloned(), if streams.is_some() { 0 } else { *large });
        texts.is_some().then(overview).unwrap_or_default()
    });
    let is_surveying = texts.running || streams.running;
    let context = Checks { overview, is_surveying, in_view, is_cancelled: *is_cancelled, set_cancelled };
    html! { <ContextProvider<Checks> {context}>{ children.clone() }</ContextProvider<Checks>> }
}

/// The shared results.
#[hook]
pub fn use_checks() -> Checks {
    use_context().expect("the root component provides the checks")
}

/// What the command must be told in order to use the schema of `choice`, or no schema. `None` until that is known.
#[hook]
pub fn use_schema_arguments(choice: Option<SchemaChoice>) -> Option<SchemaArguments> {
    let state = use_job(choice.map(FindSchemaArguments));
    (!state.running).then(|| state.answer.map(|answer| answer.output.clone()).unwrap_or_default())
}

/// Whether `is_running` has held for long enough that the last result must no longer pass for the current one.
#[hook]
pub fn use_lasting(is_running: bool) -> bool {
    let has_lasted = use_state_eq(|| false);
    let setter = has_lasted.setter();
    use_effect_with(is_running, move |&is_running| {
        setter.set(false);
        let timer = is_running.then(|| Timeout::new(NOTICEABLE_MS, move || setter.set(true)));
        move || drop(timer)
    });
    is_running && *has_lasted
}
