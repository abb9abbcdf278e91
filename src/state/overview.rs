//! All the documents of a workspace at a glance: totals, the causes of their problems, and the way to the next.

use std::collections::BTreeMap;

use xmlproof_diagnostics::Location;
use xmlproof_diagnostics::wording::count;
use xmlproof_protocol::Kind;
use xmlproof_protocol::survey::Mark;
use xmlproof_protocol::validate::Outcome;

use super::summary::COULD_NOT_CHECK;
use super::{Files, Workspace};

/// The problems in any document that break one rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// The message of the first.
    pub message: String,
    /// How many there are.
    pub count: u64,
    /// Each document that has them, with the place of its first.
    pub places: Vec<(String, Location)>,
}

/// What the surveys found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overview {
    marks: BTreeMap<String, Mark>,
    /// The paths of the documents that have a mark, in order.
    documents: Vec<String>,
    /// How many more documents have no mark, as their check is running or was cancelled.
    pending: u64,
}

impl Overview {
    /// The overview of `files`, of which `pending` documents are missing from `marks`.
    pub fn new(files: &Files, marks: impl IntoIterator<Item = Mark>, pending: u64) -> Self {
        let mut overview = Self { pending, ..Self::default() };
        marks.into_iter().for_each(|mark| drop(overview.marks.insert(mark.path.clone(), mark)));
        overview.documents =
            files.paths(Kind::Document).filter(|path| overview.mark(path).is_some()).map(Into::into).collect();
        overview
    }

    /// What was found in the file at `path`.
    pub fn mark(&self, path: &str) -> Option<&Mark> {
        self.marks.get(path)
    }

    /// How many documents there are.
    pub fn total(&self) -> u64 {
        self.documents.len() as u64 + self.pending
    }

    /// The marks of the documents that are not valid.
    fn failing(&self) -> impl Iterator<Item = &Mark> {
        self.document_marks().filter(|mark| mark.outcome != Outcome::Valid)
    }

    /// How many documents are not valid, in a few words, unless all are.
    pub fn shortfall(&self) -> Option<String> {
        let (failing, invalid) =
            (self.failing().count(), self.failing().filter(|mark| mark.outcome == Outcome::Invalid).count());
        let what = match invalid {
            0 => "not checked",
            _ if invalid == failing => "invalid",
            _ => "invalid or not checked",
        };
        (failing > 0).then(|| format!("{failing} of {} {what}", self.total()))
    }

    /// The outcome of them all, with its title and reason.
    pub fn verdict(&self) -> (Outcome, &'static str, String) {
        let with = |outcome| self.document_marks().filter(|mark| mark.outcome == outcome).count() as u64;
        let (valid, invalid) = (with(Outcome::Valid), with(Outcome::Invalid));
        let in_part = self.document_marks().filter(|mark| mark.unchecked_count > 0).count() as u64;
        let others = self.total() - valid - invalid;
        let parts = [(valid, "valid"), (invalid, "invalid"), (others, "not checked"), (in_part, "checked in part")];
        let parts: Vec<_> =
            parts.iter().filter(|part| part.0 > 0).map(|(number, what)| format!("{number} {what}")).collect();
        let reason = format!("{}: {}", count(self.total(), "document"), parts.join(", "));
        match (invalid, others) {
            (0, 0) if valid > 0 => (Outcome::Valid, "Valid", reason),
            (0, _) => (Outcome::Unchecked, COULD_NOT_CHECK, reason),
            _ => (Outcome::Invalid, "Invalid", reason),
        }
    }

    /// The causes, those in the most documents first.
    pub fn groups(&self) -> Vec<Group> {
        let mut groups = BTreeMap::<&str, Group>::new();
        for (mark, cause) in self.document_marks().flat_map(|mark| mark.causes.iter().map(move |cause| (mark, cause))) {
            let new = || Group { message: cause.message.clone(), count: 0, places: Vec::new() };
            let group = groups.entry(&cause.key).or_insert_with(new);
            group.count += cause.count;
            group.places.push((mark.path.clone(), cause.location.clone()));
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort_by_key(|group| std::cmp::Reverse((group.places.len(), group.count)));
        groups
    }

    /// Shows the first failing document after the shown one, or else the first of all, at its first problem.
    pub fn show_next_failing(&self, workspace: &mut Workspace) {
        let shown = workspace.shown(Kind::Document).unwrap_or_default();
        let Some(next) = self.failing().find(|mark| *mark.path > *shown).or_else(|| self.failing().next()) else {
            return;
        };
        workspace.open(&next.path);
    }

    fn document_marks(&self) -> impl Iterator<Item = &Mark> {
        self.documents.iter().filter_map(|path| self.mark(path))
    }
}
