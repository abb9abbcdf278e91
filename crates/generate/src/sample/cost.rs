//! How many elements each part of a schema needs at least, so that a draft can always find a way to end.

use hashbrown::HashMap;
use xmlproof_diagnostics::limits;
use xmlproof_xsd::components::{Components, Compositor, Content, ElementId, Particle, Term, TypeId};

/// The cost of what no finite document satisfies.
pub(super) const IMPOSSIBLE: u64 = u64::MAX;
/// A wildcard counts as several elements, because a declared one makes a better sample.
const WILDCARD: u64 = 50;

pub(super) struct Costs<'a> {
    components: &'a Components,
    groups: Vec<u64>,
    /// Of each element itself, leaving aside its substitutes.
    elements: Vec<u64>,
    /// For each element whose type is abstract, what `xsi:type` may choose.
    concrete_types: HashMap<ElementId, Vec<TypeId>>,
}

impl<'a> Costs<'a> {
    pub fn new(components: &'a Components) -> Self {
        let needs_xsi_type = |&element: &ElementId| {
            let declared = components[components[element].type_id].complex();
            !components[element].is_abstract && declared.is_some_and(|complex| complex.is_abstract)
        };
        let with_types = |element| (element, components.xsi_types(element).collect());
        let mut costs = Self {
            components,
            groups: vec![IMPOSSIBLE; components.group_ids().len()],
            elements: vec![IMPOSSIBLE; components.element_ids().len()],
            concrete_types: components.element_ids().filter(needs_xsi_type).map(with_types).collect(),
        };
        // Each round settles at least one more level of nesting, and deeper samples are refused anyway.
        _ = (0..limits::SCHEMA_NESTING).find(|_| !costs.improve());
        costs
    }

    /// The types that an element can have, the likeliest first.
    pub fn types(&self, element: ElementId) -> impl Iterator<Item = TypeId> {
        let declaration = &self.components[element];
        let concrete = self.concrete_types.get(&element);
        let is_usable = move |&type_id: &TypeId| concrete.is_none() || type_id != declaration.type_id;
        declaration.conditional_types().filter(is_usable).chain(concrete.into_iter().flatten().copied())
    }

    pub fn of_type(&self, type_id: TypeId) -> u64 {
        match self.components.content(type_id) {
            _ if type_id == TypeId::ERROR => IMPOSSIBLE,
            Content::Elements(content) => self.of_particle(&content.particle),
            _ => 0,
        }
    }

    pub fn of_element(&self, element: ElementId) -> u64 {
        self.elements[element.index()]
    }

    pub fn of_term(&self, term: Term) -> u64 {
        match term {
            Term::Element(head) => cheapest(self.components.stand_ins(head).map(|element| self.of_element(element))),
            Term::Wildcard(_) => WILDCARD,
            Term::Group(group) => self.groups[group.index()],
        }
    }

    pub fn of_particle(&self, particle: &Particle) -> u64 {
        match (particle.occurs.min, self.of_term(particle.term)) {
            (0, _) => 0,
            (_, IMPOSSIBLE) => IMPOSSIBLE,
            (min, each) => each.saturating_mul(min).min(IMPOSSIBLE - 1),
        }
    }

    /// Works out every cost again from the others, and says whether any fell.
    fn improve(&mut self) -> bool {
        let components = self.components;
        let mut has_improved = false;
        for element in components.element_ids() {
            let cost = plus(1, cheapest(self.types(element).map(|type_id| self.of_type(type_id))));
            has_improved |= std::mem::replace(&mut self.elements[element.index()], cost) != cost;
        }
        for group in components.group_ids() {
            let parts = components[group].particles.iter().map(|particle| self.of_particle(particle));
            let cost =
                if components[group].compositor == Compositor::Choice { cheapest(parts) } else { parts.fold(0, plus) };
            has_improved |= std::mem::replace(&mut self.groups[group.index()], cost) != cost;
        }
        has_improved
    }
}

fn cheapest(costs: impl Iterator<Item = u64>) -> u64 {
    costs.min().unwrap_or(IMPOSSIBLE)
}

/// A sum that may be huge, but is impossible only if a part is.
fn plus(left: u64, right: u64) -> u64 {
    if left.max(right) == IMPOSSIBLE { IMPOSSIBLE } else { left.saturating_add(right).min(IMPOSSIBLE - 1) }
}
