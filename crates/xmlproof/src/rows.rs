//! Routes rows by whether the XML in one of their fields follows a schema.
//!
//! Rows that are Rust values go through the iterator adaptors of [`RouteRows`]. Rows that are bytes (JSON or CSV) go
//! through a [`Router`], or through its three stages, so that a [`Checker`] can run on each of many threads.

pub use xmlproof_rows::{
    Batch, Cause, Checked, Checker, Encoding, Fields, Joiner, ROW_NAME, Rejected, Rejection, RouteOptions, RouteRows,
    Routed, Router, RowFormat, Splitter, Summary, XmlCheck, XmlField, codes,
};
pub use xmlproof_workspace::check_with_rules;
