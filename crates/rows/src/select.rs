//! Gets the XML out of one row.

use xmlproof_diagnostics::wording::{count, quote};
use xmlproof_diagnostics::{Code, Diagnostic, Location, Locator, Position, Range, Setting};
use xmlproof_json::{Kind, LoneSurrogate, Parser, Value};

use crate::batch::{Batch, Row};
use crate::codes::{CSV_SYNTAX, FIELD_AMBIGUOUS, FIELD_MISSING, ROW_ENCODING};
use crate::{RowFormat, csv, looks};

/// The field of a row that is nothing but a string.
pub const WHOLE_ROW: &str = ".";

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
    /// Whether the field has been in one item of an array whose other items hold XML too.
    pub has_passed_over_items: bool,
}

/// One row, for placing errors in the input.
pub struct Place<'a> {
    pub batch: &'a Batch,
    pub locator: &'a Locator<'a>,
    pub row: &'a Row,
}

impl Selector {
    pub fn new(field: &str) -> Self {
        Self { field: field.into(), parser: Parser::default(), scratch: String::new(), has_passed_over_items: false }
    }

    /// Lends `take` the XML of a row.
    pub fn with_xml<T>(&mut self, place: &Place, take: impl FnOnce(&str) -> T) -> Result<T, NoXml> {
        if place.batch.layout.format == RowFormat::Csv { self.cell(place, take) } else { self.member(place, take) }
    }

    fn member<T>(&mut self, place: &Place, take: impl FnOnce(&str) -> T) -> Result<T, NoXml> {
        let text = place.batch.layout.decode(place.bytes()).ok_or_else(|| place.undecodable())?;
        let tree = self.parser.parse(&text).map_err(|error| NoXml {
            diagnostic: error.diagnostic(&place.batch.layout.file, &text, place.start()).into(),
            field: Presence::Unknown,
        })?;
        let fault = |code, fault: &str| place.error(code, format!("the field {} {fault}", quote(&self.field)));
        let found = find(tree.root(), &self.field);
        self.has_passed_over_items |= found.has_other_items;
        match (found.value, found.is_given_twice) {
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
                let message = format!("the quote that opens cell {} is never closed", index + 1);
                return Err(place.error(CSV_SYNTAX, message).with_help("the cell may have been cut short"));
            } else if cell.has_backslash_quote {
                let message =
                    format!("cell {} escapes its quotes with a backslash, which CSV does not know", index + 1);
                return Err(place
                    .error(CSV_SYNTAX, message)
                    .with_help("export it with doubled quotes, as in `id=\"\"1\"\"`"));
            }
            filled = if cell.is_blank() { filled } else { index + 1 };
            selected = selected.or((names.get(index) == Some(&self.field)).then_some(cell));
        }
        if filled > names.len() && !layout.header.is_missing {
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

/// What a row has at a path.
#[derive(Default)]
pub struct Found<'a> {
    pub value: Option<Value<'a>>,
    /// Whether a key on the way is given twice.
    pub is_given_twice: bool,
    /// Whether the way goes through one item of an array, and another item holds XML at the same place.
    pub has_other_items: bool,
}

/// A number in `path` counts items from 0, and [`WHOLE_ROW`] is the row itself.
pub fn find<'a>(row: Value<'a>, path: &str) -> Found<'a> {
    follow(row, Some(path).filter(|path| *path != WHOLE_ROW), true)
}

fn follow<'a>(mut value: Value<'a>, mut rest: Option<&str>, looks_at_other_items: bool) -> Found<'a> {
    let mut has_other_items = false;
    while let Some(path) = rest {
        let found = steps(path).find_map(|(key, after)| {
            let mut values = value.values_of(key);
            let first = values.next().or_else(|| value.items().nth(key.parse().ok()?))?;
            Some((first, after, values.next().is_some()))
        });
        let Some((inner, after, false)) = found else {
            return Found { is_given_twice: found.is_some(), ..Found::default() };
        };
        let holds_xml = |item| {
            follow(item, after, false).value.is_some_and(|other| {
                other.kind() == Kind::String && looks::like_xml_in_json(other.spelling().as_bytes())
            })
        };
        has_other_items |=
            looks_at_other_items && value.items().filter(|item| item.indices() != inner.indices()).any(holds_xml);
        (value, rest) = (inner, after);
    }
    Found { value: Some(value), is_given_twice: false, has_other_items }
}

impl Place<'_> {
    pub fn bytes(&self) -> &[u8] {
        &self.batch.bytes[self.row.text.clone()]
    }

    /// Where the row starts.
    pub fn start(&self) -> Position {
        self.locator.position(self.batch.origin.offset + self.row.text.start as u64)
    }

    /// Where the whole row is.
    fn location(&self) -> Location {
        let start = self.start();
        let end = self.locator.position(self.batch.origin.offset + self.row.text.end as u64);
        Location::new(self.batch.layout.file.as_str(), Range { start, end })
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
