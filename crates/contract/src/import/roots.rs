//! Which elements become schemas, and whether their names can be trusted to mark records.

use hashbrown::{HashMap, HashSet};
use xmlproof_diagnostics::wording::{near_miss, quote};
use xmlproof_diagnostics::{Diagnostic, Location, Range, Setting};
use xmlproof_xsd::components::{Components, Content, ElementId, Term, TypeGraph, TypeId};

use crate::codes::{IMPORT_AMBIGUOUS_ROOT, IMPORT_NO_ROOT};

/// The start of the schema's main file.
pub(super) fn entry(components: &Components) -> Location {
    components.sources.main_file().map(|file| Location::new(file.path.clone(), Range::default())).unwrap_or_default()
}

/// The global elements that stand inside nothing but themselves.
pub(super) fn outermost(components: &Components) -> Result<Vec<ElementId>, Box<Diagnostic>> {
    Some(components.outermost_roots()).filter(|roots| !roots.is_empty()).ok_or_else(|| {
        let error = Diagnostic::error(IMPORT_NO_ROOT, "the schema declares no global element", entry(components));
        error.with_help("a contract needs an `xs:element` at the top level that is not abstract").into()
    })
}

/// The outermost elements, and the substitutes that nothing refers to by name, as datacontract-cli has them.
pub(super) fn with_substitutes(components: &Components, outermost: &[ElementId]) -> Vec<ElementId> {
    let particles = components.group_ids().flat_map(|group| &components[group].particles);
    let named: HashSet<_> = particles
        .filter_map(|particle| if let Term::Element(element) = particle.term { Some(element) } else { None })
        .collect();
    let outermost: HashSet<_> = outermost.iter().collect();
    components.own_roots().into_iter().filter(|root| outermost.contains(root) || !named.contains(root)).collect()
}

/// The local elements that repeat and have children, and whose names stand for one type only.
pub(super) fn repeating(components: &Components) -> Vec<ElementId> {
    let mut types = HashMap::new();
    for element in components.element_ids().map(|element| &components[element]) {
        let only = types.entry(element.name).or_insert(Some(element.type_id));
        only.take_if(|only| *only != element.type_id);
    }
    let has_children = |id: TypeId| id != TypeId::ANY && matches!(components.content(id), Content::Elements(_));
    let particles =
        components.group_ids().flat_map(|group| &components[group].particles).filter(|one| one.occurs.max > 1);
    let elements =
        particles.filter_map(|particle| if let Term::Element(element) = particle.term { Some(element) } else { None });
    elements
        .filter(|&one| !components[one].is_global && types[&components[one].name].is_some_and(has_children))
        .collect()
}

/// The elements called `name`: the global one of each main schema, or else a local one.
pub(super) fn named(types: &TypeGraph, name: &str) -> Result<Vec<ElementId>, Box<Diagnostic>> {
    let components = types.components;
    let local_name = |element: ElementId| components.names.local(components[element].name);
    let own: Vec<_> = components.own_roots().into_iter().filter(|&root| local_name(root) == name).collect();
    let mut unknown = match components.root_named(name, IMPORT_NO_ROOT, &entry(components)) {
        Ok(global) => return Ok(if own.is_empty() { vec![global] } else { own }),
        Err(error) => error,
    };
    // One that occurs only inside another of its name is part of that record.
    let mut found = Vec::new();
    types.search(&components.possible_roots(), &|element| local_name(element) != name, &mut |term| {
        found.extend(if let Term::Element(one) = term {
            Some(one).filter(|&one| local_name(one) == name)
        } else {
            None
        });
        false
    });
    tiny_sort::stable::sort_by_key(&mut found, |&element| {
        (!components[element].is_nillable, components[element].origin)
    });
    // Schemas of one name are told apart by their namespace, and by nothing else.
    let mut roots = Vec::<ElementId>::new();
    for element in found {
        match roots.iter().find(|&&root| components[root].name == components[element].name) {
            None => roots.push(element),
            Some(&root) if root == element || is_alike(components, root, element) => {}
            Some(&root) => return Err(ambiguous(components, name, [root, element])),
        }
    }
    if roots.is_empty() {
        unknown.message = format!("the schema has no element {}", quote(name));
        let meant =
            near_miss(name, components.element_ids().map(local_name), |name| name).filter(|meant| *meant != name);
        unknown.help = meant.map(|meant| format!("did you mean {}?", quote(meant))).or(unknown.help);
        return Err(unknown);
    }
    Ok(roots)
}

fn ambiguous(components: &Components, name: &str, [one, other]: [ElementId; 2]) -> Box<Diagnostic> {
    let place = |element: ElementId| components.sources.location(components[element].origin);
    let message =
        format!("the schema declares {} with different types, and records are found by name alone", quote(name));
    Diagnostic::error(IMPORT_AMBIGUOUS_ROOT, message, place(one))
        .with_related("it is declared here too", place(other))
        .with_help("choose an element around it as the root")
        .with_setting(Setting::Root)
        .into()
}

/// Whether each valid `other` is a valid `root` too.
fn is_alike(components: &Components, root: ElementId, other: ElementId) -> bool {
    let (root, other) = (&components[root], &components[other]);
    root.type_id == other.type_id
        && root.is_nillable >= other.is_nillable
        && root.value.is_none()
        && other.value.is_none()
}

/// Whether something inside `root` can have its name without being like it, and so must not count as a record.
pub(super) fn has_different_namesake(types: &TypeGraph, root: ElementId) -> bool {
    let components = types.components;
    let local_name = |element: ElementId| components.names.local(components[element].name);
    types.search(&[root], &|_| true, &mut |term| match term {
        Term::Element(element) => {
            element != root && local_name(element) == local_name(root) && !is_alike(components, root, element)
        }
        Term::Wildcard(_) | Term::Group(_) => true,
    })
}
