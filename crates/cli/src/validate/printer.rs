//! Writes the outcome in the chosen format: as it comes where the format allows, else at the end.

use std::io::{self, Write};

use xmlproof::Diagnostic;
use xmlproof::diagnostics::wording::count;
use xmlproof::validate::{DocumentReport, Report, SchemaReport, Verdict};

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
}

/// How lines are written. It is apart from the [`Printer`] so that each thread can word its own documents.
#[derive(Clone, Copy)]
pub struct Style {
    pub format: Format,
    pub in_colour: bool,
    pub is_quiet: bool,
}

impl Style {
    /// What to print at once for a document. `held` is as for [`report::render`].
    pub fn document(self, document: &DocumentReport, held: &[(&str, &[u8])]) -> String {
        let omitted = match document.omitted_errors() {
            0 => String::new(),
            omitted => format!(" ({omitted} not shown; see --max-errors)"),
        };
        let verdict = match document.verdict {
            Verdict::Valid => "valid".into(),
            Verdict::Invalid => format!("invalid, {}{omitted}", count(document.error_count, "error")),
            Verdict::CouldNotCheck => "could not check".into(),
        };
        self.lines(&document.file, &verdict, document.valid, &document.diagnostics, held)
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
        };
        if !(is_fine && self.is_quiet) {
            // In a workflow's log, a line that started with a file's name could pass for a command.
            let lead = if self.format == Format::Github { "xmlproof: " } else { "" };
            lines += &format!("{lead}{}: {verdict}\n", inert(file).replace('\n', " "));
        }
        lines
    }
}

pub struct Printer<'a> {
    output: &'a mut dyn Write,
    style: Style,
    /// What the formats that are written at the end need.
    report: Report,
    schema_name: String,
    verdicts: Vec<Verdict>,
}

impl<'a> Printer<'a> {
    pub fn new(output: &'a mut dyn Write, style: Style) -> Self {
        Self { output, style, report: Report::default(), schema_name: String::new(), verdicts: Vec::new() }
    }

    pub fn schema(&mut self, name: String, schema: SchemaReport, held: &[(&str, &[u8])]) -> io::Result<()> {
        let errors = schema.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count() as u64;
        let verdict =
            if schema.valid { "valid schema".into() } else { format!("unusable schema, {}", count(errors, "error")) };
        let verdict = format!("{verdict} (XSD {})", schema.xsd_version);
        self.output.write_all(self.style.lines(&name, &verdict, schema.valid, &schema.diagnostics, held).as_bytes())?;
        (self.report.schema, self.schema_name) = (Some(schema), name);
        Ok(())
    }

    /// Adds a document, with the lines that [`Style::document`] gave for it.
    pub fn document(&mut self, document: DocumentReport, lines: &str) -> io::Result<()> {
        self.verdicts.push(document.verdict);
        if !matches!(self.style.format, Format::Text | Format::Github) {
            self.report.documents.push(document);
        }
        self.output.write_all(lines.as_bytes())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }

    /// Ends the output, and returns the worst verdict.
    pub fn finish(mut self) -> io::Result<Verdict> {
        let schema_verdict = self
            .report
            .schema
            .as_ref()
            .map(|schema| if schema.valid { Verdict::Valid } else { Verdict::CouldNotCheck });
        let worst = self.verdicts.iter().copied().chain(schema_verdict).max().unwrap_or(Verdict::Valid);
        let end = match self.style.format {
            Format::Text | Format::Github => self.totals(),
            Format::Json => serde_json::to_string_pretty(&self.report)? + "\n",
            Format::Junit => ci::junit(&self.take_cases()).map_err(io::Error::other)?,
            Format::Sarif => serde_json::to_string_pretty(&ci::sarif(&self.take_cases()))? + "\n",
        };
        self.output.write_all(end.as_bytes())?;
        Ok(worst)
    }

    fn totals(&self) -> String {
        let kinds = [
            (Verdict::Valid, "valid"),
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

    /// The schema and the documents as one list of files.
    fn take_cases(&mut self) -> Vec<DocumentReport> {
        let Report { schema, documents } = std::mem::take(&mut self.report);
        let schema = schema.map(|SchemaReport { valid, diagnostics, .. }| {
            let case = DocumentReport::unchecked(&self.schema_name, diagnostics);
            if valid { DocumentReport { valid, verdict: Verdict::Valid, ..case } } else { case }
        });
        schema.into_iter().chain(documents).collect()
    }
}
