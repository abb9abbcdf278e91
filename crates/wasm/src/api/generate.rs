//! The JavaScript API for sample documents and inferred schemas.

use js_sys::{Array, Object, Reflect};
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use xmlproof::Source;
use xmlproof::generate::{self as engine, Inferrer, Split};

use crate::api::js::{self, DOCUMENT_NAME, Input};
use crate::api::validate::Schema;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types/generate.d.ts");

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "SampleOptions")]
    pub type SampleOptions;
    #[wasm_bindgen(typescript_type = "InferOptions")]
    pub type InferOptions;
    #[wasm_bindgen(typescript_type = "Input | Input[]")]
    pub type Documents;
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct InferChoices {
    file_per_namespace: bool,
}

/// A document that is valid against `schema`. Throws an `XmlproofError` that says why if none can be found.
#[wasm_bindgen]
pub fn sample(schema: &Schema, options: Option<SampleOptions>) -> Result<String, JsValue> {
    let sample = engine::sample(schema.inner(), &js::options(options)?);
    sample.map(|sample| sample.xml).map_err(|problem| js::failure(&problem.kept))
}

/// A schema that accepts the documents. Throws an `XmlproofError` if one is malformed.
#[wasm_bindgen(unchecked_return_type = "Inference")]
pub fn infer(documents: &Documents, options: Option<InferOptions>) -> Result<Object, JsValue> {
    let InferChoices { file_per_namespace } = js::options(options)?;
    let mut inferrer = Inferrer::new(if file_per_namespace { Split::FilePerNamespace } else { Split::OneFile });
    let list = documents.dyn_ref::<Array>();
    for (index, document) in list.map_or_else(|| Array::of1(documents), Array::clone).iter().enumerate() {
        inferrer.start_document(&list.map_or_else(|| DOCUMENT_NAME.into(), |_| format!("documents[{index}]")));
        document.unchecked_ref::<Input>().stream(|part| match part {
            Source::Bytes(bytes) => inferrer.feed(&bytes),
            Source::Text(text) => inferrer.feed_text(&text),
        })?;
    }
    let inference = inferrer.finish().map_err(|found| js::failure(&found.kept))?;
    let entry = inference.files.first().ok_or_else(|| js::misuse("expected at least one document"))?;
    let files = object(inference.files.iter().map(|file| (file.name.as_str(), file.text.as_str().into())))?;
    object([
        ("xsd", entry.text.as_str().into()),
        ("entry", entry.name.as_str().into()),
        ("files", files.into()),
        ("warnings", js::diagnostics(&inference.warnings)),
    ])
}

fn object<'a>(entries: impl IntoIterator<Item = (&'a str, JsValue)>) -> Result<Object, JsValue> {
    let object = Object::new();
    entries.into_iter().try_for_each(|(key, value)| Reflect::set(&object, &key.into(), &value).map(drop))?;
    Ok(object)
}
