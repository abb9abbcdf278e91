//! Schema-aware editing: what may be written at the cursor, what the text there means, and a schema's outline.
//!
//! [`document`] serves XML documents from a compiled schema. [`schema_file`] and [`rules_file`] serve XSDs and Schematron
//! from their own text, and [`xpath`] serves queries. [`outline()`] serves the diagram.
//! Offsets count UTF-8 bytes, and texts may be half-typed.
//!
//! ```
//! use xmlproof_xsd::{CompileOptions, Files, Schema};
//!
//! let xsd = r#"<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="paid" type="boolean"/></schema>"#;
//! let files = Files::from_iter([("paid.xsd", xsd)]);
//! let schema = Schema::compile(&["paid.xsd"], &files, &CompileOptions::default()).schema.unwrap();
//!
//! let offered = xmlproof_assist::document::complete(&schema, "<paid>", 6).items;
//! assert!(offered.iter().map(|item| &item.label).eq(["true", "false"]));
//! ```

mod describe;
pub mod document;
mod offer;
mod outline;
mod place;
pub mod rules_file;
pub mod schema_file;
mod spot;
pub mod xpath;

pub use outline::outline;
pub use xmlproof_protocol::hints::{
    Completion, Completions, Description, Hover, Kind, Outline, OutlineNode, OutlineView,
};
