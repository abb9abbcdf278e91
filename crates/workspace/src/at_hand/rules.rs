//! Finds the rule sets among some files, and which of them are for a document.

use std::io;
use std::sync::Arc;

use xmlproof_protocol::rules::SCHEMATRON_NAMESPACES;
use xmlproof_schematron::Compilation;
use xmlproof_xsd::{have_same_text, normalised};

use crate::outline::Extent;
use crate::{Document, DocumentOutline, ElementName, Rules, Settings, Workspace};

impl Workspace<'_> {
    /// The rule sets that start at any of the files `paths`, in their default phases.
    ///
    /// A file that another includes is no set of its own, and copies count once. A part that nothing includes, such as
    /// a lone pattern, counts only where there is no set, so that its mistake shows.
    pub fn rule_sets_among(&self, paths: &[&str]) -> Vec<Arc<Compilation>> {
        let is_part = |path: &&str| {
            let root = self.files.read(path).ok().and_then(|text| DocumentOutline::root_of(&text));
            let is_named_like_rules = path.to_ascii_lowercase().ends_with(".sch");
            match root {
                Some(root) if SCHEMATRON_NAMESPACES.contains(&&*root.namespace) => root.local != "schema",
                _ => !is_named_like_rules,
            }
        };
        let (parts, wholes): (Vec<&str>, Vec<&str>) = paths.iter().partition(|path| is_part(path));
        let starts = if wholes.is_empty() { parts } else { wholes };
        let rules = starts.into_iter().map(|path| Rules { path: path.into(), phase: None }).collect();
        let mut sets = self.compile_rules(&Settings { rules, ..Settings::default() });
        for index in (0..sets.len()).rev() {
            let set = sets.remove(index);
            let has_it = |other: &Arc<Compilation>| {
                other.files.iter().any(|file| normalised(file) == normalised(&set.files[0]))
                    || self.are_same_rules(&set, other)
            };
            if !sets.iter().any(has_it) {
                sets.insert(index, set);
            }
        }
        sets
    }

    fn are_same_rules(&self, one: &Compilation, other: &Compilation) -> bool {
        let is_same = |(one, other): (&String, &String)| {
            self.files
                .read(one)
                .ok()
                .zip(self.files.read(other).ok())
                .is_some_and(|(one, other)| have_same_text(&one, &other))
        };
        one.files.len() == other.files.len() && one.files.iter().zip(&other.files).all(is_same)
    }

    /// For each of `sets`, whether it is written for `document`: for its root, or for a payload if that is a wrapper.
    pub fn are_rules_for(
        &self,
        sets: &[Arc<Compilation>],
        document: &mut dyn Document,
        settings: &Settings,
    ) -> io::Result<Vec<bool>> {
        let outline = DocumentOutline::read(document, Extent::FirstElements)?;
        let is_for = |set: &Arc<Compilation>| {
            let Some(root) = outline.root() else { return false };
            let knows = |name: &ElementName| set.known_names.has_element(&name.namespace, &name.local);
            // Rules that forget the root's prefix are meant for it, and running them says what is wrong.
            knows(root)
                || set.known_names.has_plain_element(&root.local)
                || ((root.namespace.is_empty() || settings.is_wrapper(root)) && outline.names.iter().any(knows))
        };
        Ok(sets.iter().map(is_for).collect())
    }
}
