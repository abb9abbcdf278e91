//! The properties that one type has: its text or its children, then its attributes.

use hashbrown::{HashMap, HashSet};
use xmlproof_xsd::components::{
    AttributeUse, Children, Components, Content, Element, ElementId, NamedChild, NamespaceId, Occurs, Origin, Process,
    SameName, Term, TypeGraph, TypeId, ValueConstraint, WildcardId,
};

use super::derived::{WILDCARD, added_by_extensions};
use super::losses::{Kind, Note};
use crate::model::XmlNode;

/// What one occurrence of a member holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holds {
    /// A value of this simple type.
    Value(TypeId),
    Object(TypeId),
}

pub(super) struct Member<'a> {
    pub name: &'a str,
    pub node: XmlNode,
    pub namespace: NamespaceId,
    pub origin: Origin,
    /// The declaration that `origin` refers to, whose documentation serves if the reference has none.
    pub declared_at: Option<Origin>,
    pub holds: Holds,
    /// Its default or fixed value. An attribute's default is left out, as it says nothing about documents.
    pub default: Option<&'a ValueConstraint>,
    pub is_required: bool,
    /// For an array: `minItems` and `maxItems`, as far as they are certain.
    pub items: Option<[Option<u64>; 2]>,
    /// Whether only its substitutes can occur.
    pub is_abstract: bool,
    /// Whether its name takes an `@`.
    pub is_renamed: bool,
    /// What is lost of the property, and of each of its occurrences.
    pub notes: Vec<Note>,
    pub occurrence_notes: Vec<Note>,
}

/// The members of one type.
#[derive(Default)]
pub(super) struct Members<'a> {
    pub list: Vec<Member<'a>>,
    /// Whether content that the contract does not describe can have the local name of a member.
    pub has_lookalikes: bool,
    pub notes: Vec<Note>,
}

/// What an element of the type `id` holds. Simple content without attributes is a plain value.
fn holds(components: &Components, id: TypeId) -> Holds {
    match components[id].complex() {
        None => Holds::Value(id),
        Some(complex) => match complex.content {
            Content::Simple(simple) if complex.attributes.is_empty() => Holds::Value(simple),
            _ => Holds::Object(id),
        },
    }
}

impl<'a> Member<'a> {
    fn new(name: &'a str, node: XmlNode, origin: Origin, holds: Holds) -> Self {
        Self {
            name,
            node,
            namespace: NamespaceId::NONE,
            origin,
            declared_at: None,
            holds,
            is_required: false,
            items: None,
            is_abstract: false,
            is_renamed: false,
            default: None,
            notes: Vec::new(),
            occurrence_notes: Vec::new(),
        }
    }

    /// One occurrence of the element `id`, which is used at `origin`.
    pub fn element(components: &'a Components, id: ElementId, origin: Origin) -> Self {
        let element = &components[id];
        let holds = holds(components, element.type_id);
        let mut notes: Vec<Note> = element
            .constraints
            .iter()
            .map(|&constraint| (Kind::Identity, Some(components[constraint].origin)))
            .collect();
        notes.extend(element.alternatives.first().map(|alternative| (Kind::Assertion, Some(alternative.origin))));
        if let Holds::Value(_) = holds {
            notes.extend(complex_notes(components, element.type_id));
        }
        Self {
            namespace: components.names.namespace(element.name),
            declared_at: Some(element.origin),
            default: element.value.as_deref(),
            occurrence_notes: notes,
            ..Self::new(components.names.local(element.name), XmlNode::Element, origin, holds)
        }
    }

    /// The text of this element, as the only member of a schema.
    pub fn whole_text(self) -> Self {
        Self { node: XmlNode::Text, is_required: true, declared_at: None, occurrence_notes: Vec::new(), ..self }
    }

    /// Gives up its type, because its name also occurs with another.
    pub fn allow_anything(&mut self, is_text: bool) {
        self.holds = if is_text { Holds::Value(TypeId::ANY_SIMPLE) } else { Holds::Object(TypeId::UNRESOLVED) };
        self.default = None;
        self.notes.push((Kind::Merged, None));
    }

    fn child(components: &'a Components, child: &NamedChild<'a>, may_occur_more: bool) -> Self {
        let (first, particle) = child.declarations[0];
        let mut member = Self::element(components, first, child.origin(components));
        let declarations = || child.declarations.iter().map(|(element, _)| &components[*element]);
        let value = |element: &'a Element| element.value.as_ref().map(|value| (&value.text, value.is_fixed));
        if declarations()
            .any(|other| other.type_id != components[first].type_id || value(other) != value(&components[first]))
        {
            let is_text = declarations().all(|other| matches!(holds(components, other.type_id), Holds::Value(_)));
            member.allow_anything(is_text);
        }
        member.is_abstract = declarations().all(|element| element.is_abstract);
        let is_nillable = declarations().any(|element| element.is_nillable);
        let has_one_namespace = declarations().all(|other| other.name == components[first].name);
        member.is_required = child.occurs.min > 0 && !is_nillable && has_one_namespace;
        member.notes.extend((child.occurs.min > 0 && is_nillable).then_some((Kind::Nillable, None)));
        member.notes.extend(
            (child.is_substitutable && particle.term == Term::Element(first)).then_some((Kind::Substitution, None)),
        );
        member.items = (child.occurs.max > 1).then(|| {
            let is_plain = child.declarations.len() == 1 && !child.is_substitutable && !child.is_in_repeat;
            let is_bounded = child.occurs.max != Occurs::UNBOUNDED && !child.is_in_repeat && !may_occur_more;
            [Some(particle.occurs.min).filter(|least| *least > 1 && is_plain), is_bounded.then_some(child.occurs.max)]
        });
        member
    }

