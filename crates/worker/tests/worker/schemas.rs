//! Which schema the worker picks, and when it compiles.

use std::rc::Rc;

use xmlproof_protocol::validate::{Check, Outcome, Survey};
use xmlproof_protocol::{Kind, SchemaChoice};
use xmlproof_worker::{Content, Run, Session};

use crate::TestHost;

/// Adds a file. The text of a schema is what follows the `xs:schema` in its start tag.
fn put(session: &mut Session, path: &str, text: &str) {
    let kind = Kind::of(path).unwrap();
    let schema = format!("<xs:schema xmlns:xs='http://www.w3.org/2001/XMLSchema' {text}</xs:schema>");
    session.files.put(path.into(), kind, Content::Text(if kind == Kind::Schema { &schema } else { text }.into()));
}

fn session(files: &[(&str, &str)]) -> Session {
    let mut session = Session::new(TestHost);
    files.iter().for_each(|(path, text)| put(&mut session, path, text));
    session
}

fn choice(document: &str, shown: &str) -> SchemaChoice {
    SchemaChoice { document: Some(document.into()), shown: Some(shown.into()), ..SchemaChoice::default() }
}

const DECLARES_A: &str = "><xs:element name='a' type='xs:int'/>";

#[test]
fn the_entry_is_the_schema_for_the_roots_namespace() {
    let mut session = session(&[
        ("v1.xsd", "targetNamespace='urn:1'><xs:element name='a'/>"),
        ("v2.xsd", "targetNamespace='urn:2'><xs:element name='a'/>"),
        ("a.xml", "<!-- first --><p:a xmlns:p='urn:2'>"),
    ]);
    assert_eq!(session.entry(&choice("a.xml", "v1.xsd")).unwrap(), "v2.xsd");
}

#[test]
fn a_part_is_never_the_entry_even_in_a_circle() {
    let mut session = session(&[
        ("parts/a.xsd", "><xs:include schemaLocation='b.xsd'/><xs:element name='a'/>"),
        ("parts/b.xsd", "><xs:include schemaLocation='a.xsd'/>"),
        ("whole.xsd", "targetNamespace='urn:1'><xs:include schemaLocation='parts/b.xsd'/>"),
        ("a.xml", "<a xmlns='urn:1'/>"),
    ]);
    assert_eq!(session.entry(&choice("a.xml", "parts/a.xsd")).unwrap(), "whole.xsd");
    session.files.remove("whole.xsd");
    assert_eq!(session.entry(&choice("a.xml", "parts/a.xsd")).unwrap(), "parts/a.xsd");
}

#[test]
fn among_equals_the_hint_decides_and_then_the_shown_schema() {
    let hinted =
        "<a xmlns:i='http://www.w3.org/2001/XMLSchema-instance' i:noNamespaceSchemaLocation='C:\\x\\new.xsd'/>";
    let mut session =
        session(&[("new.xsd", DECLARES_A), ("old.xsd", DECLARES_A), ("a.xml", "<a/>"), ("b.xml", hinted)]);
    assert_eq!(session.entry(&choice("a.xml", "old.xsd")).unwrap(), "old.xsd");
    assert_eq!(session.entry(&choice("b.xml", "old.xsd")).unwrap(), "new.xsd");
}

#[test]
fn a_half_typed_schema_stays_the_entry() {
    let mut session = session(&[("new.xsd", DECLARES_A), ("old.xsd", DECLARES_A), ("a.xml", "<a>1</a>")]);
    assert_eq!(Check(choice("a.xml", "old.xsd")).run(&mut session).outcome, Outcome::Valid);
    put(&mut session, "old.xsd", "><xs:elem");
    assert_eq!(Check(choice("a.xml", "old.xsd")).run(&mut session).outcome, Outcome::BrokenSchema);
}

#[test]
fn a_schema_is_compiled_again_only_when_a_file_that_it_reads_changes() {
    let mut session = session(&[("main.xsd", "><xs:include schemaLocation='part.xsd'/>"), ("part.xsd", DECLARES_A)]);
    let choice = choice("a.xml", "main.xsd");
    let first = session.schema(&choice).unwrap();
    put(&mut session, "a.xml", "<a>1</a>");
    put(&mut session, "other.xsd", "><xs:element name='b'/>");
    assert!(Rc::ptr_eq(&first, &session.schema(&choice).unwrap()));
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
        Survey(choice("1.xml", "a.xsd")).run(session).into_iter().map(|mark| mark.outcome).collect()
    };
    assert_eq!(outcomes(&mut session), [Outcome::Valid, Outcome::Invalid]);
    put(&mut session, "1.xml", "<a>one</a>");
    assert_eq!(outcomes(&mut session), [Outcome::Invalid, Outcome::Invalid]);
    put(&mut session, "a.xsd", "><xs:element name='a'/>");
    assert_eq!(outcomes(&mut session), [Outcome::Valid, Outcome::Valid]);
}
