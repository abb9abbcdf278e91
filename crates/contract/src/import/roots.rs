//! Which global elements become schemas, and what can occur inside them.

use hashbrown::HashSet;
use xmlproof_diagnostics::wording::{near_miss, one_of, quote};
use xmlproof_diagnostics::{Diagnostic, Location, Range};
use xmlproof_xsd::components::{Components, Content, ElementContent, ElementId, Particle, Term, TypeId};

use crate::codes::IMPORT_NO_ROOT;

/// The types of a schema, with the way from each to those derived from it.
pub(super) struct TypeGraph<'a> {
    pub components: &'a Components,
    derived: Vec<Vec<TypeId>>,
}

/// The global elements of the target namespace, and those of imported ones.
pub(super) fn global_elements(components: &Components) -> (Vec<ElementId>, Vec<ElementId>) {
    let target = components.target_namespaces.first();
    components
        .global_elements()
        .partition(|&element| Some(&components.names.namespace(components[element].name)) == target)
}

impl<'a> TypeGraph<'a> {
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

    /// The complex types that derive from `base`, directly or not.
    pub fn descendants(&self, base: TypeId) -> impl Iterator<Item = TypeId> + use<'_> {
        let mut pending = self.derived[base.index()].clone();
        std::iter::from_fn(move || pending.pop().inspect(|next| pending.extend(&self.derived[next.index()])))
    }

    pub fn content(&self, id: TypeId) -> Option<ElementContent> {
        if let Content::Elements(content) = self.components[id].complex()?.content { Some(content) } else { None }
    }

    /// The element and wildcard particles of a type.
    pub fn leaves(&self, id: TypeId) -> impl Iterator<Item = Particle> + use<'a> {
        let components = self.components;
        self.content(id).into_iter().flat_map(move |content| components.leaves(content.particle))
    }

    pub fn local_name(&self, element: ElementId) -> &'a str {
        self.components.names.local(self.components[element].name)
    }

    /// The element called `name`, or else those that nothing but themselves refers to.
    pub fn choose_roots(&self, name: Option<&str>) -> Result<Vec<ElementId>, Box<Diagnostic>> {
        let components = self.components;
        let (own, imported) = global_elements(components);
        if own.is_empty() && imported.is_empty() {
            return Err(self.no_root(
                "the schema declares no global element".into(),
                "a contract needs an `xs:element` at the top level".into(),
            ));
        }
        if let Some(name) = name {
            let all = || own.iter().chain(&imported).copied();
            let expanded = |element: ElementId| {
                format!("{{{}}}{}", components.names.namespace_uri(components[element].name), self.local_name(element))
            };
            let found = all().find(|&element| {
                self.local_name(element) == name || (name.starts_with('{') && expanded(element) == name)
            });
            return found.map(|root| vec![root]).ok_or_else(|| {
                let names = || all().map(|element| self.local_name(element));
                let help = near_miss(name, names(), |name| name).map_or_else(
                    || format!("choose {}", one_of(names().map(quote))),
                    |meant| format!("did you mean `{meant}`?"),
                );
                self.no_root(format!("the schema has no global element {}", quote(name)), help)
            });
        }
        let candidates = if own.is_empty() { imported } else { own };
        let terms = components.group_ids().flat_map(|group| &components[group].particles).map(|particle| particle.term);
        let referred: HashSet<_> =
            terms.filter_map(|term| if let Term::Element(element) = term { Some(element) } else { None }).collect();
        let unreferred: Vec<_> = candidates.iter().copied().filter(|element| !referred.contains(element)).collect();
        if unreferred.is_empty() {
            return Ok(candidates);
        }
        let mut reached = HashSet::new();
        self.search(
            &unreferred,
            |_| true,
            |term| matches!(term, Term::Element(element) if { reached.insert(element); false }),
        );
        let refers_to_itself = |element| {
            self.search(&[element], |inner| !components[inner].is_global, |term| term == Term::Element(element))
        };
        let is_root = |element: &ElementId| {
            !referred.contains(element) || (!reached.contains(element) && refers_to_itself(*element))
        };
        Ok(candidates.into_iter().filter(is_root).collect())
    }

    fn no_root(&self, message: String, help: String) -> Box<Diagnostic> {
        let entry =
            self.components.sources.files.first().map(|file| Location::new(file.path.clone(), Range::default()));
        Box::new(Diagnostic::error(IMPORT_NO_ROOT, message, entry.unwrap_or_default()).with_help(help))
    }

    /// Whether something inside `root` can have its name without being like it, and so must not count as a record.
    pub fn has_impostors(&self, root: ElementId) -> bool {
        let components = self.components;
        let is_alike = |other: ElementId| {
            let (root, other) = (&components[root], &components[other]);
            root.type_id == other.type_id
                && root.is_nillable >= other.is_nillable
                && root.value.is_none()
                && other.value.is_none()
        };
        self.search(
            &[root],
            |_| true,
            |term| match term {
                Term::Element(element) => {
                    element != root && self.local_name(element) == self.local_name(root) && !is_alike(element)
                }
                Term::Wildcard(_) | Term::Group(_) => true,
            },
        )
    }

    /// Whether `is_goal` holds for an element or wildcard inside `starts`, looking only into elements that `enters` accepts.
    fn search(
        &self,
        starts: &[ElementId],
        enters: impl Fn(ElementId) -> bool,
        mut is_goal: impl FnMut(Term) -> bool,
    ) -> bool {
        let components = self.components;
        let types_of = |element: ElementId| {
            let alternatives = components[element].alternatives.iter().map(|alternative| alternative.type_id);
            alternatives.chain([components[element].type_id])
        };
        let (mut pending, mut seen): (Vec<_>, _) =
            (starts.iter().copied().flat_map(types_of).collect(), HashSet::new());
        while let Some(id) = pending.pop() {
            if !seen.insert(id) {
                continue;
            }
            pending.extend(&self.derived[id.index()]);
            let open = self.content(id).and_then(|content| content.open).map(|open| Term::Wildcard(open.wildcard));
            for term in self.leaves(id).map(|particle| particle.term).chain(open) {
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
}
