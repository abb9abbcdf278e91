//! One XPath 3.1 expression over a document, with its items ready to show.

use serde::Serialize;
use xmlproof_diagnostics::{Diagnostic, Diagnostics, Location, Locator, Span};
use xmlproof_xml::Source;

use crate::codes::QUERY_FAILED;
use crate::error::XPathResult;
use crate::evaluate::Evaluator;
use crate::tree::Ranks;
use crate::value::{Atom, Item};
use crate::{Dialect, Expression, Node, NodeId, NodeKind, STANDARD_PREFIXES, StaticContext, Tree};

/// An expression, and the prefixes that it has besides those of a document's root element and the standard ones.
#[derive(Clone, Debug)]
pub struct Query {
    text: String,
    namespaces: Vec<(String, String)>,
}

/// One item of a query's result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Answer {
    /// A node as XML, a map or an array as XPath writes it, and anything else, text nodes too, as its string.
    pub text: String,
    /// Its type, such as `element()` or `xs:decimal`.
    #[serde(rename = "type")]
    pub kind: String,
    /// For a node of the document, where it is written: an element's start tag, or all of another node.
    pub location: Option<Location>,
}

/// Prefixes with their namespaces. The first for a prefix counts.
struct Namespaces(Vec<(String, String)>);

impl StaticContext for Namespaces {
    fn namespace(&self, prefix: &str) -> Option<&str> {
        self.0.iter().find(|(bound, _)| bound == prefix).map(|(_, uri)| uri.as_str())
    }

    fn default_element_namespace(&self) -> &str {
        self.namespace("").unwrap_or_default()
    }

    fn dialect(&self) -> Dialect {
        Dialect::Version3
    }

    fn prefixes(&self) -> Vec<(String, String)> {
        self.0.clone()
    }
}

impl Query {
    /// What diagnostics call the expression, in place of a file.
    pub const FILE: &str = "<xpath>";

    /// A query with the standard prefixes: `xs`, `xsi`, `fn`, `map`, `array` and `math`.
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), namespaces: Vec::new() }
    }

    /// Binds a prefix. The empty one stands for the namespace of element names without a prefix.
    pub fn with_namespace(mut self, prefix: &str, uri: &str) -> Self {
        self.namespaces.insert(0, (prefix.into(), uri.into()));
        self
    }

    /// Its items for a document, which locations call `file`; or the document's syntax errors, or the query's own error.
    pub fn run<'s>(&self, file: &str, document: impl Into<Source<'s>>) -> Result<Vec<Answer>, Diagnostics> {
        Ok(self.run_for_first(usize::MAX, file, &document.into())?.0)
    }

    /// Like [`Self::run`], but gives only the first `count` items, and how many there are in all.
    pub fn run_for_first(
        &self,
        count: usize,
        file: &str,
        source: &Source,
    ) -> Result<(Vec<Answer>, usize), Diagnostics> {
        let text = source.decode(file)?;
        self.evaluate(Some((&Tree::read(file, &text)?, &Locator::new(&text))), count)
    }

    /// A query that selects just the node that is written at `offset` in the document `text`, if it is well-formed.
    pub fn path_at(text: &str, offset: u64) -> Option<String> {
        let (tree, is_around) = (Tree::read("", text).ok()?, |span: Span| span.start <= offset && offset < span.end);
        let whole = |element: Node| Span::new(element.span().start, element.end_offset());
        let root = tree.root()?.elements().next()?;
        let element =
            std::iter::successors(Some(root), |outer| outer.elements().find(|&child| is_around(whole(child))))
                .last()?;
        let node = element.attributes().find(|attribute| is_around(attribute.span())).unwrap_or(element);
        // A query knows only the prefixes of the root.
        let is_spelt_alike = |step: Node| {
            let prefix = xmlproof_xml::split_qname(step.qualified_name()).0;
            let is_plain_attribute = prefix.is_empty() && step.kind() != NodeKind::Element;
            is_plain_attribute
                || prefix == "xml"
                || root.namespace_for(prefix).unwrap_or_default() == step.namespace_uri()
        };
        let ranks = &mut Ranks::default();
        Some(if node.ancestors_or_self().all(is_spelt_alike) { node.short_path(ranks) } else { node.path(ranks) })
    }

    /// Its items when there is no document, and so no context item.
    pub fn run_alone(&self) -> Result<Vec<Answer>, Diagnostics> {
        Ok(self.evaluate(None, usize::MAX)?.0)
    }

    fn evaluate(&self, document: Option<(&Tree, &Locator)>, count: usize) -> Result<(Vec<Answer>, usize), Diagnostics> {
        let failure = |code, message, bytes: std::ops::Range<usize>| {
            let location = Location::new(Self::FILE, Locator::new(&self.text).range(bytes.into()));
            Diagnostic::error(QUERY_FAILED, message, location).with_rule(code)
        };
        let root = document.and_then(|(tree, _)| tree.root()?.elements().next());
        let implied = root.into_iter().flat_map(Node::namespaces).chain(STANDARD_PREFIXES);
        let namespaces =
            self.namespaces.iter().cloned().chain(implied.map(|(prefix, uri)| (prefix.into(), uri.into())));
        let expression =
            Expression::compile(&self.text, &Namespaces(namespaces.collect())).map_err(|mistake| Diagnostic {
                help: mistake.suggestion.map(|meant| format!("did you mean `{meant}`?")),
                ..failure(mistake.code, mistake.message, mistake.range)
            })?;
        let locator = document.map(|(_, locator)| locator);
        let answers = expression.run(
            document.map(|(tree, _)| (tree, NodeId::FIRST)),
            None,
            crate::now(),
            |evaluator, compiled, focus| {
                let items = evaluator.value_of(compiled, focus)?;
                let first = items.iter().take(count).map(|item| answer(evaluator, item, locator));
                Ok((first.collect::<XPathResult<_>>()?, items.len()))
            },
        );
        answers.map_err(|error| failure(error.code, error.message, 0..self.text.len()).into())
    }
}

