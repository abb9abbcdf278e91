//! Repairs, as edits to the text that a diagnostic is about.

use serde::{Deserialize, Serialize};

use crate::Range;

/// One replacement.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    /// What to replace. An empty range inserts.
    pub range: Range,
    /// What to put there.
    pub text: String,
}

/// A repair for one diagnostic, in the diagnostic's own file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    /// What it does, as an imperative: "rename it to `<price>`".
    pub title: String,
    /// Edits that do not overlap, in the order of the text.
    pub edits: Vec<Edit>,
}

impl Fix {
    /// A repair of one edit.
    pub fn replace(title: impl Into<String>, range: Range, text: impl Into<String>) -> Self {
        Self { title: title.into(), edits: vec![Edit { range, text: text.into() }] }
    }

    /// The repaired text, or `None` when the edits do not fit `text`.
    pub fn apply(&self, text: &str) -> Option<String> {
        let (mut repaired, mut copied) = (String::new(), 0);
        for edit in &self.edits {
            let replaced = edit.range.span().indices();
            repaired.push_str(text.get(copied..replaced.start)?);
            repaired.push_str(&edit.text);
            copied = replaced.end;
        }
        repaired.push_str(text.get(copied..)?);
        Some(repaired)
    }
}
