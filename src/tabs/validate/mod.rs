//! The Validate tab: a schema or rules and a document side by side, over the verdict and its problems.

mod check;
mod filter;
mod generate;
mod lacking;
mod options;
mod overview;
mod query;
mod results;
mod rule_sets;

use xmlproof_protocol::Kind;
use yew::prelude::*;

use crate::assist::Diagram;
use crate::components::{Button, FileEditor, Look, Pane, Segmented, Split, long_name};
use crate::hooks::{Checks, Store, use_checks, use_command, use_schema_arguments, use_store};
use crate::state::file_name;
use crate::state::filter::Filter;
use check::{CheckState, use_check};
use generate::SampleButton;
use overview::AllResults;
use query::DocumentPane;
use results::Results;

/// The Validate tab.
#[component]
pub fn ValidateTab() -> Html {
    let (store, checks, check) = (use_store(), use_checks(), use_check());
    let arguments = use_schema_arguments(Some(store.schema_choice()));
    use_command(arguments.map(|arguments| store.view.options.validate.command(&store, &arguments)));
    let filter = use_state_eq(Filter::default);
    let shown = use_memo((check.problems.clone(), (*filter).clone()), |(problems, filter)| {
        filter.apply(problems, &check.rule_sets)
    });
    let controls = filter::controls(&check, shown.diagnostics.len(), &filter);
    let (is_clean, check) = (check.problems.diagnostics.is_empty(), CheckState { problems: (*shown).clone(), ..check });
    let document = html! { <DocumentPane problems={check.problems.clone()} /> };
    let editors =
        html! { <Split id="validate-editors" first={schema_pane(&store, &checks, &check)} second={document} /> };
    let toolbar = options::toolbar(&store, &check);
    let results = if store.view.shows_all {
        html! { <AllResults /> }
    } else {
        html! { <Results {check} {controls} {is_clean} /> }
    };
    html! { <>{ toolbar }<Split id="validate" stacked=true percent=57 first={editors} second={results} /></> }
}

fn schema_pane(store: &Store, checks: &Checks, check: &CheckState) -> Html {
    let (diagram, problems) = (store.view.options.validate.diagram, check.problems.clone());
    if store.in_view(Kind::Project).is_some() {
        let close = store.on(|workspace, ()| workspace.view.options.validate.project = false);
        return html! { <FileEditor kind={Kind::Project} {problems} actions={html! { <Button label="Back to the XSD" onclick={close} /> }} /> };
    }
    let rules = store.view.options.validate.rules;
    let layers = html! {
        <Segmented<bool> label="Schema or rules" value={rules} options={vec![(false, "XSD".into()), (true, "Rules".into())]}
            onchange={store.on(|workspace, rules| workspace.view.options.validate.rules = rules)} />
    };
    if rules {
        return html! { <FileEditor kind={Kind::Rules} {problems} heading={layers} /> };
    }
    let (entry, document) = (checks.in_view.entry.clone(), store.shown(Kind::Document).map(file_name));
    let is_unused = !checks.in_view.is_of_document && store.opened(Kind::Schema).is_some();
    let picked = entry.clone();
    let pick = store.on(move |workspace, ()| workspace.pick_for(Kind::Document, picked.as_deref()));
    let actions = html! {
        <>
            if let Some(document) = document.filter(|_| is_unused && entry.is_some()) {
                <Button label="Not in use" title={format!("This schema does not judge {document}. Click to use it")}
                    look={Look::Outlined} class="unused" onclick={pick} />
            }
            <Segmented<bool> label="View of the schema" value={diagram}
                options={vec![(false, "Source".into()), (true, "Diagram".into())]}
                onchange={store.on(|workspace, diagram| workspace.view.options.validate.diagram = diagram)} />
            <SampleButton />
        </>
    };
    if diagram {
        let detail = html! { <span class="file-name" title={entry.clone()}>{ long_name(file_name(entry.as_deref().unwrap_or_default())) }</span> };
        return html! { <Pane title={Kind::Schema.label()} heading={layers} {detail} {actions}><Diagram /></Pane> };
    }
    // A keystroke can take the root out of the schema, and a rival must not then take over.
    let judge = check.entry.clone().filter(|_| check.candidates.len() > 1 && !is_unused);
    let on_edit = store.on(move |workspace, ()| {
        if let Some((document, judge)) = workspace.shown(Kind::Document).map(str::to_owned).zip(judge.as_deref()) {
            workspace.pick(&document, Some(judge));
        }
    });
    html! { <FileEditor kind={Kind::Schema} heading={layers} {problems} {actions} {on_edit} /> }
}
