//! The verdict, and the problems behind it.

use xmlproof_protocol::Kind;
use xmlproof_protocol::validate::Outcome;
use yew::prelude::*;

use super::check::{CheckState, Stage};
use super::lacking::{NoSchema, candidates};
use super::overview::Scope;
use super::rule_sets::RuleOffers;
use crate::browser::disk::Picker;
use crate::components::{Button, Empty, Look, ProblemList, Progress, Tone, Verdict};
use crate::hooks::{use_checks, use_store};
use crate::state::summary::COULD_NOT_CHECK;

#[derive(Properties, PartialEq)]
pub struct ResultsProps {
    pub check: CheckState,
    /// The controls of the filter, which `check` has been through.
    pub controls: Html,
    /// Whether it had no problems before that.
    pub is_clean: bool,
}

#[component]
pub fn Results(ResultsProps { check, controls, is_clean }: &ResultsProps) -> Html {
    let (store, set_cancelled) = (use_store(), use_checks().set_cancelled);
    let (tone, title, detail): (_, _, AttrValue) = match &check.stage {
        Stage::Starting | Stage::Streaming(_) => (Tone::Idle, "Checking…", AttrValue::default()),
        Stage::Waiting { wanted, .. } => {
            (Tone::Unsure, COULD_NOT_CHECK, format!("to check it here, add the schemas of {wanted}").into())
        }
        Stage::Cancelled => (Tone::Unsure, COULD_NOT_CHECK, "the check was cancelled".into()),
        Stage::Failed(reason) => (Tone::Unsure, COULD_NOT_CHECK, format!("the engine stopped: {reason}").into()),
        Stage::Ended { outcome, title, reason } => (tone(*outcome), *title, reason.clone()),
    };
    let below = match &check.stage {
        Stage::Streaming(share) => html! {
            <Progress label="Reading the document" share={*share} on_cancel={set_cancelled.reform(|()| true)} />
        },
        Stage::Cancelled => html! {
            <Empty><Button label="Check again" look={Look::Outlined} onclick={set_cancelled.reform(|()| false)} /></Empty>
        },
        Stage::Failed(_) => html! { <Empty>{ "Your files are safe. The next edit starts a new engine." }</Empty> },
        Stage::Ended { outcome: Outcome::SeveralSchemas, .. } => candidates(&store, &check.candidates),
        Stage::Ended { outcome: Outcome::NoSchema, reason, .. } => {
            let messages = check.problems.diagnostics.iter().map(|found| found.message.as_str());
            html! { <NoSchema reason={format!("{reason} {}", String::from_iter(messages))} /> }
        }
        Stage::Waiting { .. } => html! {
            <div class="offers"><Button label="Add the schemas" look={Look::Outlined} onclick={|()| Picker::Files.open()} /></div>
        },
        Stage::Ended { outcome, .. } if *is_clean => {
            html! { <Empty>{ next_step(*outcome) }</Empty> }
        }
        Stage::Ended { .. } | Stage::Starting => Html::default(),
    };
    html! {
        <Verdict {tone} {title} {detail} busy={check.busy} actions={html! { <Scope /> }}>
            if let Stage::Waiting { verdict: Some(verdict), .. } = &check.stage {
                <h3 class="senders">{ "The sender’s findings, not checked here. " }<span>{ verdict }</span></h3>
            }
            { controls.clone() }
            <ProblemList problems={check.problems.clone()} />
            if let Stage::Ended { outcome: Outcome::Valid | Outcome::Invalid | Outcome::NoSchema, .. } = check.stage {
                <RuleOffers subject={format!("{} {} {}", store.shown(Kind::Document).unwrap_or_default(), check.entry.as_deref().unwrap_or_default(), check.rule_sets.len())} />
            }
            { below }
        </Verdict>
    }
}

pub const fn tone(outcome: Outcome) -> Tone {
    match outcome {
        Outcome::Valid => Tone::Good,
        Outcome::Invalid => Tone::Bad,
        Outcome::Unchecked | Outcome::BrokenSchema | Outcome::SeveralSchemas => Tone::Unsure,
        Outcome::NoDocument | Outcome::NoSchema | Outcome::Empty => Tone::Idle,
    }
}

const fn next_step(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::NoDocument => "Paste a document, or press Sample to make one from the schema.",
        Outcome::Empty => "Paste a schema and a document, or drop files, a folder or a zip.",
        _ => "No problems.",
    }
}
