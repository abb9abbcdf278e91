//! Functions on nodes and qualified names (Functions and Operators, 2, 11, 14 and 15.5).

use hashbrown::HashSet;
use xmlproof_datatypes::{Builtin, QName};
use xmlproof_diagnostics::wording::quote;
use xmlproof_xml::is_ncname;

use super::Implied::ContextItem;
use super::{
    Call, Function, OPTIONAL_STRING, Parameter, STRING, Wanted, function, maybe, optional_of, sequence, truth,
};
use crate::DynamicError;
use crate::error::XPathResult;
use crate::evaluate::Evaluator;
use crate::syntax::Axis;
use crate::tree::{Node, NodeKind, Typing};
use crate::value::{Atom, Item, Sequence};

pub(super) const OPTIONAL_NODE: Parameter = Parameter::Optional(Wanted::Node);
const NODE: Parameter = Parameter::One(Wanted::Node);
const NAME: Parameter = optional_of(Builtin::QName);
const IDS: Parameter = Parameter::Many(Wanted::Atomic(Builtin::String));

pub(super) const ALL: &[Function] = &[
    function("name", &[OPTIONAL_NODE], |call| naming(call, Builtin::String, Node::qualified_name))
        .implying(ContextItem),
    function("local-name", &[OPTIONAL_NODE], |call| naming(call, Builtin::String, Node::local_name))
        .implying(ContextItem),
    function("namespace-uri", &[OPTIONAL_NODE], |call| naming(call, Builtin::AnyUri, Node::namespace_uri))
        .implying(ContextItem),
    function("node-name", &[OPTIONAL_NODE], |call| {
        let named = call.node(0).filter(|node| !node.qualified_name().is_empty());
        maybe(named.map(|node| Atom::qualified_name(node.namespace_uri(), node.qualified_name())))
    })
    .implying(ContextItem),
    function("nilled", &[OPTIONAL_NODE], |call| {
        maybe(element(call, 0).ok().map(|element| Atom::Boolean(call.evaluator.is_nilled(element))))
    })
    .implying(ContextItem),
    function("root", &[OPTIONAL_NODE], |call| {
        Ok(call.node(0).map_or(Sequence::Empty, |node| Item::Node(call.evaluator.root_of(node)).alone()))
    })
    .implying(ContextItem),
    function("lang", &[OPTIONAL_STRING, NODE], lang).implying(ContextItem),
    function("id", &[IDS, NODE], with_ids).implying(ContextItem),
    function("idref", &[IDS, NODE], |call| document_of(call).map(|_| Sequence::Empty)).implying(ContextItem),
    function("element-with-id", &[IDS, NODE], with_ids).implying(ContextItem),
    function("QName", &[OPTIONAL_STRING, STRING], |call| match prefix_of(call.text(1))? {
        prefix if prefix.is_empty() || !call.text(0).is_empty() => {
            maybe(Some(Atom::qualified_name(call.text(0), call.text(1))))
        }
        _ => Err(DynamicError::new("FOCA0002", "a name with a prefix needs a namespace")),
    }),
    function("resolve-QName", &[OPTIONAL_STRING, NODE], resolve_name),
    function("prefix-from-QName", &[NAME], |call| {
        maybe(
            name(call).filter(|name| !name.prefix.is_empty()).map(|name| Atom::textual(Builtin::NcName, &name.prefix)),
        )
    }),
    function("local-name-from-QName", &[NAME], |call| {
        maybe(name(call).map(|name| Atom::textual(Builtin::NcName, &name.local)))
    }),
    function("namespace-uri-from-QName", &[NAME], |call| {
        maybe(name(call).map(|name| Atom::textual(Builtin::AnyUri, &name.namespace)))
    }),
    function("namespace-uri-for-prefix", &[OPTIONAL_STRING, NODE], |call| {
        maybe(bound_to(&namespaces(call, 1)?, call.text(0)).map(|uri| Atom::textual(Builtin::AnyUri, uri)))
    }),
    function("in-scope-prefixes", &[NODE], |call| {
        sequence(&mut namespaces(call, 0)?.into_iter().map(|(prefix, _)| Atom::string(prefix)))
    }),
];

fn naming<'a>(call: &Call<'_, 'a>, builtin: Builtin, part: fn(Node<'a>) -> &'a str) -> XPathResult<Sequence<'a>> {
    Ok(Atom::Borrowed(builtin, call.node(0).map_or("", part)).alone())
}

fn name<'c>(call: &'c Call<'_, '_>) -> Option<&'c QName> {
    call.atom(0)?.as_qualified_name()
}

fn element<'a>(call: &Call<'_, 'a>, index: usize) -> XPathResult<Node<'a>> {
    let element = call.node(index).filter(|node| node.kind() == NodeKind::Element);
    element.ok_or_else(|| DynamicError::wrong_type("expected an element, but found another kind of node"))
}

