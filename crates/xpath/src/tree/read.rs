//! Builds the tree of a document from the reader's events.

use std::borrow::Cow;

use xmlproof_diagnostics::{Diagnostic, Diagnostics, LIMIT_EXCEEDED, Location, Range, Span, limits};
use xmlproof_xml::{Context, EndTag, Handler, Markup, StartTag, Text};

use super::{Content, NodeKind, Tree};

/// Documents seldom have more stored nodes than one for so many bytes.
const BYTES_PER_NODE: usize = 24;

struct Builder<'t> {
    tree: &'t mut Tree,
    problems: Diagnostics,
}

impl Tree {
    /// The tree of the XML document `text`, or its syntax errors. `file` names it in those, and is its base URI.
    pub fn read(file: &str, text: &str) -> Result<Self, Diagnostics> {
        let mut tree = Self::new();
        tree.set_base_uri(file);
        tree.start_document();
        tree.places.push([0; 3]);
        let mut problems = Diagnostics::default();
        if tree.has_room(text.len()) {
            tree.entries.reserve(text.len() / BYTES_PER_NODE);
            tree.places.reserve(text.len() / BYTES_PER_NODE);
            tree.text.reserve(text.len() / 2);
            let mut builder = Builder { tree: &mut tree, problems };
            // In a download, one more copy of the reader's loop would cost more than it saves.
            #[cfg(target_family = "wasm")]
            xmlproof_xml::read(file, text, &mut builder as &mut dyn Handler);
            #[cfg(not(target_family = "wasm"))]
            xmlproof_xml::read(file, text, &mut builder);
            problems = builder.problems;
        }
        tree.end_element(Content::Untyped, false);
        if let Some(message) = tree.overflow() {
            problems.push(Diagnostic::error(LIMIT_EXCEEDED, message, Location::new(file, Range::default())));
        }
        if problems.is_valid() { Ok(tree) } else { Err(problems) }
    }
}

const _: () = assert!(limits::TREE_BYTES < u32::MAX as usize);

impl Builder<'_> {
    /// Notes where the newest node is, unless the tree was too full to take it.
    #[inline]
    fn place(&mut self, start: u64, value: Span) {
        if self.tree.places.len() < self.tree.entries.len() {
            self.tree.places.push([start as u32, value.start as u32, value.end as u32]);
        }
    }
}

fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}

impl Handler for Builder<'_> {
    fn namespace_id(&mut self, uri: &str) -> u32 {
        self.tree.names.namespace_id(uri)
    }

    #[inline]
    fn start(&mut self, tag: &StartTag, context: &Context) {
        let spelling = self.tree.names.spell(NodeKind::Element, tag.name.namespace_id, tag.name.qualified);
        self.tree.open = self.tree.push(NodeKind::Element, spelling, None).or(self.tree.open);
        self.place(tag.span.start, Span::at(tag.span.end));
        for binding in context.declarations() {
            self.tree.namespace(binding.prefix, binding.uri);
        }
        for attribute in tag.attributes {
            let name = &attribute.name;
            let spelling = self.tree.names.spell(NodeKind::Attribute, name.namespace_id, name.qualified);
            self.tree.push(NodeKind::Attribute, spelling, Some(attribute.value));
            self.place(name.span.start, attribute.value_span);
        }
    }

    #[inline]
    fn end(&mut self, tag: &EndTag, _: &Context) {
        if let Some(place) = self.tree.open.and_then(|open| self.tree.places.get_mut(open as usize)) {
            place[2] = tag.span.start as u32;
        }
        self.tree.end_element(Content::Untyped, false);
    }

    #[inline]
    fn text(&mut self, text: &Text, _: &Context) {
        self.tree.text(text.value);
    }

    fn markup(&mut self, markup: Markup, span: Span, _: &Context) {
        match markup {
            Markup::Comment(text) => self.tree.comment(&with_line_feeds(text)),
            Markup::Instruction { target, data } => self.tree.instruction(target, &with_line_feeds(data)),
            _ => return,
        }
        self.place(span.start, span);
    }

    fn error(&mut self, diagnostic: Diagnostic) {
        self.problems.push(diagnostic);
    }

    fn has_room(&self) -> bool {
        self.problems.has_room()
    }
}
