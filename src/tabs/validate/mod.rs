//! The Validate tab: a schema and a document side by side, over the verdict and its problems.

mod check;
mod generate;
mod options;
mod results;

use xmlproof_protocol::Kind;
use xmlproof_protocol::validate::FindSchemaArguments;
use yew::prelude::*;

use crate::assist::Diagram;
use crate::components::{FileEditor, Pane, Segmented, Split};
use crate::hooks::{Store, use_command, use_job, use_store};
use crate::state::Problems;
use check::use_check;
use generate::{InferButton, SampleButton};
use results::Results;

/// The Validate tab.
#[component]
pub fn ValidateTab() -> Html {
    let store = use_store();
    let check = use_check();
    let entry = use_job(Some(FindSchemaArguments(store.schema_choice())));
    let found = entry.answer.as_ref().and_then(|answer| answer.schemas.first().map(String::as_str));
    use_command((!entry.running).then(|| store.view.options.validate.command(&store, found)));
    let document = html! {
        <FileEditor kind={Kind::Document} problems={check.problems.clone()} actions={html! { <InferButton /> }} />
    };
    let editors = html! {
        <Split id="validate-editors" first={schema_pane(&store, check.in_schema.clone())}
            second={document} />
    };
    html! { <Split id="validate" stacked=true percent=60 first={editors} second={html! { <Results {check} /> }} /> }
}

fn schema_pane(store: &Store, problems: Problems) -> Html {
    let diagram = store.view.options.validate.diagram;
    let actions = html! {
        <>
            <Segmented<bool> label="View of the schema" value={diagram}
                options={vec![(false, "Source".into()), (true, "Diagram".into())]}
                onchange={store.on(|workspace, diagram| workspace.view.options.validate.diagram = diagram)} />
            <SampleButton />
        </>
    };
    if diagram {
        html! { <Pane title={Kind::Schema.label()} {actions}><Diagram /></Pane> }
    } else {
        html! { <FileEditor kind={Kind::Schema} {problems} {actions} /> }
    }
}
