//! Writes a draft as indented XML, with the prefixes that the schema's own files use.

use xmlproof_xml::Writer;
use xmlproof_xsd::components::{Components, NamespaceId, XSI_NAMESPACE};

use super::draft::{Draft, DraftNode, Kind};
use crate::prefixes::Prefixes;

/// The name and namespace of an element that stands in for a wildcard.
const INVENTED_NAME: &str = "anyElement";
const INVENTED_NAMESPACE: &str = "urn:example:other";

pub(super) struct Written {
    pub text: String,
    /// Where each node starts in the text, and which it is.
    starts: Vec<(usize, usize)>,
}

impl Written {
    /// The last node that starts at or before `offset`.
    pub fn node_at(&self, offset: u64) -> usize {
        let after = self.starts.partition_point(|&(start, _)| start as u64 <= offset);
        self.starts[after.saturating_sub(1)].1
    }
}

/// A node's names and value as they are written.
struct WrittenNode {
    name: String,
    xsi_type: Option<(String, String)>,
    text: String,
}

pub(super) fn document(components: &Components, draft: &Draft<'_>) -> Written {
    let kept = || draft.kept(0..draft.nodes.len()).map(|index| (index, &draft.nodes[index]));
    let needs_no_default = |node: &DraftNode<'_>| {
        (node.kind != Kind::Attribute && node.symbol.namespace == NamespaceId::NONE)
            || node.xsi_type.is_some_and(|name| components.names.namespace(name) == NamespaceId::NONE)
            || node.slot.as_ref().and_then(|slot| slot.qualified_name()).is_some_and(|name| name.namespace.is_empty())
    };
    let root_namespace = components.names.uri(draft.nodes[0].symbol.namespace);
    let default = if kept().any(|(_, node)| needs_no_default(node)) { "" } else { root_namespace };
    let mut speller = Speller { components, default, prefixes: Prefixes::default() };
    // Spelling comes first because the root declares every prefix.
    let spelt: Vec<_> = kept().map(|(_, node)| speller.spell(node)).collect();

    // Names and values come from a schema, which is XML, so each can be written.
    let (mut out, mut starts, mut ends) = (Writer::indented(2), Vec::new(), Vec::new());
    out.declaration();
    for ((index, node), WrittenNode { name, xsi_type, text }) in kept().zip(spelt) {
        while let Some((_, text)) = ends.pop_if(|(end, _): &mut (usize, String)| *end <= index) {
            close(&mut out, &text);
        }
        if node.kind == Kind::Attribute {
            starts.push((out.buffer().len() + " ".len(), index));
            _ = out.attribute(&name, &text);
            continue;
        }
        out.start(&name);
        starts.push((out.buffer().len() - "<".len() - name.len(), index));
        if index == 0 {
            let default = (!default.is_empty()).then(|| ("xmlns".to_owned(), default));
            default
                .into_iter()
                .chain(speller.prefixes.declarations())
                .for_each(|(name, uri)| _ = out.attribute(&name, uri));
        }
        xsi_type.into_iter().for_each(|(name, value)| _ = out.attribute(&name, &value));
        ends.push((node.end, text));
    }
    ends.iter().rev().for_each(|(_, text)| close(&mut out, text));
    Written { text: out.finish(), starts }
}

fn close(out: &mut Writer, text: &str) {
    if !text.is_empty() {
        _ = out.text(text);
    }
    out.end();
}

struct Speller<'a> {
    components: &'a Components,
    default: &'a str,
    prefixes: Prefixes,
}

impl Speller<'_> {
    fn spell(&mut self, node: &DraftNode<'_>) -> WrittenNode {
        let names = &self.components.names;
        let local = node.symbol.name.map_or(INVENTED_NAME, |name| names.local(name));
        let name = match node.symbol.namespace {
            NamespaceId::UNKNOWN => self.qualified(INVENTED_NAMESPACE, local),
            namespace if node.kind == Kind::Attribute => self.prefixed(names.uri(namespace), local),
            namespace => self.qualified(names.uri(namespace), local),
        };
        let xsi_type = (node.xsi_type).map(|name| {
            (self.prefixed(XSI_NAMESPACE, "type"), self.qualified(names.namespace_uri(name), names.local(name)))
        });
        let text = node.slot.as_ref().map(|slot| match slot.qualified_name() {
            Some(name) => self.qualified(&name.namespace, &name.local),
            None => slot.text.clone(),
        });
        WrittenNode { name, xsi_type, text: text.unwrap_or_default() }
    }

    fn qualified(&mut self, uri: &str, local: &str) -> String {
        if uri == self.default { local.into() } else { self.prefixed(uri, local) }
    }

    fn prefixed(&mut self, uri: &str, local: &str) -> String {
        if uri.is_empty() {
            return local.into();
        }
        let names = &self.components.names;
        let wish = || if uri == XSI_NAMESPACE { Some("xsi") } else { names.usual_prefix(names.find_namespace(uri)) };
        format!("{}:{local}", self.prefixes.assign(uri, wish))
    }
}
