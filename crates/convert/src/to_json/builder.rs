//! Turns the reader's events into an [`Outline`], and warns of what JSON cannot keep.

use std::borrow::Cow;

use hashbrown::{HashMap, HashSet};
use xmlproof_diagnostics::{Code, Diagnostic, Diagnostics, Location};
use xmlproof_json::push_quoted;
use xmlproof_xml::{Ahead, Attribute, Context, EndTag, Handler, Name, Rest, StartTag, Text, push_short};
use xmlproof_xsd::components::{NameId, NamespaceId, TypeId};

use super::outline::{Form, Key, Node, Outline};
use super::typing::{Typed, Typing};
use crate::codes::{MIXED_CONTENT, ORDER_LOST};
use crate::names::{self, ITEM, Role, TEXT_KEY, XSI_NAMESPACE};
use crate::{Arrays, ToJsonOptions};

/// An element that has not ended yet.
struct Open {
    key: Key,
    /// Where its attributes, and then its children, start in [`Builder::pending`].
    attributes: usize,
    children: usize,
    /// Where its text starts in [`Builder::text`].
    text: usize,
    is_blank: bool,
    is_nil: bool,
    typed: Typed,
}

pub struct Builder {
    pub diagnostics: Diagnostics,
    outline: Outline,
    typing: Option<Typing>,
    /// The key of `<value>`, if that stands for an array item.
    item: Option<Key>,
    text_key: Key,
    element_keys: HashMap<Box<[u8]>, Key>,
    short_keys: HashMap<NameId, Key>,
    attribute_keys: HashMap<String, Key>,
    open: Vec<Open>,
    /// The attributes and finished children of the open elements.
    pending: Vec<Node>,
    /// The text of the open elements, end to end.
    text: String,
    warned: HashSet<(&'static str, String)>,
}

impl Builder {
    pub fn new(options: &ToJsonOptions) -> Self {
        let mut outline = Outline::default();
        Self {
            diagnostics: Diagnostics::default(),
            typing: options.schema.as_ref().map(Typing::new),
            item: (options.arrays == Arrays::Wrap && options.schema.is_none()).then(|| outline.key(ITEM)),
            text_key: outline.key(TEXT_KEY),
            outline,
            element_keys: HashMap::new(),
            short_keys: HashMap::new(),
            attribute_keys: HashMap::new(),
            open: Vec::new(),
            pending: Vec::new(),
            text: String::new(),
            warned: HashSet::new(),
        }
    }

    /// Appends the JSON of the document that has been read.
    pub fn write(&mut self, indent: usize, json: &mut String) {
        let Some(root) = self.pending.first() else { return };
        // A `<value>` root is the wrapper of a value that names no root, which an object with one key would do.
        let names_a_root = |inner: &[Node]| matches!(inner, [only] if self.outline.is_element(only.key));
        if Some(root.key) == self.item && !(root.form == Form::Object && names_a_root(self.outline.inner(root))) {
            return self.outline.write(root, indent, json);
        }
        let document = self.outline.container(root.key, Form::Object, &self.pending[..1]);
        self.outline.write(&document, indent, json);
    }

    fn element_key(&mut self, name: &Name, typed: Typed) -> Key {
        if let Some(short_name) = typed.short_name {
            return *self.short_keys.entry(short_name).or_insert_with(|| self.outline.key(name.local));
        }
        let key = self.element_keys.get(name.qualified.as_bytes()).copied();
        key.unwrap_or_else(|| self.new_element_key(name.qualified))
    }

    #[cold]
    fn new_element_key(&mut self, name: &str) -> Key {
        let key = self.outline.key(&unescape("", name, Role::Element));
        self.element_keys.insert(name.as_bytes().into(), key);
        key
    }

    fn attribute(&mut self, Attribute { name, value, .. }: &Attribute, owner: Typed) {
        let declared =
            self.typing.as_ref().zip(owner.type_id).and_then(|(typing, owner)| typing.attribute(owner, name));
        let name = if declared.is_some_and(|(_, is_short)| is_short) { name.local } else { name.qualified };
        let key = self.attribute_keys.entry_ref(name);
        let key = *key.or_insert_with(|| self.outline.key(&unescape("@", name, Role::Attribute)));
        let type_id = declared.map(|(type_id, _)| type_id);
        self.pending.push(self.outline.scalar(key, |json| push_value(&self.typing, type_id, json, value)));
    }

    /// Whether the schema makes the element an object even when it is empty.
    fn has_no_text(&self, open: &Open) -> bool {
        self.typing.as_ref().zip(open.typed.type_id).is_some_and(|(typing, type_id)| typing.has_no_text(type_id))
    }

    fn declarations(&mut self, context: &Context) {
        // The way back to XML knows the prefix `xsi` without being told.
        for binding in context.declarations().filter(|binding| (binding.prefix, binding.uri) != ("xsi", XSI_NAMESPACE))
        {
            let colon = if binding.prefix.is_empty() { "" } else { ":" };
            let key = self.outline.key(&format!("@xmlns{colon}{}", binding.prefix));
            self.pending.push(self.outline.scalar(key, |json| push_quoted(json, binding.uri)));
        }
    }

