//! Large and deep input is handled or refused by name, on a stack as small as that of the browser.

use xmlproof_diagnostics::limits::{FILE_SET_COUNT, NESTING, SCHEMA_NESTING};
use xmlproof_xsd::{CompileOptions, Files, Schema, Version};

use crate::{compile, xsd};

fn codes(body: String) -> Vec<String> {
    // Unoptimised frames are several times as large as those of a release, whose stack is 1 MB.
    let compile =
        move || compile(&body, Version::V1_1).diagnostics.kept.into_iter().map(|one| one.code.into_owned()).collect();
    let mut codes: Vec<String> =
        std::thread::Builder::new().stack_size(4 << 20).spawn(compile).unwrap().join().unwrap();
    codes.dedup();
    codes
}

/// Definitions `n0` to `nLENGTH`, each made of the next, in either order.
fn chains(length: usize, link: &str, end: &str) -> [String; 2] {
    let numbered = |text: &str, number: usize| {
        text.replace("THIS", &format!("n{number}")).replace("NEXT", &format!("n{}", number + 1))
    };
    let links: Vec<_> = (0..length).map(|number| numbered(link, number)).chain([numbered(end, length)]).collect();
    [links.concat(), links.into_iter().rev().collect()]
}

#[test]
fn chains_of_definitions_work_below_the_limit_and_are_refused_above_it() {
    let simple_end = r#"<xs:simpleType name="THIS"><xs:restriction base="xs:int"/></xs:simpleType>"#;
    for (link, end) in [
        (r#"<xs:simpleType name="THIS"><xs:restriction base="NEXT"/></xs:simpleType>"#, simple_end),
        (r#"<xs:simpleType name="THIS"><xs:union memberTypes="NEXT"/></xs:simpleType>"#, simple_end),
        (
            r#"<xs:complexType name="THIS"><xs:complexContent><xs:extension base="NEXT"><xs:sequence><xs:element name="THIS"/></xs:sequence></xs:extension></xs:complexContent></xs:complexType>"#,
            r#"<xs:complexType name="THIS"/>"#,
        ),
        (
            r#"<xs:group name="THIS"><xs:sequence><xs:group ref="NEXT"/></xs:sequence></xs:group>"#,
            r#"<xs:group name="THIS"><xs:sequence/></xs:group>"#,
        ),
        (
            r#"<xs:attributeGroup name="THIS"><xs:attributeGroup ref="NEXT"/></xs:attributeGroup>"#,
            r#"<xs:attributeGroup name="THIS"/>"#,
        ),
        (r#"<xs:element name="THIS" substitutionGroup="NEXT"/>"#, r#"<xs:element name="THIS"/>"#),
    ] {
        chains(SCHEMA_NESTING - 10, link, end).into_iter().for_each(|body| assert_eq!(codes(body), [""; 0], "{link}"));
        chains(SCHEMA_NESTING * 4, link, end)
            .into_iter()
            .for_each(|body| assert_eq!(codes(body), ["limit-exceeded"], "{link}"));
    }
}

#[test]
fn a_deeply_nested_schema_is_refused() {
    let nested = |depth| {
        format!(
            r#"<xs:complexType name="t">{}{}</xs:complexType>"#,
            "<xs:sequence>".repeat(depth),
            "</xs:sequence>".repeat(depth)
        )
    };
    assert_eq!(codes(nested(SCHEMA_NESTING - 10)), [""; 0]);
    assert_eq!(codes(nested(5_000)), ["limit-exceeded"]);
}

#[test]
fn groups_that_double_at_each_level_are_refused() {
    let link =
        r#"<xs:group name="THIS"><xs:sequence><xs:group ref="NEXT"/><xs:group ref="NEXT"/></xs:sequence></xs:group>"#;
    let [body, _] =
        chains(60, link, r#"<xs:group name="THIS"><xs:sequence><xs:element name="a"/></xs:sequence></xs:group>"#);
    assert_eq!(codes(body), ["limit-exceeded"]);
}

#[test]
fn a_default_whose_assertion_is_given_up_is_not_taken_for_valid() {
    let body = r#"<xs:element name="a" default="2000000"><xs:simpleType><xs:restriction base="xs:int">
        <xs:assertion test="empty(reverse(1 to $value))"/>
    </xs:restriction></xs:simpleType></xs:element>"#;
    assert_eq!(codes(body.into()), ["limit-exceeded"]);
}

#[test]
fn too_many_files_are_refused() {
    let file = |number: usize| {
        (format!("{number}.xsd"), xsd(&format!(r#"<xs:include schemaLocation="{}.xsd"/>"#, number + 1)))
    };
    let compilation =
        Schema::compile(&["0.xsd"], &(0..FILE_SET_COUNT + 10).map(file).collect::<Files>(), &CompileOptions::default());
    assert_eq!(compilation.diagnostics.kept[0].message, "the schema set is larger than the limit of 5000 files");
}

#[test]
fn nested_large_repeats_are_counted_exactly() {
    let body = r#"<xs:element name="r"><xs:complexType><xs:sequence minOccurs="100" maxOccurs="100">
        <xs:element name="a" minOccurs="2" maxOccurs="50"/>
    </xs:sequence></xs:complexType></xs:element>"#;
    let schema = Schema::parse(xsd(body)).unwrap();
    let verdicts = [199, 200, 5_000, 5_001]
        .map(|count| schema.validate("", format!("<r>{}</r>", "<a/>".repeat(count))).is_valid());
    assert_eq!(verdicts, [false, true, true, false]);
}

#[test]
fn a_document_may_nest_to_the_limit_and_have_very_many_attributes() {
    let body = r#"<xs:element name="a"><xs:complexType><xs:sequence><xs:element ref="a" minOccurs="0"/></xs:sequence></xs:complexType></xs:element>"#;
    let schema = Schema::parse(xsd(body)).unwrap();
    let nested = |depth| schema.validate("", "<a>".repeat(depth) + &"</a>".repeat(depth));
    assert!(nested(NESTING).is_valid());
    assert_eq!(nested(NESTING + 1).kept[0].code, "limit-exceeded");

    let attributes: String = (0..200_000).map(|number| format!(" a{number}=''")).collect();
    let mut validator = schema.validator("", &xmlproof_xsd::ValidateOptions { max_errors: 3, ..Default::default() });
    assert_eq!(validator.validate(format!("<a{attributes}/>")).error_count, 200_000);
}

#[test]
fn keys_in_very_many_nested_scopes_are_refused() {
    let body = r#"<xs:element name="a">
        <xs:complexType><xs:sequence><xs:element ref="a" minOccurs="0"/></xs:sequence><xs:attribute name="n"/></xs:complexType>
        <xs:unique name="u"><xs:selector xpath=".//a"/><xs:field xpath="@n"/></xs:unique>
    </xs:element>"#;
    let schema = Schema::parse(xsd(body)).unwrap();
    let nested = |depth| {
        schema.validate("", (0..depth).map(|n| format!("<a n='{n}'>")).collect::<String>() + &"</a>".repeat(depth))
    };
    assert!(nested(400).is_valid());
    assert_eq!(nested(500).kept[0].code, "limit-exceeded");
}

#[test]
fn the_prefixes_around_an_element_are_kept_for_the_tests_that_read_them() {
    for test in [
        "in-scope-prefixes(.) = 'p'",
        "namespace::p",
        "namespace-uri-for-prefix('p', .)",
        "exists(resolve-QName('p:b', .))",
    ] {
        let body = format!(
            r#"<xs:element name="r"/><xs:element name="a"><xs:complexType><xs:assert test="{test}"/></xs:complexType></xs:element>"#
        );
        let schema = Schema::parse(xsd(&body)).unwrap();
        let verdicts = ["<r xmlns:p='urn:p'><a/></r>", "<r><a/></r>"].map(|xml| schema.validate("", xml).is_valid());
        assert_eq!(verdicts, [true, false], "{test}");
    }
}

#[test]
fn a_long_model_may_repeat_its_names_and_wildcards() {
    const LENGTH: usize = 20_000;
    let optional: String = (0..LENGTH).map(|n| format!(r#"<xs:element name="o{n}" minOccurs="0"/>"#)).collect();
    let same = r#"<xs:element name="a"/>"#.repeat(LENGTH);
    let any = r#"<xs:any namespace="urn:other" processContents="skip"/>"#.repeat(LENGTH);
    let schema = |particles: &str| {
        format!(
            r#"<xs:element name="r"><xs:complexType><xs:sequence>{particles}</xs:sequence></xs:complexType></xs:element>"#
        )
    };
    assert_eq!(codes(schema(&format!("{optional}{optional}"))), ["ambiguous-content"]);

    let compiled = compile(&schema(&format!("{optional}{same}{any}{optional}")), Version::V1_0).schema.unwrap();
    let document =
        |count| format!(r#"<r xmlns:x="urn:other"><o5/>{}{}<o5/></r>"#, "<a/>".repeat(count), "<x:b/>".repeat(LENGTH));
    assert!(compiled.validate("a.xml", document(LENGTH)).is_valid());
    assert!(!compiled.validate("a.xml", document(LENGTH + 1)).is_valid());
}

#[test]
fn a_year_past_the_limit_is_not_called_invalid_in_a_union() {
    let body = r#"<xs:element name="r"><xs:simpleType><xs:union memberTypes="xs:boolean xs:date"/></xs:simpleType></xs:element>"#;
    let schema = compile(body, Version::V1_0).schema.unwrap();
    let found = schema.validate("a.xml", "<r>1234567890123456789-01-01</r>");
    assert!(matches!(&found.kept[..], [only] if only.is(xmlproof_diagnostics::LIMIT_EXCEEDED)));
}
