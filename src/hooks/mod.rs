//! Hooks own time, workers and storage, so that components only draw.

mod job;
mod store;
mod style;

pub use job::{Answer, JobState, use_job};
pub use store::{Notice, Store, use_new_store, use_store};
pub use style::use_style;
