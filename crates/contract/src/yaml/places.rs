//! Turns spans of a contract into lines and columns.
//!
//! Checks are planned in the order in which the data uses types, so their places jump about in a text of megabytes.

use std::cell::Cell;
use std::sync::Arc;

use xmlproof_diagnostics::{Location, Locator, Position, Span};

/// The most bytes that are counted to find one place.
const STRIDE: usize = 8 << 10;

/// The name and the text of a contract.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    file: Arc<str>,
    text: Arc<str>,
    /// A known position about every [`STRIDE`] bytes, from the start.
    landmarks: Arc<[Position]>,
}

pub(crate) struct Places<'a> {
    source: &'a Source,
    /// The start of the last place.
    recent: Cell<Position>,
}

impl Source {
    pub fn new(file: &str, text: &str) -> Self {
        let locator = Locator::new(text);
        let is_boundary = |&at: &usize| at == 0 || (text.is_char_boundary(at) && text.as_bytes()[at - 1] != b'\r');
        let offsets =
            (0..=text.len()).step_by(STRIDE).filter_map(|from| (from..=text.len()).take(STRIDE).find(is_boundary));
        Self {
            file: file.into(),
            text: text.into(),
            landmarks: offsets.map(|at| locator.position(at as u64)).collect(),
        }
    }

    pub fn places(&self) -> Places<'_> {
        Places { source: self, recent: Position::START.into() }
    }
}

impl Places<'_> {
    pub fn file(&self) -> &str {
        &self.source.file
    }

    pub fn at(&self, span: Span) -> Location {
        let Source { file, text, landmarks } = self.source;
        let landmark = landmarks[landmarks.partition_point(|known| known.offset <= span.start) - 1];
        let recent = Some(self.recent.get()).filter(|recent| (landmark.offset..=span.start).contains(&recent.offset));
        let origin = recent.unwrap_or(landmark);
        let range = Locator::window(&text.as_bytes()[origin.offset as usize..], origin).range(span);
        self.recent.set(range.start);
        Location::new(file.clone(), range)
    }
}
