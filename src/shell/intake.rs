//! Takes in the files that the user drops anywhere on the page, or picks.

use xmlproof_diagnostics::wording::{all_of, count, quote};
use xmlproof_protocol::Kind;
use yew::prelude::*;

use super::SwitcherProps;
use crate::browser::disk::{Incoming, Picker};
use crate::components::{Icon, Narrow, Progress};
use crate::hooks::{Notice, Store, Switcher, library, use_store, use_window_event};
use crate::state::{Files, file_name};

#[component]
pub fn Intake(SwitcherProps { switcher }: &SwitcherProps) -> Html {
    let (hovering, reading) = (use_state_eq(|| false), use_state_eq(|| false));
    let (switcher, set_reading) = (switcher.clone(), reading.setter());
    let take = use_store().spawn(async move |store, incoming| {
        set_reading.set(true);
        let read = store.read(incoming).await;
        set_reading.set(false);
        match read {
            Ok((files, skipped)) => add(store, &switcher, &files, skipped).await,
            Err(reason) => store.notify(Notice::failed(format!("Nothing was added: {reason}."))),
        }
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

async fn add(store: &Store, switcher: &Switcher, files: &Files, skipped: Vec<String>) {
    let names = all_of(skipped.iter().map(|path| quote(file_name(path))));
    if files.is_empty() {
        let skipped = if skipped.is_empty() { String::new() } else { format!(" Skipped {names}.") };
        return store.notify(Notice::failed(format!(
            "Nothing was added: there was no XSD, Schematron, XML, YAML, JSON or CSV file.{skipped}"
        )));
    }
    let (has_schemas, missing) =
        (files.iter().any(|(_, file)| file.kind.judges_documents()), store.latest().view.missing.clone());
    // Dropped beside the sender's documents, a set's own examples and other schemas would only be in the way.
    if has_schemas && store.update(|workspace| workspace.supply(&[files])) {
        return store.notify(offer_to_keep(store, "These are the sender’s schemas, so the check is now live.", files));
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
    text += &match missing.filter(|_| has_schemas) {
        Some(missing) if missing.names.len() > 1 && missing.is_partly_in(files) => {
            format!(". The link needs all of {}.", missing.wanted())
        }
        Some(_) => ". They are not the same files that the sender checked with.".into(),
        None => ".".into(),
    };
    let notice = |text: String| match replaced {
        Some(id) => store.trashed(text + " The earlier files of the same names are in the trash.", id),
        None if has_schemas => offer_to_keep(store, &text, files),
        None => Notice::done(text),
    };
    store.notify(notice(text.clone()));
    let documents = files.paths(Kind::Document).next().is_some();
    if documents && let Some(sets) = library::serve_documents(store).await {
        store.notify(notice(format!("{text} The schemas are those of {sets} in the library.")));
    }
}

fn offer_to_keep(store: &Store, text: &str, dropped: &Files) -> Notice {
    let (name, files) = (dropped.name().to_owned(), dropped.clone());
    Notice::done(text).with_action(
        "Keep in the library",
        store.spawn(async move |store, ()| library::keep(store, &name, &files).await),
    )
}
