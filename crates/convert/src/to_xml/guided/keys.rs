//! Finds what a JSON key stands for in a type.
//!
//! A key is matched by its local name, so plain JSON needs no prefixes. Where the JSON does declare namespaces, they
//! choose among namesakes and say what a wildcard is to take.

use std::borrow::Cow;

use xmlproof_json::{Kind, Member, Value};
use xmlproof_xml::split_qname;
use xmlproof_xsd::GivenAttribute;
use xmlproof_xsd::components::{AttributeUse, Components, ElementId, NamespaceId, TypeId};

use super::order::Place;
use crate::names::{self, ITEM, Role};
use crate::shape::{Child, Shape, global_namesakes};
use crate::to_xml::namespaces::Namespaces;

/// Where a child element goes.
#[derive(Clone, Copy)]
pub struct Target {
    pub place: Place,
    /// Its declaration. What only a wildcard admits may have none.
    pub element: Option<ElementId>,
    pub repeats: bool,
}

/// What a key stands for.
pub enum Meaning<'s> {
    Child(Target),
    Attribute(&'s AttributeUse),
    /// An `xsi:` attribute, by its local name.
    Instance(String),
    /// An attribute that a wildcard may admit.
    OtherAttribute,
    Text,
    Declaration,
    /// A wildcard admits a global element of this name from each of these namespaces.
    Ambiguous(Vec<NamespaceId>),
    Unknown,
}

/// A type, at a place in the output.
#[derive(Clone, Copy)]
pub struct Lookup<'s, 'a> {
    pub components: &'s Components,
    pub type_id: TypeId,
    pub shape: &'a Shape,
    pub namespaces: &'a Namespaces,
}

/// The namespace that the JSON gives `prefix` for the element of `value`, and whether `value` itself declares it.
pub fn namespace(
    components: &Components,
    namespaces: &Namespaces,
    prefix: &str,
    value: Value,
) -> Option<(NamespaceId, bool)> {
    let declares =
        |key: &str| Role::of(key) == Role::Declaration && split_qname(key).1.trim_start_matches("@xmlns") == prefix;
    match value.members().find(|member| declares(&member.key.text())) {
        Some(own) => Some((components.names.find_namespace(&own.value.text()), true)),
        None => namespaces.uri(prefix).map(|uri| (components.names.find_namespace(uri), false)),
    }
}

