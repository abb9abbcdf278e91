//! XML that goes to JSON and back, with the options that the first conversion names, is the same or gets a warning.

use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use xmlproof_convert::{ToJsonOptions, to_json, to_xml};
use xmlproof_xml::{Source, decode, is_blank};
use xmlproof_xsd::{CompileOptions, Files, Schema};

/// What a document says, one line for each node: all but prefixes, the order of attributes and indentation.
fn content(xml: &str, is_strict: bool, has_schema: bool) -> Vec<String> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(xml, options).unwrap();
    let line = |node: roxmltree::Node| {
        if !node.is_element() {
            return (is_strict && !node.is_text()).then(|| format!("{:?}", node.node_type()));
        }
        let mut attributes: Vec<_> = node.attributes().map(|one| (one.namespace(), one.name(), one.value())).collect();
        attributes.sort();
        let parts = node.children().filter(|child| child.is_text() || child.is_element());
        let text: String = parts.map(|child| child.text().filter(|_| child.is_text()).unwrap_or("\0")).collect();
        // Only a schema can tell that an element without children holds no text.
        let is_indentation =
            is_blank(&text.replace('\0', "")) && (text.contains('\0') || (has_schema && text.contains('\n')));
        let (name, depth, text) = (node.tag_name(), node.ancestors().count(), if is_indentation { "" } else { &text });
        Some(format!("{depth} {}:{} {attributes:?} {text:?}", name.namespace().unwrap_or_default(), name.name()))
    };
    document.descendants().filter_map(line).collect()
}

/// Requires the rule. Returns whether the elements, attributes and text came back, or `None` for an invalid document.
#[track_caller]
fn comes_back(name: &str, xml: &str, schema: Option<&Schema>) -> Option<bool> {
    let there = to_json(name, xml, &ToJsonOptions { schema: schema.cloned(), ..Default::default() });
    let json = there.output.filter(|_| there.diagnostics.is_valid())?;
    let codes: Vec<_> = there.diagnostics.kept.iter().map(|warning| &*warning.code).collect();
    let is_warned = codes.iter().any(|code| ["order-lost", "mixed-content", "value-respelled"].contains(code));
    let back = to_xml(name, &json, &there.way_back.unwrap());
    let is_warned = is_warned || back.diagnostics.kept.iter().any(|warning| warning.code == "key-escaped");
    assert!(is_warned || back.diagnostics.is_valid(), "{name}: {}", back.diagnostics);
    let is_strict = !codes.contains(&"markup-dropped");
    let (before, after) =
        (content(xml, is_strict, schema.is_some()), content(&back.output.unwrap(), is_strict, schema.is_some()));
    let difference = before.iter().zip(&after).find(|(before, after)| before != after);
    assert!(is_warned || before == after, "{name} changed silently: {difference:?}");
    Some(before == after)
}

fn schema_files(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            schema_files(&path, found);
        } else if path.extension().is_some_and(|extension| extension == "xsd") {
            found.push(path);
        }
    }
}

/// `XMLPROOF_REAL` names a folder whose `manifest.tsv` lists documents, each with its family's folder and its schema.
#[test]
fn real_documents_come_back_or_get_a_warning() {
    let Some(folder) = std::env::var_os("XMLPROOF_REAL").map(PathBuf::from) else {
        return eprintln!("skipped: XMLPROOF_REAL names no folder of real documents");
    };
    let manifest = std::fs::read_to_string(folder.join("manifest.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = manifest.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    let (mut plain, mut typed) = (Vec::new(), Vec::new());
    for rows in rows.chunk_by(|a, b| a[2] == b[2]) {
        let mut paths = Vec::new();
        schema_files(&folder.join(rows[0][0]), &mut paths);
        let files = Files::from_iter(
            paths.iter().map(|path| (path.to_str().unwrap(), Source::from(std::fs::read(path).unwrap()))),
        );
        let schema =
            Schema::compile(&[folder.join(rows[0][2]).to_str().unwrap()], &files, &CompileOptions::default()).schema;
        for row in rows {
            let bytes = std::fs::read(folder.join(row[3])).unwrap();
            let Ok(xml) = decode(row[3], &bytes) else { continue };
            plain.extend(comes_back(row[3], &xml, None));
            typed.extend(schema.as_ref().and_then(|schema| comes_back(row[3], &xml, Some(schema))));
        }
    }
    for (how, results) in [("without a schema", plain), ("with a schema", typed)] {
        let same = results.iter().filter(|&&is_same| is_same).count();
        eprintln!("{how}, {same} of {} documents come back the same", results.len());
        assert!(same > 0 && 3 * same > results.len(), "warnings must not be the only way to pass");
    }
}

fn elements() -> impl Strategy<Value = String> {
    const NAMES: &[&str] =
        &["a", "value", "p:a", "a_x0041_", "a_x0020_", "_x0040_a", "_x005F_x0020_", "p:_x0031_", "p_x003A_a"];
    const ATTRIBUTES: &[&str] = &[
        "",
        "",
        "",
        " a='1\t'",
        " p:a=''",
        " xmlns='urn:d'",
        " xmlns:p='urn:q'",
        " xsi:nil='true'",
        " xmlns='' xsi:nil='true'",
    ];
    select(&["", "", " ", "x", "&#13;"][..]).prop_map(String::from).prop_recursive(3, 12, 3, |inner| {
        let element = (select(NAMES), select(ATTRIBUTES), inner)
            .prop_map(|(name, attributes, inner)| format!("<{name}{attributes}>{inner}</{name}>"));
        prop::collection::vec(element, 0..4).prop_map(|elements| elements.concat())
    })
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_document_comes_back_or_gets_a_warning(inner in elements()) {
        let xml = format!("<value xmlns:p='urn:p' xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance'>{inner}</value>");
        prop_assert!(comes_back("a.xml", &xml, None).is_some());
    }
}
