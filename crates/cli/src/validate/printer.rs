//! Writes the outcome in the chosen format: as it comes where the format allows, else at the end.

use std::io::{self, Write};

use xmlproof::Diagnostic;
use xmlproof::diagnostics::wording::{all_of, count};
use xmlproof::rules::codes::{RULE_FAILED, RULE_REPORTED};
use xmlproof::rules::{Compilation, RulesReport};
use xmlproof::validate::{DocumentReport, Report, SchemaReport, Verdict};
use xmlproof::workspace::Compiled;

use super::causes::Causes;
use crate::report::{self, ci, inert};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Like a compiler
    Text,
    /// One object, for scripts
    Json,
    /// JUnit XML, one test case per file
    Junit,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// The Schematron Validation Report Language, for one document. What it cannot hold goes to standard error
    Svrl,
}

/// How lines are written. It is apart from the [`Printer`] so that each thread can word its own documents.
#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub format: Format,
    pub in_colour: bool,
    pub is_quiet: bool,
    /// The schema and rule files that the first lines name, and the others therefore need not.
    pub given: &'a [String],
}

impl Style<'_> {
    /// What to print at once for a document. `held` is as for [`report::render`].
    pub fn document(self, document: &DocumentReport, held: &[(&str, &[u8])]) -> String {
        let omitted = match document.omitted_errors() {
            0 => String::new(),
            omitted => format!(" ({omitted} not shown; see --max-errors)"),
        };
        let against = match &document.checked_against()[..] {
            [] => String::new(),
            given if given == self.given && !self.is_quiet => String::new(),
            own => format!(" against {}", all_of(own.iter().cloned())),
        };
        let remark = document.unchecked_remark();
        let verdict = match document.verdict {
            Verdict::Valid if document.schemas.is_empty() && document.rules.is_empty() => "well-formed".into(),
            Verdict::Valid => format!("valid{against}"),
            Verdict::Invalid => format!("invalid{against}, {}{omitted}", count(document.error_count, "error")),
            Verdict::CouldNotCheck => format!("could not check{against}"),
        };
        let verdict = remark.iter().fold(verdict, |verdict, remark| format!("{verdict}; {remark}"));
        self.lines(&document.file, &verdict, document.valid && remark.is_none(), &document.diagnostics, held)
    }

    fn lines(
        self,
        file: &str,
        verdict: &str,
        is_fine: bool,
        diagnostics: &[Diagnostic],
        held: &[(&str, &[u8])],
    ) -> String {
        let mut lines = match self.format {
            Format::Text => report::render(diagnostics, held, self.in_colour),
            Format::Github => diagnostics.iter().map(ci::github).collect(),
            Format::Json | Format::Junit | Format::Sarif => return String::new(),
            Format::Svrl => {
                let is_finding = |found: &&Diagnostic| found.is(RULE_FAILED) || found.is(RULE_REPORTED);
                report::print_with(
                    &diagnostics.iter().filter(|found| !is_finding(found)).cloned().collect::<Vec<_>>(),
                    held,
                );
                return String::new();
            }
        };
        if !(is_fine && self.is_quiet) {
            // In a workflow's log, a line that started with a file's name could pass for a command.
            let lead = if self.format == Format::Github { "xmlproof: " } else { "" };
            lines += &(inert(&format!("{lead}{file}: {verdict}")).replace('\n', " ") + "\n");
        }
        lines
    }
}

pub struct Printer<'a> {
    output: &'a mut dyn Write,
    style: Style<'a>,
    /// What the formats that are written at the end need.
    report: Report,
    verdicts: Vec<Verdict>,
    /// How many valid documents have a part that was not checked.
    partly_checked: usize,
    causes: Causes,
}

impl<'a> Printer<'a> {
    pub fn new(output: &'a mut dyn Write, style: Style<'a>) -> Self {
        Self {
            output,
            style,
            report: Report::default(),
            verdicts: Vec::new(),
            partly_checked: 0,
            causes: Causes::default(),
        }
    }

    /// Adds the schema that the arguments name.
    pub fn given_schema(&mut self, compiled: &Compiled, held: &[(&str, &[u8])]) -> io::Result<()> {
        self.report.schema = Some(self.schema(compiled, held)?);
        Ok(())
    }

    /// Adds a schema that the project file names, unless an earlier document had it too.
    pub fn project_schema(&mut self, compiled: &Compiled) -> io::Result<()> {
        let version = compiled.compilation.version.name();
        if !self
            .report
            .project_schemas
            .iter()
            .any(|known| known.entries == compiled.entries && known.xsd_version == version)
        {
            let schema = self.schema(compiled, &[])?;
            self.report.project_schemas.push(schema);
        }
        Ok(())
    }

