//! Which workspace is open, and keeping it saved.
//!
//! Links and examples open as workspaces of their own, so nothing that the user has made is ever overwritten. A link
//! is saved only once it is edited, and the plain address goes on opening the user's own work.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{Notice, Store, use_window_event};
use crate::browser::{address, preference, set_preference, storage};
use crate::state::examples::EXAMPLES;
use crate::state::{Files, Stored, Workspace, link};

/// The preference that names the workspace of the plain address.
const HOME: &str = "workspace";
/// The id of the first workspace. It is fixed, so that two tabs opened on a first visit share it.
const FIRST_ID: &str = "first";
/// What follows the `#` once a link has been edited, and so no longer says what the page shows.
const EDITED_LINK: &str = "copy";

/// Whether the open workspace is safe.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Saving {
    /// It is a link that has not been edited, or nothing is open yet.
    #[default]
    NotNeeded,
    /// A change is being written.
    Pending,
    /// Every change is stored.
    Saved,
    /// Why the last change was not stored.
    Failed(String),
}

#[derive(Default)]
struct Tracked {
    /// The workspace as it was opened or last sent to storage.
    baseline: RefCell<Rc<Workspace>>,
    is_stored: Cell<bool>,
    is_from_link: Cell<bool>,
    saving: RefCell<Saving>,
    writes: Cell<u32>,
}

impl Tracked {
    fn needs_saving(&self, workspace: &Workspace) -> bool {
        let baseline = self.baseline.borrow();
        let is_edited = workspace.files != baseline.files || workspace.view.options != baseline.view.options;
        match (self.is_stored.get(), self.is_from_link.get()) {
            (true, _) => is_edited || workspace.view != baseline.view,
            (false, true) => is_edited,
            (false, false) => !workspace.id.is_empty(),
        }
    }
}

/// The way to the user's workspaces.
#[derive(Clone)]
pub struct Library {
    /// Whether the open workspace is safe.
    pub saving: Saving,
    /// Whether the open workspace came from a link.
    pub is_from_link: bool,
    store: Store,
    tracked: Rc<Tracked>,
    redraw: UseForceUpdateHandle,
}

impl PartialEq for Library {
    fn eq(&self, other: &Self) -> bool {
        (&self.saving, self.is_from_link) == (&other.saving, other.is_from_link)
    }
}

impl Library {
    /// Opens `workspace` as a new one of the user's own.
    pub fn start(&self, workspace: Workspace) {
        let id = new_id();
        set_preference(HOME, &id);
        self.switch(Workspace { id, ..workspace }, false, false);
    }

    /// Opens a saved workspace.
    pub async fn open(&self, id: &str) {
        if let Some(workspace) = self.load(id).await {
            set_preference(HOME, id);
            address::replace("", id);
            self.switch(workspace, true, false);
        }
    }

    /// Opens the workspace of the plain address: the last one that the user chose, or else the first example.
    pub async fn open_home(&self) {
        let id = preference(HOME).unwrap_or_else(|| FIRST_ID.to_owned());
        match storage::load(&id).await {
            Ok(None) => self.switch(Workspace { id: id.into(), ..EXAMPLES[0].workspace() }, false, false),
            loaded => match loaded.ok().flatten().and_then(Stored::into_workspace) {
                Some(workspace) => self.switch(workspace, true, false),
                // What cannot be read must not be written over.
                None => self.switch(Workspace { id: new_id(), ..EXAMPLES[0].workspace() }, false, false),
            },
        }
        address::replace("", &self.store.latest().id);
    }

    async fn follow_address(&self) {
        let fragment = address::fragment();
        let is_edited_link = fragment == EDITED_LINK;
        if let Some(id) = address::workspace()
            && let Some(workspace) = self.load(&id).await
        {
            return self.switch(workspace, true, is_edited_link);
        }
        if !fragment.is_empty() && !is_edited_link {
            match link::decode(&fragment) {
                Ok(workspace) => return self.switch(Workspace { id: new_id(), ..workspace }, false, true),
                Err(error) => self.store.notify(Notice::failed(error.to_string())),
            }
        }
        self.open_home().await;
    }

    async fn load(&self, id: &str) -> Option<Workspace> {
        let workspace = storage::load(id).await.ok()??.into_workspace();
        if workspace.is_none() {
            self.store
                .notify(Notice::failed("A newer version of xmlproof saved that workspace. Reload the page to get it."));
        }
        workspace
    }

    fn switch(&self, workspace: Workspace, is_stored: bool, is_from_link: bool) {
        self.save();
        let (left, tracked) = (self.store.latest(), &self.tracked);
        if tracked.is_stored.get() && left.id != workspace.id && !is_from_link && left.is_disposable() {
            spawn_local(async move { drop(storage::remove(&left.id).await) });
        }
        self.store.replace(workspace);
        tracked.baseline.replace(self.store.latest());
        tracked.is_stored.set(is_stored);
        tracked.is_from_link.set(is_from_link);
        self.report(if is_stored { Saving::Saved } else { Saving::NotNeeded });
        self.save();
    }

    fn save(&self) {
        let (workspace, tracked) = (self.store.latest(), &self.tracked);
        if !tracked.needs_saving(&workspace) {
            return;
        }
        let baseline = tracked.baseline.replace(workspace.clone());
        let saved = if tracked.is_stored.replace(true) { baseline.files.clone() } else { Files::default() };
        let written = storage::save(&Stored::change(&workspace, &saved, js_sys::Date::now()));
        address::replace(if tracked.is_from_link.get() { EDITED_LINK } else { "" }, &workspace.id);

        tracked.writes.update(|writes| writes + 1);
        let library = self.clone();
        spawn_local(async move {
            let result = written.await;
            library.tracked.writes.update(|writes| writes - 1);
            library.report(result.map_or_else(Saving::Failed, |()| Saving::Saved));
        });
    }

    fn report(&self, saving: Saving) {
        self.tracked.saving.replace(saving);
        self.redraw.force_update();
    }

    fn follow_other_tabs(&self) {
        let (changed, removed) = (self.clone(), self.clone());
        storage::watch(
            move |change| {
                changed.save();
                if changed.store.update(|workspace| change.apply(workspace)) {
                    changed.tracked.baseline.replace(changed.store.latest());
                }
            },
            // What is still open here is saved whole again at its next change.
            move |id| removed.tracked.is_stored.update(|is_stored| is_stored && *removed.store.latest().id != id),
        );
    }
}

fn new_id() -> Rc<str> {
    format!("{:x}-{:x}", js_sys::Date::now() as u64, (js_sys::Math::random() * f64::from(u32::MAX)) as u32).into()
}

/// Opens the workspace that the address asks for, and saves each change to it.
#[hook]
pub fn use_library(store: &Store) -> Library {
    let (tracked, redraw) = (use_memo((), |()| Tracked::default()), use_force_update());
    let saving = match tracked.saving.borrow().clone() {
        failed @ Saving::Failed(_) => failed,
        _ if tracked.writes.get() > 0 || tracked.needs_saving(store) => Saving::Pending,
        settled => settled,
    };
    let library = Library { saving, is_from_link: tracked.is_from_link.get(), store: store.clone(), tracked, redraw };

    let (opened, started, changed) = (library.clone(), library.clone(), library.clone());
    let follow_address = store.spawn(async move |_, ()| opened.follow_address().await);
    use_window_event("hashchange", follow_address.reform(|_: Event| ()));
    use_effect_with((), move |()| {
        started.follow_other_tabs();
        follow_address.emit(());
    });
    use_effect_with(store.clone(), move |_| changed.save());
    library
}
