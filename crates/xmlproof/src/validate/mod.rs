//! Checks documents against a schema, or for syntax alone.
//!
//! ```
//! use xmlproof::validate::{CompileOptions, DocumentReport, Files, Schema, Verdict};
//!
//! let xsd = r#"<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="count" type="int"/></schema>"#;
//! let compilation = Schema::compile(&["count.xsd"], &Files::from_iter([("count.xsd", xsd)]), &CompileOptions::default());
//! let schema = compilation.schema.expect("the schema has no error");
//!
//! let report = DocumentReport::new("a.xml", schema.validate("a.xml", "<count>seven</count>"));
//! assert_eq!(report.verdict, Verdict::Invalid);
//! assert_eq!(report.diagnostics[0].location.range.start.column, 8);
//! ```

mod excerpts;

pub use excerpts::{Excerpt, excerpts};
pub use xmlproof_diagnostics::{FlatDiagnostic, Verdict, serialize_flat};
pub use xmlproof_workspace::{DocumentReport, Report, SchemaReport};
pub use xmlproof_xsd::{
    Compilation, CompileOptions, Files, Resolver, Schema, ValidateOptions, Validator, Version, codes as xsd_codes,
    normalised, resolve_location,
};

/// The reasons for which a document has no schema to be checked against.
pub mod codes {
    pub use xmlproof_workspace::codes::{
        AMBIGUOUS_SCHEMA, INVALID_CATALOG, INVALID_PROJECT_FILE, NO_SCHEMA, UNUSABLE_HINT,
    };
}
