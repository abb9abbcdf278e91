//! The declaration and the type that govern each element of a document (XSD 1.1 Structures, 3.3.4.6 and 3.12.4).
//!
//! This serves those who read or write a document without judging it. An element that is out of place still has the
//! declaration that its parent gives to its name, and a type that is wrongly chosen gives way to the declared one.

use std::borrow::Cow;

use xmlproof_xml::{ContentGuide, Context, StartTag, Vocabulary, split_qname};
use xmlproof_xpath::{Content, Tree};

use crate::Schema;
use crate::components::{self, ElementId, NameId, NamespaceId, Particle, Process, Symbol, TypeId, XSI_NAMESPACE};
use crate::scope::Evaluator;

/// An attribute of an element, as the test of a type alternative sees it.
#[derive(Clone, Debug)]
pub struct GivenAttribute<'a> {
    /// Its namespace; empty for none.
    pub namespace: Cow<'a, str>,
    /// Its local name.
    pub local: Cow<'a, str>,
    /// Its value.
    pub value: Cow<'a, str>,
}

/// What a schema says of one element.
#[derive(Clone, Copy, Debug, Default)]
pub struct Governed {
    /// Its declaration. What a wildcard admits may have none.
    pub element: Option<ElementId>,
    /// Its place in its parent's content model, unless it is the root or only a wildcard admits it.
    pub particle: Option<Particle>,
    /// Its type, once alternatives and `xsi:type` are applied. Nothing is known of an element without one.
    pub type_id: Option<TypeId>,
}

/// Follows the open elements of one document through a schema.
#[derive(Clone)]
pub struct Governor {
    schema: Schema,
    /// For each open element: its type, and how many of `inherited` are from its ancestors.
    open: Vec<(Option<TypeId>, usize)>,
    /// The inheritable attributes of the open elements.
    inherited: Vec<(NameId, String)>,
    evaluator: Evaluator,
}

impl Governor {
    /// A governor at the start of a document.
    pub fn new(schema: &Schema) -> Self {
        Self { schema: schema.clone(), open: Vec::new(), inherited: Vec::new(), evaluator: Evaluator::default() }
    }

    /// Opens the element of a start tag. The reader's handler must number namespaces as the schema does.
    pub fn start_tag(&mut self, tag: &StartTag, context: &Context) -> Governed {
        let symbol = self.schema.components().names.symbol(NamespaceId(tag.name.namespace_id), tag.name.local);
        let mut governed = self.declaration(symbol);
        self.open_tag(&mut governed, tag, context);
        governed
    }

    /// Like [`Self::start_tag`], for a caller that has found the declaration.
    pub fn open_tag(&mut self, governed: &mut Governed, tag: &StartTag, context: &Context) {
        let is_type = |name: &xmlproof_xml::Name| name.namespace_id == NamespaceId::XSI.0 && name.local == "type";
        let chosen = tag.attributes.iter().find(|attribute| is_type(&attribute.name)).and_then(|attribute| {
            self.named_type(attribute.value, &|prefix| Some(context.resolve_prefix(prefix)?.0.into()))
        });
        let attributes = || {
            let given = tag.attributes.iter().map(|attribute| GivenAttribute {
                namespace: context.namespace_of(&attribute.name).into(),
                local: attribute.name.local.into(),
                value: attribute.value.into(),
            });
            given.collect()
        };
        governed.type_id = chosen.or_else(|| Some(self.conditional_type(governed.element?, &attributes)));
        self.open(governed.type_id, &attributes);
    }

    /// Opens an element that has these attributes. `namespace_of` resolves the prefix in an `xsi:type`.
    pub fn start(
        &mut self,
        governed: &mut Governed,
        attributes: &[GivenAttribute],
        namespace_of: &dyn Fn(&str) -> Option<String>,
    ) {
        let written = attributes.iter().find(|given| given.namespace == XSI_NAMESPACE && given.local == "type");
        let chosen = written.and_then(|written| self.named_type(&written.value, namespace_of));
        governed.type_id = chosen.or_else(|| Some(self.conditional_type(governed.element?, &|| attributes.to_vec())));
        self.open(governed.type_id, &|| attributes.to_vec());
    }

