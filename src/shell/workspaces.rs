//! The workspaces that are saved in this browser.

use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::LibraryProps;
use crate::browser::storage;
use crate::components::{Button, Icon, Look, TextField};
use crate::hooks::{Notice, use_store};
use crate::state::{Head, Workspace, display_name};

#[component]
pub fn Workspaces(LibraryProps { library }: &LibraryProps) -> Html {
    let store = use_store();
    let (saved, doomed) = (use_state(Vec::<Head>::new), use_state(|| None::<String>));
    let setter = saved.setter();
    let delete_and_list = store.spawn(async move |store, id: Option<String>| {
        if let Some(id) = id
            && let Err(reason) = storage::remove(&id).await
        {
            store.notify(Notice::failed(reason));
        }
        setter.set(storage::list().await.unwrap_or_default());
    });
    let list = delete_and_list.clone();
    use_effect_with((), move |()| list.emit(None));

    let rows = saved.iter().filter(|head| head.id != *store.id).map(|head| {
        let (name, library, doom) = (display_name(&head.name), library.clone(), doomed.setter());
        let [opened, deleted, asked] = [(); 3].map(|()| head.id.clone());
        html! {
            <li key={&*head.id}>
                <button type="button" class="card closes" onclick={store.spawn(async move |_, _| library.open(&opened).await)}>
                    <strong>{ name }</strong>{ " " }<span class="summary">{ local_time(head.saved_at) }</span>
                </button>
                if doomed.as_ref() == Some(&head.id) {
                    <Button label="Delete for good" look={Look::Outlined} class="danger"
                        onclick={delete_and_list.reform(move |()| Some(deleted.clone()))} />
                } else {
                    <Button label={format!("Delete {name}")} icon={Icon::TRASH} look={Look::IconOnly}
                        onclick={move |()| doom.set(Some(asked.clone()))} />
                }
            </li>
        }
    });
    let rows: Vec<Html> = rows.collect();
    let library = library.clone();
    html! {
        <>
            <div class="this-workspace">
                <TextField label="Name" value={store.view.name.clone()} placeholder={display_name("")}
                    onchange={store.on(|workspace, name| workspace.view.name = name)} />
                <Button label="New workspace" icon={Icon::PLUS} look={Look::Outlined} class="closes"
                    onclick={move |()| library.start(Workspace::default())} />
            </div>
            <p class="note">{ if rows.is_empty() { "No other workspace is saved in this browser." } else { "Also saved in this browser:" } }</p>
            <ul class="saved" aria-label="Saved workspaces">{ for rows }</ul>
        </>
    }
}

fn local_time(milliseconds: f64) -> String {
    js_sys::Date::new(&milliseconds.into()).to_locale_string("default", &JsValue::UNDEFINED).into()
}
