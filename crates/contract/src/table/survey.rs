//! The first reading: which paths the documents have, which of them repeat, and what their values look like.

use hashbrown::HashMap;
use xmlproof_datatypes::Builtin;
use xmlproof_diagnostics::limits::{TABLE_NESTING, TABLE_PATHS};
use xmlproof_diagnostics::{Diagnostic, Diagnostics, LIMIT_EXCEEDED, Span};
use xmlproof_xml::{Ahead, Context, EndTag, Handler, Name, NameKey, Reader, Rest, StartTag, Text, is_blank};
use xmlproof_xsd::components::{Components, Content, NamespaceId, SameName, TypeId, XSI_NAMESPACE};
use xmlproof_xsd::{Governor, Schema};

use super::cells::Spelling;
use super::{TableOptions, TableWriter, plan};

/// No number is longer, so no more of a text is held.
const LONGEST_NUMBER: usize = 400;

/// The elements or attributes that have one path of local names.
#[derive(Default)]
pub(super) struct Path {
    pub name: String,
    key: NameKey,
    pub is_attribute: bool,
    pub parent: usize,
    /// In the order of the documents.
    pub children: Vec<usize>,
    /// Its place in its parent's type, if the schema knows it.
    pub rank: Option<usize>,
    /// Whether it has occurred twice in one parent, and whether the schema would allow that.
    pub repeats: bool,
    pub may_repeat: bool,
    pub count: u64,
    /// How many have text that is not blank.
    pub values: u64,
    pub spelling: Spelling,
    /// The most bytes from the start of its parent to its end.
    pub reach: u64,
    /// The children that are elements, and those that are attributes.
    by_name: [HashMap<String, usize>; 2],
    /// The sibling that followed it last, and its own first child, as they will most likely do so again.
    next: usize,
    first: usize,
    /// The serial number of the latest parent that had it.
    seen_in: u64,
}

/// The path that stands for the documents, whose children are their roots.
pub(super) const DOCUMENT: usize = 0;

struct Open {
    path: usize,
    serial: u64,
    start: u64,
    latest_child: Option<usize>,
    type_id: Option<TypeId>,
    has_text: bool,
}

/// Looks at documents, one after another, to find the columns of their table.
pub struct Survey {
    options: TableOptions,
    reader: Option<Reader>,
    observer: Observer,
}

struct Observer {
    paths: Vec<Path>,
    open: Vec<Open>,
    serial: u64,
    /// The start of the innermost element's text.
    text: String,
    schema: Option<(Schema, Governor)>,
    is_past_limit: bool,
    diagnostics: Diagnostics,
}

impl Survey {
    /// A survey that has seen nothing.
    pub fn new(options: &TableOptions) -> Self {
        let observer = Observer {
            paths: vec![Path::default()],
            open: Vec::new(),
            serial: 0,
            text: String::new(),
            schema: options.schema.as_ref().map(|schema| (schema.clone(), Governor::new(schema))),
            is_past_limit: false,
            diagnostics: Diagnostics::default(),
        };
        Self { options: options.clone(), reader: None, observer }
    }

    /// Starts the next document, whose parts then go to [`Self::feed`].
    pub fn start_document(&mut self, file: &str) {
        self.end_document();
        self.observer.open.clear();
        self.observer.push(DOCUMENT, 0, None);
        self.reader = Some(Reader::new(file));
    }

    /// Reads the next bytes of the document that was last started.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.reader.iter_mut().for_each(|reader| reader.feed(bytes, &mut self.observer));
    }

    /// Like [`Self::feed`], for a document that is already decoded.
    pub fn feed_text(&mut self, text: &str) {
        self.reader.iter_mut().for_each(|reader| reader.feed_text(text, &mut self.observer));
    }

    /// Chooses the record and the columns.
    ///
    /// # Errors
    /// A document is not well-formed or is past a limit, or none has the record that was asked for.
    pub fn finish(mut self) -> Result<TableWriter, Diagnostics> {
        self.end_document();
        if !self.observer.diagnostics.is_valid() {
            return Err(self.observer.diagnostics);
        }
        plan::writer(&self.observer.paths, &self.options)
    }

    fn end_document(&mut self) {
        if let Some(mut reader) = self.reader.take() {
            reader.finish(&mut self.observer);
        }
    }
}

impl Observer {
    fn push(&mut self, path: usize, start: u64, type_id: Option<TypeId>) {
        self.serial += 1;
        self.open.push(Open { path, serial: self.serial, start, latest_child: None, type_id, has_text: false });
    }

    /// Counts a child or attribute of the open element, and gives its path unless that is past a limit.
    #[inline(always)]
    fn note(&mut self, name: &Name, is_attribute: bool, type_id: Option<TypeId>, context: &Context) -> Option<usize> {
        let &Open { path: parent, serial, latest_child, .. } = self.open.last().filter(|_| !self.is_past_limit)?;
        let guess = latest_child.map_or(self.paths[parent].first, |latest| self.paths[latest].next);
        let path = &self.paths[guess];
        let is_right = guess != DOCUMENT
            && NameKey::new(name.local).matches(name.local, path.key, || &path.name)
            && path.is_attribute == is_attribute;
        let index = if is_right { guess } else { self.find(name, is_attribute, type_id, context)? };
        self.open.last_mut()?.latest_child = Some(index);
        let path = &mut self.paths[index];
        path.repeats |= std::mem::replace(&mut path.seen_in, serial) == serial;
        path.count += 1;
        Some(index)
    }

