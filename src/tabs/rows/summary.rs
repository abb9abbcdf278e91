//! The verdict on all rows, with the commonest errors.

use xmlproof_diagnostics::wording::all_of;
use xmlproof_protocol::rows::{Cause, Obstacle, Route, Routed, Routing};
use yew::prelude::*;

use super::grouped;
use crate::components::{ProblemList, Progress, Tone, Verdict, prose};
use crate::hooks::JobState;
use crate::state::{Problems, file_name};

/// `on_pick` hears the number of a row to show.
pub fn summary(state: &JobState<Route>, problems: &Problems, on_pick: &Callback<u64>) -> Html {
    let (tone, title, detail) = match (&state.answer, &state.failure) {
        (Some(answer), _) if state.progress.is_none() => verdict(answer),
        (_, Some(reason)) => (Tone::Unsure, "Could not check".into(), format!("The engine stopped: {reason}")),
        _ if state.running => (Tone::Idle, "Routing".into(), String::new()),
        _ => (Tone::Idle, "No rows".into(), "Paste or drop rows that have XML in one field.".into()),
    };
    let routed = state.answer.as_ref().and_then(|answer| answer.routed.as_ref().ok());
    html! {
        <Verdict {tone} {title} {detail} busy={state.running}>
            if state.progress.is_some() {
                <Progress label="Routing" share={state.progress} />
            }
            if !problems.diagnostics.is_empty() {
                <ProblemList problems={problems.clone()} />
            }
            if let Some(Routed { causes, .. }) = routed.filter(|routed| !routed.causes.is_empty()) {
                <h3 class="causes-title">{ "Commonest errors" }</h3>
                <ul class="causes" aria-label="Commonest errors">{ for causes.iter().map(|one| cause(one, on_pick)) }</ul>
            }
        </Verdict>
    }
}

fn verdict(routing: &Routing) -> (Tone, String, String) {
    let schema = file_name(routing.entry.as_deref().unwrap_or_default());
    let Routed { valid, rejected, array, .. } = match &routing.routed {
        Ok(routed) => routed,
        Err(obstacle) => {
            let reason = match obstacle {
                Obstacle::NoSchema => "Paste an XSD on the Validate tab first.".into(),
                Obstacle::Undeclared => {
                    "No schema here declares the root element of the XML in these rows. Add it.".into()
                }
                Obstacle::SeveralSchemas => "Several schemas could be meant. Pick the entry schema.".into(),
                Obstacle::BrokenSchema => format!("`{schema}` has errors."),
                Obstacle::BrokenRules => {
                    "The rules for these rows have mistakes. Mend them or switch them off on the Validate tab.".into()
                }
                Obstacle::NoField if routing.fields.is_empty() => {
                    "These are not JSON Lines, a JSON array or CSV.".into()
                }
                Obstacle::NoField => "No field looks like XML. Pick the one to check.".into(),
                Obstacle::Unreadable => "The rows cannot be read.".into(),
            };
            return (Tone::Unsure, "Could not check".into(), reason);
        }
    };
    // A warning says that something was not checked, or may be missing.
    let tone = if rejected.count > 0 {
        Tone::Bad
    } else if routing.diagnostics.is_empty() {
        Tone::Good
    } else {
        Tone::Unsure
    };
    let array = array.as_ref().map(|path| format!("in `{path}`, ")).unwrap_or_default();
    let title = format!("{} valid, {} rejected", grouped(valid.count), grouped(rejected.count));
    let encoding = routing.encoding.as_ref().map(|name| format!(", read as {name}")).unwrap_or_default();
    let rules = routing.rules.iter().map(|(path, _)| file_name(path));
    (
        tone,
        title,
        format!(
            "{array}against {}{encoding}",
            all_of([schema].into_iter().chain(rules).map(|name| format!("`{name}`")))
        ),
    )
}

fn cause(&Cause { count, row, ref message }: &Cause, on_pick: &Callback<u64>) -> Html {
    html! {
        <li>
            <button type="button" title={format!("Show row {row}")} onclick={on_pick.reform(move |_| row)}>
                <span class="count">{ grouped(count) }</span>{ " " }<span>{ prose(message) }</span>
            </button>
        </li>
    }
}
