//! Tells the global elements that are whole documents from those that are only parts of one. A schema does not say.
//!
//! UBL declares `cbc:ID` globally, so finding a global element in an unknown root does not show that the root is a wrapper.

use hashbrown::{HashMap, HashSet};

use crate::components::{Components, Content, ElementId, Term};

/// How well a global element passes for the payload of a wrapper.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PayloadRank {
    /// Nothing refers to it, and its namespace is not merely imported.
    Document,
    /// It has structure, and no other namespace builds on its own. It may travel alone, or be a part.
    Record,
    Part,
}

/// The rank of each global element, by its number.
pub(super) fn payload_ranks(components: &Components) -> Vec<PayloadRank> {
    let names = &components.names;
    let globals = components.globals.iter();
    let namespace_of_file: HashMap<_, _> =
        globals.filter_map(|((_, name), (_, origin))| Some((origin.as_ref()?.file, names.namespace(*name)))).collect();
    let (mut referred_to, mut libraries) = (HashSet::new(), HashSet::new());
    for particle in components.groups.iter().flat_map(|group| &group.particles) {
        let Term::Element(head) = particle.term else { continue };
        let namespace = names.namespace(components[head].name);
        let user = particle.origin.and_then(|origin| namespace_of_file.get(&origin.file));
        if components[head].is_global && user.is_some_and(|user| *user != namespace) {
            libraries.insert(namespace);
        }
        if referred_to.insert(head) {
            referred_to.extend(&components[head].substitutes);
        }
    }
    let rank = |element: ElementId| {
        let (namespace, type_id) = (names.namespace(components[element].name), components[element].type_id);
        let is_main = components.sources.main_namespaces.contains(&namespace)
            || !components.imported_namespaces.contains(&namespace);
        if is_main && !referred_to.contains(&element) {
            PayloadRank::Document
        } else if !matches!(components.content(type_id), Content::Simple(_))
            && (is_main || !libraries.contains(&namespace))
        {
            PayloadRank::Record
        } else {
            PayloadRank::Part
        }
    };
    components.global_elements().map(rank).collect()
}
