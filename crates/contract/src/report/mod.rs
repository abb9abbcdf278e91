//! The result of testing or linting a contract, in the shape that readers of datacontract-cli's reports expect.

mod json;
mod junit;
mod stamp;
mod summary;

use serde::Serialize;
use xmlproof_diagnostics::{Diagnostic, Location, Setting};

pub use stamp::Stamp;
pub use summary::shorten;

use crate::yaml::Node;

/// The result of a check or of a run. The result of a run is the least of those of its checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// It could not be evaluated.
    Error,
    /// The data breaks it.
    Failed,
    /// The data breaks a rule of low severity, or the rule cannot be tested.
    Warning,
    /// The data meets it.
    Passed,
    /// It was not run.
    Skipped,
    /// There were no checks.
    Unknown,
}

impl Outcome {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        ["error", "failed", "warning", "passed", "skipped", "unknown"][self as usize]
    }

    /// Whether it should stop a pipeline.
    pub fn is_fatal(self) -> bool {
        self <= Self::Failed
    }
}

/// The part of a contract that a check comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    /// The keys of a schema or property.
    Schema,
    /// A library or SQL rule.
    Quality,
    /// An entry of `slaProperties`.
    ServiceLevel,
    /// A rule for another engine.
    Custom,
}

impl Category {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        ["schema", "quality", "servicelevel", "custom"][self as usize]
    }

    /// The category that a user means by `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name.trim().to_ascii_lowercase().as_str() {
            "properties" | "schema" => Self::Schema,
            "quality" => Self::Quality,
            "slaproperties" | "servicelevel" => Self::ServiceLevel,
            "custom" => Self::Custom,
            _ => return None,
        })
    }
}

/// A place that breaks a check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offender {
    /// The value; for one that is missing, the element that lacks it.
    pub location: Location,
    /// The value, cut short when long. `None` if there is none, or if it is classified as sensitive.
    pub value: Option<String>,
}

/// One check and its result.
#[derive(Clone, Debug)]
pub struct Check {
    /// A UUID for this check in this run.
    pub id: String,
    /// A name that no other check of the contract has, and that stays the same from run to run.
    pub key: Option<String>,
    /// Where it comes from. `None` for a check of the run itself.
    pub category: Option<Category>,
    /// Its type, such as `field_required`.
    pub kind: &'static str,
    /// What it checks, in words.
    pub name: String,
    /// The physical name of its schema.
    pub model: Option<String>,
    /// The path of its property, as in `line_item[].sku`.
    pub field: Option<String>,
    /// The `id` of its quality rule.
    pub quality_id: Option<String>,
    /// The `tags` of its quality rule.
    pub tags: Option<Vec<String>>,
    /// The dimension of quality that it measures.
    pub dimension: Option<String>,
    /// Its quality rule, as YAML.
    pub quality_definition: Option<String>,
    /// `sql` for an SQL rule.
    pub language: Option<&'static str>,
    /// The query of an SQL rule.
    pub implementation: Option<String>,
    /// Its result.
    pub result: Outcome,
    /// Why it did not pass.
    pub reason: Option<String>,
    /// The setting that the reason advises.
    pub setting: Option<Setting>,
    /// What was measured, as a mapping; or null.
    pub diagnostics: Node,
    /// The first records that break it, if they were asked for; or null.
    pub failed_samples: Node,
    /// The first places that break it.
    pub offenders: Vec<Offender>,
    /// Where the contract asks for it.
    pub rule: Option<Location>,
}

/// A line of the log of a run.
#[derive(Clone, Debug, Serialize)]
pub struct Log {
    /// `INFO`, `WARN` or `ERROR`.
    pub level: &'static str,
    /// What happened.
    pub message: String,
    /// When the run started, in ISO 8601.
    pub timestamp: String,
}

/// Something that is no fault, but that may be why a check had nothing to check.
#[derive(Clone, Debug)]
pub struct Note {
    /// One sentence.
    pub message: String,
    /// The part of the contract that it is about.
    pub location: Location,
}