    /// The node of an element that has attributes or children.
    fn container(&mut self, open: &Open, context: &Context) -> Node {
        let (text, has_children) = (&self.text[open.text..], self.pending.len() > open.children);
        let has_text = if has_children || self.has_no_text(open) { !open.is_blank } else { !text.is_empty() };
        if has_text {
            let node =
                self.outline.scalar(self.text_key, |json| push_value(&self.typing, open.typed.type_id, json, text));
            self.pending.insert(open.children, node);
        }
        if has_text && has_children {
            let fault = "mixes text and elements, and JSON does not keep where the text stands";
            self.warn(MIXED_CONTENT, fault, context);
        }
        if has_children && self.outline.group(&mut self.pending[open.attributes..]) {
            self.warn(ORDER_LOST, "has children whose names alternate, and JSON groups them by name", context);
        }
        let inner = &self.pending[open.attributes..];
        let is_array = has_children && inner.iter().all(|node| Some(node.key) == self.item);
        let node = self.outline.container(open.key, if is_array { Form::Array } else { Form::Object }, inner);
        self.pending.truncate(open.attributes);
        node
    }

    /// Warns about the current element, once for each name.
    fn warn(&mut self, code: Code, fault: &str, context: &Context) {
        let Some(element) = context.current() else { return };
        if self.warned.insert((code.name, element.name().into())) {
            let location = Location::new(context.file().clone(), element.name_range());
            let warning = Diagnostic::warning(code, format!("<{}> {fault}", element.name()), location);
            self.diagnostics.push(warning.with_path(context.path()));
        }
    }
}

impl Handler for Builder {
    fn namespace_id(&mut self, uri: &str) -> u32 {
        let without_schema = if uri == XSI_NAMESPACE { NamespaceId::XSI } else { NamespaceId::NONE };
        self.typing.as_ref().map_or(without_schema, |typing| typing.components().names.find_namespace(uri)).0
    }

    fn start(&mut self, tag: &StartTag, context: &Context) {
        let typed = self.typing.as_mut().map(|typing| typing.start(tag, context)).unwrap_or_default();
        let (key, attributes) = (self.element_key(&tag.name, typed), self.pending.len());
        self.declarations(context);
        tag.attributes.iter().for_each(|attribute| self.attribute(attribute, typed));
        let is_nil = matches!(tag.attributes, [Attribute { name, value, .. }]
            if name.namespace_id == NamespaceId::XSI.0 && name.local == "nil" && matches!(value.trim_ascii(), "true" | "1"));
        self.open.push(Open {
            key,
            attributes,
            children: self.pending.len(),
            text: self.text.len(),
            is_blank: true,
            is_nil,
            typed,
        });
    }

    #[inline(always)]
    fn start_or_take<'a>(&mut self, tag: &StartTag, ahead: Ahead<'a>, context: &Context) -> Option<Rest<'a>> {
        let Some(rest) = (self.typing.is_none() && tag.attributes.is_empty()).then(|| ahead.rest()).flatten() else {
            self.start(tag, context);
            return None;
        };
        let key = self.element_key(&tag.name, Typed::default());
        self.pending.push(self.outline.scalar(key, |json| push_quoted(json, rest.text)));
        Some(rest)
    }

    fn text(&mut self, text: &Text, _: &Context) {
        push_short(&mut self.text, text.value);
        if let Some(open) = self.open.last_mut() {
            open.is_blank &= text.is_blank;
        }
    }

    fn end(&mut self, _: &EndTag, context: &Context) {
        let Some(open) = self.open.pop() else { return };
        let text = &self.text[open.text..];
        let node = if self.pending.len() == open.attributes && !self.has_no_text(&open) {
            self.outline.scalar(open.key, |json| push_value(&self.typing, open.typed.type_id, json, text))
        } else if open.is_nil && text.is_empty() && self.pending.len() == open.children {
            self.pending.truncate(open.attributes);
            self.outline.scalar(open.key, |json| json.push_str("null"))
        } else {
            self.container(&open, context)
        };
        self.text.truncate(open.text);
        self.typing.iter_mut().for_each(Typing::end);
        self.pending.push(Node { repeats: open.typed.repeats, ..node });
    }

    fn error(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    fn has_room(&self) -> bool {
        self.diagnostics.has_room()
    }
}

#[inline]
fn push_value(typing: &Option<Typing>, type_id: Option<TypeId>, json: &mut String, text: &str) {
    match typing.as_ref().zip(type_id) {
        Some((typing, type_id)) => typing.push_value(json, type_id, text),
        None => push_quoted(json, text),
    }
}

/// The key for `name`. Its escapes stay if undoing them would give the key another role, as in `<_x0040_a>`.
fn unescape(sigil: &str, name: &str, role: Role) -> String {
    let with_sigil = |name: Cow<str>| format!("{sigil}{name}");
    Some(with_sigil(names::unescape(name)))
        .filter(|key| Role::of(key) == role)
        .unwrap_or_else(|| with_sigil(name.into()))
}