impl<'s> Lookup<'s, '_> {
    /// What `key` stands for when its value, or one item of its array, is `value`.
    pub fn meaning(&self, key: &str, value: Value) -> Meaning<'s> {
        match Role::of(key) {
            Role::Declaration => Meaning::Declaration,
            Role::Text => Meaning::Text,
            Role::Attribute => self.marked_attribute(&key[1..]),
            Role::Element => {
                let (prefix, local) = split_qname(key);
                let given = namespace(self.components, self.namespaces, prefix, value);
                // A namespace that is merely inherited as the default does not speak against a declared child.
                let is_explicit = given.is_some_and(|(_, is_own)| is_own || !prefix.is_empty());
                let given = given.map(|(namespace, _)| namespace);
                let (exact, namesake) = self.children(local, given);
                let named = || given.filter(|_| is_explicit).and_then(|namespace| self.admitted(namespace, local));
                let child = exact.or_else(named).or(namesake);
                let is_text = || key == ITEM && self.components.datatype(self.type_id).is_some();
                (child.map(Meaning::Child))
                    .or_else(|| self.attribute(key).map(Meaning::Attribute))
                    .or_else(|| is_text().then_some(Meaning::Text))
                    .unwrap_or_else(|| self.foreign(local, given, prefix.is_empty() && !is_explicit))
            }
        }
    }

    pub fn target(&self, child: &Child) -> Target {
        let place = Place {
            symbol: self.components.names.symbol_of(child.name),
            rank: child.rank,
            repeat_start: child.repeat_start,
        };
        Target { place, element: Some(child.element), repeats: child.repeats }
    }

    /// The child with this local name in `namespace`, and the first in any.
    fn children(&self, local: &str, namespace: Option<NamespaceId>) -> (Option<Target>, Option<Target>) {
        let children = match self.shape.children(local) {
            [] => self.shape.children(&names::escape(local)),
            children => children,
        };
        let exact = children.iter().find(|child| Some(self.components.names.namespace(child.name)) == namespace);
        (exact.map(|child| self.target(child)), children.first().map(|child| self.target(child)))
    }

    /// The place that a wildcard has for a name.
    fn admitted(&self, namespace: NamespaceId, local: &str) -> Option<Target> {
        let symbol = self.components.names.symbol(namespace, local);
        let (rank, element) = self.shape.wildcard(self.components, symbol)?;
        Some(Target { place: Place { symbol, rank, repeat_start: None }, element, repeats: true })
    }

    /// What a wildcard admits for a key that does not name its namespace: the global element with this local name.
    /// Failing that, an undeclared element, which is not put in the namespace of its parent unless the JSON says so.
    fn foreign(&self, local: &str, given: Option<NamespaceId>, is_plain: bool) -> Meaning<'s> {
        let components = self.components;
        let declared = global_namesakes(components, local).filter_map(|element| {
            let target = self.admitted(components.names.namespace(components[element].name), local)?;
            Some(Target { element: Some(element), ..target })
        });
        let declared: Vec<Target> = declared.collect();
        let inherited = given.filter(|_| self.namespaces.has_given_default());
        let namespace = |target: &Target| target.place.symbol.namespace;
        match (declared.iter().find(|target| Some(namespace(target)) == inherited), &declared[..]) {
            (Some(target), _) | (None, [target]) => Meaning::Child(*target),
            (None, [_, _, ..]) => Meaning::Ambiguous(declared.iter().map(namespace).collect()),
            (None, []) if is_plain => {
                let main = components.target_namespaces.first().copied();
                let namespaces = if inherited.is_some() { [inherited, None] } else { [Some(NamespaceId::NONE), main] };
                let target = namespaces.into_iter().flatten().find_map(|namespace| self.admitted(namespace, local));
                target.map_or(Meaning::Unknown, Meaning::Child)
            }
            (None, []) => Meaning::Unknown,
        }
    }

    fn marked_attribute(&self, name: &str) -> Meaning<'s> {
        let (prefix, local) = split_qname(name);
        let uri = self.namespaces.uri(prefix).filter(|_| !prefix.is_empty());
        if uri.map_or(prefix == "xsi", |uri| uri == names::XSI_NAMESPACE) {
            return Meaning::Instance(local.into());
        }
        let has_wildcard =
            self.components[self.type_id].complex().is_some_and(|complex| complex.attribute_wildcard.is_some());
        let is_meant = |found: &&AttributeUse| {
            !has_wildcard || uri.is_none_or(|uri| uri == self.components.names.namespace_uri(found.name))
        };
        match self.attribute(name).filter(is_meant) {
            Some(attribute) => Meaning::Attribute(attribute),
            None if has_wildcard => Meaning::OtherAttribute,
            None => Meaning::Unknown,
        }
    }

    fn attribute(&self, name: &str) -> Option<&'s AttributeUse> {
        let (prefix, local) = split_qname(name);
        let uri = if prefix.is_empty() { Some("") } else { self.namespaces.uri(prefix) };
        let uses = self.components[self.type_id].attributes();
        let namesakes = self.shape.attributes(local).iter().map(|&index| &uses[index]);
        namesakes.min_by_key(|found| Some(self.components.names.namespace_uri(found.name)) != uri)
    }
}

/// The members of `object` that are attributes in one of the types `lookups`, as the tests of alternatives see them.
pub fn given_attributes<'a>(lookups: &[Lookup<'a, '_>], object: Value<'a>) -> Vec<GivenAttribute<'a>> {
    let attribute = |Member { key, value }: Member<'a>| {
        let key = key.text();
        let (namespace, local): (Cow<str>, Cow<str>) =
            lookups.iter().find_map(|lookup| match lookup.meaning(&key, value) {
                Meaning::Attribute(used) => {
                    let names = &lookup.components.names;
                    Some((names.namespace_uri(used.name).into(), names.local(used.name).into()))
                }
                Meaning::OtherAttribute => {
                    let (prefix, local) = split_qname(&key[1..]);
                    let uri = lookup.namespaces.uri(prefix).filter(|_| !prefix.is_empty()).unwrap_or_default();
                    Some((uri.to_owned().into(), local.to_owned().into()))
                }
                _ => None,
            })?;
        Some(GivenAttribute { namespace, local, value: value.text() })
    };
    let is_given = |member: &Member| member.value.is_scalar() && member.value.kind() != Kind::Null;
    object.members().filter(is_given).filter_map(attribute).collect()
}

/// How many keys of `object` name a child or attribute of `shape`, and how many could.
pub fn known_keys(shape: &Shape, object: Value) -> (usize, usize) {
    let (mut known, mut all) = (0, 0);
    for member in object.members() {
        let key = member.key.text();
        if matches!(Role::of(&key), Role::Element | Role::Attribute) && !key.starts_with("@xsi:") {
            let local = split_qname(key.trim_start_matches('@')).1;
            known += usize::from(!shape.children(local).is_empty() || !shape.attributes(local).is_empty());
            all += 1;
        }
    }
    (known, all)
}
