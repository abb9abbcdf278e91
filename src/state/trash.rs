//! The files of a workspace that were deleted or replaced. They are saved with it until the user empties the trash.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Files, Workspace};

/// How files came to be in the trash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DiscardReason {
    /// The user deleted them.
    Deleted,
    /// Other files, or another text, took their place.
    Replaced,
}

/// What one action put in the trash.
#[derive(Clone, Debug, PartialEq)]
pub struct Discarded {
    /// Higher for each later one.
    pub id: u32,
    /// What happened to them.
    pub fate: DiscardReason,
    /// The files, under the paths that they had.
    pub files: Files,
}

impl Discarded {
    /// The path of the only file, or else of the folder that held them all, which is empty for the top.
    pub fn place(&self) -> &str {
        let mut paths = self.files.iter().map(|(path, _)| path);
        let mut place = paths.next().unwrap_or_default();
        for path in paths {
            while !place.is_empty() && !super::is_within(path, place) {
                place = place.rsplit_once('/').map_or("", |(folder, _)| folder);
            }
        }
        place
    }
}

/// The oldest come first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trash(Rc<Vec<Discarded>>);

impl Trash {
    /// All that it holds.
    pub fn items(&self) -> &[Discarded] {
        &self.0
    }

    /// Keeps `files`, unless they hold nothing, and returns the id to restore them by.
    pub(super) fn keep(&mut self, fate: DiscardReason, files: Files) -> Option<u32> {
        let files = files.filtered(|_, file| fate == DiscardReason::Deleted || file.size() > 0);
        let id = self.0.last().map_or(1, |last| last.id + 1);
        (!files.is_empty()).then(|| {
            // Undo and redo would otherwise add the same two texts again and again.
            Rc::make_mut(&mut self.0).retain(|earlier| earlier.files != files);
            self.insert(Discarded { id, fate, files });
            id
        })
    }

    pub(super) fn insert(&mut self, item: Discarded) {
        self.take(item.id);
        let items = Rc::make_mut(&mut self.0);
        items.insert(items.partition_point(|earlier| earlier.id < item.id), item);
    }

    pub(super) fn take(&mut self, id: u32) -> Option<Discarded> {
        let index = self.0.iter().position(|item| item.id == id)?;
        Some(Rc::make_mut(&mut self.0).remove(index))
    }
}

impl Workspace {
    /// Puts files of the trash back under their paths. What is there now goes to the trash in their place.
    pub fn restore(&mut self, id: u32) {
        if let Some(item) = self.trash.items().iter().find(|item| item.id == id).cloned() {
            // It stays until then, so that its id is not given again.
            self.add(&item.files);
            self.trash.take(id);
        }
    }
}
