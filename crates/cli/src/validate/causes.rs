//! Groups the errors of a batch by their cause, since one fault of a sender is usually in many documents.

use std::cmp::Reverse;
use std::collections::HashMap;

use xmlproof::Diagnostic;
use xmlproof::diagnostics::wording::count;

use crate::report::one_line;

/// With fewer failing documents, the errors above say as much.
const FEWEST_DOCUMENTS: u64 = 5;
const CAUSES_SHOWN: usize = 10;
/// Bounds the memory where each error has a cause of its own.
const CAUSES_KEPT: usize = 10_000;

#[derive(Default)]
pub struct Causes {
    by_key: HashMap<String, Cause>,
    documents: u64,
}

struct Cause {
    /// Its place among the causes, and its first error.
    first: (usize, String),
    errors: u64,
    documents: u64,
    last_document: u64,
}

impl Causes {
    /// Counts the diagnostics of the next document.
    pub fn add(&mut self, diagnostics: &[Diagnostic]) {
        self.documents += u64::from(diagnostics.iter().any(Diagnostic::is_error));
        for error in diagnostics.iter().filter(|diagnostic| diagnostic.is_error()) {
            let (key, known) = (error.cause(), self.by_key.len());
            if known < CAUSES_KEPT || self.by_key.contains_key(&key) {
                let new = || Cause { first: (known, one_line(error)), errors: 0, documents: 0, last_document: 0 };
                let cause = self.by_key.entry(key).or_insert_with(new);
                cause.errors += 1;
                cause.documents +=
                    u64::from(std::mem::replace(&mut cause.last_document, self.documents) != self.documents);
            }
        }
    }

    /// The commonest causes, each with its first error.
    pub fn summary(&self) -> String {
        if self.documents < FEWEST_DOCUMENTS {
            return String::new();
        }
        let mut causes: Vec<_> = self.by_key.values().collect();
        causes.sort_unstable_by_key(|cause| (Reverse((cause.documents, cause.errors)), cause.first.0));
        let line = |cause: &&Cause| {
            format!(
                "  {} in {}, such as {}\n",
                count(cause.errors, "error"),
                count(cause.documents, "document"),
                cause.first.1
            )
        };
        let lines: String = causes.iter().take(CAUSES_SHOWN).map(line).collect();
        let rest = causes.len().checked_sub(CAUSES_SHOWN).filter(|rest| *rest > 0);
        let rest = rest.map(|rest| format!("  and {}\n", count(rest as u64, "rarer cause")));
        format!("\nErrors by cause:\n{lines}{}", rest.unwrap_or_default())
    }
}
