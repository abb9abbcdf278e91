//! Writes a node as XML or as a path, and copies it into another tree.

use std::fmt::Write;

use hashbrown::HashMap;
use xmlproof_xml::{escape_attribute, escape_text};

use super::{Content, Node, NodeKind, Tree};

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Function,
    Report,
    Short,
}

/// The positions of nodes of one tree among their siblings, kept so that many paths take no longer than one walk.
#[derive(Default)]
pub struct Ranks(HashMap<usize, (usize, bool)>);

impl Ranks {
    /// Its place among the siblings of its kind and name, from 1, and whether it is the only one.
    fn of(&mut self, node: Node<'_>) -> (usize, bool) {
        if let Some(parent) = node.parent().filter(|_| !self.0.contains_key(&node.number())) {
            let is_alike = |other: &Node<'_>| (other.kind(), other.name_number()) == (node.kind(), node.name_number());
            let alike: Vec<_> = parent.children().filter(is_alike).collect();
            self.0.extend(
                alike.iter().zip(1..).map(|(sibling, position)| (sibling.number(), (position, alike.len() == 1))),
            );
        }
        self.0.get(&node.number()).copied().unwrap_or((1, true))
    }
}

impl<'a> Node<'a> {
    /// Calls `visit` with itself and each descendant, and again with `true` where an element ends.
    fn traverse(self, visit: &mut dyn FnMut(Self, bool)) {
        let mut open: Vec<Self> = Vec::new();
        for node in self.descendants_or_self() {
            while let Some(ended) = open.pop_if(|element| !element.contains(node)) {
                visit(ended, true);
            }
            visit(node, false);
            if node.kind() == NodeKind::Element {
                open.push(node);
            }
        }
        open.into_iter().rev().for_each(|ended| visit(ended, true));
    }

    /// The namespaces that `element` must declare when `self` is taken out of its tree.
    fn declared_on(self, element: Self) -> Vec<Self> {
        let mut declared = if element == self { self.namespace_nodes() } else { element.declarations().collect() };
        declared.retain(|namespace| namespace.local_name() != "xml");
        declared
    }

    /// Its XML. An attribute is written `name="value"`.
    pub fn to_xml(self) -> String {
        let mut xml = String::new();
        self.traverse(&mut |node, is_end| {
            let (name, text) = (node.qualified_name(), node.text());
            match node.kind() {
                NodeKind::Document => {}
                NodeKind::Element if is_end && node.children().next().is_none() => {}
                NodeKind::Element if is_end => xml.extend(["</", name, ">"]),
                NodeKind::Element => {
                    xml.extend(["<", name]);
                    for attribute in self.declared_on(node).into_iter().chain(node.attributes()) {
                        xml.push(' ');
                        attribute.write_attribute(&mut xml);
                    }
                    xml.push_str(if node.children().next().is_none() { "/>" } else { ">" });
                }
                NodeKind::Attribute | NodeKind::Namespace => node.write_attribute(&mut xml),
                NodeKind::Text => escape_text(&mut xml, text),
                NodeKind::Comment => xml.extend(["<!--", text, "-->"]),
                NodeKind::Instruction => xml.extend(["<?", name, if text.is_empty() { "" } else { " " }, text, "?>"]),
            }
        });
        xml
    }

    fn write_attribute(self, xml: &mut String) {
        if self.kind() == NodeKind::Namespace {
            xml.push_str(if self.local_name().is_empty() { "xmlns" } else { "xmlns:" });
        }
        xml.extend([self.qualified_name(), "=\""]);
        escape_attribute(xml, self.text());
        xml.push('"');
    }

    /// The way to it as `fn:path` spells it: `/Q{urn:a}order[1]/@id`.
    pub fn path(self, ranks: &mut Ranks) -> String {
        self.spell_path(Style::Function, ranks)
    }

    /// The same way as the usual Schematron processors spell it in SVRL: `/Q{urn:a}order[1]/@Q{}id`.
    pub fn report_path(self, ranks: &mut Ranks) -> String {
        self.spell_path(Style::Report, ranks)
    }

    /// The way to it with the document's own prefixes, and positions only where they are needed: `/order/line[2]/@id`.
    pub fn short_path(self, ranks: &mut Ranks) -> String {
        self.spell_path(Style::Short, ranks)
    }

    fn spell_path(self, style: Style, ranks: &mut Ranks) -> String {
        let is_full = style != Style::Short;
        const FUNCTIONS: &str = "Q{http://www.w3.org/2005/xpath-functions}";
        let (mut path, steps) = (String::new(), self.ancestors_or_self().collect::<Vec<_>>());
        for node in steps.into_iter().rev() {
            let (namespace, local, name) = (node.namespace_uri(), node.local_name(), node.qualified_name());
            _ = match node.kind() {
                NodeKind::Document => continue,
                _ if is_full && node.parent().is_none() => {
                    path.extend([FUNCTIONS, "root()"]);
                    continue;
                }
                NodeKind::Element if is_full => write!(path, "/Q{{{namespace}}}{local}"),
                NodeKind::Element => write!(path, "/{name}"),
                NodeKind::Attribute if style == Style::Report || is_full && !namespace.is_empty() => {
                    write!(path, "/@Q{{{namespace}}}{local}")
                }
                NodeKind::Attribute => write!(path, "/@{name}"),
                NodeKind::Text => write!(path, "/text()"),
                NodeKind::Comment => write!(path, "/comment()"),
                NodeKind::Instruction if style == Style::Report => write!(path, "/processing-instruction(\"{local}\")"),
                NodeKind::Instruction => write!(path, "/processing-instruction({local})"),
                NodeKind::Namespace if local.is_empty() => write!(path, "/namespace::*[{FUNCTIONS}local-name()=\"\"]"),
                NodeKind::Namespace => write!(path, "/namespace::{local}"),
            };
            if !matches!(node.kind(), NodeKind::Attribute | NodeKind::Namespace)
                && let (position, is_alone) = ranks.of(node)
                && (is_full || !is_alone)
            {
                _ = write!(path, "[{position}]");
            }
        }
        if path.is_empty() { "/".into() } else { path }
    }

    /// A document whose content is a copy of this node, with the same places in the text.
    pub fn to_document(self) -> Tree {
        let mut tree = Tree::new();
        tree.set_base_uri(&self.tree.base_uri);
        tree.start_document();
        tree.copy(self);
        tree.end_element(Content::Untyped, false);
        let own = self.index as usize + usize::from(self.kind() == NodeKind::Document)..self.entry().end as usize;
        tree.places = [&[[self.span().start as u32; 3]], self.tree.places.get(own).unwrap_or_default()].concat();
        tree
    }
}

impl Tree {
    /// Adds a copy of `original` to the open element. A document stands for its children.
    pub fn copy(&mut self, original: Node<'_>) {
        original.traverse(&mut |node, is_end| match node.kind() {
            NodeKind::Document => {}
            NodeKind::Element if is_end => self.end_element(Content::Untyped, false),
            NodeKind::Element => {
                self.start_element(node.namespace_uri(), node.qualified_name());
                original.declared_on(node).into_iter().chain(node.attributes()).for_each(|part| self.copy(part));
            }
            NodeKind::Attribute => _ = self.attribute(node.namespace_uri(), node.qualified_name(), node.text(), None),
            NodeKind::Namespace => self.namespace(node.local_name(), node.text()),
            NodeKind::Text => self.text(node.text()),
            NodeKind::Comment => self.comment(node.text()),
            NodeKind::Instruction => self.instruction(node.local_name(), node.text()),
        });
    }
}
