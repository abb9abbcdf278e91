//! Help for editors: completion, hover with the place of the declaration, and a schema's outline.

pub use xmlproof_assist::{
    Completion, Completions, Description, Hover, Kind, Outline, OutlineNode, OutlineView, document, outline,
    rules_file, schema_file, xpath,
};
