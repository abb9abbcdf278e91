//! The schema sets that every workspace can use.

use xmlproof_diagnostics::wording::{count, quote};
use xmlproof_protocol::Kind;
use yew::prelude::*;

use crate::browser::hosted::Hosted;
use crate::components::{Button, Icon, Look, TextField};
use crate::hooks::{Notice, Store, library, use_saved, use_store};
use crate::state::library::SchemaSet;

#[component]
pub fn LibraryList() -> Html {
    let (store, saved) = (use_store(), use_saved());
    let (name, hosted) = (use_state(|| store.name().to_owned()), use_state(Vec::new));
    let setter = hosted.setter();
    let list_hosted = store.spawn(async move |_, ()| setter.set(Hosted::list().await));
    use_effect_with((), move |()| list_hosted.emit(()));

    let kept = saved.heads.iter().filter(|head| !head.is_deleted).filter_map(|head| {
        let (set, id, name) = (head.set.as_ref()?, head.id.clone(), head.name.clone());
        let origin = if set.hosted_version.is_some() { ", from this site" } else { "" };
        let summary = format!("{}{origin}", count(set.fingerprints.len() as u64, "file"));
        let take = store.spawn(async move |store, ()| take(store, &id, &name).await);
        let delete = html! {
            <Button label={format!("Delete {}", head.name)} icon={Icon::TRASH} look={Look::IconOnly} onclick={saved.set_deleted(head, true)} />
        };
        Some(row(&head.name, &summary, take, delete))
    });
    let is_new = |hosted: &&Hosted| !saved.heads.iter().any(|head| head.id == hosted.id() && !head.is_deleted);
    let offered = hosted.iter().filter(is_new).map(|hosted| {
        let wanted = hosted.clone();
        let fetch = store.spawn(async move |store, ()| {
            library::fetch(store, &wanted).await;
            take(store, &wanted.id(), wanted.name()).await;
        });
        row(hosted.name(), "On this site", fetch, Html::default())
    });
    let rows: Vec<Html> = kept.chain(offered).collect();

    let (given, refresh, setter) = (name.trim().to_owned(), saved.refresh.clone(), name.setter());
    let keep = store.spawn(async move |store, ()| {
        library::keep(store, &given, &store.latest().files).await;
        refresh.emit(());
    });
    html! {
        <>
            <p class="note">{ "A document that you add to any workspace finds its schema here, by its root element, and is offered the rules for it." }</p>
            if store.shown(Kind::Schema).or(store.shown(Kind::Rules)).is_some() {
                <div class="dialog-field">
                    <TextField label="Name" value={(*name).clone()} onchange={move |name| setter.set(name)} />
                    <Button label={if store.shown(Kind::Rules).is_some() { "Keep this workspace’s schemas and rules" } else { "Keep this workspace’s schemas" }} icon={Icon::PLUS} look={Look::Outlined} onclick={keep}
                        disabled={name.trim().is_empty()} />
                </div>
            } else if rows.is_empty() {
                <p class="note">{ "It is empty. Add schemas to a workspace, then keep them here." }</p>
            }
            <ul class="saved" aria-label="Schema sets">{ for rows }</ul>
        </>
    }
}

fn row(name: &str, summary: &str, take: Callback<()>, delete: Html) -> Html {
    html! {
        <li>
            <div class="card"><strong>{ name }</strong>{ " " }<span class="summary">{ summary }</span></div>
            <Button label="Use" title={format!("Copy {name} into this workspace")} look={Look::Outlined} class="closes" onclick={take} />
            { delete }
        </li>
    }
}

async fn take(store: &Store, id: &str, name: &str) {
    let Some(files) = library::load(id).await else { return };
    if SchemaSet::of(&files).fingerprints.is_subset(&SchemaSet::of(&store.latest().files.schema_set()).fingerprints) {
        return store.notify(Notice::done(format!("This workspace already has {}.", quote(name))));
    }
    store.update(|workspace| {
        if !workspace.supply(&[&files]) {
            workspace.use_set(name, &files);
        }
    });
    store.notify(Notice::done(format!("Added {} from the library.", quote(name))));
}
