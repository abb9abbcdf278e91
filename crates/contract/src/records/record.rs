//! One record: a flat list of cells that link up into a tree.

use std::borrow::Cow;
use std::ops::Index;

use hashbrown::{HashMap, HashSet};
use xmlproof_diagnostics::{Range, Span};
use xmlproof_xml::{Context, push_short};

use super::{Datum, Field, FieldId, Layout};
use crate::yaml::Node;

pub(crate) type CellId = usize;
/// How the text of a field is to be written.
type Spell<'s> = &'s mut dyn for<'t> FnMut(FieldId, &'t str) -> Cow<'t, str>;

/// Where something is written. Lines are worked out only for an offender, or before the text is dropped.
#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    Pending(Span),
    Known(Range),
}

impl Place {
    fn range(self, context: &Context<'_>) -> Range {
        match self {
            Self::Pending(span) => context.range(span),
            Self::Known(range) => range,
        }
    }

    pub fn settle(&mut self, context: &Context<'_>) {
        *self = Self::Known(self.range(context));
    }
}

/// One occurrence of a field.
#[derive(Debug)]
pub(crate) struct Cell {
    pub field: FieldId,
    pub parent: CellId,
    pub datum: Datum,
    /// Where its text lies in the record's; for an object, where its slots lie.
    content: std::ops::Range<usize>,
    /// The next occurrence in the same array.
    next: CellId,
    place: Place,
}

/// The occurrences of one field in one object.
#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    first: CellId,
    last: CellId,
}

#[derive(Debug, Default)]
pub(crate) struct Record {
    pub cells: Vec<Cell>,
    /// How many records of its document started before it, and the offset of its name.
    pub number: u64,
    pub start: u64,
    /// Whether the items of its arrays go to the sink as they end, which may have them dropped.
    pub is_streamed: bool,
    slots: Vec<Slot>,
    text: String,
    /// By object: the names in it that fill no field. They are kept only for a field with `keeps_undeclared`.
    pub undeclared: HashMap<CellId, HashSet<String>>,
    /// How many cells have a known place.
    settled: usize,
}

impl Record {
    /// The cell of the record element. It is nobody's child, so it also stands for "none" in links.
    pub const ROOT: CellId = 0;

    pub(super) fn restart(&mut self, layout: &Layout, schema: FieldId, span: Span) {
        self.cells.clear();
        self.text.clear();
        self.slots.clear();
        self.undeclared.clear();
        (self.settled, self.start, self.is_streamed) = (0, span.start, false);
        self.slots.resize(layout[schema].children.len(), Slot::default());
        let (content, place) = (0..self.slots.len(), Place::Pending(span));
        self.cells.push(Cell {
            field: schema,
            parent: Self::ROOT,
            datum: Datum::Object,
            content,
            next: Self::ROOT,
            place,
        });
    }

    /// Whether `field` of `object` takes a further occurrence.
    pub(super) fn has_room(&self, object: CellId, field: &Field) -> bool {
        field.is_array || self.slot(object, field).first == Self::ROOT
    }

