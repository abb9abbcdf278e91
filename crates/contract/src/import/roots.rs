//! Which global elements become schemas, and whether their names can be trusted to mark records.

use xmlproof_diagnostics::{Diagnostic, Location, Range};
use xmlproof_xsd::components::{Components, ElementId, Term, TypeGraph};

use crate::codes::IMPORT_NO_ROOT;

/// The element called `name`, or else those that stand inside nothing but themselves.
pub(super) fn choose(components: &Components, name: Option<&str>) -> Result<Vec<ElementId>, Box<Diagnostic>> {
    let entry = components.sources.main_file().map(|file| Location::new(file.path.clone(), Range::default()));
    let entry = entry.unwrap_or_default();
    if let Some(name) = name.filter(|_| components.global_elements().next().is_some()) {
        return Ok(vec![components.root_named(name, IMPORT_NO_ROOT, &entry)?]);
    }
    Some(components.outermost_roots()).filter(|roots| !roots.is_empty()).ok_or_else(|| {
        let error = Diagnostic::error(IMPORT_NO_ROOT, "the schema declares no global element", entry);
        error.with_help("a contract needs an `xs:element` at the top level that is not abstract").into()
    })
}

/// Whether something inside `root` can have its name without being like it, and so must not count as a record.
pub(super) fn has_different_namesake(types: &TypeGraph, root: ElementId) -> bool {
    let components = types.components;
    let local_name = |element: ElementId| components.names.local(components[element].name);
    let is_alike = |other: ElementId| {
        let (root, other) = (&components[root], &components[other]);
        root.type_id == other.type_id
            && root.is_nillable >= other.is_nillable
            && root.value.is_none()
            && other.value.is_none()
    };
    types.search(&[root], &|_| true, &mut |term| match term {
        Term::Element(element) => element != root && local_name(element) == local_name(root) && !is_alike(element),
        Term::Wildcard(_) | Term::Group(_) => true,
    })
}
