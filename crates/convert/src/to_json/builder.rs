//! Turns the reader's events into an [`Outline`].

use xmlproof_diagnostics::{Diagnostic, Span};
use xmlproof_json::push_quoted;
use xmlproof_xml::{Ahead, Attribute, Context, EndTag, Handler, Markup, Rest, StartTag, Text, push_short};
use xmlproof_xsd::components::{NamespaceId, TypeId};

use super::keys::{ElementKey, Keys};
use super::losses::{Loss, Losses};
use super::outline::{Form, Key, Outline, OutlineNode, Written};
use super::typing::{Holds, Typed, Typing};
use super::value::push_value;
use crate::names::{ITEM, Role, TEXT_KEY, XSI_NAMESPACE};
use crate::{Arrays, ToJsonOptions};

/// An element that has not ended yet.
struct Open {
    key: ElementKey,
    /// Where its attributes, and then its children, start in [`Builder::pending`].
    attributes: usize,
    children: usize,
    /// Where its text starts in [`Builder::text`], and where that since its latest child does.
    text: usize,
    gap: usize,
    is_blank: bool,
    /// Whether two of its children have white space without a line break between them, as words do.
    has_space_in_line: bool,
    preserves_space: bool,
    /// Whether `null` stands for its `xsi:nil`.
    is_null: bool,
    typed: Typed,
}

pub struct Builder {
    pub losses: Losses,
    pub has_null: bool,
    outline: Outline,
    keys: Keys,
    typing: Option<Typing>,
    /// The key of `<value>`, if that stands for an array item.
    item: Option<Key>,
    text_key: Key,
    open: Vec<Open>,
    /// The attributes and finished children of the open elements.
    pending: Vec<OutlineNode>,
    /// The text of the open elements, end to end.
    text: String,
}

impl Builder {
    pub fn new(options: &ToJsonOptions) -> Self {
        let mut outline = Outline::default();
        Self {
            losses: Losses::default(),
            has_null: false,
            typing: options.schema.as_ref().map(Typing::new),
            item: (options.arrays == Arrays::Wrap && options.schema.is_none())
                .then(|| outline.key(ITEM, Role::Element)),
            text_key: outline.key(TEXT_KEY, Role::Text),
            outline,
            keys: Keys::default(),
            open: Vec::new(),
            pending: Vec::new(),
            text: String::new(),
        }
    }

    /// Appends the JSON of the document that has been read.
    pub fn write(&mut self, indent: usize, json: &mut String) -> Written {
        let Some(root) = self.pending.first() else { return Written::default() };
        // A `<value>` root is the wrapper of a value that names no root, which an object with one key would do.
        let names_a_root = |inner: &[OutlineNode]| matches!(inner, [only] if self.outline.is_element(only.key));
        if Some(root.key) == self.item && !(root.form == Form::Object && names_a_root(self.outline.inner(root))) {
            return self.outline.write(root, indent, json);
        }
        let document = self.outline.container(root.key, Form::Object, &self.pending[..1]);
        self.outline.write(&document, indent, json)
    }

    /// Notes what white space stands before a child of the open element.
    #[inline(always)]
    fn end_gap(&mut self) {
        if let Some(parent) = self.open.last_mut() {
            let gap = &self.text.as_bytes()[std::mem::replace(&mut parent.gap, self.text.len())..];
            let is_in_line = gap.first().is_some_and(|&first| first != b'\n' && !gap.contains(&b'\n'));
            parent.has_space_in_line |= is_in_line && self.pending.len() > parent.children;
        }
    }

    fn declarations(&mut self, typed: Typed, tag: &StartTag, context: &Context) {
        // The way back to XML knows the prefix `xsi` without being told.
        let declared = context.declarations().filter(|binding| (binding.prefix, binding.uri) != ("xsi", XSI_NAMESPACE));
        // Without this, the way back would give it the namespace of its namesake in the schema.
        let is_unsaid = typed.is_mistakable
            && typed.element.is_none()
            && tag.name.prefix().is_empty()
            && context.declarations().all(|binding| !binding.prefix.is_empty());
        let repeated = is_unsaid.then(|| ("", context.namespace_of(&tag.name)));
        for (prefix, uri) in declared.map(|binding| (binding.prefix, binding.uri)).chain(repeated) {
            let colon = if prefix.is_empty() { "" } else { ":" };
            let key = self.outline.key(&format!("@xmlns{colon}{prefix}"), Role::Declaration);
            self.pending.push(self.outline.scalar(key, |json| push_quoted(json, uri)));
        }
    }

