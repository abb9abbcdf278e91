//! The JavaScript API for conversion between JSON and XML. `npm/src/convert.ts` adds the options that are no data.

use js_sys::{Function, JsString};
use wasm_bindgen::prelude::*;
use xmlproof::Diagnostic;
use xmlproof::convert::{self, Conversion, Converter, ToJson, ToXml};
use xmlproof::xml::Source;

use crate::api::js::{self, DOCUMENT_NAME, Input};
use crate::api::output::Output;
use crate::api::validate::Schema;

/// What diagnostics call the JSON.
const JSON_NAME: &str = "data.json";

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types/convert.d.ts");

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "ToXmlOptions")]
    pub type ToXmlOptions;
    #[wasm_bindgen(typescript_type = "ToJsonOptions")]
    pub type ToJsonOptions;
    #[wasm_bindgen(typescript_type = "WarningListener", extends = Function)]
    pub type WarningListener;
}

/// Converts JSON to XML by the fixed rules.
#[wasm_bindgen(js_name = toXml)]
pub fn to_xml(json: &Input, options: Option<ToXmlOptions>, warn: Option<WarningListener>) -> Result<JsString, JsValue> {
    json_to_xml(json, &js::options(options)?, warn)
}

/// Converts XML to JSON text in which all values are strings.
#[wasm_bindgen(js_name = toJson)]
pub fn to_json(
    xml: &Input,
    options: Option<ToJsonOptions>,
    warn: Option<WarningListener>,
) -> Result<JsString, JsValue> {
    xml_to_json(xml, &js::options(options)?, warn)
}

/// Lays JSON out again, by 2 spaces unless `indent` says otherwise. Order, numbers and escapes stay as written.
#[wasm_bindgen(js_name = formatJson)]
pub fn format_json(json: &str, indent: Option<usize>) -> Result<JsString, JsValue> {
    let formatted = convert::format_json(JSON_NAME, json, indent.unwrap_or(2));
    Output::default().finish(formatted.map_err(|error| js::failure(&error.kept))?)
}

#[wasm_bindgen]
impl Schema {
    /// Converts JSON to a document that is valid against this schema, or throws an `XmlproofError` placed in the JSON.
    #[wasm_bindgen(js_name = toXml)]
    pub fn to_xml(
        &self,
        json: &Input,
        options: Option<ToXmlOptions>,
        warn: Option<WarningListener>,
    ) -> Result<JsString, JsValue> {
        json_to_xml(json, &convert::ToXmlOptions { schema: Some(self.inner().clone()), ..js::options(options)? }, warn)
    }

    /// Converts a valid document to JSON text with the arrays, numbers and booleans of this schema.
    #[wasm_bindgen(js_name = toJson)]
    pub fn to_json(
        &self,
        xml: &Input,
        options: Option<ToJsonOptions>,
        warn: Option<WarningListener>,
    ) -> Result<JsString, JsValue> {
        xml_to_json(xml, &convert::ToJsonOptions { schema: Some(self.inner().clone()), ..js::options(options)? }, warn)
    }
}

fn json_to_xml(
    json: &Input,
    options: &convert::ToXmlOptions,
    warn: Option<WarningListener>,
) -> Result<JsString, JsValue> {
    let (mut converter, mut output) = (ToXml::new(JSON_NAME, options), Output::default());
    json.stream_while(&mut |part| converter.look_ahead(part.as_bytes()))?;
    json.stream(|part| {
        converter.feed(part.as_bytes());
        output.offer(converter.output());
    })?;
    output.finish(finish(converter, warn)?)
}

fn xml_to_json(
    xml: &Input,
    options: &convert::ToJsonOptions,
    warn: Option<WarningListener>,
) -> Result<JsString, JsValue> {
    let mut converter = ToJson::new(DOCUMENT_NAME, options);
    xml.stream(|part| match part {
        Source::Bytes(bytes) => converter.feed(&bytes),
        Source::Text(text) => converter.feed_text(&text),
    })?;
    Output::default().finish(finish(converter, warn)?)
}

/// What the converter still had to write.
fn finish(converter: impl Converter, warn: Option<WarningListener>) -> Result<String, JsValue> {
    let Conversion { output, diagnostics, .. } = converter.finish();
    let output = output.filter(|_| diagnostics.is_valid()).ok_or_else(|| js::failure(&diagnostics.kept))?;
    tell(warn.as_ref(), &diagnostics.kept)?;
    Ok(output)
}

/// Hands each warning to the listener, if there is one.
pub fn tell(listener: Option<&WarningListener>, warnings: &[Diagnostic]) -> Result<(), JsValue> {
    let Some(listener) = listener else { return Ok(()) };
    for warning in js::diagnostics(warnings).unchecked_into::<js_sys::Array>() {
        listener.call1(&JsValue::UNDEFINED, &warning)?;
    }
    Ok(())
}
