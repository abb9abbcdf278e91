//! Schema-aware editing: completion, hover, declarations and the diagram.

use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::hooks::Store;

/// What `www/glue/editor/assist.ts` is given for the XML or XSD file at `path`.
pub fn assistant(_store: &Store, _path: &str) -> JsValue {
    JsValue::UNDEFINED
}

/// The diagram of the entry schema.
#[component]
pub fn Diagram() -> Html {
    Html::default()
}
