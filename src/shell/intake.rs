//! Takes in the files that the user drops anywhere on the page, or picks.

use xmlproof_diagnostics::wording::count;
use xmlproof_protocol::Kind;
use xmlproof_protocol::edit::{Open, Opened};
use yew::prelude::*;

use super::LibraryProps;
use crate::browser::disk::{Incoming, Picker};
use crate::components::{Icon, Narrow, Progress};
use crate::hooks::{Library, Notice, Store, use_store, use_window_event};
use crate::state::{File, Files, Workspace};

#[component]
pub fn Intake(LibraryProps { library }: &LibraryProps) -> Html {
    let (hovering, reading) = (use_state_eq(|| false), use_state_eq(|| false));
    let (library, set_reading) = (library.clone(), reading.setter());
    let take = use_store().spawn(async move |store, incoming| {
        set_reading.set(true);
        match read(store, incoming).await {
            Ok((files, skipped)) => add(store, &library, &files, skipped),
            Err(reason) => store.notify(Notice::failed(format!("Nothing was added: {reason}."))),
        }
        set_reading.set(false);
    });

    let set_hovering = hovering.setter();
    let hover = Callback::from(move |hovering| set_hovering.set(hovering));
    use_window_event("dragover", hover.narrow(|event| claim(&event).map(|_| true)));
    use_window_event("dragleave", hover.narrow(|event: DragEvent| event.related_target().is_none().then_some(false)));
    let on_drop = take.narrow(move |event| {
        hover.emit(false);
        claim(&event).map(|transfer| Incoming::dropped(&transfer))
    });
    use_window_event("drop", on_drop);

    let onchange = take.reform(|event: Event| Incoming::picked(&event.target_unchecked_into()));
    html! {
        <>
            <input id={Picker::Files.id()} type="file" multiple=true hidden=true onchange={onchange.clone()} />
            <input id={Picker::Folder.id()} type="file" webkitdirectory=true hidden=true {onchange} />
            if *hovering {
                <div class="veil"><div>{ Icon::UPLOAD.html() }<strong>{ "Drop files, a folder or a zip" }</strong>{ "They stay in this browser." }</div></div>
            } else if *reading {
                <div class="veil late"><div><Progress label="Reading files" share={None::<f64>} /></div></div>
            }
        </>
    }
}

/// What is being dragged, if it is files, which the browser is then kept from opening in place of the page.
fn claim(event: &DragEvent) -> Option<web_sys::DataTransfer> {
    event
        .data_transfer()
        .filter(|transfer| transfer.types().includes(&"Files".into(), 0))
        .inspect(|_| event.prevent_default())
}

/// The files that xmlproof has a use for, and the number of the others.
async fn read(store: &Store, incoming: Incoming) -> Result<(Files, usize), String> {
    let unread = incoming.files().await?;
    let mut files = Files::default();
    for Opened { path, kind, text } in store.engine().ask(&unread, &Open).await? {
        let streamed = || unread.get(&path).map(|file| File { kind, ..file.clone() });
        if let Some(file) = text.map(|text| File::new(kind, &text)).or_else(streamed) {
            files.insert(&path, file);
        }
    }
    let skipped = unread.iter().count() - files.iter().count();
    Ok((files, skipped))
}

fn add(store: &Store, library: &Library, files: &Files, skipped: usize) {
    let added = files.iter().count();
    if added == 0 {
        return store.notify(Notice::failed("Nothing was added: there was no XSD, XML, YAML, JSON or CSV file."));
    }
    let open = store.latest();
    let inside = files.inside_common_folder();
    // A project of the user's own takes the place of an example, rather than mixing with it.
    let replaced = if open.is_disposable() && (inside.is_some() || files.paths(Kind::Schema).next().is_some()) {
        let (name, files) = inside.unwrap_or(("", files.clone()));
        let name = if open.files == Files::default() && !open.view.name.is_empty() { &open.view.name } else { name };
        let mut workspace = Workspace::default();
        (workspace.view.name, workspace.view.tab) = (name.to_owned(), open.view.tab);
        workspace.add(&files);
        library.start(workspace);
        Files::default()
    } else {
        let again = inside.filter(|(folder, _)| *folder == open.view.name).map(|(_, inside)| inside);
        store.update(|workspace| workspace.add(again.as_ref().unwrap_or(files)))
    };

    let mut text = format!("Added {}", count(added as u64, "file"));
    if skipped > 0 {
        text += &format!(", and skipped {skipped} of other kinds");
    }
    store.notify(match replaced.iter().count() {
        0 => Notice::done(text + "."),
        number => Notice::done(format!("{text}. {number} replaced a file of the same name."))
            .with_action("Undo", store.on(move |workspace, ()| drop(workspace.add(&replaced)))),
    });
}
