//! The JavaScript API for compiling schemas and validating documents.

use std::sync::Arc;

use js_sys::{Array, JsString, Map, Object};
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use xmlproof::Source;
use xmlproof::rows::{XmlCheck, check_with_rules};
use xmlproof::validate::{self as engine, Files, Resolver, SchemaReport};
use xmlproof::workspace::{Cache, Choice, Compiled, DocumentCheck, Settings, Workspace, XsdVersion, is_schema_path};

use crate::api::disk::Disk;
use crate::api::js::{self, DOCUMENT_NAME, Input};
use crate::api::rules::Rules;

/// What diagnostics call a schema that was given no name.
const SCHEMA_NAME: &str = "schema.xsd";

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
pub(crate) struct SchemaChoices {
    pub entry: Option<Paths>,
    pub catalog: Option<Paths>,
    pub xsd_version: XsdVersion,
    pub rules: Option<Paths>,
    pub phase: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`entry`, `catalog` and `rules` must each be a path or an array of paths")]
pub(crate) enum Paths {
    One(String),
    Many(Vec<String>),
}

impl Paths {
    pub(crate) fn list(self) -> Vec<String> {
        match self {
            Self::One(path) => vec![path],
            Self::Many(paths) => paths,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct DocumentChoices {
    file: Option<String>,
    max_errors: Option<usize>,
    payload: bool,
    svrl: bool,
}

/// A compiled XML Schema. Compile once, and validate any number of documents.
#[wasm_bindgen]
pub struct Schema(Arc<Compiled>, Rules);

impl Schema {
    pub(crate) fn inner(&self) -> &engine::Schema {
        // It has no errors, so nothing in it is a stand-in.
        &self.0.compilation.lenient
    }

    /// Checks rows against it and its rules. Diagnostics call each `file`.
    pub(crate) fn row_check(&self, file: &str) -> Box<dyn XmlCheck + Send> {
        Box::new(check_with_rules(file, Some(self.inner()), &self.1.sets, self.1.files.clone()))
    }
}

#[wasm_bindgen]
impl Schema {
    /// Compiles a schema. Throws an `XmlproofError` with all its mistakes if it cannot be used.
    #[wasm_bindgen(constructor)]
    pub fn new(files: &SchemaFiles, options: Option<SchemaOptions>) -> Result<Self, JsValue> {
        let (compiled, rules) = compile_with_rules(files, js::options(options)?)?;
        match compiled.compilation.schema {
            Some(_) => Ok(Self(compiled, rules.usable()?)),
            None => Err(js::failure(&compiled.compilation.diagnostics.kept)),
        }
    }

    /// The version that the schema was read as.
    #[wasm_bindgen(getter, js_name = xsdVersion, unchecked_return_type = r#""1.0" | "1.1""#)]
    pub fn xsd_version(&self) -> String {
        self.inner().version().name().into()
    }

    /// The warnings about the schema and its rules.
    #[wasm_bindgen(getter, unchecked_return_type = "Diagnostic[]")]
    pub fn diagnostics(&self) -> JsValue {
        js::diagnostics(&[self.0.compilation.diagnostics.kept.clone(), self.1.all_diagnostics()].concat())
    }

    /// The paths of all the files that are a part of the schema.
    #[wasm_bindgen(getter)]
    pub fn files(&self) -> Vec<String> {
        self.0.files().map(Into::into).collect()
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
        Validator::start(self.0.clone().into(), &self.1, options)
    }
}

/// Validates one document that comes in chunks, which may be cut anywhere.
#[wasm_bindgen]
pub struct Validator(DocumentCheck, Arc<Files<'static>>);

impl Validator {
    pub(crate) fn start(choice: Choice, rules: &Rules, options: Option<ValidateOptions>) -> Result<Self, JsValue> {
        let (DocumentChoices { file, max_errors, payload, svrl }, defaults) =
            (js::options(options)?, Settings::default());
        let settings = Settings { max_errors: max_errors.unwrap_or(defaults.max_errors), payload, svrl, ..defaults };
        let choice = Choice { rules: rules.sets.clone(), ..choice };
        Ok(Self(DocumentCheck::new(file.as_deref().unwrap_or(DOCUMENT_NAME), choice, &settings), rules.files.clone()))
    }
}

#[wasm_bindgen]
impl Validator {
    /// Reads the next chunk. All chunks of a document are strings, or all are bytes.
    pub fn feed(&mut self, chunk: &Input) -> Result<(), JsValue> {
        chunk.stream(|part| match part {
            Source::Bytes(bytes) => self.0.feed(&bytes),
            Source::Text(text) => self.0.feed_text(&text),
        })
    }

    /// Ends the document, and frees the validator.
    #[wasm_bindgen(unchecked_return_type = "DocumentReport")]
    pub fn finish(self) -> JsValue {
        js::plain(&self.0.finish_with(&*self.1))
    }
}

/// Checks a schema, and returns its mistakes rather than throwing them.
#[wasm_bindgen(js_name = checkSchema, unchecked_return_type = "SchemaReport")]
pub fn check_schema(files: &SchemaFiles, options: Option<SchemaOptions>) -> Result<JsValue, JsValue> {
    Ok(js::plain(&SchemaReport::from(&*compile(files, js::options(options)?)?)))
}

/// Checks the syntax of a document, without a schema.
#[wasm_bindgen(js_name = checkWellFormed, unchecked_return_type = "DocumentReport")]
pub fn check_well_formed(xml: &Input, options: Option<ValidateOptions>) -> Result<JsValue, JsValue> {
    let mut validator = Validator::start(Choice::default(), &Rules::default(), options)?;
    validator.feed(xml)?;
    Ok(validator.finish())
}

pub(crate) fn compile(files: &SchemaFiles, choices: SchemaChoices) -> Result<Arc<Compiled>, JsValue> {
    if choices.rules.is_some() {
        return Err(js::misuse("only `new Schema` takes `rules`"));
    }
    Ok(compile_with_rules(files, choices)?.0)
}

fn compile_with_rules(files: &SchemaFiles, choices: SchemaChoices) -> Result<(Arc<Compiled>, Rules), JsValue> {
    if files.dyn_ref::<JsString>().is_some_and(|text| !text.includes("<", 0) && is_schema_path(&String::from(text))) {
        return Err(js::misuse("expected the text of a schema; for a path, use `await Schema.fromFile(path)` in Node"));
    }
    let (SchemaChoices { entry, catalog, xsd_version, rules, phase }, disk) = (choices, Disk::of(files));
    let sources = if disk.is_some() { Vec::new() } else { named_sources(files, SCHEMA_NAME)? };
    let [catalogs, rules] = [catalog, rules].map(|paths| paths.map(Paths::list).unwrap_or_default());
    // Beside rules, a file may be a part of them or a list that they read.
    let paths =
        sources.iter().map(|(path, _)| path.clone()).filter(|path| rules.is_empty() || is_schema_path(path)).collect();
    let (given, cache) = (Arc::new(Files::from_iter(sources)), Cache::default());
    let files = disk.map_or::<&dyn Resolver, _>(&*given, |disk| disk);
    let (workspace, rules) =
        (Workspace::new(files, &cache), Rules::compile(files, given.clone(), &rules, phase.as_deref()));
    let schemas = entry.map_or_else(|| workspace.entries_among(paths, &catalogs), Paths::list);
    let settings = Settings { schemas, catalogs, version: xsd_version, ..Settings::default() };
    Ok((workspace.compile(&settings).ok_or_else(|| js::misuse("a schema needs at least one file"))?, rules))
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
