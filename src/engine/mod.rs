//! The page's side of the engine: queues jobs for workers, and keeps each worker's files up to date.
//!
//! Dropping a job's [`Ticket`] withdraws it, so a late answer never reaches newer text.

mod lane;

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::JsValue;
use xmlproof_protocol::Job;

use crate::browser::{from_js, to_js};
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
    lanes: RefCell<Vec<Rc<Lane>>>,
}

impl Engine {
    /// Queues `job` to run on `files`.
    pub fn submit<J: Job>(&self, files: &Files, job: &J, listener: impl Fn(Event<J::Output>) + 'static) -> Ticket {
        let listener = move |event: Event<JsValue>| {
            listener(match event {
                Event::Progress(share) => Event::Progress(share),
                Event::Ended(output) => Event::Ended(output.and_then(from_js)),
            });
        };
        self.lane(J::WORKER).submit(J::NAME, to_js(job), files.clone(), Box::new(listener))
    }

    /// Runs `job` on `files`. Dropping the future withdraws it.
    pub async fn ask<J: Job>(&self, files: &Files, job: &J) -> Result<J::Output, String> {
        self.ask_for_glue(files, job).await.and_then(from_js)
    }

    /// [`Self::ask`] about other files than the workspace's, which would make the job's own worker forget its schemas.
    pub async fn ask_aside<J: Job>(&self, files: &Files, job: &J) -> Result<J::Output, String> {
        self.lane("aside").ask(J::NAME, to_js(job), files.clone()).await.and_then(from_js)
    }

    /// [`Self::ask`] for an output that goes straight on to the glue, and so is left as the worker sent it.
    pub fn ask_for_glue<J: Job>(
        &self,
        files: &Files,
        job: &J,
    ) -> impl Future<Output = Result<JsValue, String>> + use<J> {
        self.lane(J::WORKER).ask(J::NAME, to_js(job), files.clone())
    }

    fn lane(&self, name: &'static str) -> Rc<Lane> {
        let started = self.lanes.borrow().iter().find(|lane| lane.name == name).cloned();
        started.unwrap_or_else(|| self.lanes.borrow_mut().push_mut(Lane::new(name)).clone())
    }
}
