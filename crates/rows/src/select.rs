//! Gets the XML out of one row.

use xmlproof_diagnostics::wording::{count, quote};
use xmlproof_diagnostics::{Code, Diagnostic, Location, Locator, Range, Setting};
use xmlproof_json::{Kind, LoneSurrogate, Parser, Value};

use crate::batch::{Batch, Row};
use crate::codes::{CSV_SYNTAX, FIELD_AMBIGUOUS, FIELD_MISSING, ROW_ENCODING};
use crate::{RowFormat, csv};

/// Why a row gives no XML.
pub struct NoXml {
    pub diagnostic: Box<Diagnostic>,
    pub field: Presence,
}

/// What rows show of the selected field. Several rows show the `max` of what each does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    /// Nothing, as they cannot be read.
    #[default]
    Unknown,
    Absent,
    Present,
}

/// The selected field, and memory that is reused from row to row.
pub struct Selector {
    field: String,
    parser: Parser,
    scratch: String,
}

/// One row, for placing errors in the input.
pub struct Place<'a> {
    pub batch: &'a Batch,
    pub locator: &'a Locator<'a>,
    pub row: &'a Row,
}

impl Selector {
    pub fn new(field: &str) -> Self {
        Self { field: field.into(), parser: Parser::default(), scratch: String::new() }
    }

    /// Lends `take` the XML of a row.
    pub fn with_xml<T>(&mut self, place: &Place, take: impl FnOnce(&str) -> T) -> Result<T, NoXml> {
        if place.batch.layout.format == RowFormat::Csv { self.cell(place, take) } else { self.member(place, take) }
    }

    fn member<T>(&mut self, place: &Place, take: impl FnOnce(&str) -> T) -> Result<T, NoXml> {
        let text = place.batch.layout.decode(place.bytes()).ok_or_else(|| place.undecodable())?;
        let tree = self.parser.parse(&text).map_err(|error| NoXml {
            diagnostic: error.diagnostic(&place.batch.layout.file, &text, place.location().range.start).into(),
            field: Presence::Unknown,
        })?;
        let fault = |code, fault: &str| place.error(code, format!("the field {} {fault}", quote(&self.field)));
        match find(tree.root(), &self.field) {
            (_, true) => Err(fault(FIELD_AMBIGUOUS, "is given twice")),
            (None, _) => Err(NoXml { field: Presence::Absent, ..fault(FIELD_MISSING, "is missing") }),
            (Some(value), _) if value.kind() == Kind::String => match value.text_in(&mut self.scratch) {
                Ok(xml) => Ok(take(xml)),
                Err(LoneSurrogate(unit)) => {
                    Err(fault(ROW_ENCODING, &format!("holds \\u{unit:04x}, half of a character")))
                }
            },
            (Some(value), _) => Err(fault(FIELD_MISSING, &format!("is {}, not a string of XML", value.kind().noun()))),
        }
    }

    fn cell<T>(&self, place: &Place, take: impl FnOnce(&str) -> T) -> Result<T, NoXml> {
        let (layout, mut selected, mut filled) = (&place.batch.layout, None, 0);
        let names = &layout.header.names;
        for (index, cell) in csv::cells(place.bytes(), layout.header.separator).enumerate() {
            if cell.is_unclosed {
                return Err(place.error(CSV_SYNTAX, "a quote is never closed, so this row has all the rest".into()));
            }
            filled = if cell.is_blank() { filled } else { index + 1 };
            selected = selected.or((names.get(index) == Some(&self.field)).then_some(cell));
        }
        if filled > names.len() {
            let message = format!("the row has {}, but the header has {}", count(filled as u64, "cell"), names.len());
            return Err(place
                .error(CSV_SYNTAX, message)
                .with_help("put quotes around a cell that holds the separator"));
        }
        let cell = selected.filter(|cell| !cell.is_blank());
        let cell =
            cell.ok_or_else(|| place.error(FIELD_MISSING, format!("the cell {} is empty", quote(&self.field))))?;
        Ok(take(&layout.decode(&cell.contents()).ok_or_else(|| place.undecodable())?))
    }
}

/// The ways to read `path` as a key and the path after it, longest key first: a key may itself hold dots.
pub fn steps(path: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let shorter = path.rmatch_indices('.').map(|(dot, _)| (&path[..dot], Some(&path[dot + 1..])));
    [(path, None)].into_iter().chain(shorter)
}

/// The value at `path`, and whether a key on the way is given twice. A number in the path counts items from 0.
fn find<'a>(mut value: Value<'a>, path: &str) -> (Option<Value<'a>>, bool) {
    let mut rest = Some(path);
    while let Some(path) = rest {
        let found = steps(path).find_map(|(key, after)| {
            let mut values = value.values_of(key);
            let first = values.next().or_else(|| value.items().nth(key.parse().ok()?))?;
            Some((first, after, values.next().is_some()))
        });
        match found {
            None => return (None, false),
            Some((_, _, true)) => return (None, true),
            Some((inner, after, _)) => (value, rest) = (inner, after),
        }
    }
    (Some(value), false)
}

impl Place<'_> {
    pub fn bytes(&self) -> &[u8] {
        &self.batch.bytes[self.row.text.clone()]
    }

    /// Where the row starts.
    pub fn location(&self) -> Location {
        let start = self.locator.position(self.batch.origin.offset + self.row.text.start as u64);
        Location::new(self.batch.layout.file.as_str(), Range::at(start))
    }

    fn error(&self, code: Code, message: String) -> NoXml {
        NoXml { diagnostic: Diagnostic::error(code, message, self.location()).into(), field: Presence::Present }
    }

    fn undecodable(&self) -> NoXml {
        let message = format!("the row is not {} text", self.batch.layout.encoding.name());
        let help = "save the file as UTF-8, or name its encoding, such as windows-1252";
        let error = Diagnostic::error(ROW_ENCODING, message, self.location()).with_help(help);
        NoXml { diagnostic: error.with_setting(Setting::Encoding).into(), field: Presence::Unknown }
    }
}

impl NoXml {
    fn with_help(mut self, help: &str) -> Self {
        self.diagnostic.help = Some(help.into());
        self
    }
}
