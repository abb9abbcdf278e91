//! Keeps the open workspace saved, and in step with the other tabs that have it open.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::Store;
use crate::browser::{address, storage};
use crate::state::{Files, Stored, Workspace};

/// What follows the `#` once a link has been edited, and so no longer says what the page shows.
pub(super) const EDITED_LINK: &str = "copy";

/// Whether the open workspace is safe.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Saving {
    /// It is a link that has not been edited.
    NotNeeded,
    /// A change is being written.
    Pending,
    /// Every change is stored.
    Saved,
    /// It was deleted in another tab. Its next change brings it back.
    Deleted,
    /// Why a change, to this workspace or to one that was open before, was not stored.
    Failed(String),
}

/// How much of a workspace is in storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kept {
    /// Nothing: it is new, or a link.
    NotYet,
    /// All, as far as the writes so far have worked.
    Stored,
    /// It is in the trash, or gone from there too.
    Deleted,
}

pub(super) struct Saver {
    store: Store,
    redraw: UseForceUpdateHandle,
    /// The workspace as it was opened or last sent to storage.
    baseline: RefCell<Rc<Workspace>>,
    kept: Cell<Kept>,
    is_from_link: Cell<bool>,
    /// Why the last write failed. Each write also tries all that failed before it.
    failure: RefCell<Option<String>>,
    writes: Cell<u32>,
    /// The streamed files of the workspaces that were open before, which storage does not hold.
    streamed: RefCell<Vec<(Rc<str>, Files)>>,
}

impl Saver {
    pub fn is_from_link(&self) -> bool {
        self.is_from_link.get()
    }

    pub fn saving(&self) -> Saving {
        match (self.failure.borrow().clone(), self.kept.get()) {
            (Some(reason), _) => Saving::Failed(reason),
            _ if self.writes.get() > 0 || self.needs_saving(&self.store.latest()) => Saving::Pending,
            (None, Kept::NotYet) => Saving::NotNeeded,
            (None, Kept::Stored) => Saving::Saved,
            (None, Kept::Deleted) => Saving::Deleted,
        }
    }

    /// Saves the open workspace, or deletes it if it holds nothing of the user's, and opens `workspace`.
    pub fn switch(self: &Rc<Self>, mut workspace: Workspace, kept: Kept, is_from_link: bool) {
        self.save();
        let left = self.store.latest();
        self.streamed.borrow_mut().push((left.id.clone(), left.files.filtered(|_, file| file.is_streamed())));
        for (_, files) in self.streamed.borrow_mut().extract_if(.., |(id, _)| *id == workspace.id) {
            workspace.files.fill_from(&files);
        }
        if self.kept.get() == Kept::Stored && left.id != workspace.id && !is_from_link && left.is_disposable() {
            spawn_local(async move { drop(storage::remove(&left.id).await) });
        }
        self.store.replace(workspace);
        self.baseline.replace(self.store.latest());
        self.kept.set(kept);
        self.is_from_link.set(is_from_link);
        self.save();
        self.retry();
    }

    /// Makes a change that is none of the user's, and so no reason to save a link.
    pub fn amend(&self, change: impl Fn(&mut Workspace)) {
        if self.kept.get() == Kept::NotYet {
            change(Rc::make_mut(&mut self.baseline.borrow_mut()));
        }
        self.store.update(change);
    }

    /// Writes what could not be written before.
    pub fn retry(self: &Rc<Self>) {
        self.follow(storage::flush());
    }

    fn needs_saving(&self, workspace: &Workspace) -> bool {
        let baseline = self.baseline.borrow();
        match self.kept.get() {
            Kept::Stored => workspace.is_edit_of(&baseline) || workspace.view != baseline.view,
            Kept::NotYet if !self.is_from_link() => !workspace.id.is_empty(),
            Kept::NotYet | Kept::Deleted => workspace.is_edit_of(&baseline),
        }
    }

    fn save(self: &Rc<Self>) {
        if self.needs_saving(&self.store.latest()) {
            self.save_now();
        }
    }

    /// Saves the open workspace even if it has not changed.
    pub fn save_now(self: &Rc<Self>) {
        let kept = self.kept.replace(Kept::Stored);
        if kept == Kept::NotYet && self.is_from_link() {
            let opened = self.baseline.borrow().view.name.clone();
            self.store.update(|workspace| workspace.name_as_copy_of(&opened));
        }
        let workspace = self.store.latest();
        let baseline = self.baseline.replace(workspace.clone());
        let mut change = Stored::change(&workspace, &baseline, js_sys::Date::now());
        if kept != Kept::Stored {
            change = change.with_all_of(&workspace);
        }
        self.follow(storage::save(&change));
        if !address::is_ahead() {
            address::replace(if self.is_from_link() { EDITED_LINK } else { "" }, &workspace.id);
        }
    }

    fn follow(self: &Rc<Self>, write: impl Future<Output = Result<(), String>> + 'static) {
        self.writes.update(|writes| writes + 1);
        let saver = self.clone();
        spawn_local(async move {
            let result = write.await;
            saver.writes.update(|writes| writes - 1);
            saver.failure.replace(result.err());
            saver.redraw.force_update();
        });
    }

    fn hear_change(self: &Rc<Self>, change: &Stored) {
        self.save();
        if !self.store.update(|workspace| change.apply(workspace)) {
            return;
        }
        // Storage now has the other tab's view. Where that lacks a change made here meanwhile, this one is saved again.
        let merged = self.store.latest();
        let view = change.head.view().looking_like(&merged.view);
        self.baseline.replace(Rc::new(Workspace { view, ..(*merged).clone() }));
        self.kept.set(if change.head.is_deleted { Kept::Deleted } else { Kept::Stored });
        self.save();
        self.redraw.force_update();
    }

    fn hear_removal(self: &Rc<Self>, id: &str) {
        if *self.store.latest().id != *id {
            return;
        }
        // The other tab has only left an untouched example, unless it has emptied the trash.
        if self.kept.replace(Kept::Deleted) == Kept::Stored {
            self.save_now();
        }
    }
}

/// Saves each change to the workspace of `store`.
#[hook]
pub(super) fn use_saver(store: &Store) -> Rc<Saver> {
    let redraw = use_force_update();
    let saver = use_memo((), |()| Saver {
        store: store.clone(),
        redraw,
        baseline: RefCell::default(),
        kept: Cell::new(Kept::NotYet),
        is_from_link: Cell::new(false),
        failure: RefCell::default(),
        writes: Cell::new(0),
        streamed: RefCell::default(),
    });
    let [changed, removed, unsaved, edited] = [(); 4].map(|()| saver.clone());
    use_effect_with((), move |()| {
        storage::watch(
            move |change| changed.hear_change(&change),
            move |id| removed.hear_removal(&id),
            move || unsaved.retry(),
        );
    });
    use_effect_with(store.clone(), move |_| edited.save());
    saver
}
