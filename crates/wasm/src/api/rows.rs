//! The JavaScript API for routing rows. `npm/src/rows.ts` adds iteration.

use js_sys::{Object, Reflect, Uint8Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use xmlproof::rows::{self, Encoding, Rejection, Routed, RowFormat};
use xmlproof::validate::serialize_flat;
use xmlproof::{Diagnostic, Diagnostics};

use crate::api::js::{self, Input};
use crate::api::validate::Schema;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types/rows.d.ts");

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "RouterOptions")]
    pub type RouterOptions;
}

/// Validates the XML of one row after another, for `route`.
#[wasm_bindgen]
pub struct RowValidator {
    validator: Box<dyn rows::XmlCheck + Send>,
    rows: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Reason {
    error_text: String,
    #[serde(serialize_with = "serialize_flat")]
    diagnostics: Vec<Diagnostic>,
}

#[wasm_bindgen]
impl RowValidator {
    /// A validator for rows of `schema`.
    #[wasm_bindgen(constructor)]
    pub fn new(schema: &Schema) -> Self {
        Self { validator: schema.row_check(rows::ROW_NAME), rows: 0 }
    }

    /// Why a row with this in its field is rejected, unless it is valid. What is neither text nor bytes is missing.
    #[wasm_bindgen(unchecked_return_type = "Reason | undefined")]
    pub fn check(&mut self, #[wasm_bindgen(unchecked_param_type = "unknown")] xml: &JsValue) -> JsValue {
        self.rows += 1;
        let source = xml.unchecked_ref::<Input>().source().ok();
        Rejection::of(self.rows, source, &mut *self.validator).map_or(JsValue::UNDEFINED, |rejection| {
            js::plain(&Reason { error_text: rejection.error_text, diagnostics: rejection.diagnostics })
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Options {
    select: Option<String>,
    rows: Option<String>,
    no_header: bool,
    format: Option<RowFormat>,
    encoding: Option<String>,
    file: Option<String>,
}

/// Routes JSON Lines, a JSON array or CSV that comes in chunks, as the command `route` does.
#[wasm_bindgen]
pub struct Router(Result<rows::Router, Diagnostics>);

#[wasm_bindgen]
impl Router {
    /// A router for the field that `options.select` names.
    #[wasm_bindgen(constructor)]
    pub fn new(schema: &Schema, options: RouterOptions) -> Result<Self, JsValue> {
        let Options { select, rows, no_header, format, encoding, file } = js::options(Some(options))?;
        let select = select.ok_or_else(|| js::misuse("`select` must name the field that holds the XML"))?;
        let find = |label: String| Encoding::for_label_no_replacement(label.as_bytes());
        let encoding = encoding.map(|label| find(label).ok_or_else(|| js::misuse("`encoding` names no encoding")));
        let options = rows::RouteOptions { select, rows, no_header, format, encoding: encoding.transpose()? };
        let checker = rows::Checker::with(schema.row_check(&options.select), &options.select);
        Ok(Self(Ok(rows::Router::with(file.as_deref().unwrap_or("rows"), checker, &options))))
    }

    /// Takes the next chunk, and gives the rows that it completes.
    #[wasm_bindgen(unchecked_return_type = "RoutedBytes")]
    pub fn feed(&mut self, chunk: &Input) -> Result<JsValue, JsValue> {
        let router = self.0.as_mut().map_err(|errors| js::failure(&errors.kept))?;
        chunk.stream(|part| router.feed(part.as_bytes()))?;
        if !router.is_done() {
            return outputs(&std::mem::take(router.output()));
        }
        let errors = std::mem::replace(&mut self.0, Err(Diagnostics::default()))
            .and_then(rows::Router::finish)
            .err()
            .unwrap_or_default();
        let failure = js::failure(&errors.kept);
        self.0 = Err(errors);
        Err(failure)
    }

    /// Ends the input, and frees the router. Throws an `XmlproofError` if no row has the field.
    #[wasm_bindgen(unchecked_return_type = "RoutedBytes & { summary: RouteSummary }")]
    pub fn finish(self) -> Result<JsValue, JsValue> {
        let (routed, summary) = self.0.and_then(rows::Router::finish).map_err(|errors| js::failure(&errors.kept))?;
        let result = outputs(&routed)?;
        Reflect::set(&result, &"summary".into(), &js::plain(&summary))?;
        Ok(result)
    }
}

fn outputs(Routed { valid, errors }: &Routed) -> Result<JsValue, JsValue> {
    let outputs = Object::new();
    for (name, bytes) in [("valid", valid), ("errors", errors)] {
        Reflect::set(&outputs, &name.into(), &Uint8Array::from(&bytes[..]))?;
    }
    Ok(outputs.into())
}
