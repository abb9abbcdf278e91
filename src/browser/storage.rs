//! Saved workspaces, by way of `www/glue/storage.ts`. Each error is a sentence for the user.

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use super::{from_js, settle, to_js};
use crate::state::{Head, Stored};

mod glue {
    use super::*;

    #[wasm_bindgen(raw_module = "#glue/storage.ts")]
    extern "C" {
        pub fn save(change: JsValue) -> Promise;
        pub fn flush() -> Promise;
        pub fn load(id: &str) -> Promise;
        pub fn list() -> Promise;
        pub fn remove(id: &str) -> Promise;
        pub fn watch(on_change: JsValue, on_remove: JsValue, on_unsaved: JsValue);
    }
}

/// Starts writing `change` at once. The future ends when it is stored.
pub fn save(change: &Stored) -> impl Future<Output = Result<(), String>> + use<> {
    settle(glue::save(to_js(change)))
}

/// Writes what earlier writes could not. The future ends when everything is stored.
pub fn flush() -> impl Future<Output = Result<(), String>> + use<> {
    settle(glue::flush())
}

/// The workspace saved under `id`.
pub async fn load(id: &str) -> Result<Option<Stored>, String> {
    settle(glue::load(id)).await
}

/// Every saved workspace, the latest first.
pub async fn list() -> Vec<Head> {
    settle(glue::list()).await.unwrap_or_default()
}

/// Deletes the workspace saved under `id`, for good.
pub async fn remove(id: &str) -> Result<(), String> {
    settle(glue::remove(id)).await
}

/// Hears of each change that another browser tab saves, of the id of each workspace that one deletes for good, and
/// of when one has failed to write, so that its changes wait for the next [`flush`].
pub fn watch(
    on_change: impl Fn(Stored) + 'static,
    on_remove: impl Fn(String) + 'static,
    on_unsaved: impl Fn() + 'static,
) {
    let on_change = move |change| from_js(change).into_iter().for_each(&on_change);
    glue::watch(
        Closure::<dyn Fn(JsValue)>::new(on_change).into_js_value(),
        Closure::<dyn Fn(String)>::new(on_remove).into_js_value(),
        Closure::<dyn Fn()>::new(on_unsaved).into_js_value(),
    );
}
