//! The buttons that write a document from the schema, and a schema from the documents. Both add files and replace none.

use xmlproof_diagnostics::wording::count;
use xmlproof_protocol::edit::{Infer, Inferred, Sample, Sampled};
use xmlproof_protocol::{Kind, SchemaChoice};
use yew::prelude::*;

use crate::components::{Button, Dialog, Icon, TextField};
use crate::hooks::{Notice, Store, use_store};
use crate::state::File;

const ROOTS_LISTED: usize = 60;

#[component]
pub fn SampleButton() -> Html {
    let store = use_store();
    let offered = use_state(Vec::<String>::new);
    let setter = offered.setter();
    let offer = Callback::from(move |roots| setter.set(roots));
    let on_close = offer.reform(|()| Vec::new());
    let make = store.spawn(async move |store, root| sample(store, root, &offer).await);
    let on_pick = make.reform(Some);
    html! {
        <>
            <Button label="Sample" title="Make a valid document from this schema" icon={Icon::SPARK} class="shrinks"
                disabled={is_blank(&store, Kind::Schema)} onclick={make.reform(|()| None)} />
            if !offered.is_empty() {
                <Dialog title="Root of the sample" {on_close}><RootChoice roots={(*offered).clone()} {on_pick} /></Dialog>
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct RootChoiceProps {
    roots: Vec<String>,
    on_pick: Callback<String>,
}

#[component]
fn RootChoice(RootChoiceProps { roots, on_pick }: &RootChoiceProps) -> Html {
    let search = use_state(String::new);
    let wanted = search.trim().to_lowercase();
    let found: Vec<_> = roots.iter().filter(|root| root.to_lowercase().contains(&wanted)).collect();
    let choices = found.iter().take(ROOTS_LISTED).map(|&root| {
        let chosen = root.clone();
        html! { <li><button type="button" class="card closes" onclick={on_pick.reform(move |_| chosen.clone())}>{ root }</button></li> }
    });
    let (setter, listed) = (search.setter(), found.len().min(ROOTS_LISTED));
    html! {
        <>
            <div class="dialog-field">
                <TextField label="Find" value={(*search).clone()} placeholder="element" onchange={move |text| setter.set(text)} />
            </div>
            <p class="note">{ format!("{listed} of {}", count(roots.len() as u64, "element")) }</p>
            <ul class="cards">{ for choices }</ul>
        </>
    }
}

async fn sample(store: &Store, root: Option<String>, offer: &Callback<Vec<String>>) {
    let job = Sample { schema: SchemaChoice { document: None, ..store.latest().schema_choice() }, root };
    let Some(Sampled { text, root, other_roots }) = store.attempt(&job, "Could not make a valid sample").await else {
        return;
    };
    store.update(|workspace| workspace.create("sample.xml", File::new(Kind::Document, &text)));
    let notice = Notice::done(format!("Added a valid `<{root}>`."));
    store.notify(if other_roots.is_empty() {
        notice
    } else {
        notice.with_action("Another root", offer.reform(move |()| other_roots.clone()))
    });
}

#[component]
pub fn InferButton() -> Html {
    let store = use_store();
    let running = use_state(|| false);
    let set_running = running.setter();
    let onclick = store.spawn(async move |store, ()| {
        set_running.set(true);
        infer(store).await;
        set_running.set(false);
    });
    html! {
        <Button label="Infer XSD" title="Write a schema from the documents that have this root element" icon={Icon::SPARK}
            class="shrinks" disabled={*running || is_blank(&store, Kind::Document)} {onclick} />
    }
}

async fn infer(store: &Store) {
    let Some(document) = store.latest().shown(Kind::Document).map(str::to_owned) else { return };
    if let Some(Inferred { files, documents }) = store.attempt(&Infer(document), "Could not infer a schema").await {
        store.update(|workspace| workspace.add_schemas("inferred", &files));
        store.notify(Notice::done(format!("Added a schema inferred from {}.", count(documents, "document"))));
    }
}

fn is_blank(store: &Store, kind: Kind) -> bool {
    store.shown_file(kind).is_none_or(|file| file.size() == 0)
}
