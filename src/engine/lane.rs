//! One worker and its queue.
//!
//! A busy worker cannot read a message, so the only way to stop a job is to terminate the worker. That loses its
//! compiled schemas, so it is done only when the engine has failed or a withdrawn job will not end.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use futures::channel::oneshot;
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, Worker};
use xmlproof_protocol::{Reply, Request};

use super::Event;
use crate::browser::{disk, from_js, to_js};
use crate::state::{Content, Files};

/// How long a withdrawn job may go on before its worker is terminated.
const WITHDRAWN_JOB_MS: u32 = 3_000;

#[wasm_bindgen(raw_module = "#glue/workers.ts")]
extern "C" {
    #[wasm_bindgen(js_name = startWorker)]
    fn start_worker(name: &str) -> Worker;
}

struct Task {
    name: &'static str,
    job: JsValue,
    files: Files,
    listener: Box<dyn Fn(Event<JsValue>)>,
}

/// A job that is wanted for as long as this is kept.
#[must_use]
pub struct Ticket {
    task: Rc<Task>,
    lane: Rc<Lane>,
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let running = self.lane.state.borrow().running.as_ref().map(Weak::as_ptr);
        if running == Some(Rc::as_ptr(&self.task)) {
            self.lane.start_deadline();
        }
    }
}

struct Connection {
    worker: Worker,
    /// The files that the worker holds.
    sent: Files,
    /// Whether its engine has been downloaded and started.
    is_ready: bool,
    _listeners: [EventListener; 2],
}

impl Connection {
    fn post(&self, request: &Request, payload: &JsValue) {
        self.worker.post_message(&Array::of2(&to_js(request), payload)).expect("plain data can be posted");
    }

    fn run(&mut self, task: &Task) {
        for (path, file) in task.files.changes_since(&self.sent) {
            let Some(file) = file else {
                self.post(&Request::Remove(path.to_owned()), &JsValue::UNDEFINED);
                continue;
            };
            let payload = match &file.content {
                Content::Text(text) => JsValue::from_str(text),
                Content::Bytes(_) | Content::Blob(_) => disk::blob(file).into(),
            };
            self.post(&Request::Put(path.to_owned(), file.kind), &payload);
        }
        self.sent = task.files.clone();
        self.post(&Request::Run(task.name.to_owned()), &task.job);
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

#[derive(Default)]
struct State {
    connection: Option<Connection>,
    running: Option<Weak<Task>>,
    waiting: VecDeque<Weak<Task>>,
    deadline: Option<Timeout>,
}

pub(super) struct Lane {
    pub(super) name: &'static str,
    state: RefCell<State>,
}

impl Lane {
    pub(super) fn new(name: &'static str) -> Rc<Self> {
        Rc::new(Self { name, state: RefCell::default() })
    }

    pub(super) fn submit(
        self: Rc<Self>,
        name: &'static str,
        job: JsValue,
        files: Files,
        listener: Box<dyn Fn(Event<JsValue>)>,
    ) -> Ticket {
        let task = Rc::new(Task { name, job, files, listener });
        self.state.borrow_mut().waiting.push_back(Rc::downgrade(&task));
        self.advance();
        Ticket { task, lane: self }
    }

    pub(super) async fn ask(self: Rc<Self>, name: &'static str, job: JsValue, files: Files) -> Result<JsValue, String> {
        let (sender, receiver) = oneshot::channel();
        let sender = RefCell::new(Some(sender));
        let listener = move |event| {
            if let Event::Ended(output) = event {
                sender.take().map(|sender| sender.send(output));
            }
        };
        let _ticket = self.submit(name, job, files, Box::new(listener));
        receiver.await.unwrap_or_else(|cancelled| Err(cancelled.to_string()))
    }

    /// Starts the next job that is still wanted, if the worker is free.
    fn advance(self: &Rc<Self>) {
        let mut state = self.state.borrow_mut();
        while state.running.is_none() {
            let Some(next) = state.waiting.pop_front() else { return };
            if let Some(task) = next.upgrade() {
                state.connection.get_or_insert_with(|| self.connect()).run(&task);
                state.running = Some(next);
            }
        }
    }

    fn connect(self: &Rc<Self>) -> Connection {
        let worker = start_worker(self.name);
        let (lane, failed_lane) = (self.clone(), self.clone());
        let on_message = EventListener::new(&worker, "message", move |event| {
            let message: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
            lane.receive(from_js(message.get(0)).unwrap_or_else(Reply::Failed), message.get(1));
        });
        let on_error = EventListener::new(&worker, "error", move |_| {
            failed_lane.receive(Reply::Failed("its worker crashed or could not be loaded".into()), JsValue::UNDEFINED);
        });
        Connection { worker, sent: Files::default(), is_ready: false, _listeners: [on_message, on_error] }
    }

    fn receive(self: &Rc<Self>, reply: Reply, payload: JsValue) {
        let task = self.state.borrow().running.as_ref().and_then(Weak::upgrade);
        let event = match reply {
            Reply::Ready => {
                self.state.borrow_mut().connection.iter_mut().for_each(|connection| connection.is_ready = true);
                return task.map_or_else(|| self.start_deadline(), drop);
            }
            Reply::Loading => {
                let mut state = self.state.borrow_mut();
                state.connection.iter_mut().for_each(|connection| connection.is_ready = false);
                return state.deadline = None;
            }
            // Only a stream reports progress, and it may have minutes to go.
            Reply::Progress(_) if task.is_none() => return self.restart(),
            Reply::Progress(share) => Event::Progress(share),
            Reply::Done => {
                self.finish();
                Event::Ended(Ok(payload))
            }
            Reply::Failed(reason) => {
                self.restart();
                Event::Ended(Err(reason))
            }
        };
        if let Some(task) = task {
            (task.listener)(event);
        }
    }

    /// Sets the deadline of a withdrawn job. Waiting for the engine's download does not count: a restart would repeat it.
    fn start_deadline(self: &Rc<Self>) {
        let (mut state, lane) = (self.state.borrow_mut(), self.clone());
        if state.connection.as_ref().is_some_and(|connection| connection.is_ready) {
            state.deadline = Some(Timeout::new(WITHDRAWN_JOB_MS, move || lane.restart()));
        }
    }

    fn restart(self: &Rc<Self>) {
        self.state.borrow_mut().connection = None;
        self.finish();
    }

    fn finish(self: &Rc<Self>) {
        let mut state = self.state.borrow_mut();
        (state.running, state.deadline) = (None, None);
        drop(state);
        self.advance();
    }
}
