//! Builds the tree from the reader's events, and checks each element's place among its siblings.

use hashbrown::HashSet;
use xmlproof_datatypes::Version;
use xmlproof_diagnostics::wording::{near_miss, one_of, quote};
use xmlproof_diagnostics::{Code, Diagnostic, Setting, Span, limits};
use xmlproof_xml::{Context, StartTag, Text};

use super::conditions::{self, VERSIONING_NAMESPACE};
use super::tree::{Binding, NodeData, NodeId, Tree};
use crate::codes;
use crate::components::{Names, NamespaceId, Origin, XSD_NAMESPACE};
use crate::findings::Findings;
use crate::vocabulary::Construct;

/// A schema element that has not ended.
struct Open {
    construct: Construct,
    /// Annotations are checked but get no node.
    node: Option<NodeId>,
    binding: u32,
    /// The slot that the last child filled, and that child.
    last: Option<(usize, Construct)>,
    is_damaged: bool,
    is_reference: bool,
}

/// Reads `xs:schema` elements into a tree.
pub(crate) struct Parser<'a> {
    pub(super) tree: &'a mut Tree,
    names: &'a mut Names,
    pub(super) findings: &'a mut Findings,
    pub(super) version: Version,
    pub(super) is_strict: bool,
    pub(super) file: u32,
    open: Vec<Open>,
    /// How deep the reader is in an element whose content is not read.
    skipped: usize,
    pub(super) ids: HashSet<String>,
    /// The `xs:schema` that is being read.
    pub(super) root: Option<NodeId>,
    is_root_hidden: bool,
}

impl<'a> Parser<'a> {
    pub fn new(
        tree: &'a mut Tree,
        names: &'a mut Names,
        findings: &'a mut Findings,
        version: Version,
        is_strict: bool,
        file: u32,
    ) -> Self {
        let (open, ids) = (Vec::new(), HashSet::new());
        Self {
            tree,
            names,
            findings,
            version,
            is_strict,
            file,
            open,
            skipped: 0,
            ids,
            root: None,
            is_root_hidden: false,
        }
    }

    /// Reports a mistake in the innermost open element.
    pub(super) fn report(&mut self, diagnostic: Diagnostic) {
        self.findings.push(diagnostic);
        if let Some(open) = self.open.last_mut() {
            open.is_damaged = true;
        }
    }

    pub(super) fn report_needs_1_1(&mut self, feature: String, span: Span, context: &Context) {
        self.findings.wants_1_1 = true;
        let error = mistake(codes::NEEDS_XSD_1_1, format!("{feature} is not part of XSD 1.0"), span, context);
        self.report(error.with_help("read the schema as XSD 1.1").with_setting(Setting::XsdVersion));
    }

    fn is_hidden(&mut self, tag: &StartTag, context: &Context) -> bool {
        let mut is_hidden = false;
        for attribute in tag.attributes.iter().filter(|one| context.namespace_of(&one.name) == VERSIONING_NAMESPACE) {
            match conditions::keeps(attribute, self.version, context) {
                Ok(true) => {}
                Ok(false) => {
                    is_hidden = true;
                    self.findings.wants_1_1 |= conditions::keeps(attribute, Version::V1_1, context) == Ok(true);
                }
                Err(_) if self.version == Version::V1_0 => {}
                Err(expected) => self.report_value(attribute, format!("expected {expected}"), &[], context),
            }
        }
        is_hidden
    }

