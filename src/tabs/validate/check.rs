//! Keeps the shown document checked: as it is typed, or streamed with progress when it is too large to edit.

use std::rc::Rc;

use xmlproof_protocol::validate::{Check, CheckStream, Checked, Outcome};
use xmlproof_protocol::{Kind, SchemaChoice};
use yew::prelude::*;

use crate::hooks::{use_job, use_store};
use crate::state::summary::summary;
use crate::state::{Files, Problems};

/// Where the check stands.
#[derive(Clone, Default, PartialEq)]
pub enum Stage {
    /// There is no verdict yet.
    #[default]
    Starting,
    /// This share of a large document has been read.
    Streaming(Option<f64>),
    Cancelled,
    /// The engine stopped for this reason.
    Failed(Rc<str>),
    Ended {
        outcome: Outcome,
        title: &'static str,
        reason: AttrValue,
    },
}

#[derive(Clone, Default, PartialEq)]
pub struct CheckState {
    pub stage: Stage,
    /// Whether the text has changed since the verdict.
    pub busy: bool,
    pub entry: Option<String>,
    pub problems: Problems,
    /// What to underline in the shown schema.
    pub in_schema: Problems,
    /// Stops the check with `true`, and starts it afresh with `false`.
    pub set_cancelled: Callback<bool>,
}

#[hook]
pub fn use_check() -> CheckState {
    let store = use_store();
    let choice = store.schema_choice();
    let streamed = store.shown_file(Kind::Document).is_some_and(|file| file.text().is_none());
    let cancelled = use_state_eq(|| None::<SchemaChoice>);
    // Cancelling is about one check: the same file is checked again when it is added or opened anew.
    let resume = cancelled.setter();
    use_effect_with((choice.clone(), store.shown_file(Kind::Document).cloned()), move |_| resume.set(None));
    let wanted = cancelled.as_ref() != Some(&choice);

    let live = use_job((wanted && !streamed).then(|| Check(choice.clone())));
    let stream = use_job((wanted && streamed).then(|| CheckStream(choice.clone())));
    let ended = use_memo((live.answer.clone(), stream.answer.clone()), |(live, stream)| {
        let live = live.as_ref().map(|answer| ended(answer, &answer.job.0, &answer.files));
        live.or_else(|| stream.as_ref().map(|answer| ended(answer, &answer.job.0, &answer.files)))
    });

    let mut state = match (live.failure.or(stream.failure), &*ended) {
        _ if !wanted => at(Stage::Cancelled),
        _ if stream.running => at(Stage::Streaming(stream.progress)),
        (Some(reason), _) => at(Stage::Failed(reason)),
        (None, ended) => ended.clone().unwrap_or_default(),
    };
    state.busy = live.running || stream.running;
    let (setter, document) = (cancelled.setter(), choice.document.clone());
    state.set_cancelled = Callback::from(move |cancel: bool| setter.set(cancel.then(|| choice.clone())));
    use_entry_in_view(document, state.entry.clone().filter(|_| !state.busy));
    state
}

fn at(stage: Stage) -> CheckState {
    CheckState { stage, ..CheckState::default() }
}

fn ended(checked: &Checked, choice: &SchemaChoice, files: &Files) -> CheckState {
    let (title, reason) = summary(checked, choice.document.as_deref());
    let mut problems = Problems::new(files, &checked.diagnostics);
    problems.excerpts = checked.excerpts.as_slice().into();
    CheckState {
        entry: checked.schemas.first().cloned(),
        in_schema: if checked.aside.is_empty() { problems.clone() } else { Problems::new(files, &checked.aside) },
        problems,
        ..at(Stage::Ended { outcome: checked.outcome, title, reason: reason.into() })
    }
}

/// Shows the entry schema when the user turns to a document that has another one, or has not opened any schema.
#[hook]
fn use_entry_in_view(document: Option<String>, entry: Option<String>) {
    let store = use_store();
    let followed = use_mut_ref(|| None);
    use_effect(move || {
        let Some(entry) = entry else { return };
        let before = followed.replace(Some((document.clone(), entry.clone())));
        let turned = before.is_some_and(|before| before.0 != document && before.1 != entry);
        if turned || !store.latest().view.shown.contains_key(&Kind::Schema) {
            store.update(|workspace| workspace.view.shown.insert(Kind::Schema, entry));
        }
    });
}
