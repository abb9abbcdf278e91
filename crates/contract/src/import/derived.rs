//! What an element can gain through `xsi:type`. A contract cannot choose a type, so all of it becomes optional members.

use hashbrown::{HashMap, HashSet};
use xmlproof_xsd::components::{Components, Content, Derivations, Term, TypeGraph, TypeId, WildcardId};

use super::losses::Kind;
use super::members::{Holds, Member, Members};
use crate::model::XmlNode;

/// Stands for a wildcard among names.
pub(super) const WILDCARD: &str = "*";

/// The local names that extensions of the type `base` add.
pub(super) fn added_by_extensions<'a>(types: &TypeGraph<'a>, base: TypeId) -> HashSet<&'a str> {
    let (components, mut names) = (types.components, HashSet::new());
    for id in types.descendants(base).filter(|&id| components[id].method == Derivations::EXTENSION) {
        let parent = components[id].base;
        let attributes = components[id].attributes().iter().skip(components[parent].attributes().len());
        names.extend(attributes.map(|used| components.names.local(used.name)));
        names.extend(components[id].complex().and_then(|complex| complex.attribute_wildcard).map(|_| WILDCARD));
        for particle in types.leaves(id).skip(types.leaves(parent).count()) {
            match particle.term {
                Term::Element(head) => names
                    .extend(components.stand_ins(head).map(|element| components.names.local(components[element].name))),
                Term::Wildcard(_) | Term::Group(_) => _ = names.insert(WILDCARD),
            }
        }
    }
    names
}

impl<'a> Members<'a> {
    /// Adds the members of the types derived from `base` that have one of the `added` names.
    pub(super) fn add_derived(&mut self, types: &TypeGraph<'a>, base: TypeId, added: &HashSet<&str>) {
        let components = types.components;
        let own: HashSet<_> = self.list.iter().map(|member| member.name).collect();
        let (mut gained, mut positions) = (Vec::<Member<'a>>::new(), HashMap::new());
        for id in types.descendants(base) {
            let is_new = |member: &Member<'_>| {
                member.node != XmlNode::Text && added.contains(member.name) && !own.contains(member.name)
            };
            for member in Members::declared(types, id, &HashSet::new()).list.into_iter().filter(is_new) {
                let position = *positions.entry((member.name, member.node)).or_insert(gained.len());
                match gained.get_mut(position) {
                    Some(earlier) => earlier.merge(components, &member),
                    None => gained.push(member),
                }
            }
        }
        let wildcards = [XmlNode::Element, XmlNode::Attribute].map(|node| wildcards(types, base, node));
        for mut member in gained {
            let (symbol, is_attribute) =
                (components.names.symbol(member.namespace, member.name), member.node == XmlNode::Attribute);
            // Under a wildcard of another of these types, the name may hold anything.
            if !wildcards[usize::from(is_attribute)].iter().any(|&wildcard| components[wildcard].admits(symbol)) {
                member.is_renamed = is_attribute && positions.contains_key(&(member.name, XmlNode::Element));
                (member.is_required, member.items) = (false, member.items.map(|_| [None, None]));
                self.list.push(member);
            }
        }
    }
}

/// The wildcards for one kind of node, in `base` and in the types derived from it.
fn wildcards(types: &TypeGraph<'_>, base: TypeId, node: XmlNode) -> HashSet<WildcardId> {
    let (components, mut found) = (types.components, HashSet::new());
    for id in types.descendants(base).chain([base]) {
        if node == XmlNode::Attribute {
            found.extend(components[id].complex().and_then(|complex| complex.attribute_wildcard));
        } else if let Content::Elements(content) = components.content(id) {
            found.extend(
                types.leaves(id).filter_map(|leaf| if let Term::Wildcard(any) = leaf.term { Some(any) } else { None }),
            );
            found.extend(content.open.map(|open| open.wildcard));
        }
    }
    found
}

impl Member<'_> {
    /// Makes it allow all that `other`, which has its name in another type, allows.
    fn merge(&mut self, components: &Components, other: &Self) {
        self.items = self.items.or(other.items);
        self.is_abstract &= other.is_abstract;
        let value = |member: &Self| member.default.map(|value| (value.text.clone(), value.is_fixed));
        let has_same_value = value(self) == value(other);
        if self.holds == other.holds && has_same_value {
            return;
        }
        let bases = |id: TypeId| {
            std::iter::successors(Some(id), |&id| Some(components[id].base)).take_while(|&id| id != TypeId::ANY)
        };
        let common = |one, other| bases(one).find(|&base| bases(other).any(|step| step == base));
        // A default makes an empty element valid, which the common base might not allow. An attribute has only fixed values.
        let may_differ = self.node == XmlNode::Attribute || (self.default.is_none() && other.default.is_none());
        let holds = match (self.holds, other.holds) {
            (Holds::Value(one), Holds::Value(other)) => common(one, other).map(Holds::Value),
            (Holds::Object(one), Holds::Object(other)) => {
                common(one, other).filter(|&base| components[base].complex().is_some()).map(Holds::Object)
            }
            _ => None,
        };
        match holds.filter(|_| may_differ) {
            Some(holds) => {
                (self.holds, self.default) = (holds, None);
                self.notes.push((Kind::Merged, None));
            }
            None => self.allow_anything(matches!((self.holds, other.holds), (Holds::Value(_), Holds::Value(_)))),
        }
    }
}
