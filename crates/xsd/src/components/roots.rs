//! Which global elements are the roots of documents. Any of them may be, and a schema does not say which are meant.

use std::cmp::Reverse;

use xmlproof_diagnostics::wording::{near_miss, one_of, quote};
use xmlproof_diagnostics::{Code, Diagnostic, Location};
use xmlproof_xml::split_qname;

use super::{Components, ElementId, Term, TypeGraph};

/// Only so many candidates are weighed, since each takes a walk over the schema.
const WEIGHED: usize = 64;

impl Components {
    /// Every element that a valid document can start with, in the order written: those in the namespace of a main
    /// file, and then the others.
    pub fn possible_roots(&self) -> Vec<ElementId> {
        let concrete = self.global_elements().filter(|&element| !self[element].is_abstract);
        let (mut own, imported): (Vec<_>, Vec<_>) = concrete.partition(|&element| self.is_in_main_namespace(element));
        own.extend(imported);
        own
    }

    /// The possible roots of the main namespace, or all of them if it has none.
    pub fn own_roots(&self) -> Vec<ElementId> {
        let mut roots = self.possible_roots();
        if roots.first().is_some_and(|&first| self.is_in_main_namespace(first)) {
            roots.retain(|&element| self.is_in_main_namespace(element));
        }
        roots
    }

    /// Those of [`Self::own_roots`] that stand inside nothing but themselves, also not as substitutes; or all of them
    /// if each stands inside something.
    pub fn outermost_roots(&self) -> Vec<ElementId> {
        let mut is_used = vec![false; self.elements.len()];
        for particle in self.groups.iter().flat_map(|group| &group.particles) {
            if let Term::Element(element) = particle.term {
                self.stand_ins(element).for_each(|element| is_used[element.index()] = true);
            }
        }
        let mut roots = self.own_roots();
        let unused: Vec<_> = roots.iter().copied().filter(|element| !is_used[element.index()]).collect();
        if unused.is_empty() || unused.len() == roots.len() {
            return roots;
        }
        let types = TypeGraph::new(self);
        let reached = types.reached(&unused);
        let holds_itself = |root: ElementId| {
            types.search(&[root], &|inner| !self[inner].is_global, &mut |term| term == Term::Element(root))
        };
        roots.retain(|&root| !is_used[root.index()] || (!reached.contains(&root) && holds_itself(root)));
        roots
    }

    /// Those of [`Self::outermost_roots`] that a main file declares, if any does. The one that can
    /// hold the most different elements comes first.
    pub fn likely_roots(&self) -> Vec<ElementId> {
        let (mut roots, is_in_entry) =
            (self.outermost_roots(), |root: &ElementId| self.sources.files[self[*root].origin.file as usize].is_main);
        if roots.iter().any(is_in_entry) {
            roots.retain(is_in_entry);
        }
        if roots.len() > 1 {
            let types = TypeGraph::new(self);
            let weigh = |&root: &ElementId| (Reverse(types.reached(&[root]).len()), root);
            let mut weighed: Vec<_> = roots.iter().take(WEIGHED).map(weigh).collect();
            tiny_sort::stable::sort_by_key(&mut weighed, |(reach, _)| *reach);
            roots.iter_mut().zip(weighed).for_each(|(place, (_, root))| *place = root);
        }
        roots
    }

    /// The global element that a user calls `name`, `prefix:name` or `{namespace}name`. It may be abstract.
    ///
    /// # Errors
    /// There is none. The error has the caller's `code` and `place`, and says what was probably meant.
    pub fn root_named(&self, name: &str, code: Code, place: &Location) -> Result<ElementId, Box<Diagnostic>> {
        let (uri, local) = name.strip_prefix('{').and_then(|rest| rest.split_once('}')).unzip();
        let (prefix, local) = split_qname(local.unwrap_or(name));
        let spelling = |element: ElementId| self.names.local(self[element].name);
        let namespace = |element: ElementId| self.names.namespace(self[element].name);
        let namesakes = self.global_elements().filter(|&element| {
            spelling(element) == local && uri.is_none_or(|uri| self.names.uri(namespace(element)) == uri)
        });
        let rank = |&element: &ElementId| {
            (self.names.usual_prefix(namespace(element)) != Some(prefix), !self.is_in_main_namespace(element))
        };
        namesakes.min_by_key(rank).ok_or_else(|| {
            let help = match near_miss(local, self.possible_roots().into_iter().map(spelling), |name| name) {
                Some(meant) => Some(format!("did you mean {}?", quote(meant))),
                None => Some(one_of(self.likely_roots().into_iter().map(spelling).map(quote)))
                    .filter(|roots| !roots.is_empty())
                    .map(|roots| format!("choose {roots}")),
            };
            let message = format!("the schema has no global element {}", quote(name));
            Diagnostic { help, ..Diagnostic::error(code, message, place.clone()) }.into()
        })
    }

    fn is_in_main_namespace(&self, element: ElementId) -> bool {
        self.sources.main_namespaces.contains(&self.names.namespace(self[element].name))
    }
}
