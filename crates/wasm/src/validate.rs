//! The JavaScript API for compiling schemas and validating documents.

use hashbrown::HashSet;
use js_sys::{Array, Map, Object};
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use xmlproof::diagnostics::limits;
use xmlproof::validate::resolve_location;
use xmlproof::validate::{self as engine, Compilation, CompileOptions, DocumentReport, Files, SchemaReport, Version};
use xmlproof::xml::{Reader, Source, WellFormed};
use xmlproof::{Diagnostic, Diagnostics};
use xmlproof_worker::outline::SchemaOutline;

use crate::js::{self, DOCUMENT_NAME, Input};

/// What diagnostics call a schema that was given no name.
pub(crate) const SCHEMA_NAME: &str = "schema.xsd";

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types/validate.d.ts");

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "SchemaFiles")]
    pub type SchemaFiles;
    #[wasm_bindgen(typescript_type = "SchemaOptions")]
    pub type SchemaOptions;
    #[wasm_bindgen(typescript_type = "ValidateOptions")]
    pub type ValidateOptions;
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct SchemaChoices {
    entry: Option<Entry>,
    xsd_version: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`entry` must be a path or an array of paths")]
enum Entry {
    One(String),
    Many(Vec<String>),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct DocumentChoices {
    file: Option<String>,
    max_errors: Option<usize>,
}

impl DocumentChoices {
    fn read(options: Option<ValidateOptions>) -> Result<(String, usize), JsValue> {
        let Self { file, max_errors } = js::options(options)?;
        Ok((file.unwrap_or_else(|| DOCUMENT_NAME.into()), max_errors.unwrap_or(limits::DIAGNOSTICS_KEPT)))
    }
}

/// A compiled XML Schema. Compile once, and validate any number of documents.
#[wasm_bindgen]
pub struct Schema {
    inner: engine::Schema,
    warnings: Vec<Diagnostic>,
}

impl Schema {
    pub(crate) fn inner(&self) -> &engine::Schema {
        &self.inner
    }
}

#[wasm_bindgen]
impl Schema {
    /// Compiles a schema. Throws an `XmlproofError` with all its mistakes if it cannot be used.
    #[wasm_bindgen(constructor)]
    pub fn new(files: &SchemaFiles, options: Option<SchemaOptions>) -> Result<Self, JsValue> {
        let Compilation { schema, diagnostics, .. } = compile(files, options)?;
        Ok(Self { inner: schema.ok_or_else(|| js::failure(&diagnostics.kept))?, warnings: diagnostics.kept })
    }

    /// The version that the schema was read as.
    #[wasm_bindgen(getter, js_name = xsdVersion, unchecked_return_type = r#""1.0" | "1.1""#)]
    pub fn xsd_version(&self) -> String {
        self.inner.version().name().into()
    }

    /// The warnings about the schema.
    #[wasm_bindgen(getter, unchecked_return_type = "Diagnostic[]")]
    pub fn diagnostics(&self) -> JsValue {
        js::diagnostics(&self.warnings)
    }

    /// Validates a whole document.
    #[wasm_bindgen(unchecked_return_type = "DocumentReport")]
    pub fn validate(&self, xml: &Input, options: Option<ValidateOptions>) -> Result<JsValue, JsValue> {
        let mut validator = self.validator(options)?;
        validator.feed(xml)?;
        Ok(validator.finish())
    }

    /// Starts on a document that will come in chunks.
    pub fn validator(&self, options: Option<ValidateOptions>) -> Result<Validator, JsValue> {
        let (file, max_errors) = DocumentChoices::read(options)?;
        let inner =
            self.inner().validator(file.as_str(), &engine::ValidateOptions { max_errors, ..Default::default() });
        Ok(Validator { inner, file })
    }
}

/// Validates one document that comes in chunks, which may be cut anywhere.
#[wasm_bindgen]
pub struct Validator {
    inner: engine::Validator,
    file: String,
}

#[wasm_bindgen]
impl Validator {
    /// Reads the next chunk. All chunks of a document are strings, or all are bytes.
    pub fn feed(&mut self, chunk: &Input) -> Result<(), JsValue> {
        chunk.stream(|part| match part {
            Source::Bytes(bytes) => self.inner.feed(&bytes),
            Source::Text(text) => self.inner.feed_text(&text),
        })
    }

    /// Ends the document, and frees the validator.
    #[wasm_bindgen(unchecked_return_type = "DocumentReport")]
    pub fn finish(mut self) -> JsValue {
        js::plain(&DocumentReport::new(self.file, self.inner.finish()))
    }
}

/// Checks a schema, and returns its mistakes rather than throwing them.
#[wasm_bindgen(js_name = checkSchema, unchecked_return_type = "SchemaReport")]
pub fn check_schema(files: &SchemaFiles, options: Option<SchemaOptions>) -> Result<JsValue, JsValue> {
    Ok(js::plain(&SchemaReport::from(&compile(files, options)?)))
}

/// Checks the syntax of a document, without a schema.
#[wasm_bindgen(js_name = checkWellFormed, unchecked_return_type = "DocumentReport")]
pub fn check_well_formed(xml: &Input, options: Option<ValidateOptions>) -> Result<JsValue, JsValue> {
    let (file, max_errors) = DocumentChoices::read(options)?;
    let (mut reader, mut found) = (Reader::new(file.as_str()), WellFormed(Diagnostics::keeping(max_errors)));
    xml.stream(|part| match part {
        Source::Bytes(bytes) => reader.feed(&bytes, &mut found),
        Source::Text(text) => reader.feed_text(&text, &mut found),
    })?;
    reader.finish(&mut found);
    Ok(js::plain(&DocumentReport::new(file, found.0)))
}

fn compile(files: &SchemaFiles, options: Option<SchemaOptions>) -> Result<Compilation, JsValue> {
    let SchemaChoices { entry, xsd_version } = js::options(options)?;
    let version = match xsd_version.as_deref() {
        None | Some("auto") => None,
        Some("1.0") => Some(Version::V1_0),
        Some("1.1") => Some(Version::V1_1),
        Some(_) => return Err(js::misuse(r#"`xsdVersion` must be "auto", "1.0" or "1.1""#)),
    };
    let files = named_sources(files, SCHEMA_NAME)?;
    let entries = match entry {
        Some(Entry::One(path)) => vec![path],
        Some(Entry::Many(paths)) => paths,
        None => default_entries(&files),
    };
    if entries.is_empty() {
        return Err(js::misuse("a schema needs at least one file"));
    }
    let entries: Vec<&str> = entries.iter().map(String::as_str).collect();
    Ok(engine::Schema::compile(
        &entries,
        &Files::from_iter(files),
        &CompileOptions { version, ..CompileOptions::default() },
    ))
}

/// The files that no other includes, redefines or overrides; or the first, if they do so in a circle.
pub(crate) fn default_entries(files: &[(String, Source)]) -> Vec<String> {
    let paths = || files.iter().map(|(path, _)| path);
    let outline = |(path, source): &(String, Source)| SchemaOutline::read(path, &source.decode(path).ok()?);
    let outlines = files.iter().filter(|_| files.len() > 1).filter_map(outline);
    let parts: HashSet<String> = outlines.flat_map(|outline| outline.parts).collect();
    // Resolving the empty location spells a path as the parts are spelt.
    let is_part = |path: &str| resolve_location(path, "").is_some_and(|path| parts.contains(&path));
    let entries: Vec<String> = paths().filter(|path| !is_part(path)).cloned().collect();
    if entries.is_empty() { paths().take(1).cloned().collect() } else { entries }
}

/// The files of an object or a `Map`, or one input under the name `unnamed`.
pub(crate) fn named_sources(files: &JsValue, unnamed: &str) -> Result<Vec<(String, Source<'static>)>, JsValue> {
    let pairs = match files.unchecked_ref::<Input>().source() {
        Ok(only) => return Ok(vec![(unnamed.into(), only)]),
        Err(_) if files.is_instance_of::<Map>() => Array::from(files),
        Err(_) if files.is_object() => Object::entries(files.unchecked_ref::<Object>()),
        Err(error) => return Err(error),
    };
    let named = |pair: JsValue| {
        let pair: Array = pair.unchecked_into();
        let path = pair.get(0).as_string().ok_or_else(|| js::misuse("the path of a schema file must be a string"))?;
        Ok((path, pair.get(1).unchecked_into::<Input>().source()?))
    };
    pairs.into_iter().map(named).collect()
}
