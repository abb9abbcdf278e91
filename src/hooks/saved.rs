//! The list of all that is saved in this browser, for the dialogs that show it.

use std::rc::Rc;

use yew::prelude::*;

use super::{Notice, Store, use_store};
use crate::browser::storage;
use crate::state::{Head, Stored};

/// The saved workspaces, and the ways to change them.
#[derive(Clone)]
pub struct Saved {
    /// All but the open one, the latest first.
    pub heads: Rc<[Head]>,
    /// Reads the list again.
    pub refresh: Callback<()>,
    store: Store,
}

impl Saved {
    /// A callback that moves the workspace of `head` into the trash, or out of it.
    pub fn set_deleted(&self, head: &Head, is_deleted: bool) -> Callback<()> {
        let (id, refresh) = (head.id.clone(), self.refresh.clone());
        self.store.spawn(async move |store, ()| {
            // Another tab may have changed it since it was listed.
            let head = storage::list().await.into_iter().find(|head| head.id == id);
            if let Some(head) = head
                && let Err(reason) = storage::save(&Stored::deletion(&head, is_deleted)).await
            {
                store.notify(Notice::failed(reason));
            }
            refresh.emit(());
        })
    }

    /// Deletes for good those of `heads` that are still in the trash.
    pub async fn purge(&self, store: &Store, heads: &[Head]) {
        for head in storage::list().await.iter().filter(|head| head.is_deleted && heads.contains(head)) {
            if let Err(reason) = storage::remove(&head.id).await {
                store.notify(Notice::failed(reason));
            }
        }
        self.refresh.emit(());
    }
}

/// Lists what is saved.
#[hook]
pub fn use_saved() -> Saved {
    let store = use_store();
    let heads = use_state(Rc::<[Head]>::default);
    let setter = heads.setter();
    let refresh = store.spawn(async move |store, ()| {
        setter.set(storage::list().await.into_iter().filter(|head| head.id != *store.latest().id).collect());
    });
    let list = refresh.clone();
    use_effect_with((), move |()| list.emit(()));
    Saved { heads: (*heads).clone(), refresh, store }
}
