//! Validates a document as its events arrive (the "Validation Rules" of XSD 1.1 Structures).
//!
//! Memory follows the depth of the document, plus its keys and the subtree under an assertion. A valid element costs one
//! name lookup, a step in its parent's content model and the check of its values in place. All that a mistake needs,
//! from lines to wording, is worked out only once there is one.

mod assertions;
mod attributes;
mod element;
mod envelope;
mod identity;
mod plan;
mod rearrange;
mod recent;
mod recovery;
mod report;
mod run;
mod skeleton;
mod stack;
mod templates;
mod typing;
mod unchecked;
mod value;

use std::sync::Arc;

use xmlproof_diagnostics::{Diagnostics, limits};
use xmlproof_xml::{Reader, Source};

pub use envelope::is_known_envelope;
pub(crate) use identity::ScopePlan;
pub(crate) use plan::Plan;
use run::Run;
pub(crate) use templates::TemplatePool;

use crate::Schema;

/// How to validate.
#[derive(Clone, Copy, Debug)]
pub struct ValidateOptions {
    /// How many errors of a document are kept. The rest are only counted.
    pub max_errors: usize,
    /// Whether any root that the schema does not declare is a wrapper, whose payloads are checked in their places.
    ///
    /// That always holds for the roots that [`is_known_envelope`] accepts.
    pub payload: bool,
}

impl Default for ValidateOptions {
    fn default() -> Self {
        Self { max_errors: limits::DIAGNOSTICS_KEPT, payload: false }
    }
}

self_cell::self_cell! {
    struct OwnedRun {
        owner: Schema,
        #[covariant]
        dependent: Run,
    }
}

/// Validates one document after another against a schema, reusing its memory.
pub struct Validator {
    file: Arc<str>,
    reader: Reader,
    run: OwnedRun,
}

impl std::fmt::Debug for Validator {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Validator").field("file", &self.file).finish_non_exhaustive()
    }
}

impl Validator {
    pub(crate) fn new(schema: Schema, file: Arc<str>, options: &ValidateOptions) -> Self {
        Self { reader: Reader::new(file.clone()), file, run: OwnedRun::new(schema, |schema| Run::new(schema, options)) }
    }

    /// Reads the next bytes of the document. The result does not depend on where they are cut.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.run.with_dependent_mut(|_, run| self.reader.feed(bytes, run));
    }

    /// Reads the next part of a document that is already decoded. The encoding that it declares is ignored.
    pub fn feed_text(&mut self, text: &str) {
        self.run.with_dependent_mut(|_, run| self.reader.feed_text(text, run));
    }

    /// What has been found so far. What follows in the document may reword an entry, or replace several by one.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.run.borrow_dependent().diagnostics
    }

    /// Whether the document was refused at a limit, so that feeding more is of no use.
    pub fn is_done(&self) -> bool {
        self.reader.is_done()
    }

    /// Ends the document and gives its diagnostics in the order of its text. What is fed next is a new document.
    pub fn finish(&mut self) -> Diagnostics {
        let diagnostics = self.run.with_dependent_mut(|_, run| {
            self.reader.finish(run);
            run.finish()
        });
        self.reader.reset(self.file.clone());
        diagnostics
    }

    /// Validates a whole document.
    pub fn validate<'a>(&mut self, source: impl Into<Source<'a>>) -> Diagnostics {
        match source.into() {
            Source::Bytes(bytes) => self.feed(&bytes),
            Source::Text(text) => self.feed_text(&text),
        }
        self.finish()
    }

    /// Drops what has been fed, and starts a document that diagnostics will call `file`.
    pub fn reset(&mut self, file: impl Into<Arc<str>>) {
        self.file = file.into();
        self.reader.reset(self.file.clone());
        self.run.with_dependent_mut(|_, run| run.finish());
    }
}
