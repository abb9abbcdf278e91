//! What the stages of routing hand on: some whole rows, with all that is needed to check them apart from the rest.

use std::ops::Range;
use std::sync::Arc;

use xmlproof_diagnostics::{Diagnostic, Position};

use crate::layout::Layout;

/// Some whole rows, in order.
#[derive(Debug)]
pub struct Batch {
    pub(crate) layout: Arc<Layout>,
    pub(crate) bytes: Vec<u8>,
    /// Where `bytes` start in the input.
    pub(crate) origin: Position,
    pub(crate) rows: Vec<Row>,
    pub(crate) frame: Frame,
}

/// One row of a [`Batch`], as ranges of its bytes.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub number: u64,
    pub text: Range<usize>,
    /// What the valid output gets: the text with its line end, or with its indentation in an array.
    pub copied: Range<usize>,
}

/// What a batch holds besides rows.
#[derive(Debug, Default)]
pub(crate) struct Frame {
    /// Goes before the first row: a byte order mark, a CSV header or `[`.
    pub head: Vec<u8>,
    /// Goes after the last row: the `]` of an array.
    pub tail: Vec<u8>,
    pub blank_rows: u64,
    pub warnings: Vec<Diagnostic>,
}
