//! Which schema the worker picks, and when it compiles.

use std::sync::Arc;

use xmlproof::diagnostics::Setting;
use xmlproof_protocol::survey::{Choices, Survey};
use xmlproof_protocol::validate::{Check, FindSchemaArguments, Outcome};
use xmlproof_protocol::{Kind, SchemaChoice};
use xmlproof_worker::{Content, Run, Session};

use crate::TestHost;

/// Adds a file. The text of a schema is what follows the `xs:schema` in its start tag.
pub fn put(session: &mut Session, path: &str, text: &str) {
    let kind = Kind::of(path).unwrap_or(Kind::Document);
    let schema = format!("<xs:schema xmlns:xs='http://www.w3.org/2001/XMLSchema' {text}</xs:schema>");
    session.files.put(path.into(), kind, Content::Text(if kind == Kind::Schema { &schema } else { text }.into()));
}

pub fn session(files: &[(&str, &str)]) -> Session {
    let mut session = Session::new(TestHost);
    files.iter().for_each(|(path, text)| put(&mut session, path, text));
    session
}

fn choice(document: &str, shown: &str) -> SchemaChoice {
    SchemaChoice {
        document: Some(document.into()),
        shown: Some(shown.into()),
        is_opened: true,
        ..SchemaChoice::default()
    }
}

pub const DECLARES_A: &str = "><xs:element name='a' type='xs:int'/>";
pub const DECLARES_A_DATE: &str = "><xs:element name='a' type='xs:date'/>";

#[test]
fn the_entry_is_the_schema_for_the_roots_namespace() {
    let mut session = session(&[
        ("v1.xsd", "targetNamespace='urn:1'><xs:element name='a'/>"),
        ("v2.xsd", "targetNamespace='urn:2'><xs:element name='a'/>"),
        ("a.xml", "<!-- first --><p:a xmlns:p='urn:2'>"),
    ]);
    assert_eq!(Check(choice("a.xml", "v1.xsd")).run(&mut session).schemas, ["v2.xsd"]);
}

#[test]
fn a_part_is_never_the_entry_even_in_a_circle() {
    let mut session = session(&[
        ("parts/a.xsd", "><xs:include schemaLocation='b.xsd'/><xs:element name='a'/>"),
        ("parts/b.xsd", "><xs:include schemaLocation='a.xsd'/>"),
        ("whole.xsd", "targetNamespace='urn:1'><xs:include schemaLocation='parts/b.xsd'/>"),
        ("a.xml", "<a xmlns='urn:1'/>"),
    ]);
    assert_eq!(Check(choice("a.xml", "parts/a.xsd")).run(&mut session).schemas, ["whole.xsd"]);
    session.files.remove("whole.xsd");
    assert_eq!(Check(choice("a.xml", "parts/a.xsd")).run(&mut session).schemas, ["parts/a.xsd"]);
}

#[test]
fn among_rivals_a_hint_decides_and_the_shown_schema_does_not() {
    let hinted =
        "<a xmlns:i='http://www.w3.org/2001/XMLSchema-instance' i:noNamespaceSchemaLocation='C:\\x\\new.xsd'/>";
    let mut session =
        session(&[("new.xsd", DECLARES_A), ("old.xsd", DECLARES_A_DATE), ("a.xml", "<a/>"), ("b.xml", hinted)]);
    let checked = Check(choice("a.xml", "old.xsd")).run(&mut session);
    assert_eq!(
        (checked.outcome, checked.candidates),
        (Outcome::SeveralSchemas, vec!["new.xsd".into(), "old.xsd".into()])
    );
    assert_eq!(Check(choice("b.xml", "old.xsd")).run(&mut session).schemas, ["new.xsd"]);
}