    /// What the element is, if it may stand here. One that is only out of order is reported and kept.
    fn child_construct(&mut self, tag: &StartTag, context: &Context) -> Option<Construct> {
        let (name, span) = (tag.name.qualified, tag.name.span);
        let open = self.open.last_mut()?;
        let parent = open.construct;
        let parent_name = || context.parent().map_or("", |parent| parent.name());
        let Some(construct) = parent.child(tag.name.local).filter(|_| tag.name.namespace_id == NamespaceId::XSD.0)
        else {
            let error =
                mistake(codes::SCHEMA_SYNTAX, format!("<{name}> is not allowed in <{}>", parent_name()), span, context);
            self.report(error.with_rule("s4s-elt-invalid-content").with_help(child_help(parent, tag, context)));
            return None;
        };
        if self.version == Version::V1_0 && construct.needs_1_1(parent) {
            self.report_needs_1_1(format!("<{name}> in <{}>", parent_name()), span, context);
            return None;
        }
        let slots = parent.slots();
        let first_free = open.last.map_or(0, |(slot, _)| match slots[slot] {
            filled if filled.is_last => slots.len(),
            filled => slot + usize::from(!filled.repeats),
        });
        if let Some(slot) = (first_free..slots.len()).find(|&slot| slots[slot].options.contains(&construct)) {
            let passed = &slots[open.last.map_or(0, |(slot, _)| slot + 1).min(slot)..slot];
            open.last = Some((slot, construct));
            if let Some(lacking) = passed.iter().find(|slot| slot.is_required) {
                self.report_lacking(parent_name(), lacking.options, span, context);
            }
            return Some(construct);
        }
        let (slot, previous) = open.last?;
        let is_rival =
            slots[slot].options.contains(&construct) || (slots[slot].is_last && construct != Construct::Annotation);
        let previous_name = tag_name(previous, context);
        let message = match (is_rival, previous == construct) {
            (true, true) => format!("<{}> may hold only one <{name}>", parent_name()),
            (true, false) => format!("<{name}> cannot stand beside {previous_name}"),
            (false, _) => format!("<{name}> must come before {previous_name}"),
        };
        self.report(mistake(codes::SCHEMA_SYNTAX, message, span, context).with_rule("s4s-elt-invalid-content"));
        (!is_rival).then_some(construct)
    }

    fn report_lacking(&mut self, parent: &str, options: &[Construct], span: Span, context: &Context) {
        let message = format!("<{parent}> needs {}", one_of(options.iter().map(|option| tag_name(*option, context))));
        self.report(mistake(codes::SCHEMA_SYNTAX, message, span, context).with_rule("s4s-elt-must-match"));
    }

    fn open_element(&mut self, construct: Construct, tag: &StartTag, context: &Context) {
        let mut binding = self.open.last().map_or(u32::MAX, |parent| parent.binding);
        let is_kept = construct != Construct::Annotation && !construct.is_prose();
        // A schema in a WSDL also has the prefixes of the elements around it.
        let is_embedded = self.open.is_empty() && context.depth() > 1;
        let inherited = is_embedded.then(|| context.bindings()).into_iter().flatten();
        for declared in inherited.chain(context.declarations()).filter(|_| is_kept) {
            let namespace = self.names.intern_namespace(declared.uri);
            self.names.note_prefix(namespace, declared.prefix);
            self.tree.bindings.push(Binding { prefix: declared.prefix.into(), namespace, outer: binding });
            binding = self.tree.bindings.len() as u32 - 1;
        }
        let node = is_kept.then_some(self.tree.nodes.len() as NodeId);
        let is_reference = tag.attributes.iter().any(|attribute| attribute.name.qualified == "ref");
        self.open.push(Open { construct, node, binding, last: None, is_damaged: false, is_reference });
        let first_value = self.tree.values.len() as u32;
        self.read_attributes(construct, tag, context);
        if is_kept {
            let (origin, values) = (Origin::new(self.file, tag.name.span), first_value..self.tree.values.len() as u32);
            self.tree.nodes.push(NodeData { construct, origin, end: 0, values, binding, is_damaged: false });
        }
    }

