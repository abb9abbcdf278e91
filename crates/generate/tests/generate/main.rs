//! Samples and inferred schemas, each held to the validator.

mod infer;
mod sample;

use xmlproof_xsd::{CompileOptions, Files, Schema};

/// Compiles files, of which the first is the entry.
#[track_caller]
fn compile(files: &[(&str, &str)]) -> Schema {
    let resolver = Files::from_iter(files.iter().copied());
    let compilation = Schema::compile(&[files[0].0], &resolver, &CompileOptions::default());
    compilation.schema.unwrap_or_else(|| panic!("{:#?}\n{}", compilation.diagnostics, files[0].1))
}

fn is_valid(schema: &Schema, document: &str) -> bool {
    schema.validate("document.xml", document).is_valid()
}
