//! A document gives the same diagnostics however it is cut, and whatever the validator saw before it.

use proptest::prelude::*;
use xmlproof_xsd::{Schema, ValidateOptions};

use crate::{seeded, xsd};

const XSD: &str = include_str!("documents/library.xsd");
const XML: &str = include_str!("documents/library.xml");

fn faulty() -> String {
    XML.replace("B-2", "B-1")
        .replace("<title>", "<titel>")
        .replace("</title>", "</titel>")
        .replace("1998", "19<!-- -->x8")
        .replace('\n', "\r\n")
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn chunks_do_not_change_what_is_said_or_where(
        size in 1..300usize, gaps in prop::collection::vec(any::<prop::sample::Index>(), 0..3),
    ) {
        let (schema, mut text) = (Schema::parse(XSD).unwrap(), faulty());
        for gap in gaps {
            text.remove(text.floor_char_boundary(gap.index(text.len())));
        }
        let mut validator = schema.validator("a.xml", &ValidateOptions::default());
        text.as_bytes().chunks(size).for_each(|chunk| validator.feed(chunk));
        let (cut, whole) = (validator.finish().kept, schema.validate("a.xml", text).kept);
        prop_assert!(!whole.is_empty());
        let said = |all: &[xmlproof_diagnostics::Diagnostic]| all.iter().map(|one| (one.to_string(), one.path.clone(), one.related.clone())).collect::<Vec<_>>();
        prop_assert_eq!(said(&cut), said(&whole));
    }
}

#[test]
fn a_validator_forgets_each_document() {
    let mut validator = Schema::parse(XSD).unwrap().validator("a.xml", &ValidateOptions::default());
    let first = validator.validate(faulty());
    validator.feed_text(&XML[..XML.len() / 2]);
    validator.reset("a.xml");
    assert_eq!(validator.validate(XML).kept, []);
    assert_eq!(validator.validate(faulty()), first);
}

#[test]
fn errors_past_the_limit_are_still_counted() {
    let schema = Schema::parse(XSD).unwrap();
    let (all, few) = (
        schema.validate("a.xml", faulty()),
        schema.validator("a.xml", &ValidateOptions { max_errors: 2, ..Default::default() }).validate(faulty()),
    );
    assert_eq!((few.kept.len(), few.error_count), (2, all.error_count));
}

#[test]
fn an_invalid_document_keeps_an_error_however_few_are_kept() {
    let mut validator =
        Schema::parse(XSD).unwrap().validator("a.xml", &ValidateOptions { max_errors: 1, ..Default::default() });
    assert!(validator.validate(XML.replacen("</title>", "", 1)).first_error().is_some());
}

#[test]
fn places_far_behind_the_reader_keep_their_lines() {
    let body = r#"<xs:element name="r"><xs:complexType><xs:sequence>
        <xs:element name="ref" type="xs:IDREF"/><xs:element name="id" type="xs:ID" maxOccurs="unbounded"/><xs:element name="end"/>
    </xs:sequence></xs:complexType></xs:element>"#;
    let ids: String = (0..30_000).chain([0]).map(|number| format!("<id>i{number}</id>\n")).collect();
    let found = Schema::parse(xsd(body)).unwrap().validate("a.xml", format!("<r>\n<ref>nowhere</ref>\n{ids}</r>")).kept;
    let lines: Vec<_> = found.iter().map(|one| (&*one.code, one.location.range.start.line)).collect();
    assert_eq!(lines, [("missing-element", 1), ("dangling-reference", 2), ("duplicate-key", 30_003)]);
    assert_eq!(found[2].related[0].location.range.start.line, 3);
}

#[test]
fn padded_and_divided_values_have_one_place_however_they_are_cut() {
    let schema = Schema::parse(crate::xsd(
        r#"<xs:element name="r"><xs:complexType><xs:sequence>
            <xs:element name="n" maxOccurs="9"><xs:simpleType><xs:list itemType="xs:int"/></xs:simpleType></xs:element>
        </xs:sequence></xs:complexType><xs:unique name="u"><xs:selector xpath="n"/><xs:field xpath="."/></xs:unique></xs:element>"#,
    ))
    .unwrap();
    let text = "<r><n> 1 </n><n> <!-- --> 1 <!-- --> </n><n>2 x<!-- --></n></r>";
    let whole = schema.validate("a.xml", text);
    let places = whole.kept.iter().map(|one| &text[one.location.range.span().indices()]);
    assert_eq!(places.collect::<Vec<_>>(), ["1", "2 x"]);
    for size in 1..text.len() {
        let mut validator = schema.validator("a.xml", &ValidateOptions::default());
        text.as_bytes().chunks(size).for_each(|chunk| validator.feed(chunk));
        assert_eq!(validator.finish(), whole);
    }
}
