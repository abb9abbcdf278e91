//! The buttons that write a document from the schema, and a schema from the documents. Both add files and replace none.

use xmlproof_diagnostics::wording::{all_of, count, quote};
use xmlproof_protocol::Kind;
use xmlproof_protocol::edit::{Infer, Inferred, Sample, Sampled};
use yew::prelude::*;

use crate::components::{Button, Dialog, Icon, TextField};
use crate::hooks::{Notice, Store, use_store};
use crate::state::file_name;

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
    let job = Sample { schema: store.latest().schema_choice(), root };
    let Some(Sampled { text, schema, root, other_roots }) = store.attempt(&job, "Could not make a valid sample").await
    else {
        return;
    };
    store.update(|workspace| workspace.add_sample(&text, &schema));
    let notice = Notice::done(format!("Added a valid `<{root}>`, made from `{}`.", file_name(&schema)));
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
    let before = store.latest();
    let Some(path) = before.shown(Kind::Document).map(str::to_owned) else { return };
    let job = Infer { path, samples: before.view.options.schemas.samples.clone() };
    let inferred = store.attempt(&job, "Could not infer a schema").await.filter(|_| store.latest().id == before.id);
    let Some(Inferred { files, documents, malformed }) = inferred else { return };
    store.update(|workspace| {
        if !documents.contains(&job.path) {
            documents.iter().take(1).for_each(|first| workspace.show(first));
        }
        workspace.add_inferred(&files, &documents);
    });
    let done = format!("Added a schema inferred from {}.", count(documents.len() as u64, "document"));
    store.notify(match all_of(malformed.iter().map(|path| quote(path))) {
        names if names.is_empty() => Notice::done(done),
        names => Notice::failed(format!("{done} Left out, as not well-formed: {names}.")),
    });
}

fn is_blank(store: &Store, kind: Kind) -> bool {
    store.shown_file(kind).is_none_or(|file| file.size() == 0)
}
