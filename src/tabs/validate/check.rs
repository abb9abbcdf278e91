//! Keeps the shown document checked: as it is typed, or streamed with progress when it is too large to edit.

use std::rc::Rc;

use xmlproof_protocol::rules::RuleSetState;
use xmlproof_protocol::validate::{Check, CheckStream, Checked, Outcome};
use xmlproof_protocol::{Kind, SchemaChoice};
use yew::prelude::*;

use crate::hooks::{use_checks, use_job, use_store};
use crate::state::summary::summary;
use crate::state::{Files, Problems};

/// Where the check stands.
#[derive(Clone, Default, PartialEq)]
pub enum Stage {
    /// There is no verdict on this document yet.
    #[default]
    Starting,
    /// This share of a large document has been read.
    Streaming(Option<f64>),
    Cancelled,
    /// A link named the schemas `wanted`. The problems are the sender's, if the verdict of the sender is here.
    Waiting {
        wanted: String,
        verdict: Option<String>,
    },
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
    /// The schemas that declare the document's root, unless one was picked.
    pub candidates: Vec<String>,
    /// Every rule set, and how it stands to the document.
    pub rule_sets: Rc<[RuleSetState]>,
    /// Those of the check, then those of a schema or rule file that is shown and had no say.
    pub problems: Problems,
}

#[hook]
pub fn use_check() -> CheckState {
    let (store, checks) = (use_store(), use_checks());
    let choice = store.schema_choice();
    let streamed = store.shown_file(Kind::Document).is_some_and(|file| file.text().is_none());

    let live = use_job((!streamed).then(|| Check(choice.clone())));
    let stream = use_job((streamed && !checks.is_cancelled).then(|| CheckStream(choice.clone())));
    // The verdict on another document says nothing of this one.
    let answers = (
        live.answer.filter(|answer| answer.job.0.document == choice.document),
        stream.answer.filter(|answer| answer.job.0.document == choice.document),
    );
    let rule_file = store.in_view(Kind::Rules).map(str::to_owned);
    let ended = use_memo((answers, rule_file), |((live, stream), rule_file)| {
        let live = live.as_ref().map(|answer| ended(answer, &answer.job.0, &answer.files, rule_file.as_deref()));
        live.or_else(|| stream.as_ref().map(|answer| ended(answer, &answer.job.0, &answer.files, rule_file.as_deref())))
    });

    let state = match (live.failure.or(stream.failure), &*ended) {
        _ if streamed && checks.is_cancelled => at(Stage::Cancelled),
        _ if stream.running => at(Stage::Streaming(stream.progress)),
        (Some(reason), _) => at(Stage::Failed(reason)),
        (None, ended) => ended.clone().unwrap_or_default(),
    };
    let senders =
        use_memo((store.view.missing.clone(), store.files.clone(), choice.document), |(missing, files, document)| {
            let (missing, document) = missing.as_ref().zip(document.as_ref())?;
            let found = missing
                .findings
                .as_ref()
                .and_then(|found| Some((found.verdict.clone(), found.in_file(document, files)?)));
            let (verdict, problems) = found.unzip();
            Some(CheckState {
                problems: problems.unwrap_or_default(),
                ..at(Stage::Waiting { wanted: missing.wanted(), verdict })
            })
        });
    // The sender's findings stand in only for as long as the reader has nothing to check with.
    let has_verdict = matches!(
        state.stage,
        Stage::Ended { outcome: Outcome::Valid | Outcome::Invalid | Outcome::SeveralSchemas, .. }
    );
    // Without the sender's rules, a schema alone would pass a document that the sender saw refused.
    let lacks_rules = store.view.missing.as_ref().is_some_and(|missing| missing.has_rules())
        && !state.rule_sets.iter().any(|set| set.is_for_document);
    let state = (*senders).clone().filter(|_| !has_verdict || lacks_rules).unwrap_or(state);
    CheckState { busy: live.running || stream.running, ..state }
}

fn at(stage: Stage) -> CheckState {
    CheckState { stage, ..CheckState::default() }
}

fn ended(checked: &Checked, choice: &SchemaChoice, files: &Files, rule_file: Option<&str>) -> CheckState {
    let (title, reason) = summary(checked, choice.document.as_deref());
    let aside = checked.aside.iter().filter(|found| found.is_error() && !checked.diagnostics.contains(found));
    // A mistake in one file of a set often shows in another.
    let sets_in_view =
        || checked.rule_sets.iter().filter(|set| set.files.iter().any(|file| Some(&**file) == rule_file));
    let in_rules = checked
        .in_rule_files
        .iter()
        .filter(|found| sets_in_view().any(|set| set.files.iter().any(|file| **file == *found.location.file)));
    let mut problems = Problems::new(files, checked.diagnostics.iter().chain(aside).chain(in_rules));
    problems.excerpts = checked.excerpts.as_slice().into();
    CheckState {
        entry: checked.schemas.first().cloned(),
        candidates: checked.candidates.clone(),
        rule_sets: checked.rule_sets.as_slice().into(),
        problems,
        ..at(Stage::Ended { outcome: checked.outcome, title, reason: reason.into() })
    }
}
