//! The workspace's files, each document with its mark.

use xmlproof_diagnostics::wording::count;
use xmlproof_protocol::Kind;
use yew::prelude::*;

use super::file_row::{FileRow, NameField, RowAction};
use super::library::LibraryList;
use super::trash::TrashList;
use super::workspaces::Workspaces;
use super::{SwitcherProps, export};
use crate::browser::codemirror::{history_key, move_histories};
use crate::browser::disk::{self, Picker};
use crate::components::{Button, Dialog, Icon, Look};
use crate::hooks::{Notice, Saving, Store, use_checks, use_lasting, use_store};
use crate::state::{File, Workspace, file_name, is_within, tree};

#[derive(Clone, Copy, PartialEq)]
enum Open {
    Workspaces,
    Library,
    Trash,
}

#[component]
pub fn Sidebar(SwitcherProps { switcher }: &SwitcherProps) -> Html {
    let store = use_store();
    let checks = use_checks();
    let is_outdated = use_lasting(checks.is_surveying);
    let (toggled, redraw) = (use_mut_ref(Vec::new), use_force_update());
    let (naming, dialog) = (use_state(|| false), use_state(|| None));

    // One callback for all time, so that typing redraws no row.
    let on_action = use_memo((), |()| {
        let toggled = toggled.clone();
        store.spawn(async move |store, (path, action): (String, RowAction)| match action {
            RowAction::Show => store.update(|workspace| workspace.open(&path)),
            RowAction::Unfold(open) => {
                toggled.borrow_mut().push((path, open));
                redraw.force_update();
            }
            RowAction::Rename(to) => attempt(store, |workspace| rename(workspace, &path, &to)),
            RowAction::Download => download(store, &path).await,
            RowAction::Delete => delete(store, &path),
        })
    });
    let rows = tree::rows(&store, checks.shown(&store, Kind::Schema), &toggled.borrow()).into_iter().map(|row| {
        let mark = checks.overview.mark(&row.path).cloned();
        let key = row.path.clone();
        let is_streamed = store.files.get(&row.path).is_some_and(File::is_streamed);
        html! { <FileRow {key} {row} {mark} {is_streamed} on_action={(*on_action).clone()} /> }
    });

    let (named, start_naming, started) = (naming.setter(), naming.setter(), store.clone());
    let on_named = move |name: Option<String>| {
        named.set(false);
        name.into_iter().for_each(|name| attempt(&started, |workspace| workspace.start_file(&name)));
    };
    let setter = dialog.setter();
    let open = Callback::from(move |dialog| setter.set(dialog));
    let (on_close, switcher) = (open.reform(|()| None), switcher.clone());
    html! {
        <aside class="sidebar" aria-label="Workspace">
            <header>
                <button type="button" class="workspace-name" title={format!("Workspaces: {}", store.name())} aria-haspopup="dialog"
                    onclick={open.reform(|_| Some(Open::Workspaces))}>
                    <span>{ store.name() }</span>{ Icon::CHEVRON.html() }
                </button>
                <Button label="New file" icon={Icon::PLUS} look={Look::IconOnly} onclick={move |()| start_naming.set(true)} />
                <Button label="Add files" title="Add files or a zip" icon={Icon::UPLOAD} look={Look::IconOnly} onclick={|()| Picker::Files.open()} />
                <Button label="Add a folder" icon={Icon::FOLDER} look={Look::IconOnly} onclick={|()| Picker::Folder.open()} />
            </header>
            if *naming {
                <NameField initial="" on_done={on_named} />
            }
            <ul class={classes!("tree", is_outdated.then_some("outdated"))} aria-label="Files">{ for rows }</ul>
            <p class="drop-hint">{ "Drop files, a folder or a zip here" }</p>
            <div class="stores">
                <Button label="Library" title="Schema sets for every workspace" icon={Icon::BOOKS} onclick={open.reform(|()| Some(Open::Library))} />
                <Button label="Trash" icon={Icon::TRASH} onclick={open.reform(|()| Some(Open::Trash))} />
            </div>
            <footer>
                { Icon::LOCK.html() }
                <p><span class="saving">{ saving(&switcher.saving, store.files.streamed().count() as u64) }</span>{ "Nothing is uploaded" }</p>
                <Button label="Download all as a zip" icon={Icon::DOWNLOAD} look={Look::IconOnly} onclick={export::workspace_zip(&store)} />
            </footer>
            if *dialog == Some(Open::Workspaces) {
                <Dialog title="Workspaces" {on_close}><Workspaces {switcher} /></Dialog>
            } else if *dialog == Some(Open::Library) {
                <Dialog title="Library" {on_close}><LibraryList /></Dialog>
            } else if *dialog == Some(Open::Trash) {
                <Dialog title="Trash" {on_close}><TrashList {switcher} /></Dialog>
            }
        </aside>
    }
}

fn saving(saving: &Saving, streamed: u64) -> String {
    match saving {
        Saving::NotNeeded => "Opened from a link".into(),
        Saving::Pending => "Saving in this browser".into(),
        Saving::Saved if streamed > 0 => format!("Saved, apart from {}", count(streamed, "file")),
        Saving::Saved => "Saved in this browser".into(),
        Saving::Deleted | Saving::Failed(_) => "Not saved".into(),
    }
}

fn attempt(store: &Store, change: impl FnOnce(&mut Workspace) -> Result<(), String>) {
    if let Err(reason) = store.update(change) {
        store.notify(Notice::failed(reason));
    }
}

fn rename(workspace: &mut Workspace, from: &str, to: &str) -> Result<(), String> {
    let to = workspace.rename(from, to)?;
    move_histories(&history_key(workspace, from), &history_key(workspace, &to));
    Ok(())
}

async fn download(store: &Store, place: &str) {
    let files = &store.latest().files;
    match files.get(place) {
        Some(file) => disk::download_file(place, file),
        None => export::zip(store, file_name(place), &files.filtered(|path, _| is_within(path, place))).await,
    }
}

fn delete(store: &Store, place: &str) {
    if let Some(id) = store.update(|workspace| workspace.delete(place)) {
        store.notify(store.trashed(format!("Moved `{place}` to the trash."), id));
    }
}
