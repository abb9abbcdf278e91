//! The page's side of the engine: queues jobs for workers, and keeps each worker's files up to date.
//!
//! Dropping a job's [`Ticket`] withdraws it, so a late answer never reaches newer text.

mod lane;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use futures::channel::oneshot;
use wasm_bindgen::JsValue;
use xmlproof_protocol::Job;

use crate::state::Files;
use lane::Lane;
pub use lane::Ticket;

/// What becomes of a job.
#[derive(Debug)]
pub enum Event<T> {
    /// This share of it is done, from 0 to 1.
    Progress(f64),
    /// It has ended with its output, or with the reason why the engine stopped.
    Ended(Result<T, String>),
}

/// The workers, each started when it is first needed.
#[derive(Default)]
pub struct Engine {
    lanes: RefCell<BTreeMap<&'static str, Rc<Lane>>>,
}

impl Engine {
    /// Queues `job` to run on `files`.
    pub fn submit<J: Job>(&self, files: &Files, job: &J, listener: impl Fn(Event<J::Output>) + 'static) -> Ticket {
        let listener = move |event: Event<JsValue>| {
            listener(match event {
                Event::Progress(share) => Event::Progress(share),
                Event::Ended(output) => Event::Ended(
                    output.and_then(|output| serde_wasm_bindgen::from_value(output).map_err(|error| error.to_string())),
                ),
            });
        };
        self.lane(J::WORKER).submit(J::NAME, crate::browser::to_js(job), files.clone(), Box::new(listener))
    }

    /// Runs `job` on `files`. Dropping the future withdraws it.
    pub async fn ask<J: Job>(&self, files: &Files, job: &J) -> Result<J::Output, String> {
        let (sender, receiver) = oneshot::channel();
        let sender = RefCell::new(Some(sender));
        let _ticket = self.submit(files, job, move |event| {
            if let Event::Ended(output) = event {
                sender.take().map(|sender| sender.send(output));
            }
        });
        receiver.await.unwrap_or_else(|cancelled| Err(cancelled.to_string()))
    }

    fn lane(&self, name: &'static str) -> Rc<Lane> {
        self.lanes.borrow_mut().entry(name).or_insert_with(|| Lane::new(name)).clone()
    }
}
