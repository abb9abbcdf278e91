//! The long arrays of an object are streamed, and records with familiar keys take a fast path. Neither changes a result.

use xmlproof_convert::{Arrays, Conversion, Converter, Null, ToXml, ToXmlOptions, to_xml};
use xmlproof_xsd::Schema;

const XSD: &str = r#"<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:shop" elementFormDefault="qualified">
  <xs:element name="shop"><xs:complexType>
    <xs:sequence>
      <xs:element name="name" type="xs:string"/>
      <xs:element name="order" minOccurs="0" maxOccurs="unbounded"><xs:complexType>
        <xs:sequence><xs:element name="count" type="xs:int"/><xs:element name="tag" type="xs:NCName" minOccurs="0" maxOccurs="3"/></xs:sequence>
        <xs:attribute name="id" type="xs:int"/>
      </xs:complexType></xs:element>
      <xs:element name="codes" minOccurs="0"><xs:complexType><xs:sequence>
        <xs:element name="code" type="xs:int" maxOccurs="unbounded"/>
      </xs:sequence></xs:complexType></xs:element>
    </xs:sequence>
    <xs:attribute name="page" type="xs:int"/>
  </xs:complexType></xs:element>
</xs:schema>"#;

/// An array of `item` that is too long for an outline, with `last` at its end.
fn long(item: &str, last: &str) -> String {
    format!("[{}{last}]", format!("{item},\r\n").repeat(200_000 / item.len()))
}

/// Without a first reading all of the object is held. Returns whether output came before the end too.
fn convert(json: &str, options: &ToXmlOptions, looks_ahead: bool) -> (Conversion, bool) {
    let mut converter = ToXml::new("a.json", options);
    _ = looks_ahead && json.as_bytes().chunks(1001).all(|chunk| converter.look_ahead(chunk));
    json.as_bytes().chunks(777).for_each(|chunk| converter.feed(chunk));
    let is_streamed = !converter.output().is_empty();
    (converter.finish(), is_streamed)
}

/// Says whether it was streamed.
fn assert_same_as_whole(json: &str, options: &ToXmlOptions) -> bool {
    let ((streamed, is_streamed), (whole, _)) = (convert(json, options, true), convert(json, options, false));
    let said = |conversion: &Conversion| {
        Vec::from_iter(
            conversion.diagnostics.kept.iter().map(|one| (one.to_string(), one.location.range, one.path.clone())),
        )
    };
    assert_eq!(said(&streamed), said(&whole));
    // A prefix that only a late item needs is declared on that item, and not on the root.
    let text = |conversion: Conversion| {
        Some(conversion.output?.replace(r#" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance""#, ""))
    };
    assert!(
        to_xml("a.json", json, options).output == streamed.output && text(streamed) == text(whole),
        "{}",
        &json[..60]
    );
    is_streamed
}

#[test]
fn what_follows_a_long_array_still_shapes_what_comes_before_it() {
    let (records, rows, nulls) =
        (long(r#"{"é": "a\"]", "b": [1]}"#, "2"), long("[1, 2]", "[3, 4]"), long("null", "1, 2"));
    let repeating = ToXmlOptions { arrays: Arrays::Repeat, null: Null::Omit, ..ToXmlOptions::default() };
    for json in [
        format!(r#"{{"orders": {records}}}"#),
        format!(r#"{{"orders": {records}, "@page": 1, "next page": null}}"#),
        format!(r##"{{"data": {{"my rows": {rows}, "#text": "t", "more": {records}, "none": {nulls}}}}}"##),
    ] {
        assert!(assert_same_as_whole(&json, &ToXmlOptions::default()) && assert_same_as_whole(&json, &repeating));
    }
}

#[test]
fn a_mistake_in_or_after_a_long_array_has_its_own_place() {
    let rows = |last| long("[1, 2]", last);
    for json in [
        format!(r#"{{"rows": {}}}"#, rows("[3]")),
        format!(r#"{{"rows": {}}}"#, rows("[3, \"\\u0000\"]")),
        format!(r#"{{"rows": {}, "a": 1}}"#, rows("[3, 4}")),
        format!(r#"{{"rows": {}, "a": 1}}"#, rows("[3, \"4]")),
        format!(r#"{{"rows": {}, "é": "\u0000"}}"#, rows("[3, 4]")),
        format!("{{\"rows\": {},\n \"a\": tru}}", rows("[3, 4]")),
        format!(r#"{{"rows": {}"#, rows("[3, 4")),
        format!(r#"{{"rows": {}}} x"#, rows("[3, 4]")),
    ] {
        assert_same_as_whole(&json, &ToXmlOptions::default());
        assert!(to_xml("a.json", &json, &ToXmlOptions::default()).into_result().is_err());
    }
    assert_same_as_whole(&format!("{{\"rows\": {}}}\n{{\"a\": 1}}", rows("[3, 4]")), &ToXmlOptions::default());
}

#[test]
fn a_schema_orders_the_members_around_a_long_array() {
    let options = ToXmlOptions { schema: Schema::parse(XSD).ok(), ..ToXmlOptions::default() };
    let (orders, codes) = (|last| long(r#"{"tag": ["a", "b"], "count": 1, "id": 2}"#, last), long("1234567", "1"));
    for last in [
        r#"{"tag": ["c"], "count": 3.0, "id": 4e1}"#,
        r#"{"tag": ["c", "1"], "count": "x", "id": "y"}"#,
        r#"{"tag": ["c", "d", "e", "f"], "count": 1, "id": 2}"#,
        r#"{"tag": [], "count": null, "id": 2, "cuont": 1}"#,
        "null",
    ] {
        assert!(assert_same_as_whole(
            &format!(r#"{{"order": {}, "page": 1, "codes": {codes}, "name": "a"}}"#, orders(last)),
            &options
        ));
    }
    assert!(assert_same_as_whole(&format!("{{\"order\": {},\n\"page\": \"x\", \"name\": 1}}", orders("{}")), &options));
    // The schema wants these arrays the other way round, so they are held.
    assert!(!assert_same_as_whole(
        &format!(r#"{{"codes": {codes}, "order": {}, "name": "a"}}"#, orders("null")),
        &options
    ));
}

#[test]
fn a_record_is_written_alike_whatever_came_before_it() {
    let options = ToXmlOptions { schema: Schema::parse(XSD).ok(), indent: 0, ..ToXmlOptions::default() };
    let records = [
        r#"{"tag": ["a", "b"], "count": 1, "id": 2}"#,
        r#"{"tag": ["a"], "count": 1e2, "id": 2.0}"#,
        r#"{"tag": ["a", null], "count": 1, "id": null}"#,
        r#"{"tag": ["<"], "count": "", "id": "\""}"#,
        r#"{"tag": "a", "count": {"value": 1}, "id": 2}"#,
    ];
    let said = |records: &[&str]| {
        let converted = to_xml("a.json", format!(r#"{{"name": "a", "order": [{}]}}"#, records.join(",")), &options);
        let own = format!("$.order[{}]", records.len() - 1);
        let errors = converted
            .diagnostics
            .kept
            .into_iter()
            .filter_map(|one| Some(one.path?.strip_prefix(&own)?.to_owned() + &one.message));
        (converted.output.unwrap().rsplit("<order").next().unwrap().to_owned(), Vec::from_iter(errors))
    };
    for (earlier, record) in records.iter().flat_map(|earlier| records.map(|record| (*earlier, record))) {
        assert_eq!(said(&[earlier, earlier, record]), said(&[record]), "{record}");
    }
}