fn namespaces<'a>(call: &mut Call<'_, 'a>, index: usize) -> XPathResult<Vec<(&'a str, &'a str)>> {
    let element = element(call, index)?;
    Ok(call.evaluator.namespace_nodes(element)?.iter().filter_map(|node| node.binding()).collect())
}

fn bound_to<'a>(namespaces: &[(&str, &'a str)], prefix: &str) -> Option<&'a str> {
    namespaces.iter().find(|(bound, _)| *bound == prefix).map(|&(_, uri)| uri)
}

fn prefix_of(spelling: &str) -> XPathResult<&str> {
    match spelling.split_once(':') {
        Some((prefix, local)) if is_ncname(prefix) && is_ncname(local) => Ok(prefix),
        None if is_ncname(spelling) => Ok(""),
        _ => Err(DynamicError::new("FOCA0002", format!("{} is not a qualified name", quote(spelling)))),
    }
}

fn resolve_name<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    let namespaces = namespaces(call, 1)?;
    let Some(spelling) = call.atom(0).and_then(Atom::as_str).map(str::trim_ascii) else { return maybe(None) };
    let prefix = prefix_of(spelling)?;
    match bound_to(&namespaces, prefix).or(prefix.is_empty().then_some("")) {
        Some(namespace) => maybe(Some(Atom::qualified_name(namespace, spelling))),
        None => Err(DynamicError::new("FONS0004", format!("the prefix {} is not declared", quote(prefix)))),
    }
}

/// The values of an attribute such as `xml:lang` on `node` and above it, the nearest first.
pub(super) fn inherited<'a>(
    evaluator: &mut Evaluator<'a>,
    node: Option<Node<'a>>,
    name: &str,
) -> XPathResult<Vec<&'a str>> {
    let (root, mut values) = (node.map_or(0, |node| evaluator.root_index(node)), Vec::new());
    for ancestor in node.into_iter().flat_map(|node| node.walk(Axis::AncestorOrSelf, root)) {
        evaluator.spend(1 + ancestor.attributes().count())?;
        values.extend(ancestor.attribute(name).map(Node::text));
    }
    Ok(values)
}

fn lang<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    let (node, wanted) = (call.node(1), call.text(0).to_lowercase());
    let language = inherited(call.evaluator, node, "xml:lang")?.first().map(|language| language.to_lowercase());
    let rest = language.as_deref().and_then(|language| language.strip_prefix(wanted.as_str()));
    truth(rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-')))
}

fn document_of<'a>(call: &Call<'_, 'a>) -> XPathResult<Node<'a>> {
    call.node(1).map(|node| call.evaluator.root_of(node)).filter(|root| root.kind() == NodeKind::Document).ok_or_else(
        || DynamicError::new("FODC0001", "IDs cannot be looked up, because the element is seen without its document"),
    )
}

/// Without a schema, the IDs are the values of `xml:id`.
fn with_ids<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    let tree = document_of(call)?.tree;
    let ids = tree.names.nodes(tree.names.find(NodeKind::Attribute, xmlproof_xml::XML_NAMESPACE, "id"));
    call.evaluator.spend(ids.len())?;
    let mut wanted: HashSet<_> = call.atoms(0).filter_map(Atom::as_str).flat_map(str::split_ascii_whitespace).collect();
    let found = ids.iter().map(|&index| Node::at(tree, index)).filter(|id| wanted.remove(id.text().trim_ascii()));
    Ok(found.filter_map(Node::parent).map(Item::Node).collect())
}

/// Whether two nodes are deep-equal, provided that the pairs of sequences added to `pending` are.
pub(super) fn are_alike<'a>(
    evaluator: &mut Evaluator<'a>,
    nodes: [Node<'a>; 2],
    pending: &mut Vec<(Sequence<'a>, Sequence<'a>)>,
) -> XPathResult<bool> {
    let name = |node: Node<'a>| (node.namespace_uri(), node.local_name());
    let is_simple = |node: Node<'a>| {
        !matches!(node.kind(), NodeKind::Element | NodeKind::Document)
            || matches!(evaluator.typing(node), Typing::Simple(_) | Typing::Text(_))
    };
    let [one, other] = nodes;
    if one.kind() != other.kind() || name(one) != name(other) || is_simple(one) != is_simple(other) {
        return Ok(false);
    }
    let attributes = nodes.map(|node| {
        let mut attributes: Vec<_> = node.attributes().collect();
        tiny_sort::stable::sort_by_key(&mut attributes, |&attribute| name(attribute));
        attributes.into_iter().map(Item::Node).collect()
    });
    pending.push(attributes.into());
    pending.push(if is_simple(one) {
        (evaluator.typed_value(one)?, evaluator.typed_value(other)?)
    } else {
        let counts = |child: &Node<'_>| matches!(child.kind(), NodeKind::Element | NodeKind::Text);
        nodes.map(|node| node.children().filter(counts).map(Item::Node).collect()).into()
    });
    Ok(true)
}
