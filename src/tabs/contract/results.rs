//! The verdict of the Contract tab, and the views below it.

use std::rc::Rc;

use xmlproof_diagnostics::wording::count;
use xmlproof_protocol::Kind;
use xmlproof_protocol::contract::{Import, Imported, Outcome, Tested, View};
use yew::prelude::*;

use super::checks::QuietChecks;
use super::records::{DownloadRecords, RecordTables};
use super::testing::Testing;
use crate::components::{
    CopyButton, DownloadButton, Editor, Empty, Language, Look, ProblemList, Progress, Segmented, Tone, Verdict,
};
use crate::hooks::{Answer, use_store};
use crate::state::{Problems, Text};

#[derive(Properties, PartialEq)]
pub struct ResultsProps {
    /// The import of the schema, if there is one.
    pub imported: Option<Rc<Answer<Import>>>,
    pub testing: Testing,
    pub view: View,
}

#[component]
pub fn Results(ResultsProps { imported, testing, view }: &ResultsProps) -> Html {
    let store = use_store();
    let flawed = imported.clone().filter(|imported| !imported.flaws.is_empty());
    let is_following = store.shown(Kind::Contract).is_none();
    let problems = use_memo(
        (imported.clone(), testing.answer.clone(), *view, is_following),
        |(imported, tested, view, is_following)| {
            let flaws = imported.as_ref().map_or(&[][..], |imported| &imported.flaws);
            match (imported, tested) {
                (Some(imported), _) if *view == View::Losses => Problems::new(&imported.files, &imported.losses),
                (Some(imported), _) if !flaws.is_empty() && (*is_following || tested.is_none()) => {
                    Problems::new(&imported.files, flaws)
                }
                (_, Some(tested)) if *view == View::Xsd && tested.outcome != Outcome::BrokenContract => {
                    Problems::new(&tested.files, &tested.export_problems)
                }
                (_, Some(tested)) => Problems::new(&tested.files, tested.problems.iter().chain(flaws)),
                _ => Problems::default(),
            }
        },
    );
    let problems = html! { <ProblemList problems={(*problems).clone()} /> };
    let (tone, title, detail) = verdict(testing, flawed.as_deref().map(|answer| &answer.output), is_following);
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
        (Some(tested), _, Some((_, language))) => html! {
            <>
                if *view == View::Xsd && !tested.export_problems.is_empty() {
                    <div class="export-problems">{ problems }</div>
                }
                <Editor label="Output" {language} text={output.clone()} />
            </>
        },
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
                    if let Some(tested) = tested.as_ref().filter(|tested| *view == View::Records && !tested.records.is_empty()) {
                        <DownloadRecords tested={tested.clone()} />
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

/// `flawed` is the import, if it has failed.
fn verdict(testing: &Testing, flawed: Option<&Imported>, is_following: bool) -> (Tone, &'static str, String) {
    if let Some(reason) = &testing.failure {
        return (Tone::Unsure, "Could not check", format!("The engine stopped: {reason}"));
    }
    let flaws = flawed.map(|Imported { flaws, data, .. }| {
        let is_in_xml = flaws.iter().any(|flaw| data.iter().any(|path| *path == *flaw.location.file));
        format!("The {} has {}", if is_in_xml { "XML" } else { "XSD" }, count(flaws.len() as u64, "error"))
    });
    if let Some(flaws) = flaws.as_ref().filter(|_| is_following) {
        return (Tone::Unsure, "Could not check", format!("{flaws}, so the contract cannot follow the XSD"));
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
    (tone, title, flaws.map_or_else(|| summary.clone(), |flaws| format!("{summary}. {flaws}")))
}
