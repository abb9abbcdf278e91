//! A bounded list of diagnostics, which is also the one error type.

use std::fmt;

use crate::wording::count;
use crate::{Diagnostic, limits};

/// The diagnostics of one input: the first so many in full, and a count of all errors.
///
/// It is also the error of every function that can fail, and then holds at least one error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostics {
    /// Those kept.
    pub kept: Vec<Diagnostic>,
    /// All errors, kept or not.
    pub error_count: u64,
    limit: usize,
}

impl Default for Diagnostics {
    fn default() -> Self {
        Self::keeping(limits::DIAGNOSTICS_KEPT)
    }
}

impl Diagnostics {
    /// An empty list that keeps up to `limit` errors, and at least one so that a verdict has its reason.
    pub fn keeping(limit: usize) -> Self {
        Self { kept: Vec::new(), error_count: 0, limit: limit.max(1) }
    }

    /// Whether a further error would be kept.
    pub fn has_room(&self) -> bool {
        self.error_count < self.limit as u64
    }

    /// Counts an error, and words it only if it is kept. Returns its index in [`Self::kept`] if so.
    pub fn error_with(&mut self, build: impl FnOnce() -> Diagnostic) -> Option<usize> {
        let index = self.has_room().then(|| {
            self.kept.push(build());
            self.kept.len() - 1
        });
        self.error_count += 1;
        index
    }

    /// Takes back the kept error at `index`, which turned out to follow from another.
    pub fn retract(&mut self, index: usize) {
        self.kept.remove(index);
        self.error_count -= 1;
    }

    /// Adds an error or a warning. Warnings never crowd out errors.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        if diagnostic.is_error() {
            self.error_with(|| diagnostic);
        } else if self.kept.len() < self.limit {
            self.kept.push(diagnostic);
        }
    }

    /// Puts the kept diagnostics in the order of their files, and of the text in each.
    pub fn sort(&mut self) {
        tiny_sort::stable::sort_by(&mut self.kept, |a, b| a.start().cmp(&b.start()));
    }

    /// Whether there is no error.
    pub fn is_valid(&self) -> bool {
        self.error_count == 0
    }

    /// The first of the kept errors.
    pub fn first_error(&self) -> Option<&Diagnostic> {
        self.kept.iter().find(|diagnostic| diagnostic.is_error())
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }
}

impl From<Vec<Diagnostic>> for Diagnostics {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        let mut list = Self::keeping(diagnostics.len().max(limits::DIAGNOSTICS_KEPT));
        list.extend(diagnostics);
        list
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic].into()
    }
}

impl From<Box<Diagnostic>> for Diagnostics {
    fn from(diagnostic: Box<Diagnostic>) -> Self {
        (*diagnostic).into()
    }
}

/// The first error, and how many follow it.
impl fmt::Display for Diagnostics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.first_error(), self.error_count) {
            (None, _) => formatter.write_str("no errors"),
            (Some(first), ..=1) => first.fmt(formatter),
            (Some(first), all) => write!(formatter, "{first} (and {})", count(all - 1, "more error")),
        }
    }
}

impl std::error::Error for Diagnostics {}
