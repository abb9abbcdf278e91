//! The workspaces that are saved in this browser.

use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::SwitcherProps;
use crate::components::{Button, Icon, Look, TextField};
use crate::hooks::{use_saved, use_store};
use crate::state::{Workspace, display_name};

#[component]
pub fn Workspaces(SwitcherProps { switcher }: &SwitcherProps) -> Html {
    let (store, saved) = (use_store(), use_saved());
    let rows = saved.heads.iter().filter(|head| !head.is_deleted && head.set.is_none()).map(|head| {
        let (name, id, switcher) = (display_name(&head.name), head.id.clone(), switcher.clone());
        html! {
            <li key={&*head.id}>
                <button type="button" class="card closes" onclick={store.spawn(async move |_, _| switcher.open(&id).await)}>
                    <strong>{ name }</strong>{ " " }<span class="summary">{ local_time(head.saved_at) }</span>
                </button>
                <Button label={format!("Delete {name}")} title={format!("Move {name} to the trash")} icon={Icon::TRASH}
                    look={Look::IconOnly} onclick={saved.set_deleted(head, true)} />
            </li>
        }
    });
    let rows: Vec<Html> = rows.collect();
    let switcher = switcher.clone();
    html! {
        <>
            <div class="dialog-field">
                <TextField label="Name" value={store.view.name.clone()} placeholder={display_name("")}
                    onchange={store.on(|workspace, name| workspace.view.name = name)} />
                <Button label="New workspace" icon={Icon::PLUS} look={Look::Outlined} class="closes"
                    onclick={move |()| switcher.start(Workspace::default())} />
            </div>
            <p class="note">{ if rows.is_empty() { "No other workspace is saved in this browser." } else { "Also saved in this browser:" } }</p>
            <ul class="saved" aria-label="Saved workspaces">{ for rows }</ul>
        </>
    }
}

pub fn local_time(milliseconds: f64) -> String {
    js_sys::Date::new(&milliseconds.into()).to_locale_string("default", &JsValue::UNDEFINED).into()
}
