//! Conversion through the public API.

mod json;
mod properties;
mod support;
mod to_json;
mod to_xml;