#[test]
fn a_half_typed_schema_never_hands_the_verdict_to_another() {
    for half_typed in ["><xs:elem <xs:element name='a'/>", "><!-- <xs:element name='a'/>", "x='><xs:element name='a'/>"]
    {
        let mut session = session(&[("v1.xsd", DECLARES_A), ("v2.xsd", half_typed), ("a.xml", "<a>1</a>")]);
        let checked = Check(choice("a.xml", "v1.xsd")).run(&mut session);
        assert_eq!(checked.outcome, Outcome::SeveralSchemas, "{half_typed}");
        assert!(checked.diagnostics.iter().any(|found| &*found.location.file == "v2.xsd"));
    }
    let mut session = session(&[("only.xsd", "><xs:elem"), ("a.xml", "<a>1</a>")]);
    assert_eq!(Check(choice("a.xml", "only.xsd")).run(&mut session).outcome, Outcome::BrokenSchema);
}

#[test]
fn copies_are_no_rivals_and_a_document_takes_the_schema_of_its_own_folder() {
    let mut session = session(&[("a.xsd", DECLARES_A), ("copy.xsd", DECLARES_A), ("a.xml", "<a>1</a>")]);
    assert_eq!(Check(choice("a.xml", "copy.xsd")).run(&mut session).outcome, Outcome::Valid);
    put(&mut session, "v2/a.xsd", DECLARES_A_DATE);
    put(&mut session, "v2/in/a.xml", "<a>1</a>");
    assert_eq!(Check(choice("v2/in/a.xml", "a.xsd")).run(&mut session).schemas, ["v2/a.xsd"]);
}

#[test]
fn a_foreign_root_has_no_schema_but_a_misspelt_one_is_invalid() {
    let invoice = "<Invoice xmlns='urn:oasis:names:specification:ubl:schema:xsd:Invoice-2'/>";
    let mut session = session(&[("o.xsd", "><xs:element name='order'/>"), ("i.xml", invoice), ("o.xml", "<ordr/>")]);
    let checked = Check(choice("i.xml", "o.xsd")).run(&mut session);
    assert_eq!(checked.outcome, Outcome::NoSchema);
    assert_eq!(
        checked.diagnostics[0].help.as_deref(),
        Some("this is UBL, whose schemas come from OASIS; add its schema")
    );
    assert_eq!(Check(choice("o.xml", "o.xsd")).run(&mut session).outcome, Outcome::Invalid);
}

#[test]
fn payloads_find_their_schemas() {
    let header = "targetNamespace='urn:h'><xs:element name='header'/>";
    let document = "<batch><header xmlns='urn:h'/><a>one</a></batch>";
    let mut session = session(&[("a.xsd", DECLARES_A), ("h.xsd", header), ("b.xml", document)]);
    let checked = Check(choice("b.xml", "a.xsd")).run(&mut session);
    assert_eq!((checked.outcome, checked.diagnostics[0].setting), (Outcome::NoSchema, Some(Setting::Payload)));
    let checked = Check(SchemaChoice { payload: true, ..choice("b.xml", "a.xsd") }).run(&mut session);
    assert_eq!((checked.outcome, checked.schemas), (Outcome::Invalid, vec!["h.xsd".into(), "a.xsd".into()]));

    let open = "><xs:element name='batch'><xs:complexType><xs:sequence>\
                <xs:any processContents='lax' maxOccurs='9'/></xs:sequence></xs:complexType></xs:element>";
    put(&mut session, "batch.xsd", open);
    let checked = Check(choice("b.xml", "a.xsd")).run(&mut session);
    assert_eq!((checked.outcome, checked.schemas.len()), (Outcome::Invalid, 3));
}

#[test]
fn the_project_file_decides_and_its_mistakes_stop_the_check() {
    let project = "[[check]]\nfiles = 'in/*.xml'\nschema = 'old.xsd'\n";
    let mut session = session(&[("new.xsd", DECLARES_A), ("old.xsd", DECLARES_A_DATE), ("in/a.xml", "<a>1</a>")]);
    put(&mut session, "xmlproof.toml", project);
    let checked = Check(choice("in/a.xml", "new.xsd")).run(&mut session);
    assert_eq!((checked.outcome, checked.schemas), (Outcome::Invalid, vec!["old.xsd".into()]));
    put(&mut session, "xmlproof.toml", &project.replace("schema", "shcema"));
    let checked = Check(choice("in/a.xml", "new.xsd")).run(&mut session);
    assert_eq!((checked.outcome, &*checked.diagnostics[0].code), (Outcome::Unchecked, "invalid-project-file"));
}

