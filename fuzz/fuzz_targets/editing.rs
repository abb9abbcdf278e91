//! What the page does with a half-typed schema and document ends without a panic, and what it generates can be read back.
//!
//! An input is a schema, optionally followed by a NUL and a document.

#![no_main]

use xmlproof::Schema;
use xmlproof::assist::schema_file::{self, Index};
use xmlproof::assist::{OutlineView, document, outline};
use xmlproof::contract::{Contract, ImportOptions, import};
use xmlproof::convert::{ToJsonOptions, ToXmlOptions, to_json, to_xml};
use xmlproof::generate::{Inferrer, Split};
use xmlproof::validate::{CompileOptions, Files};

/// A few places, which move as the fuzzer changes the length.
fn cursors(text: &str) -> impl Iterator<Item = usize> {
    [2, 3, 4].into_iter().map(|fifths| text.len() * fifths / 5).chain([text.len()])
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (xsd, xml) = input.split_once('\0').unwrap_or((input, ""));
    let compilation = Schema::compile(&["a.xsd"], &Files::from_iter([("a.xsd", xsd)]), &CompileOptions::default());
    let (lenient, index) = (&compilation.lenient, Index::read("a.xsd", xsd));
    outline(lenient, &OutlineView::default());
    for cursor in cursors(xsd) {
        schema_file::complete(&[&index], "a.xsd", xsd, cursor);
        schema_file::hover(&[&index], Some(lenient), "a.xsd", xsd, cursor);
    }
    for cursor in cursors(xml) {
        document::complete(lenient, xml, cursor);
        document::hover(lenient, xml, cursor);
    }
    if let Ok(imported) = import(&compilation, &ImportOptions { max_properties: 200, ..ImportOptions::default() }) {
        Contract::read("a.yaml", &imported.yaml).unwrap();
    }
    let mut inferrer = Inferrer::new(Split::OneFile);
    inferrer.read("a.xml", xml);
    if let Ok(inferred) = inferrer.finish() {
        Schema::parse(inferred.files[0].text.as_str()).unwrap();
    }
    if let schema @ Some(_) = compilation.schema
        && let Some(json) =
            to_json("a.xml", xml, &ToJsonOptions { schema: schema.clone(), ..Default::default() }).output
    {
        _ = to_xml("a.json", json, &ToXmlOptions { schema, ..Default::default() });
    }
});
