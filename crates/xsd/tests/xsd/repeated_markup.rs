//! Markup that the validator has seen before is passed over quickly. That must never change what it says.

use proptest::prelude::*;
use xmlproof_xsd::{Schema, ValidateOptions};

use crate::seeded;

const XSD: &str = r#"<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns="urn:t" targetNamespace="urn:t" elementFormDefault="qualified">
  <xs:element name="all"><xs:complexType><xs:sequence><xs:element name="record" type="Record" maxOccurs="6"/></xs:sequence></xs:complexType></xs:element>
  <xs:complexType name="Record">
    <xs:sequence>
      <xs:element name="count" type="xs:int" maxOccurs="2"/>
      <xs:element name="kind" type="xs:QName" minOccurs="0"/>
      <xs:element name="number" type="xs:decimal" nillable="true"/>
      <xs:element name="note"><xs:complexType mixed="true"><xs:sequence><xs:element name="b" type="xs:string" minOccurs="0"/></xs:sequence></xs:complexType></xs:element>
      <xs:element name="pair"><xs:complexType><xs:all><xs:element name="x" type="xs:date"/><xs:element name="y"><xs:complexType/></xs:element></xs:all></xs:complexType></xs:element>
    </xs:sequence>
    <xs:attribute name="id" type="xs:ID" use="required"/>
    <xs:attribute name="to" type="xs:IDREF"/>
    <xs:attribute name="unit" type="xs:token" fixed="kg"/>
    <xs:attribute name="size" type="xs:byte"/>
  </xs:complexType>
</xs:schema>"#;

const RECORD: &str = r#"
  <record id="rN" to="r0" unit="kg" size="&#49;2" xmlns:q="urn:q">
    <count>1</count><count><![CDATA[2]]>3</count>
    <kind>q:a</kind>
    <number xsi:type="xs:int">4</number>
    <note>a &amp; <b>b</b> ]] c</note>
    <pair><y/><x>2026-01-31</x></pair>
  </record>"#;

/// What to replace in one record, and with what. Some of these leave it valid.
const EDITS: &[(&str, &str)] = &[
    ("<count>1<", "<count>x<"),
    ("<count>1<", "<count><"),
    ("<count>1</count>", "<count>1</count><count>1</count>"),
    ("[2]]>", "[2]]]>"),
    ("id=\"r", "id=\"r0\" x=\""),
    ("id=\"rN", "id=\"r0"),
    ("id=\"rN\"", ""),
    ("to=\"r0", "to=\"r5"),
    ("to=\"r0", "to=\"none"),
    ("\"kg", "\"g"),
    ("&#49;2", "&#49;29"),
    ("&#49;2", "1<"),
    ("xmlns:q", "xmlns:p"),
    ("xmlns:q", "xmlns"),
    ("xmlns:q", "xmlns:xs"),
    ("q:a", "z:a"),
    ("xs:int", "xs:date"),
    (">4<", ">4.5<"),
    ("xsi:type=\"xs:int\">4</number>", "xsi:nil=\"true\"/>"),
    ("xsi:type=\"xs:int\"", "xsi:nil=\"true\""),
    ("&amp;", "&"),
    ("&amp;", "&#0;"),
    ("]] c", "]]> c"),
    ("</b>", "</b><b/>"),
    ("</b>", "</c>"),
    ("<y/>", ""),
    ("<y/>", "<y/><y/>"),
    ("<y/>", "<y> </y>"),
    ("<y/>", "<y></y>"),
    ("<y/>", "<y/>text"),
    ("01-31", "02-31"),
    ("</pair>", "</pear>"),
    ("</pair>", "</pair><!-- -->"),
    ("<pair><y/><x>2026-01-31</x></pair>", ""),
];

fn document(records: &[String]) -> String {
    let records = records.iter().enumerate().map(|(number, record)| record.replace("rN", &format!("r{number}")));
    let prefixes =
        r#"xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance""#;
    format!(r#"<all xmlns="urn:t" {prefixes}>{}</all>"#, String::from_iter(records))
}

/// Each diagnostic with its place. Fed a byte at a time, the validator never has a whole element to pass over.
fn said(schema: &Schema, text: &str, chunk_bytes: usize) -> Vec<String> {
    let mut validator = schema.validator("a.xml", &ValidateOptions::default());
    text.as_bytes().chunks(chunk_bytes).for_each(|chunk| validator.feed(chunk));
    validator.finish().kept.iter().map(|one| format!("{one} {:?} {:?}", one.path, one.related)).collect()
}

#[test]
fn each_mistake_in_a_familiar_record_is_found() {
    let (schema, mut records) = (Schema::parse(XSD).unwrap(), vec![RECORD.to_owned(); 6]);
    assert_eq!(said(&schema, &document(&records), usize::MAX), [""; 0]);
    let is_valid = |&&(old, new): &&(&str, &str)| {
        records[4] = RECORD.replacen(old, new, 1);
        let (text, whole) = (document(&records), said(&schema, &document(&records), usize::MAX));
        assert_eq!(whole, said(&schema, &text, 1), "{new}");
        whole.is_empty()
    };
    let valid: Vec<_> = EDITS.iter().filter(is_valid).map(|edit| edit.1).collect();
    assert_eq!(valid, ["to=\"r5", "xsi:nil=\"true\"/>", "<y></y>", "</pair><!-- -->"]);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn what_was_seen_before_changes_no_diagnostic(
        edits in prop::collection::vec(prop::collection::vec(prop::sample::select(EDITS), 0..2), 1..9),
        gap in prop::option::of(any::<prop::sample::Index>()),
        chunk_bytes in 100..3000usize,
    ) {
        static SCHEMA: std::sync::LazyLock<Schema> = std::sync::LazyLock::new(|| Schema::parse(XSD).unwrap());
        let edited = |edits: &Vec<(&str, &str)>| edits.iter().fold(RECORD.to_owned(), |text, (old, new)| text.replacen(old, new, 1));
        let mut text = document(&Vec::from_iter(edits.iter().map(edited)));
        gap.into_iter().for_each(|gap| _ = text.remove(gap.index(text.len())));
        prop_assert_eq!(said(&SCHEMA, &text, chunk_bytes), said(&Schema::parse(XSD).unwrap(), &text, 1));
    }
}
