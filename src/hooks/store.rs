//! The open workspace, shared by every component.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

use xmlproof_protocol::Job;
use xmlproof_protocol::edit::{Open, Opened};
use yew::prelude::*;

use super::TabExports;
use crate::browser::disk::Incoming;
use crate::engine::Engine;
use crate::state::{File, Files, Workspace};

/// A message about something that the user just did.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    /// One or two sentences. Text in backticks is drawn as code.
    pub text: String,
    /// Whether it reports a failure, and so stays until it is dismissed.
    pub failed: bool,
    /// The label and effect of a button.
    pub action: Option<(&'static str, Callback<()>)>,
}

impl Notice {
    /// Something worked.
    pub fn done(text: impl Into<String>) -> Self {
        Self { text: text.into(), failed: false, action: None }
    }

    /// Something did not work.
    pub fn failed(text: impl Into<String>) -> Self {
        Self { failed: true, ..Self::done(text) }
    }

    /// Offers a next step.
    pub fn with_action(self, label: &'static str, action: Callback<()>) -> Self {
        Self { action: Some((label, action)), ..self }
    }
}

struct Shared {
    latest: RefCell<Rc<Workspace>>,
    redraw: UseForceUpdateHandle,
    on_notice: Callback<(Rc<str>, Notice)>,
    engine: Engine,
    takeaway: TabExports,
}

/// The workspace as it was when a component was drawn, and the way to change it.
#[derive(Clone)]
pub struct Store {
    drawn: Rc<Workspace>,
    shared: Rc<Shared>,
}

impl PartialEq for Store {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.drawn, &other.drawn)
    }
}

impl Deref for Store {
    type Target = Workspace;

    fn deref(&self) -> &Workspace {
        &self.drawn
    }
}

impl Store {
    /// The workspace as it is now, for callbacks that outlive their drawing.
    pub fn latest(&self) -> Rc<Workspace> {
        self.shared.latest.borrow().clone()
    }

    /// Changes the workspace, and redraws if that made a difference.
    pub fn update<R>(&self, change: impl FnOnce(&mut Workspace) -> R) -> R {
        let mut workspace = (*self.latest()).clone();
        let result = change(&mut workspace);
        self.replace(workspace);
        result
    }

    /// A callback that changes the workspace with the value that it is given.
    pub fn on<T: 'static>(&self, change: impl Fn(&mut Workspace, T) + 'static) -> Callback<T> {
        let store = self.clone();
        Callback::from(move |value| store.update(|workspace| change(workspace, value)))
    }

    /// A callback that starts an asynchronous `task`.
    pub fn spawn<T: 'static>(&self, task: impl AsyncFn(&Store, T) + 'static) -> Callback<T> {
        let (store, task) = (self.clone(), Rc::new(task));
        Callback::from(move |value| {
            let (store, task) = (store.clone(), task.clone());
            wasm_bindgen_futures::spawn_local(async move { task(&store, value).await });
        })
    }

    /// Runs `job` once, on the latest files. The error says why the engine stopped.
    pub async fn ask<J: Job>(&self, job: &J) -> Result<J::Output, String> {
        self.engine().ask(&self.latest().files, job).await
    }

    /// Runs a job that can fail. If it does, a notice gives the reason after the words `failure`.
    pub async fn attempt<T, J: Job<Output = Result<T, String>>>(&self, job: &J, failure: &str) -> Option<T> {
        let result = self.ask(job).await.unwrap_or_else(|reason| Err(format!("the engine stopped: {reason}")));
        result.map_err(|reason| self.notify(Notice::failed(format!("{failure}: {reason}")))).ok()
    }

    /// Of `incoming`, the files that xmlproof has a use for, and the paths of the others.
    pub async fn read(&self, incoming: Incoming) -> Result<(Files, Vec<String>), String> {
        let (unread, mut skipped) = incoming.files().await?;
        let mut files = Files::default();
        for Opened { path, kind, text, bytes } in self.engine().ask(&unread, &Open).await? {
            let streamed = || unread.get(&path).map(|file| file.with_kind(kind));
            if let Some(file) = File::decoded(kind, text.as_deref(), bytes.map(|bytes| bytes.0)).or_else(streamed) {
                files.insert(&path, file);
            }
        }
        skipped.extend(unread.iter().filter(|(path, _)| files.get(path).is_none()).map(|(path, _)| path.to_owned()));
        Ok((files, skipped))
    }

    /// The workers.
    pub fn engine(&self) -> &Engine {
        &self.shared.engine
    }

    /// What the open tab has on offer.
    pub fn takeaway(&self) -> &TabExports {
        &self.shared.takeaway
    }

    /// Shows a notice.
    pub fn notify(&self, notice: Notice) {
        self.shared.on_notice.emit((self.latest().id.clone(), notice));
    }

    /// A notice that offers to restore what has just gone to the trash under `id`.
    pub fn trashed(&self, text: impl Into<String>, id: u32) -> Notice {
        Notice::done(text).with_action("Undo", self.on(move |workspace, ()| workspace.restore(id)))
    }

    /// Puts another workspace in the place of this one.
    pub(super) fn replace(&self, workspace: Workspace) {
        if workspace != *self.latest() {
            self.shared.latest.replace(Rc::new(workspace));
            self.shared.redraw.force_update();
        }
    }
}

/// Makes the store, for the root component to provide. Each notice comes with the id of the workspace that was open.
#[hook]
pub fn use_new_store(on_notice: Callback<(Rc<str>, Notice)>) -> Store {
    let redraw = use_force_update();
    let shared = use_memo((), |_| Shared {
        latest: RefCell::default(),
        redraw,
        on_notice,
        engine: Engine::default(),
        takeaway: TabExports::default(),
    });
    let drawn = shared.latest.borrow().clone();
    Store { drawn, shared }
}

/// The store. The component is drawn again whenever the workspace changes.
#[hook]
pub fn use_store() -> Store {
    use_context().expect("the root component provides the store")
}
