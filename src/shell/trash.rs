//! What was deleted or replaced: files of the open workspace, and whole workspaces.

use xmlproof_diagnostics::wording::count;
use yew::prelude::*;

use super::SwitcherProps;
use super::workspaces::local_time;
use crate::components::{Button, Look};
use crate::hooks::{use_saved, use_store};
use crate::state::{DiscardReason, Discarded, Head, Trash, display_name};

#[component]
pub fn TrashList(SwitcherProps { switcher }: &SwitcherProps) -> Html {
    let (store, saved) = (use_store(), use_saved());
    let is_confirming = use_state(|| false);
    let workspaces: Vec<Head> = saved.heads.iter().filter(|head| head.is_deleted).cloned().collect();

    let file_rows = store.trash.items().iter().rev().map(|item| {
        let id = item.id;
        let (name, summary) = describe(item);
        row(format!("files {id}"), &name, &summary, store.on(move |workspace, ()| workspace.restore(id)))
    });
    let workspace_rows = workspaces.iter().map(|head| {
        let summary = format!(
            "{}, last changed {}",
            if head.set.is_some() { "Schema set" } else { "Workspace" },
            local_time(head.saved_at)
        );
        row(head.id.clone(), display_name(&head.name), &summary, saved.set_deleted(head, false))
    });
    let rows: Vec<Html> = file_rows.chain(workspace_rows).collect();

    let (switcher, purged, confirmed) = (switcher.clone(), saved.clone(), is_confirming.setter());
    let empty = store.spawn(async move |store, ()| {
        confirmed.set(false);
        purged.purge(store, &workspaces).await;
        store.update(|workspace| workspace.trash = Trash::default());
        switcher.retry_saving();
    });
    let ask = is_confirming.setter();
    html! {
        <>
            <p class="note">
                { if rows.is_empty() { "The trash is empty." } else { "The earlier files of this workspace, and deleted workspaces and schema sets." } }
            </p>
            <ul class="saved" aria-label="Trash">{ for rows.iter().cloned() }</ul>
            if !rows.is_empty() {
                <div class="dialog-actions">
                    <Button label="Empty the trash" look={Look::Outlined} onclick={move |()| ask.set(true)} />
                    if *is_confirming {
                        <Button label={format!("Delete {} for good", count(rows.len() as u64, "item"))} look={Look::Outlined}
                            class="danger" onclick={empty} />
                    }
                </div>
            }
        </>
    }
}

fn describe(item: &Discarded) -> (String, String) {
    let files = count(item.files.iter().count() as u64, "file");
    let fate = if item.fate == DiscardReason::Deleted { "deleted" } else { "replaced" };
    let bytes: u64 = item.files.iter().map(|(_, file)| file.size()).sum();
    let streamed = item.files.streamed().next().map_or("", |_| ", kept until the page is closed");
    let name = Some(item.place()).filter(|place| !place.is_empty()).unwrap_or(&files).to_owned();
    (name, format!("{files} {fate}, {} KB{streamed}", bytes.div_ceil(1000)))
}

fn row(key: String, name: &str, summary: &str, onclick: Callback<()>) -> Html {
    html! {
        <li {key}>
            <div class="card"><strong>{ name }</strong>{ " " }<span class="summary">{ summary }</span></div>
            <Button label="Restore" title={format!("Restore {name}")} look={Look::Outlined} {onclick} />
        </li>
    }
}