#[test]
fn the_command_is_told_of_files_that_it_would_not_find() {
    let main = "xmlns:c='urn:c'><xs:import namespace='urn:c'/><xs:element name='a' type='c:code'/>";
    let codes = "targetNamespace='urn:c'><xs:simpleType name='code'><xs:restriction base='xs:int'/></xs:simpleType>";
    let mut session = session(&[("main/a.xsd", main), ("lib/c.xsd", codes), ("a.xml", "<a>1</a>")]);
    assert_eq!(
        FindSchemaArguments(choice("a.xml", "lib/c.xsd")).run(&mut session).schemas,
        ["main/a.xsd", "lib/c.xsd"]
    );
    put(&mut session, "lib/c2.xsd", &codes.replace("int", "date"));
    assert_eq!(Check(choice("a.xml", "lib/c.xsd")).run(&mut session).outcome, Outcome::BrokenSchema);
    let catalog =
        "<catalog xmlns='urn:oasis:names:tc:entity:xmlns:xml:catalog'><uri name='urn:c' uri='c.xsd'/></catalog>";
    put(&mut session, "lib/catalog.xml", catalog);
    assert_eq!(Check(choice("a.xml", "lib/c.xsd")).run(&mut session).outcome, Outcome::Valid);
    assert_eq!(FindSchemaArguments(choice("a.xml", "lib/c.xsd")).run(&mut session).catalogs, ["lib/catalog.xml"]);
}

#[test]
fn a_schema_is_compiled_again_only_when_a_file_that_it_reads_changes() {
    let mut session = session(&[("main.xsd", "><xs:include schemaLocation='part.xsd'/>"), ("part.xsd", DECLARES_A)]);
    let choice = choice("a.xml", "main.xsd");
    let first = session.schema(&choice).unwrap();
    put(&mut session, "a.xml", "<a>1</a>");
    put(&mut session, "other.xsd", "><xs:element name='b'/>");
    assert!(Arc::ptr_eq(&first, &session.schema(&choice).unwrap()));
    put(&mut session, "part.xsd", "><xs:element name='a' type='xs:date'/>");
    assert_eq!(Check(choice).run(&mut session).outcome, Outcome::Invalid);
}

#[test]
fn a_broken_schema_that_is_not_in_use_is_underlined_without_changing_the_verdict() {
    let mut session = session(&[("a.xsd", DECLARES_A), ("draft.xsd", "><xs:element/>"), ("a.xml", "<a>1</a>")]);
    let checked = Check(choice("a.xml", "draft.xsd")).run(&mut session);
    assert_eq!((checked.outcome, checked.diagnostics.len()), (Outcome::Valid, 0));
    assert_eq!(&*checked.aside[0].location.file, "draft.xsd");
}

#[test]
fn marks_follow_both_documents_and_schemas() {
    let mut session = session(&[("a.xsd", DECLARES_A), ("1.xml", "<a>1</a>"), ("2.xml", "<a>two</a>")]);
    let outcomes = |session: &mut Session| -> Vec<_> {
        Survey(Choices::default()).run(session).into_iter().map(|mark| mark.outcome).collect()
    };
    assert_eq!(outcomes(&mut session), [Outcome::Valid, Outcome::Invalid]);
    put(&mut session, "1.xml", "<a>one</a>");
    assert_eq!(outcomes(&mut session), [Outcome::Invalid, Outcome::Invalid]);
    put(&mut session, "a.xsd", "><xs:element name='a'/>");
    assert_eq!(outcomes(&mut session), [Outcome::Valid, Outcome::Valid]);
}
