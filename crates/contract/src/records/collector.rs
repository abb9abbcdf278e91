//! Fills records from the events of one document.
//!
//! An element inside a record may be a record too, so one element can fill several. It has a cursor in each.

use std::borrow::Cow;

use xmlproof_diagnostics::{Diagnostic, Diagnostics, LIMIT_EXCEEDED, Span, limits};
use xmlproof_xml::{Ahead, Context, EndTag, Handler, Name, Rest, StartTag, Text, is_blank};

use super::by_name::ByName;
use super::record::Place;
use super::{CellId, Datum, Field, FieldId, Layout, Record, Scalar, Scope};

/// Takes each record as its element ends.
pub(crate) trait Sink {
    fn record(&mut self, layout: &Layout, record: &Record, context: &Context<'_>);

    /// A record starts at the root of a document. Says whether [`Self::item`] is to be called for it.
    fn start_root(&mut self) -> bool {
        false
    }

    /// An item of an array has ended. Says whether the record may drop it.
    fn item(&mut self, _layout: &Layout, _record: &Record, _item: CellId, _context: &Context<'_>) -> bool {
        false
    }

    /// The reader has come to the end of a window of text, inside these records.
    fn release(&mut self, _layout: &Layout, _open: &[Record], _context: &Context<'_>) {}

    /// An element or attribute called `name`, which fills no field, is in an occurrence of `object`.
    fn undeclared(&mut self, _object: FieldId, _name: &str) {}

    /// The current element is in no record. It has just started, or it `has_text` that is not blank.
    fn outside_records(&mut self, _name: &str, _has_text: bool, _context: &Context<'_>) {}
}

/// What an open element fills in one record.
#[derive(Clone, Copy)]
struct Cursor {
    record: usize,
    field: FieldId,
    /// For an object its own cell; for a scalar, which gets its cell at the end tag, that of the object around it.
    object: CellId,
}

/// An open element that fills something.
struct Frame {
    depth: usize,
    first_cursor: usize,
    /// Where its own text starts in [`Collector::text`].
    text_start: usize,
    wants_text: bool,
    is_nil: bool,
    /// Its first text that is not blank, and until then its name.
    place: Place,
    is_placed_at_text: bool,
}

pub(crate) struct Collector<'a, S> {
    layout: &'a mut Layout,
    sink: S,
    /// By schema: whether its records are looked for.
    is_wanted: Vec<bool>,
    /// The fields of the wanted schemas whose records may lie inside others.
    nestable: Vec<FieldId>,
    /// The depth of the outermost open record, also if its schema is not wanted.
    outermost: Option<usize>,
    /// Whether the document has had a record of any schema.
    pub has_records: bool,
    /// The open records, and after them spare ones.
    records: Vec<Record>,
    open_records: usize,
    /// How many records have started.
    opened: u64,
    /// By schema: how many of its records are open.
    nesting: Vec<usize>,
    cursors: Vec<Cursor>,
    frames: Vec<Frame>,
    text: String,
    pub syntax: Diagnostics,
}

impl<'a, S: Sink> Collector<'a, S> {
    /// A collector of the records of `schemas`, given by their positions.
    pub fn new(layout: &'a mut Layout, schemas: &[usize], sink: S) -> Self {
        let mut is_wanted = vec![false; layout.schemas.len()];
        schemas.iter().for_each(|&schema| is_wanted[schema] = true);
        let fields = schemas.iter().map(|&schema| layout.schemas[schema]);
        Self {
            sink,
            is_wanted,
            nestable: fields.filter(|&id| layout[id].scope <= Scope::Outermost).collect(),
            outermost: None,
            has_records: false,
            records: Vec::new(),
            open_records: 0,
            opened: 0,
            nesting: vec![0; layout.schemas.len()],
            cursors: Vec::new(),
            frames: Vec::new(),
            text: String::new(),
            syntax: Diagnostics::default(),
            layout,
        }
    }

    pub fn layout(&self) -> &Layout {
        self.layout
    }

    pub fn sink(&mut self) -> &mut S {
        &mut self.sink
    }

    /// Adds a cursor for each field that the element fills in the object of `parent`.
    fn enter_fields(&mut self, parent: Cursor, name: &Name<'_>, is_nil: bool, context: &Context) {
        while !self.layout.types.is_empty()
            && let Some(field) = self.first_unexpanded(parent.field, name)
        {
            self.expand(field, name, context);
        }
        let (layout, record, mut is_declared) = (&*self.layout, &mut self.records[parent.record], false);
        for field in matching(layout, &layout[parent.field].elements, name) {
            is_declared = true;
            if !record.has_room(parent.object, &layout[field]) {
                continue;
            }
            let place = Place::Pending(name.span);
            if is_nil && !layout[field].is_kept_when_nil {
                record.add(layout, parent.object, field, Datum::Null, "", place);
                end_value(&mut self.sink, layout, record, field, None, context);
            } else if layout[field].scalar.is_some() {
                self.cursors.push(Cursor { field, ..parent });
            } else {
                let object = record.add(layout, parent.object, field, Datum::Object, "", place);
                self.cursors.push(Cursor { field, object, ..parent });
            }
        }
        if !is_declared {
            note_undeclared(&mut self.sink, layout, record, parent, name);
        }
    }

    /// The cursor of the current element's parent, and the one field that the element fills, if that is all it does.
    #[inline(always)]
    fn only_field(&self, name: &Name<'_>, context: &Context) -> Option<(Cursor, FieldId)> {
        let frame = self.frames.last().filter(|parent| parent.depth + 1 == context.depth())?;
        let &[parent] = &self.cursors[frame.first_cursor..] else { return None };
        let &[id] = self.layout[parent.field].elements.get(name.local) else { return None };
        let field = &self.layout[id];
        let may_be_record = self.outermost.is_none() || self.layout.names_a_schema(name.local);
        (field.takes_namespace(name.namespace_id) && !may_be_record && field.unexpanded.is_none())
            .then_some((parent, id))
    }

    fn push_frame(&mut self, tag: &StartTag, first_cursor: usize, wants_text: bool, is_nil: bool, context: &Context) {
        let (depth, text_start, place) = (context.depth(), self.text.len(), Place::Pending(tag.name.span));
        self.frames.push(Frame {
            depth,
            first_cursor,
            text_start,
            wants_text,
            is_nil,
            place,
            is_placed_at_text: false,
        });
    }

    fn first_unexpanded(&self, parent: FieldId, name: &Name<'_>) -> Option<FieldId> {
        matching(self.layout, &self.layout[parent].elements, name).find(|&id| self.layout[id].unexpanded.is_some())
    }

    #[cold]
    fn expand(&mut self, field: FieldId, name: &Name<'_>, context: &Context) {
        if let Err(message) = self.layout.expand(field) {
            self.syntax.push(Diagnostic::error(LIMIT_EXCEEDED, message, context.location(name.span)));
        }
    }

    fn enter_records(&mut self, name: &Name<'_>, context: &Context) {
        if self.outermost.is_none() {
            let Some(field) = self.layout.record_named(name, context.depth() == 1) else {
                return self.sink.outside_records(name.local, false, context);
            };
            (self.outermost, self.has_records) = (Some(context.depth()), true);
            if self.layout[field].scope >= Scope::Alternative && self.is_wanted[self.layout[field].schema] {
                self.expand(field, name, context);
                self.open_record(field, name);
            }
        }
        for position in 0..self.nestable.len() {
            let (id, field) = (self.nestable[position], &self.layout[self.nestable[position]]);
            if field.physical_name == name.local && (field.scope == Scope::Anywhere || self.nesting[field.schema] == 0)
            {
                self.open_record(id, name);
            }
        }
        if context.depth() == 1 && self.open_records == 1 {
            self.records[0].is_streamed = self.sink.start_root();
        }
    }

    #[inline(never)]
    fn add_text(&mut self, text: &Text, context: &Context) {
        let Some(frame) = self.frames.last_mut().filter(|frame| frame.wants_text && frame.depth == context.depth())
        else {
            if let Some(element) = context.current().filter(|_| self.outermost.is_none() && !text.is_blank) {
                self.sink.outside_records(element.name().rsplit(':').next().unwrap_or_default(), true, context);
            }
            return;
        };
        if self.text.len() - frame.text_start + text.value.len() > limits::VALUE_BYTES {
            frame.wants_text = false;
            let message = format!("this value is longer than the limit of {} MB", limits::VALUE_BYTES / 1_000_000);
            return self.syntax.push(Diagnostic::error(LIMIT_EXCEEDED, message, context.location(text.span)));
        }
        self.text.push_str(text.value);
        if !text.is_blank && !std::mem::replace(&mut frame.is_placed_at_text, true) {
            frame.place = Place::Pending(trimmed(text.span, context.source(text.span).unwrap_or_default()));
        }
    }

    fn open_record(&mut self, field: FieldId, name: &Name<'_>) {
        self.nesting[self.layout[field].schema] += 1;
        if self.open_records == self.records.len() {
            self.records.push(Record::default());
        }
        self.records[self.open_records].restart(self.layout, field, name.span);
        self.records[self.open_records].number = self.opened;
        self.opened += 1;
        self.cursors.push(Cursor { record: self.open_records, field, object: Record::ROOT });
        self.open_records += 1;
    }
}

/// An occurrence of `field` has ended: the cell `object`, or else the record's last.
#[inline(always)]
fn end_value(
    sink: &mut impl Sink,
    layout: &Layout,
    record: &mut Record,
    field: FieldId,
    object: Option<CellId>,
    context: &Context,
) {
    if record.is_streamed && layout[field].is_array {
        let item = object.unwrap_or(record.cells.len() - 1);
        if sink.item(layout, record, item, context) {
            record.drop_item(layout, item);
        }
    }
}

fn note_undeclared(sink: &mut impl Sink, layout: &Layout, record: &mut Record, holder: Cursor, name: &Name<'_>) {
    let field = &layout[holder.field];
    if field.scalar.is_none() && name.namespace_id != Layout::XSI {
        sink.undeclared(holder.field, name.local);
        if field.keeps_undeclared {
            record.undeclared.entry(holder.object).or_default().insert(name.local.into());
        }
    }
}

/// The fields among `by_name` that a node called `name` fills.
#[inline(always)]
fn matching<'a>(layout: &'a Layout, by_name: &'a ByName, name: &Name<'_>) -> impl Iterator<Item = FieldId> + use<'a> {
    let namespace = name.namespace_id;
    by_name.get(name.local).iter().copied().filter(move |&id| layout[id].takes_namespace(namespace))
}

