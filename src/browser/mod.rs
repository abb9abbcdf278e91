//! What the page asks of the browser, apart from drawing.

pub mod codemirror;

use serde::Serialize;
use wasm_bindgen::prelude::*;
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
    async fn copy_text(text: &str) -> JsValue;
}

/// Puts `text` on the clipboard, and tells whether the browser allowed that.
pub async fn copy(text: &str) -> bool {
    copy_text(text).await.is_truthy()
}

/// Plain data as a JavaScript value.
pub fn to_js<T: Serialize + ?Sized>(value: &T) -> JsValue {
    serde_wasm_bindgen::to_value(value).expect("plain data has a JavaScript form")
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
