//! Converts JSON to XML and back, by fixed rules or as an XML Schema directs.
//!
//! Numbers keep their spelling, members their order, and the XML is always well-formed. What cannot be converted is an
//! error placed in the input. `docs/conversion.md` lists the rules.

pub mod codes;
mod conversion;
mod names;
mod options;
mod shape;
mod to_json;
mod to_xml;

pub use conversion::{Conversion, Converter};
pub use options::{Arrays, Null, OutputType, ToJsonOptions, ToXmlOptions};
pub use to_json::{ToJson, to_json};
pub use to_xml::{ToXml, to_xml};
pub use xmlproof_json::MAX_INDENT;

/// An error that ends a conversion.
type Refusal = Box<xmlproof_diagnostics::Diagnostic>;
