//! Gives a start tag's names and values their meaning: DTD defaults, namespace declarations, prefixes, duplicates.

use std::ops::Range;

use hashbrown::HashSet;
use xmlproof_diagnostics::Span;
use xmlproof_diagnostics::wording::quote;

use super::elements::Recovery;
use crate::codes::{DUPLICATE_ATTRIBUTE, INVALID_NAMESPACE_DECLARATION, MALFORMED_NAME, UNDECLARED_PREFIX};
use crate::dtd::{Dtd, Expansion, collapse_spaces};
use crate::namespaces::{Binding, Namespaces, Resolved, XML_NAMESPACE, XMLNS_NAMESPACE};
use crate::syntax::cursor::Cursor;
use crate::syntax::problem::{Place, Problem, shorten};
use crate::syntax::tag::WrittenAttribute;
use crate::{Attribute, Name, is_qname};

const USUAL_PREFIXES: [(&str, &str); 4] = [
    ("xsi", "http://www.w3.org/2001/XMLSchema-instance"),
    ("xs", "http://www.w3.org/2001/XMLSchema"),
    ("xsd", "http://www.w3.org/2001/XMLSchema"),
    ("xlink", "http://www.w3.org/1999/xlink"),
];

/// Memory that every start tag uses again.
#[derive(Debug, Default)]
pub(super) struct AttributeBuffers {
    pub written: Vec<WrittenAttribute>,
    /// The names and normalised values of the tag's attributes, end to end.
    text: String,
    parts: Vec<Parts>,
}

#[derive(Debug)]
struct Parts {
    name: Range<usize>,
    value_end: usize,
    name_span: Span,
    value_span: Span,
}

impl AttributeBuffers {
    /// The written attributes and the DTD's defaults, with their prefixes still unresolved.
    pub fn collect<'a>(
        &'a mut self,
        element: Name,
        dtd: &Dtd,
        expansion: &mut Expansion,
        cursor: &mut Cursor,
    ) -> impl Iterator<Item = Attribute<'a>> + use<'a> {
        let (list, source) = (dtd.attribute_list(element.qualified), cursor.text);
        let Self { written, text, parts } = self;
        text.clear();
        parts.clear();
        for attribute in &*written {
            let written_name = &source[attribute.name.clone()];
            let name = text.len()..text.len() + written_name.len();
            text.push_str(written_name);
            expansion.normalize(dtd, cursor, attribute.value.clone(), text);
            if list.is_some_and(|list| list.is_tokenized.get(written_name) == Some(&true)) {
                collapse_spaces(text, name.end);
            }
            let (name_span, value_span) = (cursor.span(attribute.name.clone()), cursor.span(attribute.value.clone()));
            parts.push(Parts { name, value_end: text.len(), name_span, value_span });
        }
        if let Some(list) = list.filter(|list| !list.defaults.is_empty()) {
            let given: HashSet<&str> = written.iter().map(|attribute| &source[attribute.name.clone()]).collect();
            for (name, value) in list.defaults.iter().filter(|(name, _)| !given.contains(&**name)) {
                if !is_qname(name) {
                    let message = || format!("the DTD adds the attribute {}, which has a misplaced colon", quote(name));
                    cursor.error(|_| Problem::new(MALFORMED_NAME, element.span, message()));
                }
                if !expansion.add(name.len() + value.len(), element.span, cursor) {
                    break;
                }
                let range = text.len()..text.len() + name.len();
                text.extend([&**name, value]);
                parts.push(Parts {
                    name: range,
                    value_end: text.len(),
                    name_span: element.span,
                    value_span: element.span,
                });
            }
        }
        parts.iter().map(|parts| Attribute {
            name: unresolved(&text[parts.name.clone()], parts.name_span),
            value: &text[parts.name.end..parts.value_end],
            value_span: parts.value_span,
        })
    }
}

pub(super) fn unresolved(qualified: &str, span: Span) -> Name<'_> {
    let colon =
        qualified.bytes().position(|byte| byte == b':').filter(|&colon| colon > 0 && colon + 1 < qualified.len());
    Name { qualified, local: &qualified[colon.map_or(0, |colon| colon + 1)..], namespace_id: 0, binding: 0, span }
}