    fn attribute(components: &'a Components, used: &'a AttributeUse) -> Self {
        let declaration = &components[used.attribute];
        Self {
            namespace: components.names.namespace(used.name),
            declared_at: declaration.origin,
            default: used.value.as_deref().filter(|value| value.is_fixed),
            is_required: used.is_required,
            ..Self::new(
                components.names.local(used.name),
                XmlNode::Attribute,
                used.origin,
                holds(components, declaration.type_id),
            )
        }
    }
}

/// What is lost of a complex type, whatever its content.
fn complex_notes(components: &Components, id: TypeId) -> impl Iterator<Item = Note> + use<'_> {
    components[id].complex().into_iter().flat_map(move |complex| {
        let assertions = complex.assertions.iter().map(move |&test| (Kind::Assertion, Some(components[test].origin)));
        assertions.chain(complex.attribute_wildcard.map(|wildcard| (Kind::AnyAttribute, components[wildcard].origin)))
    })
}

impl<'a> Members<'a> {
    /// The members of an element of the type `id`, whichever type it chooses with `xsi:type`.
    pub fn of(types: &TypeGraph<'a>, id: TypeId) -> Self {
        let added = added_by_extensions(types, id);
        let mut members = Self::declared(types, id, &added);
        if !added.is_empty() {
            members.add_derived(types, id, &added);
        }
        members.has_lookalikes &= members.list.iter().any(|member| member.node != XmlNode::Text);
        members
    }

    /// The text of an element of the simple type `id`, as the only member of an object.
    pub fn of_text(components: &'a Components, id: TypeId) -> Self {
        let text = Member::new("value", XmlNode::Text, components[id].origin.unwrap_or_default(), Holds::Value(id));
        Self { list: vec![text.whole_text()], ..Self::default() }
    }

    /// The members of the type `id` itself, to which derived types may add the names `added`.
    pub fn declared(types: &TypeGraph<'a>, id: TypeId, added: &HashSet<&str>) -> Self {
        let components = types.components;
        let Some(complex) = components[id].complex().filter(|_| id != TypeId::UNRESOLVED) else {
            return Self::default();
        };
        let mut members = Self {
            notes: complex_notes(components, id).collect(),
            has_lookalikes: complex.attribute_wildcard.is_some(),
            list: Vec::new(),
        };
        members.notes.extend((!added.is_empty()).then_some((Kind::Derived, components[id].origin)));
        match complex.content {
            Content::Empty => {}
            Content::Simple(simple) => {
                members.list.push(Member::new(
                    "value",
                    XmlNode::Text,
                    components[id].origin.unwrap_or_default(),
                    holds(components, simple),
                ));
            }
            Content::Elements(content) => {
                let Children { named: children, wildcards, choices, .. } =
                    components.children(content, SameName::Local);
                members.has_lookalikes |= !wildcards.is_empty();
                members.notes.extend(choices.into_iter().map(|origin| (Kind::Choice, origin)));
                members.notes.extend(wildcards.iter().map(|any| (Kind::AnyElement, components[any.wildcard].origin)));
                members
                    .notes
                    .extend((content.is_mixed && id != TypeId::ANY).then_some((Kind::Mixed, components[id].origin)));
                for (position, child) in children.iter().enumerate() {
                    let element = &components[child.declarations[0].0];
                    let symbol = components.names.symbol_of(element.name);
                    let rivals = || wildcards.iter().filter(|any| components[any.wildcard].admits(symbol));
                    let may_occur_more =
                        added.contains(child.name) || added.contains(WILDCARD) || rivals().next().is_some();
                    let mut member = Member::child(components, child, may_occur_more);
                    // A test reads the first occurrence, or all for an array. Can one of those be the wildcard's?
                    let is_always_first = |preceding: usize| child.occurs == Occurs::ONCE && position < preceding;
                    let is_checked_alike =
                        |wildcard: WildcardId| element.is_global && components[wildcard].process != Process::Skip;
                    if rivals().any(|any| !is_always_first(any.preceding) && !is_checked_alike(any.wildcard)) {
                        member.allow_anything(matches!(member.holds, Holds::Value(_)));
                        member.is_required = false;
                    }
                    members.list.push(member);
                }
            }
        }
        members.add_attributes(components, &complex.attributes);
        members.has_lookalikes |=
            added.contains(WILDCARD) || members.list.iter().any(|member| added.contains(member.name));
        members
    }

    fn add_attributes(&mut self, components: &'a Components, attributes: &'a [AttributeUse]) {
        let taken: HashSet<_> = self.list.iter().map(|member| member.name).collect();
        let mut positions = HashMap::new();
        for used in attributes.iter().filter(|used| components.names.namespace(used.name) != NamespaceId::XSI) {
            let mut member = Member::attribute(components, used);
            let position = *positions.entry(member.name).or_insert(self.list.len());
            if let Some(namesake) = self.list.get_mut(position) {
                namesake.allow_anything(true);
                continue;
            }
            member.is_renamed = taken.contains(member.name);
            member.notes.extend(member.is_renamed.then_some((Kind::Renamed, None)));
            self.list.push(member);
        }
    }
}
