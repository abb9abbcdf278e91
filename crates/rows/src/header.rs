//! Finds the header of a CSV and its separator. A title, blank rows or Excel's `sep=;` may stand above it.
//!
//! What stands above the header is copied unchecked. So of the lines that could be the header, the first is: a title
//! that is taken for it gives one rejected row too many, while a broken row that is taken for it would be lost.

use crate::csv::{Separator, cells, row};
use crate::{RouteOptions, cut, looks};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How far down the header may be, counting blank rows.
pub const SEARCHED_ROWS: usize = 50;

/// The row that names the columns.
#[derive(Clone, Debug, Default)]
pub struct Header {
    pub separator: Separator,
    pub names: Vec<String>,
    /// Whether there is no such row, so that the names are the numbers of the columns.
    pub is_missing: bool,
    /// Where the first data row starts.
    pub end: usize,
}

/// A row near the top, as each separator cuts it.
struct Line {
    readings: Vec<Header>,
    /// Whether it reads like a sentence and stands apart.
    is_title: bool,
}

/// The first row that holds XML.
struct Data {
    row: Header,
    column: usize,
}

/// The first row that names the selected field, or else the one that lines up with the XML. `None` asks for more bytes.
pub fn find(bytes: &[u8], is_last: bool, options: &RouteOptions, decode: &dyn Fn(&[u8]) -> String) -> Option<Header> {
    let (mut above, mut data, mut start, mut top) = (Vec::<Line>::new(), None, 0, 0);
    let mut has_prose = false;
    for _ in 0..SEARCHED_ROWS {
        let rest = &bytes[start..];
        let line = cut::line(rest, is_last)?;
        let text = &rest[line.text];
        // Excel writes its separator on a first line of its own.
        let readings = if text.starts_with(b"sep=") { Vec::new() } else { readings(rest, start, is_last, decode)? };
        if holds_xml(text) {
            data = Data::among(readings);
            break;
        }
        let names_field = |header: &&Header| !options.select.is_empty() && header.names.contains(&options.select);
        if let Some(header) = widest(readings.iter().filter(names_field)).filter(|_| !options.no_header) {
            return Some(header.clone());
        }
        start += line.next;
        if text.starts_with(b"sep=") {
            top = start;
        } else if !readings.is_empty() {
            has_prose = text.windows(2).any(|pair| pair == b", ");
            above.push(Line { readings, is_title: false });
        } else if let Some(previous) = above.last_mut().filter(|_| !rest.is_empty()) {
            previous.is_title = has_prose;
        }
    }
    let header = if options.no_header { None } else { choose(&above, data.as_ref()) };
    Some(header.cloned().unwrap_or_else(|| {
        let others = || widest(above.iter().flat_map(|line| &line.readings));
        let row = data.as_ref().map(|data| &data.row).or_else(others).cloned().unwrap_or_default();
        let names = (1..=row.names.len()).map(|number| number.to_string()).collect();
        Header { separator: row.separator, names, is_missing: true, end: top }
    }))
}

/// The row at the start of `rest` under each separator, unless it is blank.
fn readings(rest: &[u8], start: usize, is_last: bool, decode: &dyn Fn(&[u8]) -> String) -> Option<Vec<Header>> {
    let mut readings = Vec::new();
    for separator in SEPARATORS.map(Some) {
        let cut = row(rest, separator, is_last)?;
        if cut.text.is_empty() {
            return Some(Vec::new());
        }
        let names: Vec<String> = cells(rest, separator).map(|cell| decode(cell.contents().trim_ascii())).collect();
        readings.push(Header {
            separator: separator.filter(|_| names.len() > 1),
            names,
            is_missing: false,
            end: start + cut.next,
        });
    }
    Some(readings)
}

fn choose<'a>(above: &'a [Line], data: Option<&Data>) -> Option<&'a Header> {
    let lines = || above.iter().filter(|line| !line.is_title).chain(above);
    let is_no_row = |line: &&Line| data.is_none_or(|data| !line.readings.iter().any(|other| data.is_like(other)));
    let each_widest = || lines().filter(is_no_row).filter_map(|line| widest(&line.readings));
    let lined_up = match data {
        Some(data) if data.row.separator.is_none() => each_widest().next(),
        Some(data) => lines().filter(is_no_row).flat_map(|line| &line.readings).find(|header| data.is_named_by(header)),
        None => None,
    };
    let has_columns = |header: &&Header| header.names.iter().skip(1).any(|name| !name.is_empty());
    lined_up.or_else(|| each_widest().find(has_columns)).or_else(|| each_widest().next())
}

/// The first of those with the most cells.
fn widest<'a>(readings: impl IntoIterator<Item = &'a Header>) -> Option<&'a Header> {
    readings.into_iter().min_by_key(|header| std::cmp::Reverse(header.names.len()))
}

impl Data {
    /// The reading in which the XML is one whole cell beside others.
    fn among(readings: Vec<Header>) -> Option<Self> {
        let with_column = |row: Header| {
            Some(Self { column: row.names.iter().position(|cell| looks::like_xml(cell.as_bytes()))?, row })
        };
        readings.into_iter().filter_map(with_column).rev().max_by_key(|Self { row, column }| {
            let xml = &row.names[*column];
            (*column > 0 || xml.ends_with('>') || looks::like_base64(xml.as_bytes()), row.names.len())
        })
    }

    fn is_named_by(&self, header: &Header) -> bool {
        let is_named = |name: &String| !name.is_empty();
        header.separator == self.row.separator
            && header.names.get(self.column).is_some_and(is_named)
            && header.names[1..].iter().any(is_named)
    }

    /// Whether `other` is a row too: it has a number or a date where this one does.
    fn is_like(&self, other: &Header) -> bool {
        let is_number = |cell: &String| cell.starts_with(|first: char| first.is_ascii_digit());
        other.separator == self.row.separator
            && other.names.iter().zip(&self.row.names).any(|(a, b)| is_number(a) && is_number(b))
    }
}

/// Whether a cell of `line` looks like XML, by a rough cut under all separators at once.
pub fn holds_xml(line: &[u8]) -> bool {
    let mut cells = line.split(|byte| SEPARATORS.contains(byte)).map(<[u8]>::trim_ascii);
    cells.any(|cell| looks::like_xml(cell.strip_prefix(b"\"").unwrap_or(cell)))
}