/// Moves the namespace declarations out of `attributes` and into scope.
pub(super) fn declare(
    attributes: &mut Vec<Attribute>,
    namespaces: &mut Namespaces,
    cursor: &mut Cursor,
    namespace_id: &mut dyn FnMut(&str) -> u32,
) {
    let is_declaration = |name: Name| name.qualified == "xmlns" || name.prefix() == "xmlns";
    let first = namespaces.count();
    attributes.retain(|&Attribute { name, value: uri, value_span }| {
        if !is_declaration(name) {
            return true;
        }
        let prefix = if name.qualified == "xmlns" { "" } else { name.local };
        let complaint = match (prefix, uri) {
            ("xml", XML_NAMESPACE) => None,
            ("xml" | "xmlns", _) => Some("is reserved and cannot be bound to another namespace"),
            (_, XML_NAMESPACE | XMLNS_NAMESPACE) => Some("cannot be bound to this reserved namespace"),
            (_, "") if !prefix.is_empty() && !cursor.is_xml_1_1 => Some("needs a namespace that is not empty"),
            _ => None,
        };
        if let Some(earlier) = namespaces.resolve(prefix.as_bytes()).filter(|earlier| earlier.binding >= first) {
            cursor.error(|_| duplicate(name, value_span, namespaces.binding(earlier.binding).name_span));
        } else if let Some(complaint) = complaint {
            let message = || format!("{} {complaint}", quote(name.qualified));
            cursor.error(|_| Problem::new(INVALID_NAMESPACE_DECLARATION, name.span, message()));
        } else {
            namespaces.push(Binding { prefix, uri, namespace_id: namespace_id(uri), name_span: name.span, value_span });
        }
        false
    });
}

/// Gives `name` its namespace, and tells whether it has one that is declared.
pub(super) fn resolve(
    name: &mut Name,
    unprefixed: Resolved,
    namespaces: &Namespaces,
    recovery: &mut Recovery,
    cursor: &mut Cursor,
) -> bool {
    let prefix = name.prefix();
    let resolved = if prefix.is_empty() { Some(unprefixed) } else { namespaces.resolve(prefix.as_bytes()) };
    Resolved { binding: name.binding, namespace_id: name.namespace_id } = resolved.unwrap_or(namespaces.none);
    if resolved.is_none() {
        let is_explained = std::mem::replace(&mut cursor.findings.is_damaged, true);
        if recovery.is_first_use_of(prefix) && !is_explained {
            let span = Span::new(name.span.start, name.span.end.min(name.span.start + prefix.len() as u64));
            let tag_name_end = recovery.last_name_end;
            cursor.error(|_| undeclared(prefix, span, tag_name_end));
        }
    }
    resolved.is_some()
}

fn undeclared(prefix: &str, span: Span, tag_name_end: u64) -> Problem {
    let problem = Problem::new(UNDECLARED_PREFIX, span, format!("the prefix {} is not declared", quote(prefix)))
        .rule("nsc-prefix-declared");
    let usual = USUAL_PREFIXES.iter().find(|(usual, _)| *usual == prefix).map(|(_, uri)| *uri);
    let declaration = format!("xmlns:{}=\"{}\"", shorten(prefix), usual.unwrap_or("…"));
    let problem = problem.help(format!("add {declaration} to this element or one around it"));
    if usual.is_some() { problem.fix("declare it", Span::at(tag_name_end), format!(" {declaration}")) } else { problem }
}

/// Reports and drops each attribute that has the namespace and local name of an earlier one.
pub(super) fn drop_duplicates(attributes: &mut Vec<Attribute>, namespaces: &Namespaces, cursor: &mut Cursor) {
    const FEW: usize = 16;
    let has_twin =
        |index: usize| attributes[..index].iter().any(|other| other.name.local == attributes[index].name.local);
    if attributes.len() <= FEW && !(1..attributes.len()).any(has_twin) {
        return;
    }
    let mut earlier = hashbrown::HashMap::with_capacity(attributes.len());
    attributes.retain(|attribute| {
        let name = attribute.name;
        let first = *earlier.entry((name.local, namespaces.uri_hash(name.binding))).or_insert(attribute.name);
        let is_duplicate = !std::ptr::eq(first.qualified, name.qualified)
            && namespaces.uri(first.binding) == namespaces.uri(name.binding);
        if is_duplicate {
            cursor.error(|_| duplicate(name, attribute.value_span, first.span));
        }
        !is_duplicate
    });
}

fn duplicate(name: Name, value_span: Span, first: Span) -> Problem {
    let problem =
        Problem::new(DUPLICATE_ATTRIBUTE, name.span, format!("the attribute {} is given twice", quote(name.qualified)))
            .rule("wfc-unique-att-spec")
            .related("it is first given here", Place::InWindow(first));
    let is_written = value_span != name.span;
    let title = format!("remove the second {} and its value", quote(name.qualified));
    if is_written { problem.fix(title, Span::new(name.span.start - 1, value_span.end + 1), "") } else { problem }
}
