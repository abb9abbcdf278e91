//! Everything that the page remembers, and every change to it, as plain Rust that is tested without a browser.

mod command;
pub mod contract;
pub mod convert;
pub mod examples;
mod files;
mod problems;
pub mod rows;
pub mod validate;
mod workspace;

pub use command::CommandLine;
pub use files::{Content, File, Files, Text, file_name};
pub use problems::Problems;
pub use workspace::{Options, Reveal, Tab, View, Workspace};
