//! What the page asks of the browser, apart from drawing.

pub mod address;
pub mod codemirror;
pub mod disk;
pub mod hosted;
pub mod storage;

use js_sys::{Error, Promise};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::Blob;

#[wasm_bindgen(raw_module = "#glue/export.ts")]
extern "C" {
    /// Saves `text` to the user's disk as UTF-8.
    #[wasm_bindgen(js_name = download)]
    pub fn download(name: &str, text: &str);

    /// Saves `blob` to the user's disk.
    #[wasm_bindgen(js_name = download)]
    pub fn download_blob(name: &str, blob: &Blob);

    #[wasm_bindgen(js_name = copy)]
    fn copy_text(text: &JsValue) -> Promise;
}

#[wasm_bindgen(raw_module = "#glue/offline.ts")]
extern "C" {
    /// Makes the site work offline. Resolves when a newer version is ready.
    #[wasm_bindgen(js_name = newVersion)]
    pub async fn new_version();

    /// Reloads the page as the newest version that the site has.
    #[wasm_bindgen(js_name = upgrade)]
    pub fn upgrade();
}

/// Awaits a promise of the glue. The error is the message that it was rejected with.
async fn settle<T: DeserializeOwned>(promise: Promise) -> Result<T, String> {
    from_js(JsFuture::from(promise).await.map_err(|error| error.unchecked_into::<Error>().message())?)
}

/// Puts `text` on the clipboard, and tells whether the browser allowed that.
pub async fn copy(text: &str) -> bool {
    settle(copy_text(&text.into())).await == Ok(true)
}

/// [`copy`] for a text that is not known during the user's gesture. Also returns the text, or why there is none.
pub async fn copy_when_ready(
    text: impl Future<Output = Result<String, String>> + 'static,
) -> Result<(String, bool), String> {
    let text = future_to_promise(async { text.await.map(JsValue::from).map_err(|reason| Error::new(&reason).into()) });
    let copied = settle(copy_text(&text));
    Ok((settle(text).await?, copied.await == Ok(true)))
}

/// Plain data as a JavaScript value.
pub fn to_js<T: Serialize + ?Sized>(value: &T) -> JsValue {
    serde_wasm_bindgen::to_value(value).expect("plain data has a JavaScript form")
}

/// A JavaScript value as plain data, or what is wrong with it.
pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, String> {
    serde_wasm_bindgen::from_value(value).map_err(|error| error.to_string())
}

/// A setting of this browser, such as the theme. Workspaces are saved elsewhere.
pub fn preference(name: &str) -> Option<String> {
    gloo::utils::window().local_storage().ok()??.get_item(&format!("xmlproof.{name}")).ok()?
}

/// Remembers a setting. Where storage is full or forbidden, it lasts until the page is closed.
pub fn set_preference(name: &str, value: &str) {
    if let Ok(Some(storage)) = gloo::utils::window().local_storage() {
        storage.set_item(&format!("xmlproof.{name}"), value).ok();
    }
}

/// Whether a media query, such as `(width < 760px)`, holds now.
pub fn matches_media(query: &str) -> bool {
    gloo::utils::window().match_media(query).ok().flatten().is_some_and(|list| list.matches())
}
