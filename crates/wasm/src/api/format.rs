//! The JavaScript API for formatting.

use js_sys::JsString;
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use xmlproof::format::{self as engine, Layout};

use crate::api::js::{self, DOCUMENT_NAME, Input};
use crate::api::output::Output;
use crate::api::validate::Schema;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types/format.d.ts");

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "FormatOptions")]
    pub type FormatOptions;
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    indent: Option<u8>,
    minify: bool,
    force: bool,
    file: Option<String>,
}

/// Indents or minifies XML without changing its meaning. Throws an `XmlproofError` if it is malformed or signed.
#[wasm_bindgen]
pub fn format(xml: &Input, options: Option<FormatOptions>) -> Result<JsString, JsValue> {
    format_with(xml, options, None)
}

#[wasm_bindgen]
impl Schema {
    /// Like the function `format`, where this schema says which elements hold text.
    pub fn format(&self, xml: &Input, options: Option<FormatOptions>) -> Result<JsString, JsValue> {
        format_with(xml, options, Some(self))
    }
}

fn format_with(xml: &Input, options: Option<FormatOptions>, schema: Option<&Schema>) -> Result<JsString, JsValue> {
    let Options { indent, minify, force, file } = js::options(options)?;
    let layout = match indent {
        _ if minify => Layout::Minified,
        Some(spaces) => Layout::Indented(spaces.into()),
        None => Layout::default(),
    };
    let file = file.as_deref().unwrap_or(DOCUMENT_NAME);
    let options =
        engine::FormatOptions { layout, force, schema: None }.with_schema(schema.map(|schema| schema.inner().clone()));
    let formatted = engine::format(file, xml.source()?, options);
    Output::default().finish(formatted.map_err(|found| js::failure(&found.kept))?)
}
