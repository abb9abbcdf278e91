//! Finds the schemas for a document as the command and the page do: through catalogs, hints and `xmlproof.toml`.

pub use xmlproof_workspace::{
    Cache, Choice, Compiled, Document, DocumentCheck, DocumentOutline, ElementName, Fallback, Glob, Project, Rules,
    Settings, Workspace, XsdVersion, is_catalog, is_document, is_schema_path,
};
