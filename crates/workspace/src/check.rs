//! Checks one document against what was chosen for it.

use std::io;
use std::sync::Arc;

use xmlproof_diagnostics::{Diagnostic, Diagnostics};
use xmlproof_xml::{Reader, Source, WellFormed};
use xmlproof_xsd::{Files, Resolver, ValidateOptions, Validator};

use crate::rules::RulesCheck;
use crate::{Choice, Compiled, DocumentReport, Settings, Workspace};

/// A document that can be read more than once.
pub trait Document {
    /// Its path, which diagnostics show and its hints are relative to.
    fn name(&self) -> &str;

    /// Hands its parts to `take` from the start, for as long as that answers `true`. All are text, or all are bytes.
    fn read(&mut self, take: &mut dyn FnMut(Source) -> bool) -> io::Result<()>;
}

impl Document for (&str, Source<'_>) {
    fn name(&self) -> &str {
        self.0
    }

    fn read(&mut self, take: &mut dyn FnMut(Source) -> bool) -> io::Result<()> {
        take(self.1.borrowed());
        Ok(())
    }
}

impl Workspace<'_> {
    /// Chooses the schema and the rules for `document`, and checks it.
    pub fn check(&self, document: &mut dyn Document, settings: &Settings) -> io::Result<DocumentReport> {
        let choice = self.choose(document, settings)?;
        self.check_as_chosen(document, &choice, settings)
    }

    /// Checks `document` against `choice`. Unlike with [`Choice::check`], rules can read any file of the workspace.
    pub fn check_as_chosen(
        &self,
        document: &mut dyn Document,
        choice: &Choice,
        settings: &Settings,
    ) -> io::Result<DocumentReport> {
        Ok(choice.read(document, settings)?.finish_with(self.files))
    }
}

impl Choice {
    /// Checks all of `document`.
    pub fn check(&self, document: &mut dyn Document, settings: &Settings) -> io::Result<DocumentReport> {
        Ok(self.read(document, settings)?.finish())
    }

    fn read(&self, document: &mut dyn Document, settings: &Settings) -> io::Result<DocumentCheck> {
        let mut check = DocumentCheck::new(document.name(), self.clone(), settings);
        document.read(&mut |part| {
            match part {
                Source::Bytes(bytes) => check.feed(&bytes),
                Source::Text(text) => check.feed_text(&text),
            }
            !check.is_done()
        })?;
        Ok(check)
    }
}

impl From<Arc<Compiled>> for Choice {
    fn from(schema: Arc<Compiled>) -> Self {
        Self { schema: Some(schema), is_named: true, ..Self::default() }
    }
}

/// The check of one document that comes in chunks.
pub struct DocumentCheck {
    file: String,
    choice: Choice,
    reading: Reading,
    rules: Option<RulesCheck>,
}

enum Reading {
    Schema(Validator),
    /// Without a usable schema the syntax is still checked, since a malformed document is invalid by any schema.
    Syntax(Reader, WellFormed),
    /// The rules alone run, and they check the syntax.
    None,
}

impl DocumentCheck {
    /// Starts on the document that diagnostics will call `file`. The default `choice` checks syntax alone.
    pub fn new(file: &str, choice: Choice, settings: &Settings) -> Self {
        let schema = choice.schema.as_ref().and_then(|compiled| compiled.compilation.schema.as_ref());
        let options = ValidateOptions { max_errors: settings.max_errors, payload: settings.payload };
        let reading = match schema.filter(|_| !choice.diagnostics.iter().any(Diagnostic::is_error)) {
            Some(schema) => Reading::Schema(schema.validator(file, &options)),
            None if choice.schema.is_none() && choice.diagnostics.is_empty() && !choice.rules.is_empty() => {
                Reading::None
            }
            None => Reading::Syntax(Reader::new(file), WellFormed(Diagnostics::keeping(settings.max_errors))),
        };
        Self { file: file.into(), rules: RulesCheck::new(&choice.rules, settings), choice, reading }
    }

    /// Reads the next bytes.
    pub fn feed(&mut self, bytes: &[u8]) {
        match &mut self.reading {
            Reading::Schema(validator) => validator.feed(bytes),
            Reading::Syntax(reader, found) => reader.feed(bytes, found),
            Reading::None => {}
        }
        self.rules.iter_mut().for_each(|rules| rules.feed(bytes.into()));
    }

    /// Reads the next part of a document that is already decoded.
    pub fn feed_text(&mut self, text: &str) {
        match &mut self.reading {
            Reading::Schema(validator) => validator.feed_text(text),
            Reading::Syntax(reader, found) => reader.feed_text(text, found),
            Reading::None => {}
        }
        self.rules.iter_mut().for_each(|rules| rules.feed(text.into()));
    }

    /// Whether the document was refused, so that feeding more is of no use.
    pub fn is_done(&self) -> bool {
        match &self.reading {
            Reading::Schema(validator) => validator.is_done(),
            Reading::Syntax(reader, _) => reader.is_done(),
            Reading::None => self.rules.as_ref().is_none_or(RulesCheck::is_full),
        }
    }

    /// Ends the document. Rules can read only the other documents that they name with a constant.
    pub fn finish(self) -> DocumentReport {
        self.finish_with(&Files::default())
    }

    /// Ends the document. Rules read other documents from `files`.
    pub fn finish_with(mut self, files: &dyn Resolver) -> DocumentReport {
        match (self.rules.take(), self.finish_schema()) {
            (Some(rules), report) => rules.finish(report, files),
            (None, report) => report,
        }
    }

    fn finish_schema(self) -> DocumentReport {
        let Self {
            file, choice: Choice { schema, is_named, diagnostics: mut reasons, late_hints, .. }, reading, ..
        } = self;
        let mut syntax = match reading {
            Reading::Schema(mut validator) => {
                let mut found = validator.finish();
                found.extend(late_hints);
                found.sort();
                found.kept.splice(..0, reasons);
                let schemas = schema.map(|schema| schema.entries.clone()).unwrap_or_default();
                return DocumentReport { schemas, ..DocumentReport::new(file, found) };
            }
            Reading::Syntax(mut reader, mut found) => {
                reader.finish(&mut found);
                found.0
            }
            Reading::None => Diagnostics::default(),
        };
        if !syntax.is_valid() {
            return DocumentReport::new(file, syntax);
        }
        let Some(schema) = schema else {
            syntax.extend(reasons);
            return DocumentReport::new(file, syntax);
        };
        let schema_errors = schema.compilation.diagnostics.kept.iter().filter(|found| found.is_error() && !is_named);
        reasons.splice(..0, schema_errors.cloned());
        DocumentReport::unchecked(file, reasons)
    }
}
