//! What instructions give, and the text, sequences and nodes that are made of it (XSLT 3.0, 5.7).

use xmlproof_diagnostics::wording::quote;
use xmlproof_xpath::embed::{Atom, Evaluator, Focus, Item, Sequence, SequenceType, XPathResult, version_1_string};
use xmlproof_xpath::{Content, Dialect, DynamicError, NodeKind, Tree};

use super::{Constructor, Instruction, Run};

/// A text node is made only if something needs more than its text.
enum Piece<'a> {
    Items(Sequence<'a>),
    Text(String),
}

#[derive(Default)]
pub(super) struct Output<'a>(Vec<Piece<'a>>);

impl<'a> From<Sequence<'a>> for Output<'a> {
    fn from(items: Sequence<'a>) -> Self {
        Self(vec![Piece::Items(items)])
    }
}

impl<'a> Output<'a> {
    pub fn add(&mut self, evaluator: &mut Evaluator<'a>, items: Sequence<'a>) -> XPathResult<()> {
        match self.0.last_mut() {
            Some(Piece::Items(earlier)) => evaluator.append(earlier, items),
            _ => evaluator.spend(4).map(|()| self.0.push(Piece::Items(items))),
        }
    }

    pub fn add_text(&mut self, evaluator: &mut Evaluator<'a>, text: String) -> XPathResult<()> {
        evaluator.spend(16 + text.len()).map(|()| self.0.push(Piece::Text(text)))
    }

    pub fn into_sequence(
        self,
        evaluator: &mut Evaluator<'a>,
        declared: Option<&SequenceType>,
    ) -> XPathResult<Sequence<'a>> {
        let mut items = Sequence::Empty;
        for piece in self.0 {
            let more = match piece {
                Piece::Items(more) => more,
                Piece::Text(text) if text.is_empty() || declared.is_some_and(SequenceType::is_atomic) => {
                    Atom::untyped(&text).alone()
                }
                Piece::Text(text) => new_node(evaluator, &mut |tree| tree.text(&text))?,
            };
            evaluator.append(&mut items, more)?;
        }
        if let Some(declared) = declared { evaluator.convert(items, declared) } else { Ok(items) }
    }

    /// The values with `separator` between them. Text nodes that follow each other are one value.
    pub fn into_text(self, evaluator: &mut Evaluator<'a>, separator: &str) -> XPathResult<String> {
        let (mut text, mut last_was_text) = (String::new(), None);
        let mut add = |evaluator: &mut Evaluator<'a>, value: &str, is_text: bool| {
            if !(is_text && value.is_empty()) {
                text += if last_was_text.replace(is_text).is_some_and(|was_text| !(was_text && is_text)) {
                    separator
                } else {
                    ""
                };
                text += value;
            }
            evaluator.spend(1 + value.len() + separator.len())
        };
        for piece in self.0 {
            match piece {
                Piece::Text(own) => add(evaluator, &own, true)?,
                Piece::Items(items) => {
                    for item in items.iter() {
                        let is_text = item.node().is_some_and(|node| node.kind() == NodeKind::Text);
                        evaluator
                            .atomize(item.clone().alone())?
                            .iter()
                            .try_for_each(|atom| add(evaluator, &atom.text()?, is_text))?;
                    }
                }
            }
        }
        Ok(text)
    }

    /// XSLT 1.0 takes the first item, and later versions all of them.
    pub fn into_default_text(self, evaluator: &mut Evaluator<'a>, dialect: Dialect) -> XPathResult<String> {
        match (dialect, &self.0[..]) {
            (Dialect::Version1, [Piece::Items(items)]) => Ok(version_1_string(items)?.text().into_owned()),
            _ => self.into_text(evaluator, " "),
        }
    }

    pub fn into_document(self, evaluator: &mut Evaluator<'a>) -> XPathResult<Sequence<'a>> {
        self.fill(evaluator, &mut Tree::start_document)
    }

    /// A document or element that `start` opens, with this as its content.
    fn fill(self, evaluator: &mut Evaluator<'a>, start: &mut dyn FnMut(&mut Tree)) -> XPathResult<Sequence<'a>> {
        let (mut tree, mut follows_atom) = (Tree::new(), false);
        start(&mut tree);
        let is_attribute = |item: &Item<'_>| {
            item.node().is_some_and(|node| matches!(node.kind(), NodeKind::Attribute | NodeKind::Namespace))
        };
        let items = self.0.iter().flat_map(|piece| if let Piece::Items(items) = piece { &items[..] } else { &[] });
        let attributes: Vec<_> = items.filter(|item| is_attribute(item)).filter_map(Item::node).collect();
        evaluator.spend(attributes.len().saturating_pow(2))?;
        for (index, attribute) in attributes.iter().enumerate() {
            if !attributes[index + 1..].iter().any(|later| later.qualified_name() == attribute.qualified_name()) {
                tree.copy(*attribute);
            }
        }
        for piece in &self.0 {
            let Piece::Items(items) = piece else {
                tree.text(if let Piece::Text(text) = piece { text } else { "" });
                follows_atom = false;
                continue;
            };
            for item in items.iter().filter(|item| !is_attribute(item)) {
                let before = tree.node_count();
                match item.node() {
                    Some(node) => tree.copy(node),
                    None => tree.text(&[if follows_atom { " " } else { "" }, &item.text()?].concat()),
                }
                follows_atom = item.node().is_none();
                evaluator.spend(1 + 16 * (tree.node_count() - before) + item.text()?.len())?;
            }
        }
        tree.end_element(Content::Untyped, false);
        Ok(Item::Node(evaluator.keep(tree)?).alone())
    }

    fn into_element(self, evaluator: &mut Evaluator<'a>, namespace: &str, name: &str) -> XPathResult<Sequence<'a>> {
        self.fill(evaluator, &mut |tree| {
            tree.start_element(namespace, name);
            tree.namespace(xmlproof_xml::split_qname(name).0, namespace);
        })
    }
}

fn new_node<'a>(evaluator: &mut Evaluator<'a>, add: &mut dyn FnMut(&mut Tree)) -> XPathResult<Sequence<'a>> {
    let mut tree = Tree::new();
    add(&mut tree);
    Ok(Item::Node(evaluator.keep(tree)?).alone())
}

