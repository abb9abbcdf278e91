//! The plain messages between the page and its worker.
//!
//! The page links no engine: all it knows of one is the [`Job`]s declared here, one module per feature. Jobs name
//! files by path. The worker holds a copy of each file, which the page sends only when it changes.

pub mod assist;
mod bytes;
pub mod contract;
pub mod convert;
mod download;
pub mod edit;
pub mod hints;
mod kind;
mod message;
pub mod rows;
pub mod rules;
pub mod survey;
pub mod table;
pub mod validate;

pub use bytes::Bytes;
pub use download::Download;
pub use kind::Kind;
pub use message::{Job, Reply, Request};
pub use validate::SchemaChoice;