    /// The declaration of a child of the open element, or of the root. Its type is not chosen yet.
    pub fn declaration(&self, symbol: Symbol) -> Governed {
        let components = self.schema.components();
        let global = || Governed {
            element: symbol.name.and_then(|name| components.global_element(name)),
            ..Governed::default()
        };
        let parent = match self.open.last() {
            None => return global(),
            Some((None, _)) => return Governed::default(),
            Some(&(Some(parent), _)) => parent,
        };
        let model = self.schema.model(parent);
        if let Some((leaf, element)) = model.declarations(symbol).next() {
            return Governed { element: Some(element), particle: Some(*model.particle(leaf)), type_id: None };
        }
        let open =
            if let components::Content::Elements(content) = components.content(parent) { content.open } else { None };
        let admitting = model
            .wildcards()
            .chain(open.map(|open| open.wildcard))
            .find(|&wildcard| model.admits(components, wildcard, symbol));
        admitting
            .filter(|&wildcard| components[wildcard].process != Process::Skip)
            .map_or_else(Governed::default, |_| global())
    }

    /// The type that a child of the open element has unless `xsi:type` names another.
    pub fn conditional_type<'a>(&self, element: ElementId, attributes: &dyn Fn() -> Vec<GivenAttribute<'a>>) -> TypeId {
        let components = self.schema.components();
        let (element, names) = (&components[element], &components.names);
        if element.alternatives.is_empty() {
            return element.type_id;
        }
        let (own, mut tree, mut seen) = (attributes(), Tree::default(), hashbrown::HashSet::new());
        let node = tree.start_element(names.namespace_uri(element.name), names.local(element.name));
        let inherited =
            self.inherited.iter().rev().map(|(name, value)| (names.namespace_uri(*name), names.local(*name), &**value));
        for (namespace, local, value) in
            own.iter().map(|one| (&*one.namespace, &*one.local, &*one.value)).chain(inherited)
        {
            if seen.insert((namespace, local)) {
                tree.attribute(namespace, local, value, None);
            }
        }
        tree.end_element(Content::Untyped, false);
        let chosen =
            element.alternative(|test| self.evaluator.holds(components, test, Some((&tree, node)), None) == Ok(true));
        chosen.map(|chosen| chosen.type_id).filter(|&chosen| chosen != TypeId::ERROR).unwrap_or(element.type_id)
    }

    /// Opens an element whose type the caller has chosen. Its attributes are asked for only if some are inheritable.
    pub fn open<'a>(&mut self, type_id: Option<TypeId>, attributes: &dyn Fn() -> Vec<GivenAttribute<'a>>) {
        let components = self.schema.components();
        self.open.push((type_id, self.inherited.len()));
        let uses = type_id.filter(|_| components.is_1_1()).map_or(&[][..], |type_id| components[type_id].attributes());
        for name in uses.iter().filter(|used| used.is_inheritable).map(|used| used.name) {
            let is_it = |given: &GivenAttribute| {
                given.local == components.names.local(name) && given.namespace == components.names.namespace_uri(name)
            };
            self.inherited.extend(attributes().into_iter().find(is_it).map(|given| (name, given.value.into_owned())));
        }
    }

    /// Closes the open element.
    pub fn end(&mut self) {
        if let Some((_, inherited)) = self.open.pop() {
            self.inherited.truncate(inherited);
        }
    }

    /// The type that the value of an `xsi:type` names.
    fn named_type(&self, value: &str, namespace_of: &dyn Fn(&str) -> Option<String>) -> Option<TypeId> {
        let (components, (prefix, local)) = (self.schema.components(), split_qname(value.trim_ascii()));
        components.global_type(components.names.find(components.names.find_namespace(&namespace_of(prefix)?), local)?)
    }
}

impl Vocabulary for Schema {
    fn guide(&self) -> Box<dyn ContentGuide> {
        Box::new(Governor::new(self))
    }
}

impl ContentGuide for Governor {
    fn namespace_id(&self, uri: &str) -> u32 {
        self.schema.components().names.find_namespace(uri).0
    }

    /// `xs:anyType` is mixed only because it allows anything, so it tells nothing.
    fn allows_text(&mut self, tag: &StartTag, context: &Context) -> Option<bool> {
        let type_id = self.start_tag(tag, context).type_id.filter(|&type_id| type_id != TypeId::ANY)?;
        Some(
            !matches!(self.schema.components().content(type_id), components::Content::Elements(content) if !content.is_mixed),
        )
    }

    fn end(&mut self) {
        Self::end(self);
    }
}
