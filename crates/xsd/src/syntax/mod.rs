//! Reads one schema document into a tree, checking it against the vocabulary on the way.

mod attributes;
mod conditions;
mod file;
mod parse;
mod tree;
mod values;

pub(crate) use file::{ParsedFile, is_embedded_schema, is_wsdl_root};
pub(crate) use parse::Parser;
pub(crate) use tree::{NodeId, SchemaNode, Tree, Value};
pub(crate) use values::parse_count;
