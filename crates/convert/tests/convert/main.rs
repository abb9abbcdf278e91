//! Conversion through the public API.

mod long_arrays;
mod properties;
mod round_trip;
mod schema;
mod support;
mod to_json;
mod to_xml;
