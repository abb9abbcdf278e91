//! The Rows tab: rows sorted by whether their XML is valid.

mod inspector;
mod list;
mod summary;

use xmlproof_diagnostics::Setting;
use xmlproof_protocol::rows::Route;
use xmlproof_protocol::{Bytes, Kind};
use yew::prelude::*;

use self::inspector::Inspector;
use self::list::RowList;
use self::summary::summary;
use crate::components::{Checkbox, FileEditor, SchemaPicker, Select, Split, TextField, Toolbar};
use crate::hooks::{use_command, use_job, use_problems, use_schema_arguments, use_store};
use crate::state::File;

/// The Rows tab.
#[component]
pub fn RowsTab() -> Html {
    let store = use_store();
    let file = store.shown(Kind::Rows).zip(store.shown_file(Kind::Rows)).filter(|(_, file)| file.size() > 0);
    let saved = use_memo(file.map(|(_, file)| file.clone()), |file| {
        file.as_ref().filter(|file| file.differs_from_text()).and_then(File::bytes).map(Bytes)
    });
    let state = use_job(file.map(|(path, _)| Route {
        path: path.into(),
        saved: (*saved).clone(),
        field: store.view.options.rows.field.clone(),
        array: store.view.options.rows.array.clone(),
        no_header: store.view.options.rows.no_header,
        schema: store.choice_for(Kind::Rows),
    }));
    let answer = state.answer.clone();
    let problems = use_problems(&answer, |output| &output.diagnostics);
    let underlined =
        use_problems(
            &answer,
            |output| if output.broken_rows.is_empty() { &output.diagnostics } else { &output.broken_rows },
        );
    let field = answer.as_ref().and_then(|answer| answer.field.clone());
    let routing = answer.as_deref().map(|answer| &answer.output);
    let used = routing.and_then(|routing| routing.entry.clone());
    let arguments =
        use_schema_arguments(used.as_deref().map(|entry| store.choice_of(entry))).filter(|_| !state.running);
    use_command(arguments.map(|arguments| store.view.options.rows.command(&store, routing, &arguments)));

    // The row that was clicked, and the rejected row that is shown for it.
    let (wanted, shown) = (use_state_eq(|| 0), use_state_eq(|| None));
    let on_pick = Callback::from({
        let wanted = wanted.setter();
        move |row| wanted.set(row)
    });
    let on_show = Callback::from({
        let shown = shown.setter();
        move |row| shown.set(row)
    });

    let names = answer.iter().flat_map(|answer| &answer.fields);
    let options: Vec<_> = names.map(|name| (Some(name.clone()), AttrValue::from(name.clone()))).collect();
    // A control stays while it is set, so that it can be unset.
    let chosen = &store.view.options.rows;
    let found_array = answer.as_ref().and_then(|answer| answer.routed.as_ref().ok()?.array.clone());
    let is_array_wanted = problems.diagnostics.iter().any(|problem| problem.setting == Some(Setting::Rows));
    let actions = html! {
        <>
            if found_array.is_some() || is_array_wanted || !chosen.array.is_empty() {
                <TextField label="Array" placeholder={found_array.unwrap_or_default()} value={chosen.array.clone()}
                    onchange={store.on(|workspace, path| workspace.view.options.rows.array = path)} />
            }
            if chosen.no_header || answer.as_ref().is_some_and(|answer| answer.is_csv) {
                <Checkbox label="No header" checked={chosen.no_header}
                    onchange={store.on(|workspace, is_set| workspace.view.options.rows.no_header = is_set)} />
            }
            if !options.is_empty() {
                <Select<Option<String>> label="Field" {options} value={field}
                    onchange={store.on(|workspace, field| workspace.view.options.rows.field = field)} />
            }
        </>
    };
    let input = html! {
        <Split id="rows-input" percent={60} first={html! { <FileEditor kind={Kind::Rows} {actions} problems={underlined} /> }}
            second={summary(&state, &problems, &on_pick)} />
    };
    let route = answer.as_ref().filter(|answer| answer.routed.is_ok()).map(|answer| answer.job.clone());
    let rejected = html! {
        <Split id="rows-rejected" percent={47} first={html! { <RowList answer={answer.clone()} busy={state.running} {on_pick} selected={*shown} /> }}
            second={html! { <Inspector {route} row={*wanted} {on_show} /> }} />
    };
    let outputs = html! { <Split id="rows-outputs" percent={28} first={html! { <RowList {answer} busy={state.running} /> }} second={rejected} /> };
    html! {
        <>
            if store.shown(Kind::Schema).is_some() {
                <Toolbar><SchemaPicker input={Kind::Rows} {used} /></Toolbar>
            }
            <Split id="rows" stacked=true percent={40} first={input} second={outputs} />
        </>
    }
}

/// `number` with its thousands set apart.
fn grouped(number: u64) -> String {
    if number < 1_000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1_000), number % 1_000) }
}
