//! What the open tab has worked out for the ways out of the page: its command line, and files that exist only on it.
//!
//! These follow from the results of jobs, so they are no part of the workspace.

use std::cell::RefCell;
use std::rc::Rc;

use futures::channel::oneshot;
use yew::prelude::*;

use super::use_store;
use crate::state::{CommandLine, File, Files, Workspace};

/// What the tabs have on offer.
#[derive(Default)]
pub struct TabExports {
    command: RefCell<Option<String>>,
    waiting: RefCell<Vec<oneshot::Sender<String>>>,
    /// The last draft, with the id of its workspace.
    draft: RefCell<Option<(Rc<str>, File)>>,
}

impl TabExports {
    /// The command that does what the open tab does, as soon as the tab knows it.
    pub fn command(&self) -> impl Future<Output = Option<String>> + use<> {
        let (sender, receiver) = oneshot::channel();
        match self.command.borrow().clone() {
            Some(command) => drop(sender.send(command)),
            None => self.waiting.borrow_mut().push(sender),
        }
        async { receiver.await.ok() }
    }

    /// The files of `workspace`, with the draft that an editor has shown in place of a file.
    pub fn files(&self, workspace: &Workspace) -> Files {
        let mut files = workspace.files.clone();
        if let Some((id, draft)) = &*self.draft.borrow()
            && *id == workspace.id
            && workspace.shown(draft.kind).is_none()
        {
            files.insert(&files.free_path(draft.kind.default_path()), draft.clone());
        }
        files
    }
}

/// Offers the command line of this tab. It is `None` while a job that it depends on is running.
#[hook]
pub fn use_command(command: Option<CommandLine>) {
    let store = use_store();
    let takeaway = store.takeaway();
    takeaway.command.replace(command.map(String::from));
    if let Some(command) = &*takeaway.command.borrow() {
        takeaway.waiting.take().into_iter().for_each(|sender| drop(sender.send(command.clone())));
    }
}

/// Offers a text that an editor shows and the workspace does not hold yet.
#[hook]
pub fn use_draft(draft: Option<File>) {
    let store = use_store();
    store.takeaway().draft.replace(draft.map(|draft| (store.id.clone(), draft)));
}
