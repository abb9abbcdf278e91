//! The JavaScript API for tables. `npm/src/table.ts` names the documents, and adds the options that are no data.

use js_sys::{Array, JsString};
use wasm_bindgen::prelude::*;
use xmlproof::Source;
use xmlproof::table::{self, Survey};

use crate::api::convert::{WarningListener, tell};
use crate::api::js::{self, Input};
use crate::api::output::Output;
use crate::api::validate::Schema;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types/table.d.ts");

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "TableOptions")]
    pub type TableOptions;
    #[wasm_bindgen(typescript_type = "[string, Input][]", extends = Array)]
    pub type NamedDocuments;
}

/// Makes one table of documents, each given after its name.
#[wasm_bindgen(js_name = toTable)]
pub fn to_table(
    documents: &NamedDocuments,
    options: Option<TableOptions>,
    warn: Option<WarningListener>,
) -> Result<JsString, JsValue> {
    table_of(documents, &js::options(options)?, warn)
}

#[wasm_bindgen]
impl Schema {
    /// Like the function `toTable`, with the columns in the order of this schema.
    #[wasm_bindgen(js_name = toTable)]
    pub fn to_table(
        &self,
        documents: &NamedDocuments,
        options: Option<TableOptions>,
        warn: Option<WarningListener>,
    ) -> Result<JsString, JsValue> {
        table_of(documents, &table::TableOptions { schema: Some(self.inner().clone()), ..js::options(options)? }, warn)
    }
}

fn table_of(
    documents: &Array,
    options: &table::TableOptions,
    warn: Option<WarningListener>,
) -> Result<JsString, JsValue> {
    let named = || {
        let entries = documents.iter().map(JsValue::unchecked_into::<Array>);
        entries.map(|entry| (entry.get(0).as_string().unwrap_or_default(), entry.get(1).unchecked_into::<Input>()))
    };
    let (mut survey, mut output) = (Survey::new(options), Output::default());
    for (name, input) in named() {
        survey.start_document(&name);
        input.stream(|part| match part {
            Source::Bytes(bytes) => survey.feed(&bytes),
            Source::Text(text) => survey.feed_text(&text),
        })?;
    }
    let mut writer = survey.finish().map_err(|errors| js::failure(&errors.kept))?;
    for (name, input) in named() {
        let mut document = writer.document(&name);
        input.stream(|part| {
            match part {
                Source::Bytes(bytes) => document.feed(&bytes),
                Source::Text(text) => document.feed_text(&text),
            }
            output.offer(document.output());
        })?;
        document.finish();
    }
    let table = writer.finish().map_err(|errors| js::failure(&errors.kept))?;
    tell(warn.as_ref(), &table.warnings)?;
    output.finish(table.output)
}
