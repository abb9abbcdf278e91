//! Which workspace is open: the one that the address asks for, or that the user chooses.
//!
//! Links and examples open as workspaces of their own, so nothing that the user has made is ever overwritten. A link
//! is saved only once it is edited, and the plain address goes on opening the user's own work.

use std::rc::Rc;

use yew::prelude::*;

use super::saver::{EDITED_LINK, Kept, Saver, Saving, use_saver};
use super::{Notice, Store, library, use_window_event};
use crate::browser::{self, address, preference, set_preference, storage};
use crate::state::Workspace;
use crate::state::examples::EXAMPLES;
use crate::state::link::{self, LinkError};

/// The preference that names the workspace of the plain address.
const HOME: &str = "workspace";
/// The id of the first workspace. It is fixed, so that two tabs opened on a first visit share it.
const FIRST_ID: &str = "first";

/// Storage failed, or holds what a later version wrote.
struct Unreadable;

/// The way to the user's workspaces.
#[derive(Clone)]
pub struct Switcher {
    /// Whether the open workspace is safe.
    pub saving: Saving,
    /// Whether the open workspace came from a link.
    pub is_from_link: bool,
    store: Store,
    saver: Rc<Saver>,
}

impl PartialEq for Switcher {
    fn eq(&self, other: &Self) -> bool {
        (&self.saving, self.is_from_link) == (&other.saving, other.is_from_link)
    }
}

impl Switcher {
    /// Opens `workspace` as a new one of the user's own.
    pub fn start(&self, workspace: Workspace) {
        self.choose(Workspace { id: new_id(), ..workspace }, Kept::NotYet);
    }

    /// Opens a saved workspace.
    pub async fn open(&self, id: &str) {
        if let Ok(Some((workspace, kept))) = self.load(id).await {
            self.choose(workspace, kept);
            self.supply_schemas().await;
        }
    }

    /// Leaves a link for the workspace of the plain address.
    pub async fn go_home(&self) {
        let (workspace, kept) = self.home().await;
        self.choose(workspace, kept);
    }

    /// Saves again a workspace that was deleted in another tab.
    pub fn keep(&self) {
        self.saver.save_now();
    }

    /// Writes what could not be written before, as room has been made.
    pub fn retry_saving(&self) {
        self.saver.retry();
    }

    fn choose(&self, workspace: Workspace, kept: Kept) {
        set_preference(HOME, &workspace.id);
        self.saver.switch(workspace, kept, false);
        address::replace("", &self.store.latest().id);
    }

    /// The last workspace that the user chose, or else the first example.
    async fn home(&self) -> (Workspace, Kept) {
        let id = preference(HOME).unwrap_or_else(|| FIRST_ID.to_owned());
        let id = match self.load(&id).await {
            Ok(Some(saved)) => return saved,
            Ok(None) => id.into(),
            // What cannot be read must not be written over.
            Err(Unreadable) => new_id(),
        };
        (Workspace { id, ..EXAMPLES[0].workspace() }, Kept::NotYet)
    }

    async fn follow_address(&self) {
        let fragment = address::fragment();
        let ((workspace, kept), is_from_link, error) = match self.asked_for(&fragment).await {
            Ok(Some((workspace, kept))) => ((workspace, kept), kept == Kept::NotYet || fragment == EDITED_LINK, None),
            found => (self.home().await, false, found.err()),
        };
        // A later `hashchange` will follow the address that the user has gone on to.
        if address::fragment() != fragment {
            return;
        }
        self.saver.switch(workspace, kept, is_from_link);
        match error {
            // The link stays in the address bar, for the newer version to open.
            Some(LinkError::Newer) => return self.store.notify(needs_upgrade(LinkError::Newer.to_string())),
            _ if is_from_link => address::mark_followed(),
            _ => address::replace("", &self.store.latest().id),
        }
        error.into_iter().for_each(|error| self.store.notify(Notice::failed(error.to_string())));
        self.supply_schemas().await;
    }

    /// Takes from the library the schemas that the open link named.
    async fn supply_schemas(&self) {
        let asked = self.store.latest();
        let sets = library::sets_named_by(&self.store, &asked).await;
        if !sets.is_empty() && self.store.latest().id == asked.id {
            self.saver.amend(|workspace| _ = workspace.supply(&sets.iter().collect::<Vec<_>>()));
        }
    }

    /// The workspace that this entry of the history was showing, or else the one in its link.
    async fn asked_for(&self, fragment: &str) -> Result<Option<(Workspace, Kept)>, LinkError> {
        if let Some(id) = address::workspace()
            && let Ok(Some(saved)) = self.load(&id).await
        {
            return Ok(Some(saved));
        }
        if matches!(fragment, "" | EDITED_LINK) {
            return Ok(None);
        }
        Ok(Some((Workspace { id: new_id(), ..link::decode(fragment)? }, Kept::NotYet)))
    }

    /// The workspace saved under `id`, if there is one. The user is told when it cannot be read.
    async fn load(&self, id: &str) -> Result<Option<(Workspace, Kept)>, Unreadable> {
        let notice = match storage::load(id).await {
            Ok(None) => return Ok(None),
            Ok(Some(stored)) => {
                let kept = if stored.head.is_deleted { Kept::Deleted } else { Kept::Stored };
                match stored.into_workspace() {
                    Some(workspace) => return Ok(Some((workspace, kept))),
                    None => needs_upgrade("A newer version of xmlproof saved that workspace.".into()),
                }
            }
            Err(reason) => Notice::failed(format!("Your saved work cannot be opened. {reason}")),
        };
        self.store.notify(notice);
        Err(Unreadable)
    }
}

fn needs_upgrade(text: String) -> Notice {
    Notice::failed(text).with_action("Reload", Callback::from(|()| browser::upgrade()))
}

pub(super) fn new_id() -> Rc<str> {
    format!("{:x}-{:x}", js_sys::Date::now() as u64, (js_sys::Math::random() * f64::from(u32::MAX)) as u32).into()
}

/// Opens the workspace that the address asks for, and saves each change to it.
#[hook]
pub fn use_switcher(store: &Store) -> Switcher {
    let saver = use_saver(store);
    let switcher = Switcher { saving: saver.saving(), is_from_link: saver.is_from_link(), store: store.clone(), saver };
    let opened = switcher.clone();
    let follow_address = store.spawn(async move |_, ()| opened.follow_address().await);
    use_window_event("hashchange", follow_address.reform(|_: Event| ()));
    use_effect_with((), move |()| follow_address.emit(()));
    switcher
}
