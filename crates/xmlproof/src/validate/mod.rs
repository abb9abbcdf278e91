//! Checks documents against a schema, or for syntax alone.

mod excerpts;
mod report;

pub use excerpts::{Excerpt, excerpts};
pub use report::{DocumentReport, FlatDiagnostic, Report, SchemaReport, Verdict, serialize_flat};
