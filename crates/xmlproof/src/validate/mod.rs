//! Checks documents against a schema, or for syntax alone.

mod report;

pub use report::{DocumentReport, FlatDiagnostic, Report, SchemaReport, Verdict, serialize_flat};
