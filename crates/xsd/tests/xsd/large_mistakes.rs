//! A mistake that spans more records than are kept or recorded one by one is still one error, with no harmful fix.

use xmlproof_diagnostics::{Diagnostic, Diagnostics};
use xmlproof_xsd::{Schema, ValidateOptions};

use crate::xsd;

fn feed_schema() -> Schema {
    Schema::parse(xsd(r###"<xs:element name="feed"><xs:complexType><xs:sequence>
        <xs:element name="id"/>
        <xs:element name="item" maxOccurs="unbounded"><xs:complexType><xs:sequence>
            <xs:element name="sku" type="xs:string"/>
        </xs:sequence></xs:complexType></xs:element>
        <xs:element name="notes" minOccurs="0"><xs:complexType><xs:sequence>
            <xs:element name="note" type="xs:string" maxOccurs="unbounded"/>
        </xs:sequence></xs:complexType></xs:element>
        <xs:any namespace="##other" processContents="skip" minOccurs="0" maxOccurs="unbounded"/>
    </xs:sequence></xs:complexType></xs:element>"###))
    .unwrap()
}

/// Records of about 100 bytes each.
fn items(count: usize) -> String {
    format!("<item><sku>{}</sku></item>\n", "é".repeat(38)).repeat(count)
}

/// The one error, which is the same in chunks, and whose fix if it has one makes the document valid.
fn only_error(text: &str) -> Diagnostic {
    let schema = feed_schema();
    let mut validator = schema.validator("", &ValidateOptions { max_errors: 5, ..ValidateOptions::default() });
    let whole = validator.validate(text);
    text.as_bytes().chunks(4_099).for_each(|chunk| validator.feed(chunk));
    assert_eq!(validator.finish(), whole);
    let Diagnostics { mut kept, error_count, .. } = whole;
    assert_eq!((kept.len(), error_count), (1, 1), "{kept:#?}");
    assert!(kept[0].fixes.iter().all(|fix| schema.validate("", fix.apply(text).unwrap()).is_valid()));
    kept.remove(0)
}

#[test]
fn an_extra_wrapper_of_any_size_is_unwrapped() {
    let error = only_error(&format!("<feed><id/><items>\n{}</items></feed>", items(21_000)));
    assert_eq!(error.fixes[0].title, "remove the tags of <items> and keep what it holds");
}

#[test]
fn a_missing_wrapper_of_many_records_is_one_error() {
    let error = only_error(&format!("<feed><id/>{}{}</feed>", items(1), "<note>n</note>".repeat(3_000)));
    assert_eq!(error.message, "<note> and the 2999 elements after it must be inside <notes>");
    assert_eq!(error.fixes[0].title, "wrap them in <notes>");
}

#[test]
fn a_child_that_comes_far_too_late_is_moved_if_its_parent_is_at_hand_and_never_added_again() {
    let titles = |count| {
        let error = only_error(&format!("<feed>\n{}<id>7</id></feed>", items(count)));
        assert_eq!(error.code, "misplaced-element");
        error.fixes.into_iter().map(|fix| fix.title).collect::<Vec<_>>()
    };
    assert_eq!(titles(3_000), ["move <id> in front of <item>"]);
    assert_eq!(titles(21_000), [""; 0]);
}

#[test]
fn unchecked_namespaces_past_the_first_hundred_share_a_warning() {
    let foreign: String = (0..150).map(|number| format!("<a xmlns='urn:{number}'/>")).collect();
    let found = feed_schema().validate("", format!("<feed><id/>{}{foreign}</feed>", items(1)));
    assert_eq!((found.is_valid(), found.kept.len()), (true, 101));
    assert_eq!(found.kept[100].message, "<a> and 49 more elements in further namespaces were not checked");
}
