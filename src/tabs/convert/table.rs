//! The Convert tab when it makes one table of many documents.

use xmlproof_diagnostics::wording::{all_of, count, quote};
use xmlproof_protocol::Kind;
use xmlproof_protocol::table::{Tabulate, Tabulated};
use yew::prelude::*;

use super::grid::GridPane;
use super::options::{CommonOptions, named, set};
use crate::components::{FileEditor, ProblemList, Progress, Select, Split, Tone, Toolbar, Verdict};
use crate::hooks::{JobState, use_command, use_job, use_problems, use_schema_arguments, use_store};

/// The open document beside the table of all that are like it.
#[component]
pub fn TableView() -> Html {
    let (store, kind) = (use_store(), Kind::Document);
    let options = &store.view.options.convert;
    let path = store.shown(kind).filter(|_| store.shown_file(kind).is_some_and(|file| file.size() > 0));
    let state = use_job(path.map(|path| Tabulate {
        path: path.into(),
        record: options.settings.record.clone(),
        json_lines: options.settings.json_lines,
        schema: (!options.settings.ignore_schema).then(|| store.schema_choice()),
    }));
    let answer = state.answer.clone();
    let problems = use_problems(&answer, |output| &output.diagnostics);
    let grid = answer.as_ref().and_then(|answer| answer.grid.as_ref());
    let (record, used) =
        (grid.map(|grid| grid.record.clone()), answer.as_ref().and_then(|answer| answer.entry.clone()));
    let arguments =
        use_schema_arguments(used.as_deref().map(|entry| store.choice_of(entry))).filter(|_| !state.running);
    let documents = answer.as_ref().map_or(&[][..], |answer| &answer.documents);
    use_command(arguments.map(|arguments| options.table_command(documents, record.as_deref(), &arguments)));

    let names = grid.into_iter().flat_map(|grid| [&grid.record].into_iter().chain(&grid.other_records));
    let records: Vec<_> = names.map(|name| (Some(name.clone()), AttrValue::from(name.clone()))).collect();
    let panes = html! {
        <Split id="table-panes" percent={36} first={html! { <FileEditor {kind} problems={problems.clone()} /> }}
            second={html! { <GridPane answer={answer.clone()} busy={state.running} /> }} />
    };
    let (tone, title, detail) = verdict(&state);
    let verdict = html! {
        <Verdict {tone} {title} {detail} busy={state.running}>
            if state.progress.is_some() {
                <Progress label="Converting" share={state.progress} />
            }
            <ProblemList problems={problems.clone()} />
        </Verdict>
    };
    html! {
        <>
            <Toolbar>
                <CommonOptions {used} />
                if !records.is_empty() {
                    <Select<Option<String>> label="A row for each" options={records} value={record}
                        onchange={set(&store, |settings, record| settings.record = record)} />
                }
                <Select<bool> label="Download as" options={named([(false, "CSV"), (true, "JSON Lines")])}
                    value={options.settings.json_lines} onchange={set(&store, |settings, lines| settings.json_lines = lines)} />
            </Toolbar>
            <Split id="convert-verdict" stacked=true percent={74} first={panes} second={verdict} />
        </>
    }
}

fn verdict(state: &JobState<Tabulate>) -> (Tone, String, String) {
    let Some(Tabulated { documents, other_documents, grid, diagnostics, .. }) =
        state.answer.as_deref().map(|answer| &answer.output)
    else {
        return match &state.failure {
            Some(reason) => (Tone::Unsure, "Could not convert".into(), format!("The engine stopped: {reason}")),
            None if state.running => (Tone::Idle, "Converting".into(), String::new()),
            None => {
                (Tone::Idle, "Nothing to convert".into(), "Paste or drop XML documents to see them as a table.".into())
            }
        };
    };
    let Some(grid) = grid else {
        return (Tone::Bad, "Could not convert".into(), "Mend or remove each document that has errors.".into());
    };
    let mut detail = format!("from {}.", count(documents.len() as u64, "document"));
    if *other_documents > 0 {
        detail += &format!(" Not read: {} with another root element.", count(*other_documents, "document"));
    }
    if !grid.left_out.is_empty() {
        detail += &format!(
            " What repeats beside the rows is left out: {}.",
            all_of(grid.left_out.iter().map(|name| quote(name)))
        );
    }
    (if diagnostics.is_empty() { Tone::Good } else { Tone::Unsure }, count(grid.total, "row"), detail)
}