impl<'a> Run<'a> {
    pub(super) fn construct(
        &self,
        evaluator: &mut Evaluator<'a>,
        constructor: &'a Constructor,
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Sequence<'a>> {
        let Constructor { kind, prefixes, content, .. } = constructor;
        let name = self.text_of(evaluator, &constructor.name, focus)?;
        let (name, prefix) = (name.trim_ascii(), xmlproof_xml::split_qname(name.trim_ascii()).0);
        let namespace = match &constructor.namespace {
            Some(namespace) => Some(self.text_of(evaluator, namespace, focus)?),
            None if prefix.is_empty() && *kind != NodeKind::Element => None,
            None => prefixes.iter().find(|(bound, _)| bound == prefix).map(|(_, uri)| uri.clone()),
        };
        if *kind != NodeKind::Comment && (!xmlproof_xml::is_qname(name) || namespace.is_none() && !prefix.is_empty()) {
            return Err(DynamicError::new("XTDE0820", format!("{} cannot be the name of a node", quote(name))));
        }
        let (namespace, content) = (namespace.unwrap_or_default(), self.output_of(evaluator, content, focus)?);
        if *kind == NodeKind::Element {
            return content.into_element(evaluator, &namespace, name);
        }
        let text = content.into_text(evaluator, "")?;
        new_node(evaluator, &mut |tree| {
            if *kind == NodeKind::Comment {
                tree.comment(&text)
            } else {
                _ = tree.attribute(&namespace, name, &text, None)
            }
        })
    }

    pub(super) fn copy(
        &self,
        evaluator: &mut Evaluator<'a>,
        body: &'a [Instruction],
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Sequence<'a>> {
        let item = &focus.ok_or_else(|| DynamicError::new("XTTE0945", "there is no context item to copy"))?.item;
        match item.node().map(|node| (node, node.kind())) {
            Some((node, NodeKind::Element)) => self.output_of(evaluator, body, focus)?.into_element(
                evaluator,
                node.namespace_uri(),
                node.qualified_name(),
            ),
            Some((_, NodeKind::Document)) => self.output_of(evaluator, body, focus)?.into_document(evaluator),
            _ => Ok(item.clone().alone()),
        }
    }
}