    fn read_start(&mut self, tag: &StartTag, context: &Context) -> Option<()> {
        if self.open.last().is_some_and(|parent| parent.construct.is_prose() || self.is_root_hidden) {
            return None;
        }
        if self.open.len() >= limits::SCHEMA_NESTING {
            let message = format!("the schema nests more deeply than the limit of {}", limits::SCHEMA_NESTING);
            self.report(mistake(xmlproof_diagnostics::LIMIT_EXCEEDED, message, tag.name.span, context));
            return None;
        }
        let is_hidden = self.is_hidden(tag, context);
        if self.open.is_empty() {
            (self.root, self.is_root_hidden) = (Some(self.tree.nodes.len() as NodeId), is_hidden);
            if is_hidden {
                let message = "its `vc:` attributes hide this whole file from the version of XSD that it is read as";
                self.findings.push(Diagnostic::warning(codes::HIDDEN_SCHEMA, message, context.location(tag.name.span)));
            }
            let is_read = |attribute: &_| {
                !is_hidden
                    || matches!(attribute, xmlproof_xml::Attribute { name, .. } if name.qualified == "targetNamespace")
            };
            let attributes: Vec<_> = tag.attributes.iter().copied().filter(is_read).collect();
            self.open_element(Construct::Schema, &StartTag { attributes: &attributes, ..*tag }, context);
        } else {
            let construct = if is_hidden { None } else { self.child_construct(tag, context) }?;
            self.open_element(construct, tag, context);
        }
        Some(())
    }
}

impl Parser<'_> {
    pub(super) fn namespace_id(&mut self, uri: &str) -> u32 {
        self.names.find_namespace(uri).0
    }

    pub(super) fn start(&mut self, tag: &StartTag, context: &Context) {
        if self.skipped > 0 || self.read_start(tag, context).is_none() {
            self.skipped += 1;
        }
    }

    pub(super) fn end(&mut self, context: &Context) {
        if self.skipped > 0 {
            self.skipped -= 1;
            return;
        }
        let (Some(open), Some(element)) = (self.open.last(), context.current()) else { return };
        let unfilled = &open.construct.slots()[open.last.map_or(0, |(slot, _)| slot + 1)..];
        if let Some(lacking) =
            unfilled.iter().find(|slot| slot.is_required).filter(|_| !open.is_damaged && !open.is_reference)
        {
            self.report_lacking(element.name(), lacking.options, element.name_span(), context);
        }
        if let Some(Open { node: Some(node), is_damaged, .. }) = self.open.pop() {
            let end = self.tree.nodes.len() as NodeId;
            let node = &mut self.tree.nodes[node as usize];
            (node.end, node.is_damaged) = (end, is_damaged);
        }
    }

    pub(super) fn text(&mut self, text: &Text, context: &Context) {
        if !text.is_blank && self.skipped == 0 && self.open.last().is_some_and(|open| !open.construct.is_prose()) {
            let parent = context.current().map_or("", |parent| parent.name());
            let message = format!("the text {} is not allowed in <{parent}>", quote(text.value.trim_ascii()));
            let error = mistake(codes::SCHEMA_SYNTAX, message, crate::edits::trimmed(text.span, context), context);
            self.findings
                .push(error.with_rule("s4s-elt-character").with_help("put it in a comment or in <xs:documentation>"));
        }
    }
}

pub(super) fn mistake(code: Code, message: String, span: Span, context: &Context) -> Diagnostic {
    Diagnostic::error(code, message, context.location(span))
}

/// The construct's tag in the author's own prefix.
fn tag_name(construct: Construct, context: &Context) -> String {
    match context.prefix_for(XSD_NAMESPACE).unwrap_or("xs") {
        "" => format!("<{}>", construct.tag()),
        prefix => format!("<{prefix}:{}>", construct.tag()),
    }
}

fn child_help(parent: Construct, tag: &StartTag, context: &Context) -> String {
    if parent.child(tag.name.local).is_some() {
        return format!("it must be in the namespace `{XSD_NAMESPACE}`");
    }
    if let Some(meant) = near_miss(tag.name.local, parent.children(), |child| child.tag()) {
        return format!("did you mean {}?", tag_name(meant, context));
    }
    let is_complex =
        matches!(parent, Construct::TopComplexType | Construct::LocalComplexType | Construct::ComplexExtension);
    if is_complex && tag.name.local == "element" {
        return format!("put it inside {}", tag_name(Construct::Sequence, context));
    }
    let mut children: Vec<Construct> = parent.children().filter(|child| *child != Construct::Annotation).collect();
    children.push(Construct::Annotation);
    format!("expected {}", one_of(children.into_iter().map(|child| tag_name(child, context))))
}
