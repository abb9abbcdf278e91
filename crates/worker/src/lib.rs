//! Answers the page's jobs. It is plain Rust, so it is tested without a browser.
//!
//! Each feature has a module that implements [`Run`] for its jobs. `xmlproof-wasm` lists the jobs, carries them to and
//! from JavaScript, and is the [`Host`].

mod assist;
mod contract;
mod convert;
mod documents;
mod edit;
mod files;
mod host;
mod inputs;
mod query;
mod rows;
mod rules;
mod schemas;
mod session;
mod survey;
mod table;
mod validate;

use xmlproof_protocol::Job;

pub use files::{Content, File, SessionFiles};
pub use host::{DownloadWriter, Host, Stream};
pub use session::Session;

/// The worker's half of a [`Job`].
pub trait Run: Job {
    /// Answers the job.
    fn run(self, session: &mut Session) -> Self::Output;
}
