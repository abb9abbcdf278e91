//! One typed document and one static context, shared by all cases.

use xmlproof_datatypes::{Builtin, Datatype, DateKind, DateTime, Value, Version};
use xmlproof_xpath::{CompileError, Content, Expression, NodeId, StaticContext, Tree};

/// `<order>` is the root of every evaluation, so nothing around it may show.
const DOCUMENT: &str = r#"
<batch xmlns:p="urn:p" xml:lang="fr"><before/>
  <order id="o1" count="3" placed="2026-03-01" xml:lang="en-GB">
    <line n="1"><price>0.10</price><quantity>3</quantity></line>
    <line n="2"><price>0.20</price><quantity>1</quantity></line>
    <line n="3" xml:base="parts/"><price>12</price><quantity nil=""/></line>
    <note>in <b>two</b> boxes</note>
    <p:tags xmlns:q="urn:q">a b a</p:tags>
    <flag/>
  </order>
<after/></batch>"#;

struct Context;

impl StaticContext for Context {
    fn namespace(&self, prefix: &str) -> Option<&str> {
        match prefix {
            "xs" => Some("http://www.w3.org/2001/XMLSchema"),
            "fn" => Some("http://www.w3.org/2005/xpath-functions"),
            "my" => Some("urn:p"),
            _ => None,
        }
    }

    fn has_value(&self) -> bool {
        true
    }

    fn base_uri(&self) -> Option<&str> {
        Some("file:///schemas/order.xsd")
    }
}

pub fn compile(text: &str) -> Result<Expression, CompileError> {
    Expression::compile(text, &Context)
}

pub fn now() -> DateTime {
    DateTime::parse(DateKind::DateTime, "2026-06-15T10:00:00-05:00", Version::V1_1).unwrap()
}

pub fn value(builtin: Builtin, text: &str) -> Value {
    Datatype::builtin(builtin, Version::V1_1).parse(text, &()).unwrap()
}

fn typed(name: &str, text: &str) -> Option<Value> {
    let builtin = match name {
        "count" | "n" | "quantity" => Builtin::Int,
        "price" => Builtin::Decimal,
        "placed" => Builtin::Date,
        "tags" => Builtin::NmTokens,
        _ => return None,
    };
    (!text.is_empty()).then(|| value(builtin, text))
}

fn build(node: roxmltree::Node<'_, '_>, tree: &mut Tree, order: &mut Option<NodeId>) {
    let spell = |namespace: Option<&str>, local| match namespace.and_then(|uri| node.lookup_prefix(uri)) {
        Some(prefix) => format!("{prefix}:{local}"),
        None => String::from(local),
    };
    let (namespace, name) = (node.tag_name().namespace(), node.tag_name().name());
    let element = tree.start_element(namespace.unwrap_or(""), &spell(namespace, name));
    node.namespaces().for_each(|bound| tree.namespace(bound.name().unwrap_or(""), bound.uri()));
    for attribute in node.attributes() {
        let (namespace, name, text) = (attribute.namespace(), attribute.name(), attribute.value());
        tree.attribute(namespace.unwrap_or(""), &spell(namespace, name), text, typed(name, text));
    }
    for child in node.children() {
        match child.text().filter(|_| child.is_text()) {
            Some(text) if text.trim().is_empty() => {}
            Some(text) => text.split_inclusive(' ').for_each(|piece| tree.text(piece)),
            None => build(child, tree, order),
        }
    }
    let content = match name {
        "order" | "line" => Content::ElementOnly,
        "note" => Content::Mixed,
        "flag" => Content::Empty,
        _ => typed(name, node.text().unwrap_or("")).map_or(Content::Untyped, Content::Simple),
    };
    tree.end_element(content, node.has_attribute("nil"));
    if name == "order" {
        *order = Some(element);
    }
}

/// The tree has been used before, to show that clearing it leaves nothing behind.
pub fn order() -> (Tree, NodeId) {
    let (mut tree, mut order) = (Tree::new(), None);
    tree.start_element("urn:stale", "stale");
    tree.text("stale");
    tree.clear();
    tree.set_base_uri("file:///orders/o1.xml");
    build(roxmltree::Document::parse(DOCUMENT).unwrap().root_element(), &mut tree, &mut order);
    (tree, order.unwrap())
}

/// The items of `text` between bars, or the code of its error. `$value` is the `xs:int` 42.
pub fn outcome(text: &str) -> String {
    let (tree, order) = order();
    let evaluate = |expression: Expression| {
        let items = expression.evaluate(Some((&tree, order)), Some(&value(Builtin::Int, "42")), now());
        items.map_or_else(|error| error.code.into(), |items| items.join("|"))
    };
    compile(text).map_or_else(|error| error.code.into(), evaluate)
}
