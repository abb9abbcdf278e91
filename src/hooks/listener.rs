//! Events of the whole window.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use yew::prelude::*;

/// Hands each event `name` of the window to the newest `handler`, which may cancel it.
#[hook]
pub fn use_window_event<E>(name: &'static str, handler: Callback<E>)
where
    E: JsCast + 'static,
{
    let newest = use_mut_ref(Callback::noop);
    newest.replace(handler);
    use_effect_with((), move |()| {
        let options = EventListenerOptions::enable_prevent_default();
        let listener = EventListener::new_with_options(&gloo::utils::window(), name, options, move |event| {
            let handler = newest.borrow().clone();
            handler.emit(event.clone().unchecked_into());
        });
        move || drop(listener)
    });
}
