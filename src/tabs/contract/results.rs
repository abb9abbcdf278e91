//! The verdict of the Contract tab, and the views below it.

use std::rc::Rc;

use xmlproof_protocol::contract::{Import, Outcome, Tested, View};
use yew::prelude::*;

use super::checks::QuietChecks;
use super::records::RecordTables;
use super::testing::Testing;
use crate::components::{
    CopyButton, DownloadButton, Editor, Empty, Language, Look, ProblemList, Progress, Segmented, Tone, Verdict,
};
use crate::hooks::{Answer, use_store};
use crate::state::{Problems, Text};

#[derive(Properties, PartialEq)]
pub struct ResultsProps {
    /// The import that the contract follows, if it does.
    pub imported: Option<Rc<Answer<Import>>>,
    pub testing: Testing,
    pub view: View,
}

#[component]
pub fn Results(ResultsProps { imported, testing, view }: &ResultsProps) -> Html {
    let store = use_store();
    let problems = use_memo((imported.clone(), testing.answer.clone(), *view), |(imported, tested, view)| {
        match (imported, tested) {
            (Some(imported), _) if *view == View::Losses => Problems::new(&imported.files, &imported.losses),
            (Some(imported), _) if !imported.flaws.is_empty() => Problems::new(&imported.files, &imported.flaws),
            (_, Some(tested)) => Problems::new(&tested.files, &tested.problems),
            _ => Problems::default(),
        }
    });
    let problems = html! { <ProblemList problems={(*problems).clone()} /> };
    let has_flaws = imported.as_ref().is_some_and(|imported| !imported.flaws.is_empty());
    let (tone, title, detail) = verdict(testing, has_flaws);
    let tested = testing.answer.clone().filter(|tested| tested.outcome != Outcome::BrokenContract);
    let output = tested
        .as_ref()
        .filter(|tested| tested.job.view == *view && tested.sql.is_none())
        .and_then(|tested| tested.text.clone());
    let output = output.map(Text::from).unwrap_or_default();
    let download = match view {
        View::Xsd => Some(("contract.xsd", Language::Xml)),
        View::Json => Some(("report.json", Language::Json)),
        View::Junit => Some(("report.xml", Language::Xml)),
        View::Checks | View::Records | View::Losses => None,
    };
    let body = match (&tested, view, download) {
        (None, ..) | (_, View::Losses, _) => problems,
        (Some(_), _, Some((_, language))) => html! { <Editor label="Output" {language} text={output.clone()} /> },
        (Some(tested), View::Records, _) if tested.job.view != *view => html! {},
        (Some(tested), View::Records, _) if tested.records.is_empty() => {
            html! { <Empty><p>{ "No element of the XML files is named like a schema of the contract." }</p></Empty> }
        }
        (Some(tested), View::Records, _) => html! { <RecordTables tested={tested.clone()} /> },
        (Some(tested), ..) => html! { <>{ problems }<QuietChecks tested={tested.clone()} /></> },
    };
    // While a test runs, the report is of other files than those on the screen.
    let current = if testing.running { Text::default() } else { output };
    let losses = imported.as_ref().map_or(0, |imported| imported.losses.len());
    let mut options: Vec<(View, AttrValue)> = vec![(View::Checks, "Checks".into()), (View::Records, "Records".into())];
    options.extend((losses > 0).then(|| (View::Losses, format!("Not imported ({losses})").into())));
    options.extend(
        [(View::Xsd, "Export XSD"), (View::Json, "JSON"), (View::Junit, "JUnit")]
            .map(|(view, name)| (view, name.into())),
    );
    html! {
        <Verdict {tone} {title} {detail} busy={testing.running}>
            if tested.is_some() {
                <div class="result-views">
                    <Segmented<View> label="Show" {options} value={*view}
                        onchange={store.on(|workspace, view| workspace.view.options.contract.view = view)} />
                    if let Some((name, _)) = download {
                        <CopyButton label={format!("Copy {name}")} text={current.clone()} />
                        <DownloadButton label={format!("Download {name}")} look={Look::IconOnly} {name} text={current} />
                    }
                </div>
            }
            if let Some((label, share)) = testing.progress {
                <Progress {label} {share} />
            }
            { body }
        </Verdict>
    }
}

fn verdict(testing: &Testing, has_flaws: bool) -> (Tone, &'static str, String) {
    if let Some(reason) = &testing.failure {
        return (Tone::Unsure, "Could not check", format!("The engine stopped: {reason}"));
    }
    if has_flaws {
        return (Tone::Unsure, "Could not check", "The XSD has errors, so its contract may be incomplete".into());
    }
    let Some(Tested { outcome, summary, sql, .. }) = testing.answer.as_deref().map(|answer| &answer.output) else {
        let hint = if testing.running { "" } else { "Paste an XSD to get its contract, or paste a contract" };
        return (Tone::Idle, if testing.running { "Checking" } else { "No contract" }, hint.into());
    };
    let (tone, title) = match outcome {
        _ if sql.is_some() => return (Tone::Idle, "Checking", "The SQL rules have yet to run".into()),
        Outcome::BrokenContract | Outcome::Error => (Tone::Unsure, "Could not check"),
        Outcome::NoDocument => (Tone::Idle, "No XML"),
        Outcome::Failed => (Tone::Bad, "Invalid"),
        Outcome::Warning => (Tone::Unsure, "Valid with warnings"),
        Outcome::Passed => (Tone::Good, "Valid"),
    };
    (tone, title, summary.clone())
}
