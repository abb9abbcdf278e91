//! Takes in the files that the user drops anywhere on the page, or picks.

use xmlproof_diagnostics::wording::{all_of, count, quote};
use xmlproof_protocol::edit::{Open, Opened};
use yew::prelude::*;

use super::SwitcherProps;
use crate::browser::disk::{Incoming, Picker};
use crate::components::{Icon, Narrow, Progress};
use crate::hooks::{Notice, Store, Switcher, use_store, use_window_event};
use crate::state::{File, Files, file_name};

#[component]
pub fn Intake(SwitcherProps { switcher }: &SwitcherProps) -> Html {
    let (hovering, reading) = (use_state_eq(|| false), use_state_eq(|| false));
    let (switcher, set_reading) = (switcher.clone(), reading.setter());
    let take = use_store().spawn(async move |store, incoming| {
        set_reading.set(true);
        match read(store, incoming).await {
            Ok((files, skipped)) => add(store, &switcher, &files, skipped),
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

/// The files that xmlproof has a use for, and the paths of the others.
async fn read(store: &Store, incoming: Incoming) -> Result<(Files, Vec<String>), String> {
    let (unread, mut skipped) = incoming.files().await?;
    let mut files = Files::default();
    for Opened { path, kind, text, bytes } in store.engine().ask(&unread, &Open).await? {
        let streamed = || unread.get(&path).map(|file| file.with_kind(kind));
        if let Some(file) = File::decoded(kind, text.as_deref(), bytes.map(|bytes| bytes.0)).or_else(streamed) {
            files.insert(&path, file);
        }
    }
    skipped.extend(unread.iter().filter(|(path, _)| files.get(path).is_none()).map(|(path, _)| path.to_owned()));
    Ok((files, skipped))
}

fn add(store: &Store, switcher: &Switcher, files: &Files, skipped: Vec<String>) {
    let names = all_of(skipped.iter().map(|path| quote(file_name(path))));
    if files.is_empty() {
        let skipped = if skipped.is_empty() { String::new() } else { format!(" Skipped {names}.") };
        return store.notify(Notice::failed(format!(
            "Nothing was added: there was no XSD, XML, YAML, JSON or CSV file.{skipped}"
        )));
    }
    let mut text = format!("Added {}", count(files.iter().count() as u64, "file"));
    let replaced = match store.latest().make_way_for(files) {
        Some(own) => {
            text += " to a new workspace";
            switcher.start(own);
            None
        }
        None => store.update(|workspace| workspace.take_in(files)),
    };
    if !skipped.is_empty() {
        text += &format!(", and skipped {}: {names}", skipped.len());
        store.update(|workspace| workspace.note_skipped(skipped));
    }
    store.notify(match replaced {
        None => Notice::done(text + "."),
        Some(id) => store.trashed(format!("{text}. The earlier files of the same names are in the trash."), id),
    });
}
