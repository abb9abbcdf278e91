//! What the documents and the contract have that the other lacks: files without records, and properties without values.
//!
//! Either would otherwise pass every check by having nothing to check.

use hashbrown::{HashMap, HashSet};
use xmlproof_diagnostics::wording::{near_miss, one_of};
use xmlproof_diagnostics::{Location, Span};
use xmlproof_xml::Context;

use crate::records::{FieldId, Layout};
use crate::report::Offender;

/// The most names that are remembered of one object, or of what lies around the records.
const NAMES_KEPT: usize = 500;

/// The most properties that the note on those without values names.
const ABSENT_NAMED: usize = 4;

/// What a document has outside its records.
#[derive(Default)]
struct Wrapper {
    /// The name of its root element, unless that is a record.
    root: Option<Offender>,
    /// The names of its elements, and of those among them that hold text.
    names: [HashSet<String>; 2],
}

#[derive(Default)]
pub(super) struct Coverage {
    current: Wrapper,
    /// By the name of the root: all that the documents with records have around them.
    usual: HashMap<String, [HashSet<String>; 2]>,
    without_records: Vec<Wrapper>,
    /// By object: the names in it that fill no field.
    undeclared: Vec<HashSet<String>>,
}

fn remember(names: &mut HashSet<String>, name: &str) {
    if names.len() < NAMES_KEPT && !names.contains(name) {
        names.insert(name.into());
    }
}

impl Coverage {
    pub fn outside_records(&mut self, name: &str, has_text: bool, context: &Context<'_>) {
        if let Some(root) = context.current().filter(|_| self.current.root.is_none()) {
            let location = Location::new(context.file().clone(), root.name_range());
            self.current.root = Some(Offender { location, value: Some(name.into()) });
        }
        remember(&mut self.current.names[usize::from(has_text)], name);
    }

    pub fn undeclared(&mut self, object: FieldId, name: &str) {
        if self.undeclared.len() <= object {
            self.undeclared.resize_with(object + 1, HashSet::new);
        }
        remember(&mut self.undeclared[object], name);
    }

    /// Ends a document. `has_records` is `None` if it could not be read.
    pub fn end_document(&mut self, has_records: Option<bool>) {
        let wrapper = std::mem::take(&mut self.current);
        match (has_records, wrapper.root.as_ref().and_then(|root| root.value.as_ref())) {
            (Some(true), Some(root)) => {
                let usual = self.usual.entry_ref(root).or_default();
                usual
                    .iter_mut()
                    .zip(&wrapper.names)
                    .for_each(|(usual, names)| names.iter().for_each(|name| remember(usual, name)));
            }
            (Some(false), Some(_)) => self.without_records.push(wrapper),
            _ => {}
        }
    }

    /// The root of each document without records, unless it has only what the others have around theirs.
    pub fn documents_without_records(&self) -> Vec<Offender> {
        let is_empty_wrapper = |wrapper: &Wrapper| {
            let usual = wrapper.root.as_ref().and_then(|root| self.usual.get(root.value.as_ref()?));
            usual.is_some_and(|usual| wrapper.names.iter().zip(usual).all(|(names, usual)| names.is_subset(usual)))
        };
        let strangers = self.without_records.iter().filter(|wrapper| !is_empty_wrapper(wrapper));
        let mut seen = HashSet::new();
        // A path with `{model}` may lead to one file several times.
        strangers
            .filter_map(|wrapper| wrapper.root.clone())
            .filter(|root| seen.insert(root.location.file.clone()))
            .collect()
    }

    /// A note for each property that no record has but that some name nearly matches, and one for all the others.
    ///
    /// `occurs` says which fields the records have.
    pub fn notes(&self, layout: &Layout, occurs: &[bool]) -> Vec<(String, Span)> {
        let occurs = |id: FieldId| occurs.get(id) == Some(&true);
        let shared: HashSet<_> = layout.expansions.iter().flat_map(|made| made.children.iter().flatten()).collect();
        let (mut notes, mut absent) = (Vec::new(), Vec::new());
        for (id, field) in layout.fields.iter().enumerate().filter(|(id, _)| !occurs(*id)) {
            let Some(parent) = field.parent.filter(|&parent| occurs(parent)) else { continue };
            let path = format!("{}.{}", layout[layout.schemas[field.schema]].label, layout.path(id));
            let mut names: Vec<_> = self.undeclared.get(parent).into_iter().flatten().collect();
            tiny_sort::stable::sort(&mut names);
            match near_miss(field.physical_name.trim_start_matches('@'), names, |name| name) {
                Some(name) => notes.push((format!("No record has {path}, but some have '{name}' there."), field.span)),
                // Most properties of a shared type are meant for its other uses.
                None if shared.contains(&id) => {}
                None => absent.push((path, field.span)),
            }
        }
        let more = Some(absent.len().saturating_sub(ABSENT_NAMED)).filter(|more| *more > 0);
        let named = absent.iter().take(ABSENT_NAMED).map(|(path, _)| path.clone());
        let paths = one_of(named.chain(more.map(|more| format!("{more} more"))));
        notes.extend(absent.first().map(|&(_, rule)| (format!("No record has {paths}."), rule)));
        notes
    }
}
