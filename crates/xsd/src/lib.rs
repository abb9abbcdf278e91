//! An XML Schema 1.0 and 1.1 compiler and streaming validator.
//!
//! ```
//! use xmlproof_xsd::{CompileOptions, Files, Schema};
//!
//! let xsd = r#"<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="day" type="date"/></schema>"#;
//! let files = Files::from_iter([("day.xsd", xsd)]);
//! let schema = Schema::compile(&["day.xsd"], &files, &CompileOptions::default()).schema.unwrap();
//!
//! assert!(schema.validate("a.xml", "<day>2028-02-29</day>").is_valid());
//! assert_eq!(schema.validate("b.xml", "<day>2027-02-29</day>").kept[0].code, "invalid-value");
//! ```
//!
//! Compiling goes `load` (files, through `syntax`), `build` ([`components`]), `check`. Each stage reports every mistake
//! that it can see and hands on what is usable. `validate` then runs documents against tables made on first use.

mod build;
mod check;
pub mod codes;
pub mod components;
pub mod content;
mod edits;
mod findings;
mod governing;
mod hint_order;
mod load;
mod phrases;
mod schema;
mod scope;
mod syntax;
mod validate;
pub mod vocabulary;

pub use governing::{GivenAttribute, Governed, Governor};
pub use hint_order::{HintOrder, hints_in};
pub use load::{
    Files, HeaderDefinition, Resolver, SchemaHeader, file_name, folder, have_same_text, normalised, resolve_location,
};
pub use schema::{Compilation, CompileOptions, Hint, Schema};
pub use validate::{ValidateOptions, Validator, is_known_envelope};
pub use xmlproof_datatypes::Version;
pub use xmlproof_xml::Source;
