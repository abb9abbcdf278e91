//! The Validate tab: a schema and a document side by side, over the verdict and its problems.

mod check;
mod options;
mod results;

use xmlproof_protocol::edit::{Infer, Sample};
use xmlproof_protocol::{Kind, SchemaChoice};
use yew::prelude::*;

use crate::assist::Diagram;
use crate::components::{Button, FileEditor, Icon, Pane, Segmented, Split};
use crate::hooks::{Store, use_store};
use crate::state::{File, Problems};
use check::use_check;
use results::Results;

/// The Validate tab.
#[component]
pub fn ValidateTab() -> Html {
    let store = use_store();
    let check = use_check();
    let editors = html! {
        <Split id="validate-editors" first={schema_pane(&store, check.in_schema.clone())}
            second={document_pane(&store, check.problems.clone())} />
    };
    html! { <Split id="validate" stacked=true percent=72 first={editors} second={html! { <Results {check} /> }} /> }
}

fn schema_pane(store: &Store, problems: Problems) -> Html {
    let diagram = store.view.options.validate.diagram;
    let actions = html! {
        <>
            <Segmented<bool> label="View of the schema" value={diagram}
                options={vec![(false, "Source".into()), (true, "Diagram".into())]}
                onchange={store.on(|workspace, diagram| workspace.view.options.validate.diagram = diagram)} />
            <Button label="Sample" title="Make a valid document from this schema" icon={Icon::SPARK} class="shrinks"
                disabled={is_blank(store, Kind::Schema)} onclick={store.spawn(async |store, ()| sample(store).await)} />
        </>
    };
    if diagram {
        html! { <Pane title={Kind::Schema.label()} {actions}><Diagram /></Pane> }
    } else {
        html! { <FileEditor kind={Kind::Schema} {problems} {actions} /> }
    }
}

fn document_pane(store: &Store, problems: Problems) -> Html {
    let actions = html! {
        <Button label="Infer XSD" title="Write a schema from the documents that have this root element" icon={Icon::SPARK}
            class="shrinks" disabled={is_blank(store, Kind::Document)} onclick={store.spawn(async |store, ()| infer(store).await)} />
    };
    html! { <FileEditor kind={Kind::Document} {problems} {actions} /> }
}

fn is_blank(store: &Store, kind: Kind) -> bool {
    store.shown_file(kind).is_none_or(|file| file.size() == 0)
}

async fn sample(store: &Store) {
    let choice = SchemaChoice { document: None, ..store.latest().schema_choice() };
    if let Some(text) = store.write(&Sample(choice), "Could not make a valid sample").await {
        store.update(|workspace| workspace.create("sample.xml", File::new(Kind::Document, &text)));
    }
}

async fn infer(store: &Store) {
    let Some(document) = store.latest().shown(Kind::Document).map(str::to_owned) else { return };
    if let Some(text) = store.write(&Infer(document), "Could not infer a schema").await {
        store.update(|workspace| workspace.create("inferred.xsd", File::new(Kind::Schema, &text)));
    }
}
