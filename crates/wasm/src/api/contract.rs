//! The JavaScript API for data contracts. `npm/src/contract.ts` drives a [`ContractTest`] to its end.

use std::collections::BTreeMap;

use js_sys::{Object, Reflect};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use xmlproof::Diagnostic;
use xmlproof::contract::{self, Category, Contract, ImportOptions, Importer, Test, TestOptions};
use xmlproof::validate::serialize_flat;
use xmlproof::workspace::XsdVersion;

use crate::api::js::{self, DOCUMENT_NAME, Input};
use crate::api::validate::{Paths, SchemaChoices, SchemaFiles, compile, named_sources};
use crate::clock::now;

/// What diagnostics call a contract that was given no name.
const CONTRACT_NAME: &str = "contract.odcs.yaml";

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types/contract.d.ts");

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "ImportOptions")]
    pub type JsImportOptions;
    #[wasm_bindgen(typescript_type = "ExportOptions")]
    pub type JsExportOptions;
    #[wasm_bindgen(typescript_type = "LintOptions")]
    pub type JsLintOptions;
    #[wasm_bindgen(typescript_type = "CheckOptions")]
    pub type JsCheckOptions;
    #[wasm_bindgen(typescript_type = "Documents")]
    pub type Documents;
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct ImportChoices {
    entry: Option<Paths>,
    catalog: Option<Paths>,
    xsd_version: XsdVersion,
    root: Option<String>,
    id: Option<String>,
    owner: Option<String>,
    max_properties: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct ExportChoices {
    file: Option<String>,
    schema_name: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LintChoices {
    file: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct CheckChoices {
    file: Option<String>,
    schema_name: Option<String>,
    checks: Vec<String>,
    dimensions: Vec<String>,
    quality_ids: Vec<String>,
    tags: Vec<String>,
    filter: Option<String>,
    filters: BTreeMap<String, String>,
    metadata_only: bool,
    dry_run: bool,
    include_failed_samples: bool,
    variables: BTreeMap<String, String>,
}

/// What `importXsd`, `exportXsd` and `lintContract` return. Each sets one of the optional fields.
#[derive(Default, Serialize)]
struct ContractResult {
    #[serde(skip_serializing_if = "Option::is_none")]
    contract: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    xsd: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    valid: Option<bool>,
    #[serde(serialize_with = "serialize_flat")]
    diagnostics: Vec<Diagnostic>,
}

/// The name and the text of a contract.
fn decode(contract: &Input, file: Option<String>) -> Result<(String, String), JsValue> {
    let file = file.unwrap_or_else(|| CONTRACT_NAME.into());
    let text = contract.source()?.decode(&file).map_err(|error| js::failure(&[error]))?.into_owned();
    Ok((file, text))
}

fn read(contract: &Input, file: Option<String>) -> Result<Contract, JsValue> {
    let (file, text) = decode(contract, file)?;
    Contract::read(&file, &text).map_err(|errors| js::failure(&errors.kept))
}

/// Makes an ODCS data contract that every valid document passes. The diagnostics say where it allows more than the XSD.
/// Throws an `XmlproofError` if the XSD has errors.
#[wasm_bindgen(js_name = importXsd, unchecked_return_type = "{ contract: string; diagnostics: Diagnostic[] }")]
pub fn import_xsd(files: &SchemaFiles, options: Option<JsImportOptions>) -> Result<JsValue, JsValue> {
    // Documents may be bytes, which no other option can be.
    let options = options.map(|given| Object::assign(&Object::new(), given.unchecked_ref()));
    let data = options
        .as_ref()
        .and_then(|options| Reflect::get(options, &"data".into()).ok())
        .filter(|data| !data.is_undefined());
    options.iter().for_each(|options| _ = Reflect::delete_property(options, &"data".into()));
    let ImportChoices { entry, catalog, xsd_version, root, id, owner, max_properties } = js::options(options)?;
    let schema = &compile(files, SchemaChoices { entry, catalog, xsd_version, ..Default::default() })?.compilation;
    let options = ImportOptions {
        root,
        id,
        owner,
        max_properties: max_properties.unwrap_or(ImportOptions::default().max_properties),
    };
    let mut importer = Importer::new(schema, &options).map_err(|errors| js::failure(&errors.kept))?;
    for (name, source) in data.map(|data| named_sources(&data, DOCUMENT_NAME)).transpose()?.unwrap_or_default() {
        importer.example(&name).read(&source);
    }
    let imported = importer.finish().map_err(|errors| js::failure(&errors.kept))?;
    let diagnostics = imported.losses.into_iter().flat_map(|loss| loss.warnings).collect();
    Ok(js::plain(&ContractResult { contract: Some(imported.yaml), diagnostics, ..ContractResult::default() }))
}

/// Makes an XSD from a data contract. Throws an `XmlproofError` if the contract is not valid.
#[wasm_bindgen(js_name = exportXsd, unchecked_return_type = "{ xsd: string; diagnostics: Diagnostic[] }")]
pub fn export_xsd(contract: &Input, options: Option<JsExportOptions>) -> Result<JsValue, JsValue> {
    let ExportChoices { file, schema_name } = js::options(options)?;
    let contract = read(contract, file)?;
    let exported = contract.export(schema_name.as_deref()).map_err(|errors| js::failure(&errors.kept))?;
    let diagnostics = [contract.warnings(), &exported.warnings].concat();
    Ok(js::plain(&ContractResult { xsd: Some(exported.xsd), diagnostics, ..ContractResult::default() }))
}

/// Checks a data contract against the version of ODCS that it declares.
#[wasm_bindgen(js_name = lintContract, unchecked_return_type = "{ valid: boolean; diagnostics: Diagnostic[] }")]
pub fn lint_contract(contract: &Input, options: Option<JsLintOptions>) -> Result<JsValue, JsValue> {
    let LintChoices { file } = js::options(options)?;
    let (file, text) = decode(contract, file)?;
    let found = contract::lint(&file, &text);
    Ok(js::plain(&ContractResult {
        valid: Some(found.is_valid()),
        diagnostics: found.diagnostics,
        ..ContractResult::default()
    }))
}

/// One test of documents against a contract, step by step. `testContract` takes the steps for you.
#[wasm_bindgen]
pub struct ContractTest(Test);

#[wasm_bindgen]
impl ContractTest {
    /// Plans the checks. Throws an `XmlproofError` if the contract is not valid.
    #[wasm_bindgen(constructor)]
    pub fn new(contract: &Input, options: Option<JsCheckOptions>) -> Result<Self, JsValue> {
        let choices: CheckChoices = js::options(options)?;
        let category = |name: &String| {
            Category::from_name(name).ok_or_else(|| js::misuse(&format!("there are no checks of the kind {name}")))
        };
        let options = TestOptions {
            brings_documents: true,
            schema_name: choices.schema_name,
            categories: choices.checks.iter().map(category).collect::<Result<_, _>>()?,
            dimensions: choices.dimensions,
            quality_ids: choices.quality_ids,
            tags: choices.tags,
            filter: choices.filter,
            filters: choices.filters.into_iter().collect(),
            metadata_only: choices.metadata_only,
            dry_run: choices.dry_run,
            include_failed_samples: choices.include_failed_samples,
            variables: choices.variables.into_iter().collect(),
            ..TestOptions::default()
        };
        Ok(Self(Test::new(&read(contract, choices.file)?, &options, now())))
    }

    /// The seconds that one statement of a job may run by default.
    #[wasm_bindgen(js_name = sqlSeconds)]
    pub fn sql_seconds() -> u32 {
        xmlproof::diagnostics::limits::SQL_RULE_SECONDS as u32
    }

    /// Reads the documents. If that gives a job, pass its answers to `answer` and call this again.
    #[wasm_bindgen(unchecked_return_type = "SqlJob | null")]
    pub fn run(&mut self, documents: &Documents) -> Result<JsValue, JsValue> {
        let documents = named_sources(documents, DOCUMENT_NAME)?;
        let documents: Vec<_> = documents.iter().map(|(name, source)| (name.as_str(), source.borrowed())).collect();
        Ok(js::plain(&self.0.run_over(&documents)))
    }

    /// Takes an answer for each query of the job, or why none could run.
    pub fn answer(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Attempt<Attempt<string | null>[]>")] answers: JsValue,
    ) -> Result<(), JsValue> {
        self.0.answer(serde_wasm_bindgen::from_value(answers)?);
        Ok(())
    }

    /// Ends the test, frees it, and gives its report as JSON or as JUnit XML.
    pub fn finish(self, junit: bool) -> String {
        let report = self.0.finish(now());
        if junit { report.to_junit() } else { report.to_json() }
    }
}