    fn schema(&mut self, compiled: &Compiled, held: &[(&str, &[u8])]) -> io::Result<SchemaReport> {
        let (name, schema) = (all_of(compiled.entries.iter().cloned()), SchemaReport::from(compiled));
        let errors = schema.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count() as u64;
        let verdict =
            if schema.valid { "valid schema".into() } else { format!("unusable schema, {}", count(errors, "error")) };
        let verdict = format!("{verdict} (XSD {})", schema.xsd_version);
        self.output.write_all(self.style.lines(&name, &verdict, schema.valid, &schema.diagnostics, held).as_bytes())?;
        Ok(schema)
    }

    /// Adds a rule set, unless it is there already.
    pub fn rules(&mut self, compilation: &Compilation, held: &[(&str, &[u8])]) -> io::Result<()> {
        let phase = compilation.rules.as_ref().and_then(|rules| rules.phase());
        if self.report.rules.iter().any(|known| known.file == compilation.files[0] && known.phase.as_deref() == phase) {
            return Ok(());
        }
        let rules = RulesReport::from(compilation);
        let verdict = match phase {
            _ if !rules.valid => format!("unusable rules, {}", count(compilation.diagnostics.error_count, "error")),
            Some(phase) => format!("valid rules (phase {phase})"),
            None => "valid rules".into(),
        };
        self.output
            .write_all(self.style.lines(&rules.file, &verdict, rules.valid, &rules.diagnostics, held).as_bytes())?;
        self.report.rules.push(rules);
        Ok(())
    }

    /// Adds a document, with the lines that [`Style::document`] gave for it.
    pub fn document(&mut self, document: DocumentReport, lines: &str) -> io::Result<()> {
        self.verdicts.push(document.verdict);
        self.partly_checked += usize::from(document.valid && document.unchecked_count > 0);
        match self.style.format {
            Format::Text | Format::Github => self.causes.add(&document.diagnostics),
            _ => self.report.documents.push(document),
        }
        self.output.write_all(lines.as_bytes())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }

    /// Ends the output, and returns the worst verdict.
    pub fn finish(mut self, skipped: Vec<String>) -> io::Result<Verdict> {
        self.report.skipped = skipped;
        let broken = self.report.schema.iter().chain(&self.report.project_schemas).any(|schema| !schema.valid)
            || self.report.rules.iter().any(|rules| !rules.valid);
        let worst = self
            .verdicts
            .iter()
            .copied()
            .chain(broken.then_some(Verdict::CouldNotCheck))
            .max()
            .unwrap_or(Verdict::Valid);
        let end = match self.style.format {
            Format::Text | Format::Github => self.causes.summary() + &self.totals(),
            Format::Svrl => self.report.documents.pop().and_then(|document| document.svrl).unwrap_or_default(),
            Format::Json => serde_json::to_string_pretty(&self.report)? + "\n",
            Format::Junit => ci::junit(&self.take_cases()).map_err(io::Error::other)?,
            Format::Sarif => serde_json::to_string_pretty(&report::sarif(&self.take_cases()))? + "\n",
        };
        self.output.write_all(end.as_bytes())?;
        Ok(worst)
    }

    fn totals(&self) -> String {
        let valid = match self.partly_checked {
            0 => "valid".into(),
            partly => format!("valid ({partly} with parts that were not checked)"),
        };
        let kinds = [
            (Verdict::Valid, valid.as_str()),
            (Verdict::Invalid, "invalid"),
            (Verdict::CouldNotCheck, "could not be checked"),
        ];
        let totals: Vec<String> = kinds
            .into_iter()
            .map(|(kind, words)| (self.verdicts.iter().filter(|verdict| **verdict == kind).count(), words))
            .filter(|(total, _)| *total > 0)
            .map(|(total, words)| format!("{total} {words}"))
            .collect();
        if self.verdicts.len() > 1 {
            format!("{} documents: {}\n", self.verdicts.len(), totals.join(", "))
        } else {
            String::new()
        }
    }

    /// The schemas, the rules and the documents as one list of files.
    fn take_cases(&mut self) -> Vec<DocumentReport> {
        let Report { schema, project_schemas, rules, documents, .. } = std::mem::take(&mut self.report);
        let schemas = schema
            .into_iter()
            .chain(project_schemas)
            .map(|schema| (schema.entries.join(", "), schema.valid, schema.diagnostics));
        let cases = schemas.chain(rules.into_iter().map(|rules| (rules.file, rules.valid, rules.diagnostics))).map(
            |(name, valid, diagnostics)| {
                let case = DocumentReport::unchecked(name, diagnostics);
                if valid { DocumentReport { valid, verdict: Verdict::Valid, ..case } } else { case }
            },
        );
        cases.chain(documents).collect()
    }
}
