//! Hooks own time, workers and storage, so that components only draw.

mod checks;
mod job;
pub mod library;
mod listener;
mod saved;
mod saver;
mod store;
mod style;
mod switcher;
mod takeaway;

pub use checks::{Checks, ChecksProvider, use_checks, use_lasting, use_schema_arguments};
pub use job::{Answer, JobState, use_job, use_problems};
pub use listener::use_window_event;
pub use saved::{Saved, use_saved};
pub use saver::Saving;
pub use store::{Notice, Store, use_new_store, use_store};
pub use style::use_style;
pub use switcher::{Switcher, use_switcher};
pub use takeaway::{TabExports, use_command, use_draft};