/// Gives `field` of the cursor's object the value `written`, unless it has one.
#[inline(always)]
fn fill(
    record: &mut Record,
    layout: &Layout,
    object: CellId,
    id: FieldId,
    written: &str,
    is_attribute: bool,
    place: Place,
) {
    let field = &layout[id];
    if record.has_room(object, field) {
        let text = normalize(field, written, is_attribute);
        record.add(layout, object, id, field.read(&text), &text, place);
    }
}

/// `span`, whose text is `written`, less the white space at its ends.
#[inline(always)]
fn trimmed(span: Span, written: &str) -> Span {
    let blanks = |trimmed: &str| (written.len() - trimmed.len()) as u64;
    Span::new(span.start + blanks(written.trim_ascii_start()), span.end - blanks(written.trim_ascii_end()))
}

#[inline(always)]
fn normalize<'a>(field: &'a Field, written: &'a str, is_attribute: bool) -> Cow<'a, str> {
    let written = field.default.as_deref().filter(|_| written.is_empty()).unwrap_or(written);
    match (field.scalar, field.whitespace) {
        (Some(Scalar::String), Some(rule)) => rule.normalize(written),
        (Some(Scalar::String), None) if is_attribute => written.into(),
        _ => written.trim_ascii().into(),
    }
}

impl<S: Sink> Handler for Collector<'_, S> {
    fn namespace_id(&mut self, uri: &str) -> u32 {
        self.layout.namespaces.iter().position(|known| known == uri).map_or(u32::MAX, |number| number as u32)
    }

    #[inline(never)]
    fn start(&mut self, tag: &StartTag, context: &Context) {
        let (depth, first_cursor) = (context.depth(), self.cursors.len());
        let is_nil = tag.attributes.iter().any(|attribute| {
            attribute.name.namespace_id == Layout::XSI
                && attribute.name.local == "nil"
                && matches!(attribute.value.trim_ascii(), "true" | "1")
        });
        let parent = self.frames.last().filter(|parent| parent.depth + 1 == depth);
        for index in parent.map_or(first_cursor, |parent| parent.first_cursor)..first_cursor {
            self.enter_fields(self.cursors[index], &tag.name, is_nil, context);
        }
        self.enter_records(&tag.name, context);
        let (layout, mut wants_text) = (&*self.layout, false);
        for &cursor in &self.cursors[first_cursor..] {
            let (field, record) = (&layout[cursor.field], &mut self.records[cursor.record]);
            wants_text |= field.scalar.is_some() || !field.texts.is_empty();
            for attribute in tag.attributes {
                let (place, mut is_declared) = (Place::Pending(attribute.value_span), false);
                for id in matching(layout, &field.attributes, &attribute.name) {
                    is_declared = true;
                    fill(record, layout, cursor.object, id, attribute.value, true, place);
                }
                if !is_declared {
                    note_undeclared(&mut self.sink, layout, record, cursor, &attribute.name);
                }
            }
        }
        if self.cursors.len() > first_cursor {
            self.push_frame(tag, first_cursor, wants_text, is_nil, context);
        }
    }

    /// Most elements have no attributes, and are one value or one object of one record.
    #[inline(always)]
    fn start_or_take<'a>(&mut self, tag: &StartTag, ahead: Ahead<'a>, context: &Context) -> Option<Rest<'a>> {
        if tag.attributes.is_empty()
            && let Some((parent, id)) = self.only_field(&tag.name, context)
        {
            let (layout, record) = (&*self.layout, &mut self.records[parent.record]);
            let field = &layout[id];
            if field.scalar.is_none() && record.has_room(parent.object, field) {
                let object = record.add(layout, parent.object, id, Datum::Object, "", Place::Pending(tag.name.span));
                self.cursors.push(Cursor { field: id, object, ..parent });
                self.push_frame(tag, self.cursors.len() - 1, !field.texts.is_empty(), false, context);
                return None;
            }
            if let Some(rest) = ahead.rest().filter(|_| field.scalar.is_some() && field.texts.is_empty()) {
                let span = Span::new(tag.span.end, tag.span.end + rest.text.len() as u64);
                let span = if is_blank(rest.text) { tag.name.span } else { trimmed(span, rest.text) };
                fill(record, layout, parent.object, id, rest.text, false, Place::Pending(span));
                end_value(&mut self.sink, layout, record, id, None, context);
                return Some(rest);
            }
        }
        self.start(tag, context);
        None
    }

    #[inline(always)]
    fn text(&mut self, text: &Text, context: &Context) {
        if !text.is_blank || self.frames.last().is_some_and(|frame| frame.wants_text) {
            self.add_text(text, context);
        }
    }

    fn end(&mut self, _: &EndTag, context: &Context) {
        self.outermost.take_if(|depth| *depth == context.depth());
        let Some(frame) = self.frames.pop_if(|frame| frame.depth == context.depth()) else { return };
        let (layout, written) = (&*self.layout, &self.text[frame.text_start..]);
        for cursor in &self.cursors[frame.first_cursor..] {
            let (field, record) = (&layout[cursor.field], &mut self.records[cursor.record]);
            if field.scalar.is_some() {
                fill(record, layout, cursor.object, cursor.field, written, false, frame.place);
            }
            for &id in field.texts.iter().filter(|_| !frame.is_nil) {
                fill(record, layout, cursor.object, id, written, false, frame.place);
            }
            let object = field.scalar.is_none().then_some(cursor.object);
            end_value(&mut self.sink, layout, record, cursor.field, object, context);
            if field.parent.is_none() {
                self.sink.record(layout, record, context);
                self.nesting[field.schema] -= 1;
                self.open_records -= 1;
            }
        }
        self.cursors.truncate(frame.first_cursor);
        self.text.truncate(frame.text_start);
    }

    fn error(&mut self, diagnostic: Diagnostic) {
        self.syntax.push(diagnostic);
    }

    fn has_room(&self) -> bool {
        self.syntax.has_room()
    }

    fn release(&mut self, context: &Context) {
        self.records[..self.open_records].iter_mut().for_each(|record| record.settle(context));
        self.frames.iter_mut().for_each(|frame| frame.place.settle(context));
        self.sink.release(self.layout, &self.records[..self.open_records], context);
    }
}