    fn find(&mut self, name: &Name, is_attribute: bool, type_id: Option<TypeId>, context: &Context) -> Option<usize> {
        let &Open { path: parent, latest_child, type_id: parent_type, .. } = self.open.last()?;
        let new = self.paths.len();
        let index = *self.paths[parent].by_name[usize::from(is_attribute)].entry_ref(name.local).or_insert(new);
        if index == new {
            if new > TABLE_PATHS || self.open.len() > TABLE_NESTING + usize::from(is_attribute) {
                let message =
                    format!("a table is limited to {TABLE_PATHS} different paths, and to {TABLE_NESTING} levels");
                self.diagnostics.push(Diagnostic::error(LIMIT_EXCEEDED, message, context.location(name.span)));
                self.is_past_limit = true;
                return None;
            }
            let mut path = Path {
                name: name.local.into(),
                key: NameKey::new(name.local),
                is_attribute,
                parent,
                ..Path::default()
            };
            if let Some((schema, _)) = &self.schema {
                describe(&mut path, schema.components(), parent_type, type_id);
            }
            self.paths.push(path);
            let siblings = &mut self.paths[parent].children;
            let before = siblings.iter().rposition(|&sibling| Some(sibling) == latest_child);
            siblings.insert(before.map_or(0, |before| before + 1), new);
        }
        *match latest_child {
            Some(latest) => &mut self.paths[latest].next,
            None => &mut self.paths[parent].first,
        } = index;
        Some(index)
    }

    #[inline(always)]
    fn note_end(&mut self, path: usize, end: u64) {
        let reach = &mut self.paths[path].reach;
        *reach = self.open.last().map_or(0, |parent| end.saturating_sub(parent.start)).max(*reach);
    }
}

impl Path {
    #[inline(always)]
    fn note_value(&mut self, text: &str) {
        if !is_blank(text) {
            self.values += 1;
            self.spelling.observe(text.trim_ascii());
        }
    }
}

/// Adds what the schema says of a new path. The type of an attribute is found here.
fn describe(path: &mut Path, components: &Components, parent: Option<TypeId>, mut type_id: Option<TypeId>) {
    if let Some(parent) = parent.filter(|_| path.is_attribute) {
        let uses = components[parent].attributes();
        path.rank = uses.iter().position(|used| components.names.local(used.name) == path.name);
        type_id = path.rank.map(|rank| components[uses[rank].attribute].type_id);
    } else if let Some(Content::Elements(content)) = parent.map(|parent| components.content(parent)) {
        let children = components.children(content, SameName::Local).named;
        path.rank = children.iter().position(|child| child.name == path.name);
        path.may_repeat = path.rank.is_some_and(|rank| children[rank].occurs.max > 1);
    }
    if let Some(datatype) = type_id.and_then(|type_id| components.datatype(type_id)) {
        path.spelling = match datatype.nearest_builtin().primitive() {
            Builtin::Decimal | Builtin::Float | Builtin::Double => Spelling::DeclaredNumber,
            Builtin::Boolean => Spelling::Boolean,
            _ => Spelling::Text,
        };
    }
}

impl Handler for Observer {
    fn namespace_id(&mut self, uri: &str) -> u32 {
        let without_schema = if uri == XSI_NAMESPACE { NamespaceId::XSI } else { NamespaceId::NONE };
        self.schema.as_ref().map_or(without_schema, |(schema, _)| schema.components().names.find_namespace(uri)).0
    }

    fn start(&mut self, tag: &StartTag, context: &Context) {
        let type_id = self.schema.as_mut().and_then(|(_, governor)| governor.start_tag(tag, context).type_id);
        let Some(path) = self.note(&tag.name, false, type_id, context) else { return };
        self.push(path, tag.name.span.start, type_id);
        self.text.clear();
        for attribute in tag.attributes.iter().filter(|attribute| attribute.name.namespace_id != NamespaceId::XSI.0) {
            if let Some(path) = self.note(&attribute.name, true, None, context) {
                self.paths[path].note_value(attribute.value);
            }
        }
    }

    #[inline(always)]
    fn start_or_take<'a>(&mut self, tag: &StartTag, ahead: Ahead<'a>, context: &Context) -> Option<Rest<'a>> {
        if self.schema.is_some() || !tag.attributes.is_empty() {
            self.start(tag, context);
            return None;
        }
        let path = self.note(&tag.name, false, None, context)?;
        let Some(rest) = self.paths[path].children.is_empty().then(|| ahead.rest()).flatten() else {
            self.push(path, tag.name.span.start, None);
            self.text.clear();
            return None;
        };
        self.paths[path].note_value(rest.text);
        self.note_end(path, tag.span.end);
        Some(rest)
    }

    #[inline]
    fn text(&mut self, text: &Text, _: &Context) {
        let Some(open) = self.open.last_mut().filter(|open| open.has_text || !text.is_blank) else { return };
        let path = &mut self.paths[open.path];
        open.has_text = true;
        if self.text.len() + text.value.len() > LONGEST_NUMBER {
            path.spelling = Spelling::Text;
        } else if path.spelling != Spelling::Text {
            self.text.push_str(text.value);
        }
    }

    fn end(&mut self, EndTag { span: Span { end, .. }, .. }: &EndTag, _: &Context) {
        self.schema.iter_mut().for_each(|(_, governor)| governor.end());
        let Some(open) = self.open.pop_if(|_| !self.is_past_limit) else { return };
        if open.has_text {
            let has_elements = open.latest_child.is_some_and(|latest| !self.paths[latest].is_attribute);
            self.paths[open.path].values += 1;
            self.paths[open.path].spelling.observe(if has_elements { "" } else { self.text.trim_ascii() });
        }
        self.note_end(open.path, *end);
    }

    fn error(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    fn has_room(&self) -> bool {
        self.diagnostics.has_room()
    }
}
