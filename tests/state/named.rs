use xmlproof_diagnostics::{Diagnostic, LIMIT_EXCEEDED, Location, Locator};
use xmlproof_page::state::library::{SchemaSet, could_serve, fingerprint};
use xmlproof_page::state::named::{Findings, shorten};
use xmlproof_page::state::{File, Workspace, link};
use xmlproof_protocol::Kind;
use xmlproof_protocol::survey::UsedSchema;
use xmlproof_protocol::validate::{Checked, Outcome};

use crate::saving::reloaded;
use crate::workspace::workspace;

/// Text that does not compress, and so takes about as many characters in a link.
fn noise(seed: &str, length: usize) -> String {
    (0..length / 16).map(|index| fingerprint(&File::new(Kind::Schema, &format!("{seed}{index}")))).collect()
}

fn sender(other_document: &str) -> (Workspace, [UsedSchema; 1]) {
    let (large, unused) = (noise("large", 70_000), noise("unused", 70_000));
    let schemas = [("xsd/main.xsd", "main"), ("xsd/large.xsd", &large), ("xsd/unused.xsd", &unused)];
    let used = UsedSchema { entry: "xsd/main.xsd".into(), files: vec!["xsd/main.xsd".into(), "xsd/large.xsd".into()] };
    (workspace(&[&schemas[..], &[("a.xml", "<é>x</é>"), ("b.xml", other_document)]].concat()), [used])
}

fn findings(sender: &Workspace) -> Option<Findings> {
    let place = Location::new("a.xml", Locator::new("<é>x</é>").range((4..5).into()));
    let checked = Checked {
        outcome: Outcome::Invalid,
        schemas: vec!["xsd/main.xsd".into()],
        candidates: Vec::new(),
        version: Some("1.0".into()),
        error_count: 1,
        unchecked_count: 0,
        diagnostics: vec![Diagnostic::error(LIMIT_EXCEEDED, "no number", place)],
        aside: Vec::new(),
        rule_sets: Vec::new(),
        in_rule_files: Vec::new(),
        excerpts: Vec::new(),
    };
    Findings::new(sender, &checked)
}

#[test]
fn a_large_set_is_named_and_only_the_same_files_stand_in_for_it() {
    let (sender, used) = sender("<b/>");
    let shortened = shorten(&sender, &used, &[], findings(&sender)).unwrap();
    assert_eq!((shortened.fragment.len() < 1_000, shortened.left_out), (true, vec!["xsd/unused.xsd".into()]));

    let mut reader = reloaded(&link::decode(&shortened.fragment).unwrap());
    let missing = reader.view.missing.clone().unwrap();
    assert_eq!(missing.wanted(), "`main.xsd` (2 files)");
    let findings = missing.findings.unwrap();
    assert_eq!(findings.in_file("a.xml", &reader.files).unwrap().diagnostics[0].to_string(), "a.xml:1:4: no number");
    assert_eq!(findings.in_file("b.xml", &reader.files), None);

    assert!(!reader.supply(&[&workspace(&[("xsd/main.xsd", "main"), ("xsd/large.xsd", "another version")]).files]));
    assert!(reader.supply(&[&sender.files.moved_into("elsewhere")]));
    assert_eq!(reader.files, sender.files.filtered(|path, _| path != "xsd/unused.xsd"));
}

#[test]
fn a_file_that_was_edited_since_it_left_the_library_travels() {
    let (mut sender, used) = sender("<b/>");
    let set = SchemaSet::of(&sender.files.schema_set());
    sender.set_text("xsd/main.xsd", "edited".into());
    let reader = link::decode(&shorten(&sender, &used, &[("Shop 2", &set)], None).unwrap().fragment).unwrap();
    assert_eq!(&**reader.files.text("xsd/main.xsd").unwrap(), "edited");
    assert_eq!(reader.view.missing.unwrap().wanted(), "`Shop 2` (1 file)");
}

#[test]
fn a_link_grows_for_its_documents_and_then_keeps_the_shown_one() {
    let link = |length| {
        let (sender, used) = sender(&noise("b", length));
        shorten(&sender, &used, &[], None).unwrap()
    };
    assert!((link::USUAL..link::LONGEST).contains(&link(50_000).fragment.len()));
    assert_eq!(link(80_000).left_out, ["b.xml", "xsd/unused.xsd"]);
}

#[test]
fn a_set_is_tried_only_for_documents_that_use_a_namespace_of_its() {
    let set = SchemaSet::of(&workspace(&[("a.xsd", "<schema targetNamespace = 'urn:a'/>")]).files);
    let serves =
        |xml| could_serve(xmlproof_protocol::Kind::Schema, &set.namespaces, &workspace(&[("a.xml", xml)]).files);
    assert_eq!([serves("<a xmlns='urn:a'/>"), serves("<a xmlns='urn:b'/>")], [true, false]);
}