    fn attribute(&mut self, Attribute { name, value, .. }: &Attribute, owner: Typed, context: &Context) {
        let typing = self.typing.as_ref();
        let declared = typing.zip(owner.type_id).and_then(|(typing, owner)| typing.attribute(owner, name));
        let spelling = if declared.is_some_and(|(_, is_short)| is_short) { name.local } else { name.qualified };
        let type_id = typing.zip(declared).map(|(typing, (used, _))| typing.components()[used.attribute].type_id);
        let (key, datatype) = (
            self.keys.attribute(&mut self.outline, spelling, context),
            typing.and_then(|typing| typing.datatype(type_id)),
        );
        let mut is_same = true;
        self.pending.push(self.outline.scalar(key, |json| is_same = push_value(json, datatype, value)));
        if !is_same {
            self.losses.warn(Loss::Spelling, context);
        }
    }

    /// Adds the attributes that the tag leaves to the defaults of its type.
    fn default_attributes(&mut self, owner: TypeId, tag: &StartTag, context: &Context) {
        let Some(typing) = &self.typing else { return };
        let (components, names) = (typing.components(), &typing.components().names);
        for (used, value) in components[owner].attributes().iter().filter_map(|used| Some((used, used.value.as_ref()?)))
        {
            let (namespace, local) = (names.namespace(used.name), names.local(used.name));
            if used.is_required
                || tag
                    .attributes
                    .iter()
                    .any(|given| (given.name.namespace_id, given.name.local) == (namespace.0, local))
            {
                continue;
            }
            let name = if namespace == NamespaceId::XML { &format!("xml:{local}") } else { local };
            let (key, datatype) = (
                self.keys.attribute(&mut self.outline, name, context),
                typing.datatype(Some(components[used.attribute].type_id)),
            );
            self.pending.push(self.outline.scalar(key, |json| _ = push_value(json, datatype, &value.text)));
            self.losses.warn(Loss::Default, context);
        }
    }

    /// The node of an element's own text, or of the default that stands for it.
    fn text_node(&mut self, key: Key, open: &Open, context: &Context) -> OutlineNode {
        if open.is_null {
            self.has_null = true;
            return self.outline.scalar(key, |json| json.push_str("null"));
        }
        let (typing, written) = (self.typing.as_ref(), &self.text[open.text..]);
        let default = typing.filter(|_| written.is_empty()).and_then(|typing| typing.default_value(open.typed));
        let (datatype, mut is_same) = (typing.and_then(|typing| typing.datatype(open.typed.type_id)), true);
        let node = self.outline.scalar(key, |json| is_same = push_value(json, datatype, default.unwrap_or(written)));
        if default.is_some() || !is_same {
            self.losses.warn(if default.is_some() { Loss::Default } else { Loss::Spelling }, context);
        }
        node
    }

    /// The node of an element that is an object or an array.
    fn container(&mut self, open: &Open, context: &Context) -> OutlineNode {
        let (is_empty, has_children) = (self.text.len() == open.text, self.pending.len() > open.children);
        let has_default = || self.typing.as_ref().is_some_and(|typing| typing.default_value(open.typed).is_some());
        let has_text = match open.typed.holds {
            _ if has_children => !open.is_blank,
            Holds::Elements => !open.is_blank,
            Holds::Value | Holds::ValueAndAttributes => true,
            Holds::Anything | Holds::Mixed => !is_empty || has_default(),
        };
        if has_text {
            let node = self.text_node(self.text_key, open, context);
            self.pending.insert(open.children, node);
        }
        let may_be_text = match open.typed.holds {
            Holds::Elements => false,
            Holds::Mixed => true,
            _ => open.preserves_space || open.has_space_in_line,
        };
        if has_children && (has_text || (may_be_text && !is_empty)) {
            self.losses.warn(if has_text { Loss::TextPlace } else { Loss::Space }, context);
        }
        if has_children && self.outline.group(&mut self.pending[open.attributes..]) {
            self.losses.warn(Loss::Order, context);
        }
        let inner = &self.pending[open.attributes..];
        let is_array = has_children && inner.iter().all(|node| Some(node.key) == self.item);
        let node = self.outline.container(open.key.key, if is_array { Form::Array } else { Form::Object }, inner);
        self.pending.truncate(open.attributes);
        node
    }
}

impl Handler for Builder {
    fn namespace_id(&mut self, uri: &str) -> u32 {
        let without_schema = if uri == XSI_NAMESPACE { NamespaceId::XSI } else { NamespaceId::NONE };
        self.typing.as_ref().map_or(without_schema, |typing| typing.components().names.find_namespace(uri)).0
    }

