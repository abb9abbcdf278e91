//! An extension does not bring back, with an unrelated type, what an earlier restriction removed (XSD 1.1 Structures, 3.4.6.2).

use hashbrown::HashMap;
use xmlproof_diagnostics::{Diagnostic, Severity};

use super::Checker;
use crate::codes;
use crate::components::{Components, Content, Derivations, NameId, Origin, Space, Term, TypeId};

/// The attributes and children that a type declares, each with its type and place.
fn members(components: &Components, type_id: TypeId) -> impl Iterator<Item = ((Space, NameId), (TypeId, Origin))> {
    let attributes = components[type_id]
        .attributes()
        .iter()
        .map(|one| ((Space::Attribute, one.name), (components[one.attribute].type_id, one.origin)));
    let particle =
        if let Content::Elements(content) = components.content(type_id) { Some(content.particle) } else { None };
    let children = particle.into_iter().flat_map(|particle| components.leaves(particle)).filter_map(|leaf| {
        let Term::Element(element) = leaf.term else { return None };
        Some(((Space::Element, components[element].name), (components[element].type_id, leaf.origin?)))
    });
    attributes.chain(children)
}

impl Checker<'_> {
    pub(super) fn check_extensions(&mut self) {
        let components = self.components;
        for extension in components.type_ids().filter(|&one| components[one].method == Derivations::EXTENSION) {
            let base = components[extension].base;
            let restrictions = components
                .ancestry(base)
                .map(|one| &components[one])
                .filter(|one| one.method == Derivations::RESTRICTION);
            let mut removed = HashMap::new();
            for (name, member) in restrictions.flat_map(|one| members(components, one.base)) {
                removed.entry(name).or_insert(member);
            }
            if removed.is_empty() {
                continue;
            }
            members(components, base).for_each(|(name, _)| _ = removed.remove(&name));
            for ((space, name), (own_type, origin)) in members(components, extension) {
                let Some(&(old_type, old_origin)) = removed.get(&(space, name)) else { continue };
                if !components.derives(own_type, old_type, Derivations::NONE) {
                    let message = format!(
                        "the {} {} was removed by a restriction, and cannot come back with an unrelated type",
                        space.noun(),
                        components.quoted(name)
                    );
                    let error = components.error(origin, codes::INVALID_DERIVATION, "cos-ct-extends.1.5", message);
                    // The common validators do not check this.
                    let error = Diagnostic {
                        severity: if self.is_strict { Severity::Error } else { Severity::Warning },
                        ..error
                    };
                    self.findings
                        .push(error.with_related("the earlier declaration", components.sources.location(old_origin)));
                }
            }
        }
    }
}
