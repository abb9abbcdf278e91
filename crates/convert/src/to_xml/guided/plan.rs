//! Sorts the members of one JSON value into the attributes, text and children of its element.

use xmlproof_diagnostics::wording::{near_miss, one_of, quote};
use xmlproof_diagnostics::{Diagnostic, Diagnostics, Fix};
use xmlproof_json::{Kind, Member, Source, Value};
use xmlproof_xml::split_qname;
use xmlproof_xsd::components::{AttributeUse, Components, NamespaceId, TypeId};

use super::keys::{Lookup, Meaning, Target, known_keys};
use crate::codes::{AMBIGUOUS_KEY, UNKNOWN_KEY, WRONG_SHAPE};
use crate::shape::Shapes;

/// A child element to write.
#[derive(Clone, Copy)]
pub struct Planned<'a> {
    pub target: Target,
    /// The key that names it. An item in an array that stands for its parent has none.
    pub key: Option<Value<'a>>,
    /// What errors about the element point at: its key, or itself if it is an item.
    pub origin: Value<'a>,
    pub value: Value<'a>,
    /// Its index in its member's array, if it is in one.
    pub index: Option<usize>,
}

/// What goes into one element.
#[derive(Default)]
pub struct Plan<'s, 'a> {
    pub attributes: Vec<(&'s AttributeUse, Member<'a>)>,
    /// `xsi:` attributes, by local name.
    pub instance: Vec<(String, Member<'a>)>,
    pub other_attributes: Vec<Member<'a>>,
    pub texts: Vec<Value<'a>>,
    pub children: Vec<Planned<'a>>,
}

/// Makes the [`Plan`] for one element. What has no place is reported and left out.
pub struct Planner<'s, 'a, 'p> {
    pub lookup: Lookup<'s, 'p>,
    /// The element's local name.
    pub name: &'s str,
    pub shapes: &'p mut Shapes,
    pub source: &'p Source<'p>,
    pub diagnostics: &'p mut Diagnostics,
    pub plan: Plan<'s, 'a>,
}

