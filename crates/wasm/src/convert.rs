//! The JavaScript API for conversion between JSON and XML.
