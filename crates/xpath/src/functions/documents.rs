//! Functions on the shape of documents, and those that make one (Functions and Operators, 13 and 14.7).

use super::Implied::ContextItem;
use super::nodes::OPTIONAL_NODE;
use super::{Call, Function, OPTIONAL_STRING, Parameter, Wanted, function, maybe, string, truth};
use crate::DynamicError;
use crate::error::XPathResult;
use crate::tree::{Content, Node, NodeKind, Ranks, Tree};
use crate::value::{Item, Sequence};

const NODES: Parameter = Parameter::Many(Wanted::Node);

pub(super) const ALL: &[Function] = &[
    function("has-children", &[OPTIONAL_NODE], |call| {
        truth(call.node(0).is_some_and(|node| node.children().next().is_some()))
    })
    .implying(ContextItem),
    function("path", &[OPTIONAL_NODE], |call| {
        let Some(node) = call.node(0) else { return maybe(None) };
        call.evaluator.spend(node.ancestors_or_self().map(|one| 1 + 2 * one.entry().children as usize).sum())?;
        string(node.path(&mut Ranks::default()))
    })
    .implying(ContextItem),
    function("generate-id", &[OPTIONAL_NODE], |call| {
        let id = |node: Node<'_>| {
            let tree = if call.evaluator.is_in_own_tree(node) { 0 } else { std::ptr::from_ref(node.tree).addr() };
            format!("d{tree:x}n{}s{}", node.index, node.part)
        };
        string(call.node(0).map(id).unwrap_or_default())
    })
    .implying(ContextItem),
    function("innermost", &[NODES], |call| {
        let nodes = in_order(call);
        let is_innermost =
            |&(index, node): &(usize, &Node<'_>)| nodes.get(index + 1).is_none_or(|next| !is_above(*node, *next));
        Ok(nodes.iter().enumerate().filter(is_innermost).map(|(_, node)| Item::Node(*node)).collect())
    }),
    function("outermost", &[NODES], |call| {
        let mut nodes = in_order(call);
        nodes.dedup_by(|node, kept| is_above(*kept, *node));
        Ok(nodes.into_iter().map(Item::Node).collect())
    }),
    function("parse-xml", &[OPTIONAL_STRING], |call| {
        if call.atom(0).is_none() {
            return maybe(None);
        }
        let tree = parse(call.text(0))?;
        Ok(Item::Node(call.evaluator.keep(tree)?).alone())
    }),
    function("parse-xml-fragment", &[OPTIONAL_STRING], parse_fragment),
];

fn in_order<'a>(call: &mut Call<'_, 'a>) -> Vec<Node<'a>> {
    let mut nodes = call.take(0);
    nodes.sort_nodes();
    nodes.iter().filter_map(Item::node).collect()
}

fn is_above(one: Node<'_>, other: Node<'_>) -> bool {
    one.kind() != NodeKind::Namespace && one.contains(other)
}

fn not_well_formed(reason: &str) -> Box<DynamicError> {
    DynamicError::new("FODC0006", format!("the text is not well-formed XML: {reason}"))
}

fn parse(text: &str) -> XPathResult<Tree> {
    Tree::read("", text).map_err(|problems| not_well_formed(problems.kept.first().map_or("", |first| &first.message)))
}

fn parse_fragment<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    let Some(mut text) = call.atom(0).map(|_| call.text(0)) else { return maybe(None) };
    if text.strip_prefix("<?xml").is_some_and(|rest| rest.starts_with([' ', '\t', '\r', '\n'])) {
        let (declaration, rest) = text.split_once("?>").unwrap_or_default();
        if !declaration.contains("encoding") || declaration.contains("standalone") {
            return Err(not_well_formed(
                "the declaration of a fragment must name an encoding, and cannot say `standalone`",
            ));
        }
        text = rest;
    }
    let (wrapped, mut tree) = (parse(&format!("<fragment>{text}</fragment>"))?, Tree::new());
    tree.start_document();
    wrapped.root().into_iter().flat_map(Node::children).flat_map(Node::children).for_each(|node| tree.copy(node));
    tree.end_element(Content::Untyped, false);
    Ok(Item::Node(call.evaluator.keep(tree)?).alone())
}
