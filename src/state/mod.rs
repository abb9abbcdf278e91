//! Everything that the page remembers, and every change to it, as plain Rust that is tested without a browser.

mod command;
pub mod contract;
pub mod convert;
pub mod examples;
mod file;
mod files;
pub mod filter;
pub mod library;
pub mod link;
mod merge;
pub mod named;
pub mod overview;
mod problems;
mod project;
pub mod rows;
pub mod rules;
pub mod schemas;
mod stored;
pub mod summary;
mod trash;
pub mod tree;
pub mod validate;
mod workspace;

pub use command::CommandLine;
pub use file::{Content, File, Text};
pub use files::{Files, file_name, is_within};
pub use problems::{Problems, way_out};
pub use project::clean_path;
pub use stored::{Head, Stored, StoredFile};
pub use trash::{DiscardReason, Discarded, Trash};
pub use workspace::{Options, Reveal, Tab, View, Workspace, display_name};
