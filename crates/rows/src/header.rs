//! Finds the header of a CSV and its separator. A title, blank rows or Excel's `sep=;` may stand above it.

use crate::csv::{Separator, cells, row};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How far down the header may be, counting blank rows.
const HEADER_SEARCH_ROWS: usize = 50;

/// The row that names the columns.
#[derive(Clone, Debug, Default)]
pub struct Header {
    pub separator: Separator,
    pub names: Vec<String>,
    /// Where the first data row starts.
    pub end: usize,
}

/// The rows near the top that could be the header, under each separator. They stop at the first that holds XML.
///
/// `None` when more bytes could bring more candidates, and `is_wanted` has not ended the search.
fn candidates(
    bytes: &[u8],
    is_last: bool,
    decode: &dyn Fn(&[u8]) -> String,
    is_wanted: &dyn Fn(&Header) -> bool,
) -> Option<Vec<Header>> {
    let (mut found, mut start) = (Vec::new(), 0);
    for _ in 0..HEADER_SEARCH_ROWS {
        let rest = &bytes[start..];
        let line = crate::cut::line(rest, is_last)?;
        // Excel writes its separator on a first line of its own.
        let is_hint = rest.starts_with(b"sep=");
        let is_data = cells_of_line(&rest[line.text.clone()]).any(|cell| cell.starts_with(b"<"));
        if rest.is_empty() || is_data {
            break;
        }
        for separator in SEPARATORS.map(Some).into_iter().filter(|_| !is_hint) {
            let cut = row(rest, separator, is_last)?;
            let names: Vec<String> = cells(rest, separator).map(|cell| decode(cell.contents().trim_ascii())).collect();
            if !cut.text.is_empty() {
                found.push(Header { separator: separator.filter(|_| names.len() > 1), names, end: start + cut.next });
            }
        }
        if found.iter().any(is_wanted) {
            break;
        }
        start += line.next;
    }
    Some(found)
}

/// A rough cut of one line under all separators at once, without opening quotes.
fn cells_of_line(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let cells = line.split(|byte| SEPARATORS.contains(byte)).map(<[u8]>::trim_ascii_start);
    cells.map(|cell| cell.strip_prefix(b"\"").unwrap_or(cell).trim_ascii_start())
}

/// The first row that names `field`; or else, among the rows above the XML, the first with the most names.
/// `None` asks for more bytes.
pub fn find(bytes: &[u8], is_last: bool, field: &str, decode: &dyn Fn(&[u8]) -> String) -> Option<Header> {
    let is_wanted = |header: &Header| !field.is_empty() && header.names.iter().any(|name| name == field);
    let rank = |header: &Header| (is_wanted(header), header.names.iter().filter(|name| !name.is_empty()).count());
    Some(candidates(bytes, is_last, decode, &is_wanted)?.into_iter().rev().max_by_key(rank).unwrap_or_default())
}