fn answer<'a>(evaluator: &mut Evaluator<'a>, item: &Item<'a>, locator: Option<&Locator>) -> XPathResult<Answer> {
    let mut text = String::new();
    match item {
        Item::Atom(atom) => text += &atom.text(),
        Item::Node(node) if node.kind() == NodeKind::Text => text += node.text(),
        _ => write(evaluator, item, &mut text)?,
    }
    evaluator.spend(text.len())?;
    let kind = match item {
        Item::Atom(atom) => &crate::value::type_name(atom.builtin()),
        Item::Node(node) => match node.kind() {
            NodeKind::Document => "document-node()",
            NodeKind::Element => "element()",
            NodeKind::Attribute => "attribute()",
            NodeKind::Text => "text()",
            NodeKind::Comment => "comment()",
            NodeKind::Instruction => "processing-instruction()",
            NodeKind::Namespace => "namespace-node()",
        },
        Item::Function(_) => "function(*)",
        Item::Map(_) => "map(*)",
        Item::Array(_) => "array(*)",
    };
    let placed = item.node().filter(|&node| evaluator.is_in_own_tree(node)).zip(locator);
    let location = placed.map(|(node, locator)| Location::new(&*node.tree.base_uri, locator.range(node.span())));
    Ok(Answer { text, kind: kind.into(), location })
}

fn write<'a>(evaluator: &mut Evaluator<'a>, item: &Item<'a>, text: &mut String) -> XPathResult<()> {
    evaluator.check_stack()?;
    let last = match item {
        Item::Map(map) => {
            text.push_str("map{");
            for (index, (key, value)) in map.entries.iter().enumerate() {
                text.push_str(if index == 0 { "" } else { ", " });
                write(evaluator, &Item::Atom(key.clone()), text)?;
                text.push_str(": ");
                write_sequence(evaluator, value, text)?;
            }
            "}".into()
        }
        Item::Array(array) => {
            text.push('[');
            for (index, member) in array.members.iter().enumerate() {
                text.push_str(if index == 0 { "" } else { ", " });
                write_sequence(evaluator, member, text)?;
            }
            "]".into()
        }
        Item::Atom(Atom::Boolean(truth)) => format!("{truth}()"),
        Item::Atom(atom) if atom.numeric_type().is_some() => atom.text().into_owned(),
        Item::Atom(atom) => format!("\"{}\"", atom.text().replace('"', "\"\"")),
        Item::Node(node) => node.to_xml(),
        Item::Function(closure) => {
            let name = closure.inline.name.as_ref().map_or("function".into(), Atom::text);
            format!("{name}#{}", closure.inline.parameters.len())
        }
    };
    text.push_str(&last);
    evaluator.spend(4 + last.len())
}

fn write_sequence<'a>(evaluator: &mut Evaluator<'a>, items: &[Item<'a>], text: &mut String) -> XPathResult<()> {
    text.push_str(if items.len() == 1 { "" } else { "(" });
    for (index, item) in items.iter().enumerate() {
        text.push_str(if index == 0 { "" } else { ", " });
        write(evaluator, item, text)?;
    }
    text.push_str(if items.len() == 1 { "" } else { ")" });
    evaluator.spend(1)
}
