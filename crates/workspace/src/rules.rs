//! The Schematron rule sets of a workspace, and what they add to a document's report.

use std::sync::Arc;

use serde::Serialize;
use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Diagnostic, Diagnostics, LIMIT_EXCEEDED, Location, Verdict, limits, serialize_flat};
use xmlproof_schematron::codes::INVALID_RULES;
use xmlproof_schematron::{CheckOptions, Compilation, Outcome, RuleSet, check};
use xmlproof_xml::Source;
use xmlproof_xsd::{Resolver, Schema, ValidateOptions};

use crate::{DocumentReport, Settings, Workspace};

/// The outcome of compiling a rule set.
#[derive(Clone, Debug, Serialize)]
pub struct RulesReport {
    /// The file that was named.
    pub file: String,
    /// Whether it can be used.
    pub valid: bool,
    /// The phase that runs, unless all patterns do.
    pub phase: Option<String>,
    /// The phases that it has.
    pub phases: Vec<String>,
    /// Every file that is a part of it.
    pub files: Vec<String>,
    /// Its mistakes and warnings.
    #[serde(serialize_with = "serialize_flat")]
    pub diagnostics: Vec<Diagnostic>,
}

impl From<&Compilation> for RulesReport {
    fn from(Compilation { rules, diagnostics, files, phases, .. }: &Compilation) -> Self {
        Self {
            file: files[0].clone(),
            valid: rules.is_some(),
            phase: rules.as_ref().and_then(RuleSet::phase).map(Into::into),
            phases: phases.clone(),
            files: files.clone(),
            diagnostics: diagnostics.kept.clone(),
        }
    }
}

/// A rule set to apply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    /// Its Schematron file.
    pub path: String,
    /// The phase to run, instead of the rule set's default.
    pub phase: Option<String>,
}

impl Workspace<'_> {
    /// The rule sets that `settings` name. They may have errors.
    pub fn compile_rules(&self, settings: &Settings) -> Vec<Arc<Compilation>> {
        let compile = |rules: &Rules| Arc::new(RuleSet::compile(&rules.path, self.files, rules.phase.as_deref()));
        settings.rules.iter().map(|rules| self.cache.rules_slot(rules).get_or_init(|| compile(rules)).clone()).collect()
    }
}

/// A function that checks one whole document after another, as rows are, against a schema if there is one and then against rules.
///
/// Diagnostics call each document `file`. `files` has the documents that rules name with a computed location.
pub fn check_with_rules(
    file: &str,
    schema: Option<&Schema>,
    sets: &[Arc<Compilation>],
    files: Arc<dyn Resolver + Send + Sync>,
) -> impl FnMut(Source) -> Diagnostics + Send + use<> {
    let mut validator = schema.map(|schema| schema.validator(file, &ValidateOptions::default()));
    let (file, rules) = (file.to_owned(), RulesCheck::new(sets, &Settings::default()));
    move |xml| {
        let mut found = validator.as_mut().map(|validator| validator.validate(xml.borrowed())).unwrap_or_default();
        if let Some(rules) = &rules {
            let Diagnostics { kept, error_count, .. } = rules.run(&file, &xml, found.is_valid(), &*files).diagnostics;
            let omitted = error_count - kept.iter().filter(|one| one.is_error()).count() as u64;
            found.extend(kept);
            found.error_count += omitted;
        }
        found
    }
}

/// The rules' part of the check of one document. They need all of it at once.
pub(crate) struct RulesCheck {
    sets: Vec<Arc<Compilation>>,
    options: CheckOptions,
    content: Source<'static>,
}

impl RulesCheck {
    /// `None` if there are no rules.
    pub fn new(sets: &[Arc<Compilation>], settings: &Settings) -> Option<Self> {
        let options = CheckOptions { max_errors: settings.max_errors, payload: settings.payload, svrl: settings.svrl };
        (!sets.is_empty()).then(|| Self { sets: sets.into(), options, content: Vec::new().into() })
    }

    /// Whether enough is held to see that the document is past the limit.
    pub fn is_full(&self) -> bool {
        self.content.as_bytes().len() > limits::TREE_BYTES
    }

    pub fn feed(&mut self, part: Source) {
        let is_first = self.content.as_bytes().is_empty();
        match (self.is_full(), &mut self.content, part) {
            (true, ..) => {}
            (_, content, Source::Text(text)) if is_first => *content = text.into_owned().into(),
            (_, Source::Text(held), Source::Text(text)) => held.to_mut().push_str(&text),
            (_, Source::Bytes(held), part) => held.to_mut().extend_from_slice(part.as_bytes()),
            (_, Source::Text(held), part) => held.to_mut().push_str(&String::from_utf8_lossy(part.as_bytes())),
        }
    }

    /// Syntax errors are left out unless `wants_syntax`, since the schema's reading has reported the same.
    fn run(&self, file: &str, content: &Source, wants_syntax: bool, files: &dyn Resolver) -> Outcome {
        let usable: Vec<_> = self.sets.iter().filter_map(|set| set.rules.as_ref()).collect();
        let whole_file = || Location::new(file, Default::default());
        let not_run = |diagnostics| Outcome { diagnostics, is_read: false, applied: Vec::new(), svrl: None };
        let mut outcome = if self.is_full() {
            not_run(Diagnostic::error(LIMIT_EXCEEDED, xmlproof_schematron::too_large(), whole_file()).into())
        } else if usable.is_empty() {
            not_run(xmlproof_xml::check(file, content))
        } else {
            check(&usable, file, content, files, &self.options)
        };
        if !outcome.is_read && !wants_syntax {
            outcome.diagnostics = Diagnostics::default();
        }
        for set in self.sets.iter().filter(|set| set.rules.is_none()) {
            let message = format!("the rules in {} have mistakes, so they did not run", quote(&set.files[0]));
            outcome.diagnostics.push(Diagnostic::error(INVALID_RULES, message, whole_file()));
        }
        outcome
    }

    /// Adds what the rules find to `report`, which has all that the schema found.
    pub fn finish(self, mut report: DocumentReport, files: &dyn Resolver) -> DocumentReport {
        let Outcome { diagnostics: found, applied, svrl, .. } =
            self.run(&report.file, &self.content, report.error_count == 0, files);
        (report.rules, report.svrl) = (applied, svrl);
        report.verdict = match (report.verdict, Verdict::of(&found)) {
            (Verdict::Invalid, _) | (_, Verdict::Invalid) => Verdict::Invalid,
            (one, other) => one.max(other),
        };
        report.valid = report.verdict == Verdict::Valid;
        let mut room =
            self.options.max_errors.max(1).saturating_sub((report.error_count - report.omitted_errors()) as usize);
        let fits =
            |diagnostic: &Diagnostic| !diagnostic.is_error() || room.checked_sub(1).map(|left| room = left).is_some();
        report.diagnostics.extend(found.kept.into_iter().filter(fits));
        report.error_count += found.error_count;
        report
    }
}