    fn start(&mut self, tag: &StartTag, context: &Context) {
        self.end_gap();
        let typed = self.typing.as_mut().map(|typing| typing.start(tag, context)).unwrap_or_default();
        let (key, attributes) =
            (self.keys.element(&mut self.outline, &tag.name, typed.short_name, context), self.pending.len());
        let is_nil = tag.attributes.iter().any(says_nil);
        if self.typing.as_ref().is_some_and(|typing| typing.is_bare_value(typed, tag, context)) {
            if tag.attributes.len() > usize::from(is_nil) {
                self.losses.warn(Loss::InstanceAttribute, context);
            }
        } else {
            self.declarations(typed, tag, context);
            for attribute in tag.attributes.iter().filter(|attribute| !says_nil(attribute)) {
                self.attribute(attribute, typed, context);
            }
            typed.type_id.into_iter().for_each(|owner| self.default_attributes(owner, tag, context));
        }
        // In an object that has no `#text` to be null, the attribute stays.
        let has_value = matches!(typed.holds, Holds::Value | Holds::ValueAndAttributes);
        let is_null = is_nil && (has_value || self.pending.len() == attributes);
        for attribute in tag.attributes.iter().filter(|attribute| is_nil && !is_null && says_nil(attribute)) {
            self.attribute(attribute, typed, context);
        }
        let space = tag.attributes.iter().find(|attribute| attribute.name.qualified == "xml:space");
        let is_inherited = || self.open.last().is_some_and(|parent| parent.preserves_space);
        self.open.push(Open {
            key,
            attributes,
            children: self.pending.len(),
            text: self.text.len(),
            gap: self.text.len(),
            is_blank: true,
            has_space_in_line: false,
            preserves_space: space.map_or_else(is_inherited, |space| space.value == "preserve"),
            is_null,
            typed,
        });
    }

    #[inline(always)]
    fn start_or_take<'a>(&mut self, tag: &StartTag, ahead: Ahead<'a>, context: &Context) -> Option<Rest<'a>> {
        if let Some(rest) = (self.typing.is_none() && tag.attributes.is_empty()).then(|| ahead.rest()).flatten()
            && let ElementKey { key, for_scalar: None } = self.keys.element(&mut self.outline, &tag.name, None, context)
        {
            self.end_gap();
            self.pending.push(self.outline.scalar(key, |json| push_quoted(json, rest.text)));
            return Some(rest);
        }
        self.start(tag, context);
        None
    }

    fn text(&mut self, text: &Text, _: &Context) {
        push_short(&mut self.text, text.value);
        if let Some(open) = self.open.last_mut() {
            open.is_blank &= text.is_blank;
        }
    }

    fn end(&mut self, _: &EndTag, context: &Context) {
        let Some(mut open) = self.open.pop() else { return };
        if open.is_null && (self.text.len() > open.text || self.pending.len() > open.children) {
            // It says that it is nil and is not. Both are kept.
            let key = self.keys.attribute(&mut self.outline, "xsi:nil", context);
            self.pending.insert(open.children, self.outline.scalar(key, |json| push_quoted(json, "true")));
            (open.is_null, open.children) = (false, open.children + 1);
        }
        let may_be_scalar = open.is_null || matches!(open.typed.holds, Holds::Anything | Holds::Value);
        let mut node = if self.pending.len() == open.attributes && may_be_scalar {
            self.text_node(open.key.key, &open, context)
        } else {
            self.container(&open, context)
        };
        node.repeats = open.typed.repeats;
        if let Some(written) = open.key.for_scalar.filter(|_| node.form == Form::Scalar) {
            node.repeats = self.item.is_none() && !self.open.is_empty();
            node.key = if node.repeats { node.key } else { written };
        }
        self.text.truncate(open.text);
        self.typing.iter_mut().for_each(Typing::end);
        self.pending.push(node);
    }

    fn markup(&mut self, markup: Markup, span: Span, context: &Context) {
        self.losses.markup(markup, span, context);
    }

    fn error(&mut self, diagnostic: Diagnostic) {
        self.losses.diagnostics.push(diagnostic);
    }

    fn has_room(&self) -> bool {
        self.losses.diagnostics.has_room()
    }
}

fn says_nil(Attribute { name, value, .. }: &Attribute) -> bool {
    name.namespace_id == NamespaceId::XSI.0 && name.local == "nil" && matches!(value.trim_ascii(), "true" | "1")
}
