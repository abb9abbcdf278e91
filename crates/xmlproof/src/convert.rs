//! Converts JSON to XML and back, by fixed rules or as a schema directs.
//!
//! [`to_xml`] and [`to_json`] take a whole text. [`ToXml`] and [`ToJson`] are [`Converter`]s, which take chunks.

pub use xmlproof_convert::{
    Arrays, Conversion, Converter, MAX_INDENT, Null, OutputType, ToJson, ToJsonOptions, ToXml, ToXmlOptions, codes,
    to_json, to_xml,
};
pub use xmlproof_json::format as format_json;
