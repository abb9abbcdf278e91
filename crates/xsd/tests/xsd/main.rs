//! The compiler and validator, through their public API.

mod content_models;
#[path = "../../examples/conformance/disk.rs"]
mod disk;
mod fixtures;
mod large_mistakes;
mod limits;
mod mutations;
mod repeated_markup;
mod streaming;

use proptest::test_runner::{Config, RngSeed};
use xmlproof_xsd::{Compilation, CompileOptions, Files, Schema, Version};

/// A schema document around `body`.
fn xsd(body: &str) -> String {
    format!(r#"<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">{body}</xs:schema>"#)
}

fn compile(body: &str, version: Version) -> Compilation {
    let options = CompileOptions { version: Some(version), ..CompileOptions::default() };
    Schema::compile(&["schema.xsd"], &Files::from_iter([("schema.xsd", xsd(body))]), &options)
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