/// The checks of one run.
#[derive(Clone, Debug)]
pub struct Report {
    /// The `id` of the contract.
    pub contract_id: Option<String>,
    /// The `version` of the contract.
    pub contract_version: Option<String>,
    /// The `dataProduct` of the contract.
    pub data_product: Option<String>,
    /// The name of the server that was tested.
    pub server: Option<String>,
    /// The SQL predicate of each filtered schema.
    pub filters: Vec<(String, String)>,
    /// Whether the checks were only listed.
    pub is_dry_run: bool,
    /// In the order of the contract.
    pub checks: Vec<Check>,
    /// The properties that no record has.
    pub notes: Vec<Note>,
    /// What the run did.
    pub logs: Vec<Log>,
    /// The start of the contract.
    location: Location,
    /// The mistakes in the contract itself, which are among the checks too.
    mistakes: Vec<Diagnostic>,
    started: Stamp,
    ended: Stamp,
}

const ENGINE: &str = "xmlproof";

impl Check {
    /// A check that has no result yet.
    pub(crate) fn new(kind: &'static str, name: impl Into<String>) -> Self {
        Self {
            id: String::new(),
            key: None,
            category: None,
            kind,
            name: name.into(),
            model: None,
            field: None,
            quality_id: None,
            tags: None,
            dimension: None,
            quality_definition: None,
            language: None,
            implementation: None,
            result: Outcome::Unknown,
            reason: None,
            setting: None,
            diagnostics: Node::default(),
            failed_samples: Node::default(),
            offenders: Vec::new(),
            rule: None,
        }
    }

    /// Whether the data was held against it.
    pub fn is_measured(&self) -> bool {
        !self.diagnostics.is_null()
    }

    /// Whether it has no verdict on the data, because of a mistake in its rule or something that is lacking.
    pub fn could_not_run(&self) -> bool {
        self.result <= Outcome::Warning && !self.is_measured()
    }

    /// The check with a result other than a pass.
    pub(crate) fn ending(self, result: Outcome, reason: impl Into<String>) -> Self {
        Self { result, reason: Some(reason.into()), ..self }
    }
}

impl Report {
    /// An empty report of a run that starts at `started`, about the contract whose tree is `contract`.
    pub(crate) fn new(contract: &Node, location: Location, started: Stamp) -> Self {
        let text = |key| contract.text_of(key).map(str::to_owned);
        Self {
            contract_id: text("id"),
            contract_version: text("version"),
            data_product: text("dataProduct"),
            server: None,
            filters: Vec::new(),
            is_dry_run: false,
            checks: Vec::new(),
            notes: Vec::new(),
            logs: Vec::new(),
            location,
            mistakes: Vec::new(),
            started,
            ended: started,
        }
    }

    /// The report of a run whose contract could not be read, because of `mistakes`.
    pub fn refusing(mistakes: &[Diagnostic], at: Stamp) -> Self {
        let mut report = Self::new(&Node::default(), Location::default(), at);
        mistakes.iter().for_each(|mistake| report.add_mistake(mistake));
        report
    }

    /// Adds a check, and gives it its id.
    pub(crate) fn add(&mut self, check: Check) {
        self.checks.push(Check { id: self.started.uuid(self.checks.len() as u64 + 1), ..check });
    }

    pub(crate) fn add_mistake(&mut self, mistake: &Diagnostic) {
        self.add(mistake.into());
        self.mistakes.push(mistake.clone());
    }

    pub(crate) fn note(&mut self, message: String, location: Location) {
        self.log("INFO", message.clone());
        self.notes.push(Note { message, location });
    }

    pub(crate) fn log(&mut self, level: &'static str, message: String) {
        self.logs.push(Log { level, message, timestamp: self.started.to_string() });
    }

    /// Notes when the run ended.
    pub(crate) fn end(&mut self, at: Stamp) {
        self.ended = at;
    }

    /// The result of the run.
    pub fn result(&self) -> Outcome {
        self.checks.iter().map(|check| check.result).min().unwrap_or(Outcome::Unknown)
    }

    /// The report as JSON, indented by two.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("all keys are strings") + "\n"
    }
}
