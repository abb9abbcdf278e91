//! The row of tabs, with the keys that a tab list has.

use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::components::Narrow;
use crate::hooks::use_store;
use crate::state::Tab;

#[component]
pub fn TabBar() -> Html {
    let store = use_store();
    let select = store.on(|workspace, tab| workspace.view.tab = tab);
    let (open, count) = (store.view.tab as usize, Tab::ALL.len());
    let onkeydown = select.narrow(move |event: KeyboardEvent| {
        let tab = Tab::ALL[match event.key().as_str() {
            "ArrowLeft" => (open + count - 1) % count,
            "ArrowRight" => (open + 1) % count,
            "Home" => 0,
            "End" => count - 1,
            _ => return None,
        }];
        gloo::utils::document().get_element_by_id(tab.label())?.unchecked_into::<HtmlElement>().focus().ok()?;
        Some(tab)
    });
    let tabs = Tab::ALL.into_iter().map(|tab| {
        let selected = tab == store.view.tab;
        html! {
            <button type="button" role="tab" id={tab.label()} aria-selected={selected.to_string()} aria-controls="tab-panel"
                tabindex={if selected { "0" } else { "-1" }} onclick={select.reform(move |_| tab)}>
                { tab.label() }
            </button>
        }
    });
    html! { <div class="tab-bar" role="tablist" aria-label="Tools" {onkeydown}>{ for tabs }</div> }
}