impl<'s, 'a> Planner<'s, 'a, '_> {
    pub fn value(&mut self, value: Value<'a>) {
        match value.kind() {
            Kind::Object => value.members().for_each(|member| self.member(value, member)),
            Kind::Array if !is_list(self.lookup.components, self.lookup.type_id) => {
                value.items().all(|item| self.item(item));
            }
            _ => self.plan.texts.push(value),
        }
    }

    /// Takes an item of an array that stands for the element itself. Returns whether it has a place.
    pub fn item(&mut self, item: Value<'a>) -> bool {
        let repeated = self.lookup.shape.item;
        // `{"name": …}` says which element the item is, unless the repeated element has such a member itself.
        if let Some(member) = item.only_member()
            && repeated.is_none_or(|child| known_keys(&self.shapes.of(child.type_id), item).0 == 0)
            && matches!(self.lookup.meaning(&member.key.text(), member.value), Meaning::Child(_))
        {
            self.member(item, member);
        } else if let Some(child) = repeated {
            self.plan.children.push(Planned {
                target: self.lookup.target(&child),
                key: None,
                origin: item,
                value: item,
                index: None,
            });
        } else {
            let message = |path: &str| {
                format!("{path} is an item of an array, but <{}> has no one child that repeats", self.name)
            };
            let help = "write an object, or name each item's element as its only key";
            self.diagnostics.error_with(|| self.source.error(WRONG_SHAPE, item, message).with_help(help));
            return false;
        }
        true
    }

    /// Takes an item of the array of the member `key`, which stands for a child that repeats.
    pub fn item_of_member(&mut self, key: &str, first: Target, item: Value<'a>) {
        let target = if let Meaning::Child(own) = self.lookup.meaning(key, item) { own } else { first };
        self.plan.children.push(Planned { target, key: None, origin: item, value: item, index: None });
    }

    fn member(&mut self, object: Value<'a>, member: Member<'a>) {
        let key = member.key.text();
        let sample = member.value.items().next().unwrap_or(member.value);
        match self.lookup.meaning(&key, sample) {
            Meaning::Unknown => {
                // Going on as if it were spelled right keeps one mistake to one error.
                if let Some(meant) = self.unknown(object, member) {
                    self.assign(&meant, self.lookup.meaning(&meant, sample), member);
                }
            }
            meaning => self.assign(&key, meaning, member),
        }
    }

    fn assign(&mut self, key: &str, meaning: Meaning<'s>, member: Member<'a>) {
        let planned = |target, origin, value, index| Planned { target, key: Some(member.key), origin, value, index };
        match meaning {
            Meaning::Child(target) if self.is_one_element(target, member.value) => {
                self.plan.children.push(planned(target, member.key, member.value, None));
            }
            Meaning::Child(first) => {
                self.plan.children.extend(member.value.items().enumerate().map(|(index, item)| {
                    // Each item may declare a namespace of its own.
                    let own = if let Meaning::Child(own) = self.lookup.meaning(key, item) { own } else { first };
                    planned(own, item, item, Some(index))
                }))
            }
            Meaning::Text => self.plan.texts.push(member.value),
            Meaning::Ambiguous(namespaces) => self.ambiguous(member, &namespaces),
            _ if member.value.kind() == Kind::Null => {}
            Meaning::Attribute(attribute) => self.plan.attributes.push((attribute, member)),
            Meaning::Instance(local) => self.plan.instance.push((local, member)),
            Meaning::OtherAttribute => self.plan.other_attributes.push(member),
            Meaning::Declaration | Meaning::Unknown => {}
        }
    }

    /// Whether `value` is one element. An array is one for each item, unless it is a list or fills a wrapper.
    fn is_one_element(&mut self, target: Target, value: Value) -> bool {
        let components = self.lookup.components;
        let Some(element) = target.element.filter(|_| value.kind() == Kind::Array && !target.repeats) else {
            return value.kind() != Kind::Array;
        };
        let type_id = components[element].type_id;
        if is_list(components, type_id) {
            return value.items().all(Value::is_scalar);
        }
        let (shape, mut items) = (self.shapes.of(type_id), value.items());
        let is_itself = items.next().is_some_and(|first| items.next().is_none() && known_keys(&shape, first).0 > 0);
        shape.item.is_some() && !is_itself
    }

    fn ambiguous(&mut self, member: Member, namespaces: &[NamespaceId]) {
        let uris =
            one_of(namespaces.iter().map(|&namespace| format!("`{}`", self.lookup.components.names.uri(namespace))));
        let message = |_: &str| format!("{} could be the element of {uris}", quote(&member.key.text()));
        let help = "give it the member \"@xmlns\" with the namespace that is meant";
        self.diagnostics.error_with(|| self.source.error(AMBIGUOUS_KEY, member.key, message).with_help(help));
    }

    /// Reports a key that has no place, and returns the name that was probably meant.
    fn unknown(&mut self, object: Value, member: Member) -> Option<String> {
        if !self.diagnostics.has_room() {
            self.diagnostics.error_count += 1;
            return None;
        }
        let (key, names) = (member.key.text(), self.lookup.shape.names());
        let is_absent = |name: &&str| {
            object.members().all(|other| split_qname(other.key.text().trim_start_matches('@')).1 != *name)
        };
        let meant =
            near_miss(split_qname(key.trim_start_matches('@')).1, names.iter().copied(), |name| name).filter(is_absent);
        let message = |_: &str| format!("<{}> has no element or attribute {}", self.name, quote(&key));
        let error = self.source.error(UNKNOWN_KEY, member.key, message);
        let origin = self.lookup.components[self.lookup.type_id].origin;
        let error = Diagnostic {
            schema_location: origin.map(|origin| self.lookup.components.sources.location(origin)),
            ..error
        };
        self.diagnostics.push(match meant {
            Some(name) => {
                let fix = Fix::replace(format!("rename it to `{name}`"), error.location.range, format!("\"{name}\""));
                error.with_help(format!("expected `{name}`")).with_fix(fix)
            }
            None if names.is_empty() => error.with_help("it holds no elements and has no attributes"),
            None => error.with_help(format!("expected {}", one_of(names.iter().map(|name| quote(name))))),
        });
        meant.map(Into::into)
    }
}

fn is_list(components: &Components, type_id: TypeId) -> bool {
    components.datatype(type_id).is_some_and(|datatype| datatype.contains_list())
}
