//! Making a document from a schema.

use xmlproof_diagnostics::Diagnostic;
use xmlproof_generate::{Sample, SampleOptions, sample};

use crate::{compile, is_valid};

/// A sample of the schema whose top-level definitions are `body`, in the namespace `urn:t` with the prefix `t`.
fn try_sample(body: &str, options: &SampleOptions) -> Result<Sample, Box<Diagnostic>> {
    let namespaces = r#"xmlns="http://www.w3.org/2001/XMLSchema" xmlns:t="urn:t" targetNamespace="urn:t""#;
    let schema = compile(&[("schema.xsd", &format!("<schema {namespaces}>\n{body}</schema>"))]);
    sample(&schema, options)
        .inspect(|sample| assert!(is_valid(&schema, &sample.xml)))
        .map_err(|mut errors| errors.kept.remove(0).into())
}

#[track_caller]
fn xml(body: &str) -> String {
    try_sample(body, &SampleOptions::default()).unwrap().xml
}

fn root_with(content: &str) -> String {
    format!(r#"<element name="r"><complexType>{content}</complexType></element>"#)
}

#[test]
fn facets_abstract_types_and_substitutes_are_honoured() {
    let schema = compile(&[("orders.xsd", include_str!("orders.xsd"))]);
    let texts = [false, true].map(|minimal| sample(&schema, &SampleOptions { root: None, minimal }).unwrap().xml);
    insta::assert_snapshot!(texts.join("\n"));
}

#[test]
fn keys_differ_and_references_find_them() {
    let xml = xml(r#"
        <element name="r"><complexType><sequence>
            <element name="use" minOccurs="2" maxOccurs="2"><complexType>
                <attribute name="part" type="int" use="required"/><attribute name="to" type="IDREF" use="required"/>
            </complexType></element>
            <element name="a" type="t:Part" minOccurs="0"/>
            <element name="b" minOccurs="3" maxOccurs="3"><complexType>
                <attribute name="number"><simpleType><restriction base="int"><minInclusive value="70"/></restriction></simpleType></attribute>
            </complexType></element>
        </sequence></complexType>
        <key name="k"><selector xpath="b"/><field xpath="@number"/></key>
        <keyref name="kr" refer="t:k"><selector xpath="use"/><field xpath="@part"/></keyref></element>
        <complexType name="Part"><attribute name="id" type="ID"/></complexType>"#);
    assert!(xml.contains(r#"<use part="71" to="id1"/>"#), "{xml}");
}

#[test]
fn optional_parts_that_cannot_be_valid_are_left_out() {
    let xml = xml(&root_with(
        r#"<sequence><element name="dangling" type="IDREF" minOccurs="0"/><element name="kept" minOccurs="0"/></sequence>
           <attribute name="picture" type="ENTITY"/>"#,
    ));
    assert!(xml.contains("<kept/>") && !xml.contains("dangling") && !xml.contains("picture"), "{xml}");
}

#[test]
fn recursion_ends_and_wildcards_are_filled() {
    xml(r#"<element name="sum" type="t:Term"/>
        <complexType name="Term"><choice>
            <element name="plus" type="t:Term" minOccurs="2" maxOccurs="2"/><element name="number" type="int"/>
        </choice></complexType>"#);
    let any = r###"<sequence><any namespace="##other" processContents="lax"/><any/></sequence>"###;
    assert!(xml(&(root_with(any) + r#"<element name="g" type="int"/>"#)).contains("<g>1<"));
}

#[test]
fn assertions_are_met_by_trying_other_drafts() {
    xml(&root_with(
        r#"<sequence><element name="a" minOccurs="0"/><element name="b" minOccurs="0"/></sequence>
           <attribute name="low" type="int" use="required"/><attribute name="high" type="int" use="required"/>
           <assert test="@low lt @high and count(*) = 1"/>"#,
    ));
    let xml = xml(&root_with(
        r#"<attribute name="n" type="int"/><attribute name="k"/><assert test="@n > 300 and @k = 'on'"/>"#,
    ));
    assert!(xml.contains(r#"n="301" k="on""#), "{xml}");
}

#[test]
fn enumerated_qualified_names_get_their_prefixes() {
    let xml = xml(r#"<element name="code" xmlns:e="urn:e"><simpleType>
        <restriction base="QName"><enumeration value="e:Sender"/></restriction></simpleType></element>"#);
    assert!(xml.contains(r#"xmlns:e="urn:e">e:Sender<"#), "{xml}");
}

#[test]
fn the_root_is_chosen_or_named() {
    let body = r#"<element name="part"/><element name="invoice"/>"#.to_owned()
        + &root_with(r#"<sequence><element ref="t:part"/></sequence>"#);
    let with_root =
        |root: Option<&str>| try_sample(&body, &SampleOptions { root: root.map(String::from), minimal: false });
    let chosen = with_root(None).unwrap();
    assert_eq!((chosen.root, chosen.other_roots), ("r".into(), vec!["invoice".into()]));
    assert_eq!(with_root(Some("{urn:t}part")).unwrap().root, "part");
    assert_eq!(with_root(Some("invoce")).unwrap_err().help.unwrap(), "did you mean `invoice`?");
}

#[test]
fn it_says_why_there_is_no_sample() {
    let narrow = r#"<simpleType><restriction base="string"><pattern value="a{3}"/><maxLength value="2"/></restriction></simpleType>"#;
    for (content, reason) in [
        (r#"<sequence><element ref="t:r"/></sequence>"#, "no document can satisfy"),
        (&format!(r#"<attribute name="a" use="required">{narrow}</attribute>"#), "no valid value was found for `a`"),
        (r#"<assert test="false()"/>"#, "false()"),
        (r#"<sequence><element name="a" minOccurs="1000000000" maxOccurs="unbounded"/></sequence>"#, "limit of 100000"),
    ] {
        let failure = try_sample(&root_with(content), &SampleOptions::default()).unwrap_err();
        assert!(failure.message.contains(reason) && failure.location.range.start.line == 2, "{failure}");
    }
}
