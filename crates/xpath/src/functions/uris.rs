//! Functions on URIs (Functions and Operators, 2.5, 7.4.10 to 7.4.12, 8 and 15.5). Only `doc` opens one, through the host.

use std::fmt::Write;

use xmlproof_datatypes::Builtin;
use xmlproof_diagnostics::wording::quote;

use super::nodes::{OPTIONAL_NODE, inherited};
use super::{Call, Function, Implied, OPTIONAL_STRING, STRING, function, maybe, string, truth};
use crate::DynamicError;
use crate::error::Outcome;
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
        Some(_) if !call.has(1) && Reference::of(call.text(0)).scheme.is_empty() => {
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

fn uri<'a>(text: Option<String>) -> Outcome<Sequence<'a>> {
    maybe(text.map(|text| Atom::textual(Builtin::AnyUri, &text)))
}

fn escape<'a>(call: &Call<'_, 'a>, keeps: fn(u8) -> bool) -> Outcome<Sequence<'a>> {
    let mut escaped = String::new();
    for byte in call.text(0).bytes() {
        _ = if keeps(byte) { escaped.write_char(byte.into()) } else { write!(escaped, "%{byte:02X}") };
    }
    string(escaped)
}

fn document<'a>(call: &mut Call<'_, 'a>) -> Outcome<Sequence<'a>> {
    match call.evaluator.host.clone().zip(call.atom(0).cloned()) {
        Some((host, location)) => Ok(Item::Node(host.document(call.evaluator, &location.text())?).alone()),
        None => unavailable(call),
    }
}

/// There are no collections, and the default one is empty. Only rules have documents to read.
fn unavailable<'a>(call: &mut Call<'_, 'a>) -> Outcome<Sequence<'a>> {
    let Some(name) = call.atom(0) else { return maybe(None) };
    Err(DynamicError::new(
        "FODC0002",
        format!("this expression cannot read other documents, such as {}", quote(&name.text())),
    ))
}

fn base_uri<'a>(call: &mut Call<'_, 'a>) -> Outcome<Sequence<'a>> {
    let node = call.node(0);
    let mut base = node.map(|node| node.tree.base_uri.clone()).unwrap_or_default();
    for reference in inherited(call.evaluator, node, "xml:base")?.into_iter().rev() {
        base = resolve(reference, &base);
        call.evaluator.spend(base.len())?;
    }
    uri(Some(base).filter(|base| !base.is_empty()))
}

/// The parts of a URI reference, each with its delimiter, and empty if absent (RFC 3986, 3).
struct Reference<'a> {
    scheme: &'a str,
    authority: &'a str,
    path: &'a str,
    query: &'a str,
    fragment: &'a str,
}

impl<'a> Reference<'a> {
    fn of(text: &'a str) -> Self {
        let (rest, fragment) = text.split_at(text.find('#').unwrap_or(text.len()));
        let (rest, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
        let colon = rest.find(':').filter(|&colon| !rest[..colon].contains('/'));
        let (scheme, rest) = rest.split_at(colon.map_or(0, |colon| colon + 1));
        let host = rest.strip_prefix("//").map_or(0, |host| 2 + host.find('/').unwrap_or(host.len()));
        let (authority, path) = rest.split_at(host);
        Self { scheme, authority, path, query, fragment }
    }
}

/// RFC 3986, 5.2.
fn resolve(reference: &str, base: &str) -> String {
    let (own, base) = (Reference::of(reference), Reference::of(base));
    let (authority, path, query) = match own.path {
        _ if !own.scheme.is_empty() => return reference.into(),
        _ if !own.authority.is_empty() => (own.authority, without_dots(own.path), own.query),
        "" => (base.authority, base.path.into(), if own.query.is_empty() { base.query } else { own.query }),
        path if path.starts_with('/') => (base.authority, without_dots(path), own.query),
        path => {
            let top = if base.authority.is_empty() { "" } else { "/" };
            let folder = base.path.rfind('/').map_or(top, |slash| &base.path[..=slash]);
            (base.authority, without_dots(&format!("{folder}{path}")), own.query)
        }
    };
    [base.scheme, authority, &path, query, own.fragment].concat()
}

fn without_dots(path: &str) -> String {
    let mut kept = Vec::new();
    for segment in path.split('/') {
        match segment {
            ".." if kept != [""] => _ = kept.pop(),
            "." | ".." => {}
            _ => kept.push(segment),
        }
    }
    if matches!(path.rsplit('/').next(), Some("." | "..")) {
        kept.push("");
    }
    kept.join("/")
}
