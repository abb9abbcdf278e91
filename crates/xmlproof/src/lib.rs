//! Validate XML against XML Schemas, convert it to and from JSON, and test it against data contracts.
//!
//! This crate is the whole engine behind one API. The command, the JavaScript package and the page only present it.
//! It does no I/O: callers hand it text or bytes, and every problem comes back as a [`Diagnostic`].

pub mod assist;
pub mod contract;
pub mod convert;
pub mod diagnostics;
pub mod format;
pub mod generate;
pub mod query;
pub mod rows;
pub mod rules;
pub mod table;
pub mod validate;
pub mod workspace;
pub mod xml;

pub use xmlproof_diagnostics::{Diagnostic, Diagnostics, Severity};
pub use xmlproof_xml::Source;
pub use xmlproof_xsd::Schema;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
