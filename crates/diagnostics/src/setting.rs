//! The settings that can be the way out of a problem.

use serde::{Deserialize, Serialize};

/// Something that the user can set. A message says what to do, and each front end adds how: the command names its flag,
/// and the page its control. In JSON it is spelt as the JavaScript option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Setting {
    /// Accept nested arrays of unequal length.
    AllowRagged,
    /// The catalogs that map schema locations to files.
    Catalog,
    /// The documents to test a contract on.
    Data,
    /// The encoding of rows.
    Encoding,
    /// Infer one schema file for each namespace.
    FilePerNamespace,
    /// Format a document although that breaks its signature.
    Force,
    /// Format a document whole rather than as a stream.
    InMemory,
    /// Read JSON Lines.
    Lines,
    /// How many properties import expands.
    MaxProperties,
    /// Read CSV that has no header.
    NoHeader,
    /// Check the payload of any wrapper.
    Payload,
    /// The element that is a row of a table.
    Record,
    /// The root element.
    Root,
    /// The path of the array that holds the rows.
    Rows,
    /// The Schematron rule files.
    Rules,
    /// The schema files.
    Schema,
    /// The version of XML Schema.
    XsdVersion,
}
