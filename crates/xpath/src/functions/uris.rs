//! Functions on URIs (Functions and Operators, 2.5, 7.4.10 to 7.4.12, 8 and 15.5). Only `doc` opens one, through the host.

use std::fmt::Write;

use oxiri::IriRef;
use xmlproof_datatypes::Builtin;
use xmlproof_diagnostics::wording::quote;

use super::nodes::{OPTIONAL_NODE, inherited};
use super::{Call, Function, Implied, OPTIONAL_STRING, STRING, function, maybe, string, truth};
use crate::DynamicError;
use crate::error::XPathResult;
use crate::tree::NodeKind;
use crate::value::{Atom, Item, Sequence};

pub(super) const ALL: &[Function] = &[
    function("encode-for-uri", &[OPTIONAL_STRING], |call| {
        escape(call, |byte| byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte))
    }),
    function("iri-to-uri", &[OPTIONAL_STRING], |call| {
        escape(call, |byte| byte.is_ascii_graphic() && !b"<>\"{}|\\^`".contains(&byte))
    }),
    function("escape-html-uri", &[OPTIONAL_STRING], |call| escape(call, |byte| matches!(byte, b' '..=b'~'))),
    function("resolve-uri", &[OPTIONAL_STRING, STRING], |call| match call.atom(0) {
        None => maybe(None),
        Some(_) if !call.has(1) && !IriRef::parse_unchecked(call.text(0)).is_absolute() => {
            Err(DynamicError::new("FONS0005", "there is no base URI to resolve against"))
        }
        Some(_) => uri(Some(resolve(call.text(0), call.text(1)))),
    })
    .implying(Implied::BaseUri),
    Function { implied: Implied::BaseUri, ..function("static-base-uri", &[], |call| Ok(call.take(0))) },
    function("base-uri", &[OPTIONAL_NODE], base_uri).implying(Implied::ContextItem),
    function("document-uri", &[OPTIONAL_NODE], |call| {
        let document = call.node(0).filter(|node| node.kind() == NodeKind::Document);
        uri(document.map(|document| document.tree.base_uri.clone()).filter(|location| !location.is_empty()))
    })
    .implying(Implied::ContextItem),
    function("doc-available", &[OPTIONAL_STRING], |call| match document(call) {
        Err(error) if error.is_limit() => Err(error),
        found => truth(found.is_ok_and(|found| !found.is_empty())),
    }),
    function("doc", &[OPTIONAL_STRING], document),
    function("collection", &[OPTIONAL_STRING], unavailable).last_optional(),
];

fn uri<'a>(text: Option<String>) -> XPathResult<Sequence<'a>> {
    maybe(text.map(|text| Atom::textual(Builtin::AnyUri, &text)))
}

fn escape<'a>(call: &Call<'_, 'a>, keeps: fn(u8) -> bool) -> XPathResult<Sequence<'a>> {
    let mut escaped = String::new();
    for byte in call.text(0).bytes() {
        _ = if keeps(byte) { escaped.write_char(byte.into()) } else { write!(escaped, "%{byte:02X}") };
    }
    string(escaped)
}

fn document<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    match call.evaluator.host.clone().zip(call.atom(0).cloned()) {
        Some((host, location)) => Ok(Item::Node(host.document(call.evaluator, &location.text())?).alone()),
        None => unavailable(call),
    }
}

/// There are no collections, and the default one is empty. Only rules have documents to read.
fn unavailable<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    let Some(name) = call.atom(0) else { return maybe(None) };
    Err(DynamicError::new(
        "FODC0002",
        format!("this expression cannot read other documents, such as {}", quote(&name.text())),
    ))
}

fn base_uri<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    let node = call.node(0);
    let mut base = node.map(|node| node.tree.base_uri.clone()).unwrap_or_default();
    for reference in inherited(call.evaluator, node, "xml:base")?.into_iter().rev() {
        base = resolve(reference, &base);
        call.evaluator.spend(base.len())?;
    }
    uri(Some(base).filter(|base| !base.is_empty()))
}

/// RFC 3986, 5.2. The base may be the path of a file, with characters that no URI has.
fn resolve(reference: &str, base: &str) -> String {
    match IriRef::parse_unchecked(reference) {
        absolute if absolute.is_absolute() => reference.into(),
        relative => IriRef::parse_unchecked(base).resolve_unchecked(&relative).into_inner(),
    }
}
