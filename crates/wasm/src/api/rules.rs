//! The JavaScript API for Schematron rules and XPath queries.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use xmlproof::query::{Answer, Query};
use xmlproof::rules::{Compilation, RuleSet, RulesReport};
use xmlproof::validate::{Files, Resolver};
use xmlproof::workspace::Choice;

use crate::api::js::{self, DOCUMENT_NAME, Input};
use crate::api::validate::{Paths, SchemaFiles, ValidateOptions, Validator, named_sources};

/// What diagnostics call a rule file that was given no name.
const RULES_NAME: &str = "rules.sch";

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types/rules.d.ts");

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "RulesOptions")]
    pub type RulesOptions;
    #[wasm_bindgen(typescript_type = "QueryOptions")]
    pub type QueryOptions;
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RulesChoices {
    entry: Option<Paths>,
    phase: Option<String>,
}

/// Compiled Schematron rules. Compile once, and check any number of documents.
#[wasm_bindgen]
#[derive(Clone, Default)]
pub struct Rules {
    pub(crate) sets: Vec<Arc<Compilation>>,
    /// For the documents that rules name with a computed location.
    pub(crate) files: Arc<Files<'static>>,
}

impl Rules {
    /// The rule sets at `paths` in `source`, which may have errors.
    pub(crate) fn compile(
        source: &dyn Resolver,
        files: Arc<Files<'static>>,
        paths: &[String],
        phase: Option<&str>,
    ) -> Self {
        Self { sets: paths.iter().map(|path| Arc::new(RuleSet::compile(path, source, phase))).collect(), files }
    }

    fn of(files: &SchemaFiles, options: Option<RulesOptions>) -> Result<Self, JsValue> {
        let (RulesChoices { entry, phase }, sources) = (js::options(options)?, named_sources(files, RULES_NAME)?);
        let entries = match (entry.map(Paths::list), &sources[..]) {
            (Some(entries), _) if !entries.is_empty() => entries,
            (None, [(only, _)]) => vec![only.clone()],
            _ => return Err(js::misuse("`entry` must name the rule file to start from")),
        };
        let files = Arc::new(Files::from_iter(sources));
        Ok(Self::compile(&*files, files.clone(), &entries, phase.as_deref()))
    }

    pub(crate) fn all_diagnostics(&self) -> Vec<xmlproof::Diagnostic> {
        self.sets.iter().flat_map(|set| set.diagnostics.kept.clone()).collect()
    }

    /// Itself, unless a rule set has errors.
    pub(crate) fn usable(self) -> Result<Self, JsValue> {
        if self.sets.iter().all(|set| set.rules.is_some()) {
            Ok(self)
        } else {
            Err(js::failure(&self.all_diagnostics()))
        }
    }
}

#[wasm_bindgen]
impl Rules {
    /// Compiles rules. Throws an `XmlproofError` with all their mistakes if they cannot be used.
    #[wasm_bindgen(constructor)]
    pub fn new(files: &SchemaFiles, options: Option<RulesOptions>) -> Result<Self, JsValue> {
        Self::of(files, options)?.usable()
    }

    /// The warnings about the rules.
    #[wasm_bindgen(getter, unchecked_return_type = "Diagnostic[]")]
    pub fn diagnostics(&self) -> JsValue {
        js::diagnostics(&self.all_diagnostics())
    }

    /// Checks a whole document against the rules alone.
    #[wasm_bindgen(unchecked_return_type = "DocumentReport")]
    pub fn validate(&self, xml: &Input, options: Option<ValidateOptions>) -> Result<JsValue, JsValue> {
        let mut validator = Validator::start(Choice::default(), self, options)?;
        validator.feed(xml)?;
        Ok(validator.finish())
    }
}

/// Checks rules, and returns a report for each entry rather than throwing.
#[wasm_bindgen(js_name = checkRules, unchecked_return_type = "RulesReport[]")]
pub fn check_rules(files: &SchemaFiles, options: Option<RulesOptions>) -> Result<JsValue, JsValue> {
    Ok(js::plain(&Rules::of(files, options)?.sets.iter().map(|set| RulesReport::from(&**set)).collect::<Vec<_>>()))
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct QueryChoices {
    file: Option<String>,
    namespaces: BTreeMap<String, String>,
}

#[derive(Serialize)]
struct QueryItem {
    text: String,
    r#type: String,
    line: Option<u64>,
    column: Option<u64>,
}

/// Evaluates an XPath 3.1 expression. Throws an `XmlproofError` if it fails, or if the document is malformed.
#[wasm_bindgen(unchecked_return_type = "QueryItem[]")]
pub fn query(
    #[wasm_bindgen(unchecked_param_type = "string")] xpath: &JsValue,
    xml: Option<Input>,
    options: Option<QueryOptions>,
) -> Result<JsValue, JsValue> {
    let (QueryChoices { file, namespaces }, text) = (js::options(options)?, xpath.as_string());
    let query = Query::new(&text.ok_or_else(|| js::misuse("the expression must be a string"))?);
    let query = namespaces.iter().fold(query, |query, (prefix, uri)| query.with_namespace(prefix, uri));
    let answers = match xml {
        Some(xml) => query.run(file.as_deref().unwrap_or(DOCUMENT_NAME), xml.source()?),
        None => query.run_alone(),
    };
    let item = |Answer { text, kind, location }| {
        let start = location.map(|location| location.range.start);
        QueryItem { text, r#type: kind, line: start.map(|start| start.line), column: start.map(|start| start.column) }
    };
    Ok(js::plain(&answers.map_err(|problems| js::failure(&problems.kept))?.into_iter().map(item).collect::<Vec<_>>()))
}
