//! What can occur inside an element, at any depth, through substitutes, conditional types and `xsi:type`.

use hashbrown::HashSet;

use super::{Components, Content, ElementId, Particle, Term, TypeId};

/// The types of a schema, with the way from each to those derived from it.
pub struct TypeGraph<'a> {
    /// The schema.
    pub components: &'a Components,
    derived: Vec<Vec<TypeId>>,
}

impl<'a> TypeGraph<'a> {
    /// The graph of all types in `components`.
    pub fn new(components: &'a Components) -> Self {
        let mut derived = vec![Vec::new(); components.type_ids().len()];
        // Only a type with a name can be chosen with `xsi:type`.
        for id in
            components.type_ids().filter(|&id| components[id].complex().is_some() && components[id].name.is_some())
        {
            if components[id].base != TypeId::ANY {
                derived[components[id].base.index()].push(id);
            }
        }
        Self { components, derived }
    }

    /// The named complex types that derive from `base`, directly or not.
    pub fn descendants(&self, base: TypeId) -> impl Iterator<Item = TypeId> + use<'_> {
        let mut pending = self.derived[base.index()].clone();
        std::iter::from_fn(move || pending.pop().inspect(|next| pending.extend(&self.derived[next.index()])))
    }

    /// The element and wildcard particles of a type.
    pub fn leaves(&self, id: TypeId) -> impl Iterator<Item = Particle> + use<'a> {
        let components = self.components;
        let particle =
            if let Content::Elements(content) = components.content(id) { Some(content.particle) } else { None };
        particle.into_iter().flat_map(move |particle| components.leaves(particle))
    }

    /// Whether `is_goal` holds for an element or wildcard inside `starts`, looking only into elements that `enters` accepts.
    pub fn search(
        &self,
        starts: &[ElementId],
        enters: &dyn Fn(ElementId) -> bool,
        is_goal: &mut dyn FnMut(Term) -> bool,
    ) -> bool {
        let components = self.components;
        let types_of =
            |element: ElementId| components[element].conditional_types().chain([components[element].type_id]);
        let (mut pending, mut seen): (Vec<_>, _) =
            (starts.iter().copied().flat_map(types_of).collect(), HashSet::new());
        while let Some(id) = pending.pop() {
            if !seen.insert(id) {
                continue;
            }
            pending.extend(&self.derived[id.index()]);
            let open = if let Content::Elements(content) = components.content(id) { content.open } else { None };
            for term in
                self.leaves(id).map(|particle| particle.term).chain(open.map(|open| Term::Wildcard(open.wildcard)))
            {
                let Term::Element(head) = term else {
                    if is_goal(term) {
                        return true;
                    }
                    continue;
                };
                for element in components[head].substitutes.iter().copied().chain([head]) {
                    if is_goal(Term::Element(element)) {
                        return true;
                    }
                    pending.extend(types_of(element).filter(|id| enters(element) && !seen.contains(id)));
                }
            }
        }
        false
    }

    /// The element declarations that can stand inside `starts`.
    pub fn reached(&self, starts: &[ElementId]) -> HashSet<ElementId> {
        let mut reached = HashSet::new();
        self.search(starts, &|_| true, &mut |term| {
            if let Term::Element(element) = term {
                reached.insert(element);
            }
            false
        });
        reached
    }
}
