//! The Convert tab: JSON to XML and back, and XML to a table, as one types.

mod grid;
mod options;
mod output;
mod table;
mod verdict;

use xmlproof_protocol::Kind;
use xmlproof_protocol::convert::{Convert, Direction, SchemaRole};
use yew::prelude::*;

use self::options::ConvertOptions;
use self::output::OutputPane;
use self::table::TableView;
use crate::components::{FileEditor, ProblemList, Progress, Split, Verdict};
use crate::hooks::{use_command, use_job, use_problems, use_schema_arguments, use_store};

/// The Convert tab.
#[component]
pub fn ConvertTab() -> Html {
    let is_table = use_store().view.options.convert.settings.direction == Direction::ToTable;
    html! { if is_table { <TableView /> } else { <TextView /> } }
}

/// The conversions that give a text.
#[component]
fn TextView() -> Html {
    let store = use_store();
    let settings = store.view.options.convert.settings.clone();
    let (direction, kind) = (settings.direction, settings.direction.input());
    let path = store.shown(kind).filter(|_| store.shown_file(kind).is_some_and(|file| file.size() > 0));
    let schema = if kind == Kind::Document { store.schema_choice() } else { store.choice_for(kind) };
    let state = use_job(path.map(|path| Convert { path: path.into(), settings, schema }));
    let answer = state.answer.clone().filter(|answer| answer.job.settings.direction == direction);
    let problems = use_problems(&answer, |output| &output.diagnostics);

    let (tone, title, detail) = verdict::of(answer.as_deref(), &state, kind);
    // Half-typed input does not show whether the schema fits it, and the toolbar should not jump at each keystroke.
    let followed = use_mut_ref(|| true);
    match &answer {
        Some(answer) if answer.role != SchemaRole::Followed => *followed.borrow_mut() = false,
        Some(answer) if answer.text.is_some() => *followed.borrow_mut() = true,
        _ => {}
    }
    let follows_schema = *followed.borrow();
    let used = answer.as_ref().and_then(|answer| answer.entry.clone());
    let followed =
        used.as_deref().filter(|_| answer.as_ref().is_some_and(|answer| answer.role == SchemaRole::Followed));
    let arguments = use_schema_arguments(followed.map(|entry| store.choice_of(entry))).filter(|_| !state.running);
    use_command(arguments.map(|arguments| store.view.options.convert.command(&store, &arguments)));
    let way_back = answer.as_ref().and_then(|answer| answer.way_back.clone());
    let panes = html! {
        <Split id="convert-panes" first={html! { <FileEditor {kind} problems={problems.clone()} /> }}
            second={html! { <OutputPane {answer} busy={state.running} /> }} />
    };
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
            <ConvertOptions {follows_schema} {used} {way_back} />
            <Split id="convert-verdict" stacked=true percent={74} first={panes} second={verdict} />
        </>
    }
}
