//! What the Rows tab can show of each row: a line for the lists and, for a rejected row, its XML.

use xmlproof::Diagnostic;
use xmlproof::rows::{Checked, Checker};

/// The tallest list that every browser can scroll.
const MOST_ROWS: usize = 500_000;
/// Rejected rows are listed until their texts fill this much memory.
const MOST_DETAIL_BYTES: usize = 200_000_000;
/// More than a line of a list can show.
const LINE_BYTES: usize = 160;

/// A rejected row in full.
pub struct Detail {
    /// Its XML or, if it has none, the row itself.
    pub text: String,
    /// Why it has no XML. Errors in XML are found again when they are wanted.
    pub error: Option<Box<Diagnostic>>,
}

/// The rows of both outputs, each as its number and its line.
#[derive(Default)]
pub struct Listing {
    valid: Vec<(u64, String)>,
    rejected: Vec<(u64, String)>,
    /// One for each of `rejected`.
    details: Vec<Detail>,
    detail_bytes: usize,
}

impl Listing {
    pub fn add(&mut self, checked: &Checked, checker: &mut Checker) {
        for (row, bytes, rejection) in checked.rows() {
            match rejection.and_then(|rejection| rejection.diagnostics.iter().find(|diagnostic| diagnostic.is_error()))
            {
                None if self.valid.len() < MOST_ROWS => self.valid.push((row, line(bytes))),
                Some(error) if self.rejected.len() < MOST_ROWS && self.detail_bytes < MOST_DETAIL_BYTES => {
                    let detail = match checker.xml(checked, row) {
                        Some(text) => Detail { text, error: None },
                        None => {
                            Detail { text: String::from_utf8_lossy(bytes).into(), error: Some(error.clone().into()) }
                        }
                    };
                    self.detail_bytes += detail.text.len();
                    self.rejected.push((row, error.message.clone()));
                    self.details.push(detail);
                }
                _ => {}
            }
        }
    }

    pub fn len(&self, rejected: bool) -> u32 {
        self.side(rejected).len() as u32
    }

    pub fn lines(&self, rejected: bool, first: usize, count: usize) -> Vec<(u64, String)> {
        self.side(rejected).iter().skip(first).take(count).cloned().collect()
    }

    /// The first rejected row from `row` on, or else the first of all.
    pub fn detail(&self, row: u64) -> Option<(u64, &Detail)> {
        let index = self.rejected.partition_point(|&(number, _)| number < row).checked_rem(self.rejected.len())?;
        Some((self.rejected[index].0, &self.details[index]))
    }

    /// The errors of the rows that give no XML.
    pub fn broken_rows(&self) -> impl Iterator<Item = &Diagnostic> {
        self.details.iter().filter_map(|detail| detail.error.as_deref())
    }

    fn side(&self, rejected: bool) -> &[(u64, String)] {
        if rejected { &self.rejected } else { &self.valid }
    }
}

fn line(row: &[u8]) -> String {
    String::from_utf8_lossy(&row[..row.len().min(LINE_BYTES)]).into()
}
