//! The envelope. A message is the pair `[request or reply, payload]`, so texts and blobs cross without a copy in Rust.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Kind;

/// A question for the engine, and the type of its answer.
pub trait Job: Serialize + DeserializeOwned + 'static {
    /// The name that the worker finds its handler by.
    const NAME: &'static str;
    /// The worker that runs it. A job that can take seconds names one of its own, so that typing never waits for it.
    const WORKER: &'static str = "live";
    /// How long typing must pause before it runs again.
    const DEBOUNCE_MS: u32 = 60;
    /// The answer.
    type Output: Serialize + DeserializeOwned + 'static;

    /// Whether the answer depends on this file. The page asks again when such a file changes.
    fn reads(&self, _path: &str, _kind: Kind) -> bool {
        true
    }
}

/// From the page to a worker.
#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Adds or replaces the file at this path. The payload is its text, or a blob to stream it from.
    Put(String, Kind),
    /// Forgets the file at this path.
    Remove(String),
    /// Runs the job of this name, which is the payload. The next job is not sent before this one has ended.
    Run(String),
}

/// From a worker to the page.
#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// The engine has been loaded.
    Ready,
    /// The job needs more of the engine, which is being loaded.
    Loading,
    /// The share of the running job that is done, from 0 to 1.
    Progress(f64),
    /// The job has ended, and the payload is its output.
    Done,
    /// The engine has stopped for this reason, and the worker must be replaced.
    Failed(String),
}
