//! The values that may stand at the cursor: enumerations, booleans, fixed and default values, and type names.

use std::ops::Range;

use hashbrown::HashSet;
use xmlproof_datatypes::{Builtin, Data, Datatype, Facet, Literal, Value};
use xmlproof_protocol::hints::{Completion, Completions, Kind};
use xmlproof_xsd::components::{Origin, TypeId, ValueConstraint, XSI_NAMESPACE};

use super::Site;
use crate::describe::titled;
use crate::offer::{self, qualified};
use crate::spot::{item_at, trimmed};

/// The only value that is allowed, if there is one.
pub(super) fn fixed(constraint: &Option<Box<ValueConstraint>>) -> Option<&str> {
    constraint.as_ref().filter(|constraint| constraint.is_fixed).map(|constraint| &*constraint.text)
}

/// The types whose enumerations give the values of `datatype`, or of its items: itself or its members.
fn sources(datatype: &Datatype) -> Vec<&Datatype> {
    let (mut found, mut pending, mut seen) = (Vec::new(), vec![datatype], HashSet::new());
    while let Some(next) = pending.pop() {
        if next.facets().enumeration.is_some() || next.members().is_empty() && next.item_type().is_none() {
            found.push(next);
        } else if seen.insert(std::ptr::from_ref(next)) {
            pending.extend(next.members().iter().rev().chain(next.item_type()).map(|part| &**part));
        }
    }
    found
}

/// The enumerated values of `datatype`, or of its items.
pub(super) fn literals(datatype: &Datatype) -> impl Iterator<Item = &Facet<Literal>> {
    sources(datatype).into_iter().flat_map(|source| &source.facets().enumeration).flat_map(|listed| &listed.values)
}

impl Site<'_> {
    /// The value, or the item of a list, that the cursor is in.
    pub(super) fn value_at(&self, datatype: &Datatype, range: &Range<usize>) -> Range<usize> {
        let is_item = datatype.contains_list() && datatype.facets().enumeration.is_none();
        (if is_item { item_at } else { trimmed })(self.place.text, range, self.place.cursor)
    }

    pub(super) fn origin_of(&self, literal: &Facet<Literal>) -> Option<Origin> {
        self.components.facet_origin(literal.origin?)
    }

    /// `None` unless the open element has simple content.
    pub(super) fn element_values(&self, range: &Range<usize>) -> Option<Completions> {
        let parent = self.parent?;
        self.values(parent.type_id, parent.element.map_or(&None, |element| &self.components[element].value), range)
    }

    pub(super) fn attribute_values(&self, name: &Range<usize>, value: &Range<usize>) -> Option<Completions> {
        let (components, place) = (self.components, &self.place);
        if place.text[name.clone()].split(':').next() == Some("xmlns") {
            let uris = components.target_namespaces.iter().map(|&namespace| components.names.uri(namespace));
            let uris = uris.filter(|uri| !uri.is_empty()).chain([XSI_NAMESPACE]);
            return Some(place.completions(value.clone(), uris.map(offer::value).collect()));
        }
        let name = place.attribute_at(name)?;
        if (&*name.namespace, &*name.local) == (XSI_NAMESPACE, "type") {
            let types = components.xsi_types(self.own?.element?).filter_map(|id| self.offer_type(id));
            return Some(place.completions(value.clone(), types.collect()));
        }
        let (id, used) = self.attribute(self.symbol(name).name?)?;
        self.values(components[id].type_id, used.map_or(&components[id].value, |used| &used.value), value)
    }

    fn offer_type(&self, id: TypeId) -> Option<Completion> {
        let mut spelling = self.spelling();
        let name = spelling.reference(self.components[id].name?);
        let description = Some(self.describe.named_type(id));
        Some(Completion {
            kind: Kind::Type,
            description,
            declaration: spelling.root_declarations(),
            ..offer::value(&name)
        })
    }

    fn values(
        &self,
        type_id: TypeId,
        constraint: &Option<Box<ValueConstraint>>,
        range: &Range<usize>,
    ) -> Option<Completions> {
        let datatype = self.components.datatype(type_id)?;
        if let Some(only) = fixed(constraint) {
            let offer = Completion { detail: "fixed".into(), ..offer::value(only) };
            return Some(self.place.completions(trimmed(self.place.text, range, self.place.cursor), vec![offer]));
        }
        let mut offers: Vec<_> = literals(datatype).map(|literal| self.offer_literal(literal)).collect();
        for source in sources(datatype).into_iter().filter(|source| source.nearest_builtin() == Builtin::Boolean) {
            let spellings = ["true", "false", "1", "0"].into_iter().filter(|text| source.check(text, &()).is_ok());
            offers.extend(spellings.take(2).map(offer::value));
        }
        offers.extend(constraint.as_ref().map(|default| offer::value(&default.text)));
        let mut seen = HashSet::new();
        offers.retain(|offer| seen.insert(offer.label.clone()));
        let is_default =
            |offer: &&mut Completion| constraint.as_ref().is_some_and(|default| *default.text == offer.label);
        offers.iter_mut().filter(is_default).for_each(|offer| offer.detail = "default".into());
        Some(self.place.completions(self.value_at(datatype, range), offers))
    }

    fn offer_literal(&self, literal: &Facet<Literal>) -> Completion {
        let mut spelling = self.spelling();
        let text = match &literal.value.value {
            Value::Atomic(atomic) if let Data::QName(name) = &atomic.data => {
                match self.place.prefix_for(&name.namespace) {
                    Some(prefix) => qualified(prefix, &name.local),
                    None => spelling.prefixed(&name.namespace, &name.local),
                }
            }
            _ => literal.text.clone(),
        };
        let documentation = self.describe.documentation(&[self.origin_of(literal)]);
        Completion {
            detail: documentation.and_then(|text| text.lines().next()).unwrap_or_default().chars().take(60).collect(),
            description: documentation.map(|_| titled(text.clone(), documentation)),
            declaration: spelling.root_declarations(),
            ..offer::value(&text)
        }
    }
}