    /// Adds an occurrence of the field `id` to `object`.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        layout: &Layout,
        object: CellId,
        id: FieldId,
        datum: Datum,
        text: &str,
        place: Place,
    ) -> CellId {
        let (field, cell) = (&layout[id], self.cells.len());
        let content = if let Datum::Object = datum {
            let start = self.slots.len();
            self.slots.resize(start + field.children.len(), Slot::default());
            start..self.slots.len()
        } else {
            push_short(&mut self.text, text);
            self.text.len() - text.len()..self.text.len()
        };
        let slot = &mut self.slots[self.cells[object].content.start + field.slot];
        match std::mem::replace(&mut slot.last, cell) {
            Self::ROOT => slot.first = cell,
            previous => self.cells[previous].next = cell,
        }
        self.cells.push(Cell { field: id, parent: object, datum, content, next: Self::ROOT, place });
        cell
    }

    /// Drops `item`, which is the last of its array but not the first, and the cells after it, which are inside it.
    pub(super) fn drop_item(&mut self, layout: &Layout, item: CellId) {
        let (parent, field) = (self[item].parent, &layout[self[item].field]);
        let Some(previous) = self.occurrences(parent, field).find(|&cell| self[cell].next == item) else { return };
        self.cells[previous].next = Self::ROOT;
        self.slots[self.cells[parent].content.start + field.slot].last = previous;
        let start_of_first = |is_object: bool| {
            let mut dropped = self.cells[item..].iter();
            dropped.find(|cell| matches!(cell.datum, Datum::Object) == is_object).map(|cell| cell.content.start)
        };
        self.slots.truncate(start_of_first(true).unwrap_or(usize::MAX));
        self.text.truncate(start_of_first(false).unwrap_or(usize::MAX));
        if !self.undeclared.is_empty() {
            (item..self.cells.len()).for_each(|cell| _ = self.undeclared.remove(&cell));
        }
        self.cells.truncate(item);
        self.settled = self.settled.min(item);
    }

    pub(super) fn settle(&mut self, context: &Context<'_>) {
        self.cells[self.settled..].iter_mut().for_each(|cell| cell.place.settle(context));
        self.settled = self.cells.len();
    }

    fn slot(&self, object: CellId, field: &Field) -> Slot {
        self.slots[self[object].content.start + field.slot]
    }

    pub fn occurrences(&self, object: CellId, field: &Field) -> impl Iterator<Item = CellId> + use<'_> {
        let link = |cell: CellId| (cell != Self::ROOT).then_some(cell);
        std::iter::successors(link(self.slot(object, field).first), move |&cell| link(self[cell].next))
    }

    /// Whether `field` of `object` is not null.
    pub fn is_set(&self, object: CellId, field: &Field) -> bool {
        self.occurrences(object, field).any(|cell| field.is_array || self[cell].datum.is_value())
    }

    /// The first occurrence of a field that lies in no array, if it has a value.
    pub fn find(&self, layout: &Layout, id: FieldId) -> Option<CellId> {
        let Some(parent) = layout[id].parent else { return Some(Self::ROOT) };
        let cell = self.occurrences(self.find(layout, parent)?, &layout[id]).next()?;
        (layout[id].is_array || self[cell].datum.is_value()).then_some(cell)
    }

    /// The text of a cell, after whitespace handling. An object has none.
    pub fn text(&self, cell: CellId) -> &str {
        if let Datum::Object = self[cell].datum { "" } else { &self.text[self[cell].content.clone()] }
    }

    pub fn range(&self, cell: CellId, context: &Context<'_>) -> Range {
        self[cell].place.range(context)
    }

    /// Writes `field` of `object` in DuckDB's notation for nested values. Equal values are written alike.
    pub fn write_field(&self, layout: &Layout, object: CellId, field: &Field, out: &mut String, spell: Spell) {
        out.push_str(if field.is_array { "[" } else { "" });
        for (index, cell) in self.occurrences(object, field).enumerate() {
            out.push_str(if index > 0 { "," } else { "" });
            self.write_cell(layout, cell, out, spell);
        }
        out.push_str(if field.is_array { "]" } else { "" });
    }

    /// Writes one occurrence as [`Self::write_field`] does. An object leaves out the fields that are null.
    pub fn write_cell(&self, layout: &Layout, cell: CellId, out: &mut String, spell: Spell) {
        let children = &layout[self[cell].field].children;
        match &self[cell].datum {
            Datum::Null | Datum::Unreadable => out.push_str("NULL"),
            Datum::Text => write_quoted(&spell(self[cell].field, self.text(cell)), out),
            Datum::Object if !children.is_empty() => {
                let fields = || children.iter().map(|&id| &layout[id]).filter(|field| self.is_set(cell, field));
                // DuckDB reads fields faster by position, which takes all of them.
                let is_named = fields().count() < children.len();
                out.push(if is_named { '{' } else { '(' });
                for (index, field) in fields().enumerate() {
                    out.push_str(if index > 0 { "," } else { "" });
                    if is_named {
                        write_quoted(&field.column, out);
                        out.push(':');
                    }
                    self.write_field(layout, cell, field, out, spell);
                }
                out.push(if is_named { '}' } else { ')' });
            }
            datum => {
                out.push('"');
                datum.write_canonical("", out);
                out.push('"');
            }
        }
    }

    /// `field` of `object` as plain data, with only the inner fields that `shows` accepts.
    pub fn to_node(&self, layout: &Layout, object: CellId, field: &Field, shows: fn(&Field) -> bool) -> Node {
        let mut nodes = self.occurrences(object, field).map(|cell| match &self[cell].datum {
            Datum::Null => Node::default(),
            Datum::Bool(truth) => (*truth).into(),
            Datum::Decimal(number) => Node::number(number),
            Datum::Float(_) => Node::number(self.text(cell)),
            Datum::Text | Datum::Moment(_) | Datum::Unreadable => self.text(cell).to_owned().into(),
            Datum::Object => self.object_to_node(layout, cell, shows),
        });
        if field.is_array { Node::list(nodes).unless_empty() } else { nodes.next().unwrap_or_default() }
    }

    /// One object as [`Self::to_node`] gives it, without the fields that are null.
    pub fn object_to_node(&self, layout: &Layout, object: CellId, shows: fn(&Field) -> bool) -> Node {
        let mut map = Node::map([]);
        for inner in layout[self[object].field].children.iter().map(|&id| &layout[id]).filter(|inner| shows(inner)) {
            let node = self.to_node(layout, object, inner, shows);
            if !node.is_null() {
                map.push(inner.label.clone().into(), node);
            }
        }
        map
    }
}

fn write_quoted(text: &str, out: &mut String) {
    out.push('"');
    let mut written = 0;
    for (at, _) in text.bytes().enumerate().filter(|(_, byte)| matches!(byte, b'"' | b'\\')) {
        out.extend([&text[written..at], "\\"]);
        written = at;
    }
    out.extend([&text[written..], "\""]);
}

impl Index<CellId> for Record {
    type Output = Cell;

    fn index(&self, cell: CellId) -> &Cell {
        &self.cells[cell]
    }
}
