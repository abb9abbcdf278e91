//! Any schema compiles or is refused, any document gets a verdict, and sampling ends.
//!
//! An input is a schema, optionally followed by a NUL and a document.

#![no_main]

use xmlproof_generate::{SampleOptions, sample};
use xmlproof_xsd::{CompileOptions, Files, Schema};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let mut files = Files::default();
    files.insert("fuzz.xsd", parts.next().unwrap_or_default());
    let Some(schema) = Schema::compile(&["fuzz.xsd"], &files, &CompileOptions::default()).schema else { return };
    match parts.next() {
        Some(document) => _ = schema.validate("fuzz.xml", document),
        None => _ = sample(&schema, &SampleOptions::default()),
    }
});
