//! Converts JSON to XML and back, by fixed rules or as an XML Schema directs.
//!
//! Numbers keep their spelling, members their order, and the XML is always well-formed. What cannot be converted is an
//! error placed in the input. `docs/conversion.md` lists the rules.

pub mod codes;
mod conversion;
pub mod json;
mod names;
mod options;
mod shape;
mod to_json;
mod to_xml;

pub use conversion::{Conversion, Converter, Outcome};
pub use options::{Arrays, Null, OutputType, ToJsonOptions, ToXmlOptions};
pub use to_json::{ToJson, to_json};
pub use to_xml::{ToXml, to_xml};

/// The widest indentation, in spaces for each level.
pub const MAX_INDENT: usize = 16;
/// Deeper levels are not indented further, or deep input would give output of quadratic size.
const MAX_INDENTED_DEPTH: usize = 100;

/// An error that ends a conversion.
type Refusal = Box<xmlproof_diagnostics::Diagnostic>;
