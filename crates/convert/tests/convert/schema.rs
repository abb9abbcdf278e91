//! Both directions as a schema directs.

use xmlproof_convert::{Conversion, ToJsonOptions, ToXmlOptions, to_json, to_xml};
use xmlproof_xsd::{CompileOptions, Files, Schema};

use crate::support::{body, one_line, options, places};

const XSI: &str = r#"xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance""#;
const ORDERS: &str = r#"
    <xs:element name="orders"><xs:complexType><xs:sequence>
      <xs:element ref="order" maxOccurs="unbounded"/>
    </xs:sequence></xs:complexType></xs:element>
    <xs:element name="order"><xs:complexType>
      <xs:sequence>
        <xs:element name="status"><xs:simpleType><xs:restriction base="xs:string">
          <xs:enumeration value="paid"/><xs:enumeration value="shipped"/>
        </xs:restriction></xs:simpleType></xs:element>
        <xs:element name="note" type="xs:string" minOccurs="0"/>
        <xs:element name="due" type="xs:date" minOccurs="0" nillable="true"/>
        <xs:element name="price" minOccurs="0" maxOccurs="unbounded"><xs:complexType><xs:simpleContent>
          <xs:extension base="xs:decimal"><xs:attribute name="currency"/></xs:extension>
        </xs:simpleContent></xs:complexType></xs:element>
      </xs:sequence>
      <xs:attribute name="id" type="xs:int"/>
    </xs:complexType></xs:element>"#;

fn schema(declarations: &str) -> Schema {
    schema_with("", declarations)
}

fn schema_with(attributes: &str, declarations: &str) -> Schema {
    let xsd =
        format!(r#"<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" {attributes}>{declarations}</xs:schema>"#);
    Schema::parse(xsd).unwrap()
}

/// A schema whose one element `r` has `content` in its complex type.
fn root(content: &str, others: &str) -> Schema {
    schema(&format!(r#"<xs:element name="r"><xs:complexType>{content}</xs:complexType></xs:element>{others}"#))
}

fn xml(schema: &Schema, json: &str) -> Conversion {
    to_xml("a.json", json, &ToXmlOptions { schema: Some(schema.clone()), ..options("") })
}

fn json(schema: &Schema, xml: &str) -> Conversion {
    to_json("a.xml", xml, &ToJsonOptions { schema: Some(schema.clone()), ..one_line() })
}

/// Requires that each converts to the other.
#[track_caller]
fn both_ways(schema: &Schema, json_text: &str, xml_text: &str) {
    assert_eq!(body(xml(schema, json_text)), xml_text);
    assert_eq!(body(json(schema, xml_text)), json_text);
}

#[test]
fn the_schema_decides_root_order_attributes_repeats_and_nil() {
    let plain =
        r#"{"price": [{"value": 1.50, "currency": "EUR"}, 2], "due": null, "note": null, "status": "paid", "id": 7}"#;
    let expected = format!(
        r#"<order {XSI} id="7"><status>paid</status><due xsi:nil="true"/><price currency="EUR">1.50</price><price>2</price></order>"#
    );
    assert_eq!(body(xml(&schema(ORDERS), plain)), expected);
    let typed =
        r##"{"order":{"@id":7,"status":"paid","due":null,"price":[{"@currency":"EUR","#text":1.50},{"#text":2}]}}"##;
    both_ways(&schema(ORDERS), typed, &expected);
}

#[test]
fn what_can_repeat_is_an_array_even_when_it_occurs_once() {
    let xml_text = "<orders><order><status>paid</status><price>1</price></order></orders>";
    both_ways(&schema(ORDERS), r##"{"orders":{"order":[{"status":"paid","price":[{"#text":1}]}]}}"##, xml_text);
    for short in [r#"[O]"#, r#"{"orders": [O]}"#, r#"{"order": [O]}"#, r#"[{"order": O}]"#] {
        assert_eq!(body(xml(&schema(ORDERS), &short.replace('O', r#"{"status": "paid", "price": 1}"#))), xml_text);
    }
}

#[test]
fn what_does_not_fit_is_one_error_placed_in_the_json() {
    let place = |json| places(&xml(&schema(ORDERS), json)).join(", ");
    assert_eq!(place(r#"{"order": {"status": "shiped"}}"#), "1:22 value-not-allowed $.order.status");
    assert_eq!(place(r#"{"order": {"staus": "paid"}}"#), "1:12 unknown-key $.order.staus");
    assert!(place(r#"{"order": {"status": "paid", "id": "x"}}"#).starts_with("1:36 "));
    assert!(place(r#"{"order": {"status": "paid", "note": ["a", "b"]}}"#).ends_with(" $.order.note[1]"));
    assert!(place(r#"{"order": {"status": null}}"#).starts_with("1:22 "));
    assert!(place(r#"{"order": {}}"#).starts_with("1:2 "));
    assert_eq!(place(r#"{"order": {"status": "paid", "note": [[1]]}}"#).split(' ').nth(1), Some("wrong-shape"));
    assert_eq!(place(r#"{"a": 1, "b": 2}"#), "1:1 unknown-root $");
}

#[test]
fn fixes_edit_the_json() {
    for broken in [r#"{"order": {"status": "shiped"}}"#, r#"{"order": {"staus": "shipped"}}"#] {
        let error = xml(&schema(ORDERS), broken).into_result().unwrap_err();
        assert_eq!(error.kept[0].fixes[0].apply(broken).unwrap(), r#"{"order": {"status": "shipped"}}"#);
    }
}

#[test]
fn errors_in_a_streamed_array_are_placed_at_their_item() {
    let lines =
        format!("{}{{\"status\": \"lost\"}}\n{{\"status\": \"paid\"}}", "{\"status\": \"paid\"}\n".repeat(10_000));
    let conversion = xml(&schema(ORDERS), &lines);
    assert_eq!(places(&conversion), ["10001:12 value-not-allowed $[10000].status"]);
    assert_eq!(conversion.output.unwrap().matches("<order>").count(), 10_002);
}

#[test]
fn the_root_can_be_named() {
    let named = |root: &str| ToXmlOptions { schema: Some(schema(ORDERS)), root: Some(root.into()), ..options("") };
    let expected = "<orders><order><status>paid</status></order></orders>";
    assert_eq!(body(to_xml("a.json", r#"{"order": {"status": "paid"}}"#, &named("orders"))), expected);
    assert!(
        to_xml("a.json", "{}", &named("ordre"))
            .into_result()
            .unwrap_err()
            .kept
            .remove(0)
            .help
            .unwrap()
            .ends_with("`order`?")
    );
}

#[test]
fn arrays_are_interleaved_where_the_model_repeats_a_group() {
    let pairs = root(r#"<xs:sequence maxOccurs="9"><xs:element name="k"/><xs:element name="v"/></xs:sequence>"#, "");
    assert_eq!(body(xml(&pairs, r#"{"v": [1, 2], "k": ["a", "b"]}"#)), "<r><k>a</k><v>1</v><k>b</k><v>2</v></r>");
    let runs = root(
        r#"<xs:sequence maxOccurs="9"><xs:element name="k" maxOccurs="9"/><xs:element name="v"/></xs:sequence>"#,
        "",
    );
    assert_eq!(body(xml(&runs, r#"{"v": 1, "k": ["a", "b"]}"#)), "<r><k>a</k><k>b</k><v>1</v></r>");
    let free = root(r#"<xs:choice maxOccurs="9"><xs:element name="a"/><xs:element name="b"/></xs:choice>"#, "");
    assert_eq!(body(xml(&free, r#"{"r": [{"b": 1}, {"a": 2}, {"b": 3}]}"#)), "<r><b>1</b><a>2</a><b>3</b></r>");
}

#[test]
fn numbers_keep_their_digits_and_suit_their_type() {
    let types = r#"<xs:sequence><xs:element name="d" type="xs:decimal" maxOccurs="9"/></xs:sequence>
        <xs:attribute name="i" type="xs:int"/><xs:attribute name="b" type="xs:boolean"/><xs:attribute name="code" type="Code"/>
        <xs:attribute name="fs"><xs:simpleType><xs:list itemType="xs:double"/></xs:simpleType></xs:attribute>
        <xs:attribute name="version" fixed="1.1" use="required"/>"#;
    let code = r#"<xs:simpleType name="Code"><xs:restriction base="xs:int"><xs:pattern value="\d{3}"/></xs:restriction></xs:simpleType>"#;
    let schema = root(types, code);
    let xml_text = r#"<r b="1" code="007" fs="1.E+03 INF" version="1.1"><d> +01.50 </d><d>-.5</d><d>12345678901234567890.1</d></r>"#;
    let json_text = r#"{"r":{"@b":true,"@code":"007","@fs":[1E+03, "INF"],"@version":"1.1","d":[1.50,-0.5,12345678901234567890.1]}}"#;
    assert_eq!(body(json(&schema, xml_text)), json_text);
    let expected = r#"<r i="3" fs="1e3 2" version="1.1"><d>0.0000001</d></r>"#;
    assert_eq!(body(xml(&schema, r#"{"d": 1e-7, "i": 3.0, "fs": [1e3, 2]}"#)), expected);
}

#[test]
fn plain_json_gets_its_namespaces() {
    let content = r#"<xs:element name="r"><xs:complexType><xs:sequence><xs:element name="a"/></xs:sequence>
        <xs:attribute name="q" form="qualified"/></xs:complexType></xs:element>"#;
    let target = r#"targetNamespace="urn:t" xmlns:t="urn:t""#;
    let qualified = schema_with(&format!(r#"{target} elementFormDefault="qualified""#), content);
    assert_eq!(
        body(xml(&qualified, r#"{"a": 1, "q": 2}"#)),
        r#"<r xmlns="urn:t" xmlns:t="urn:t" t:q="2"><a>1</a></r>"#
    );
    assert_eq!(body(xml(&schema_with(target, content), r#"{"a": 1}"#)), r#"<t:r xmlns:t="urn:t"><a>1</a></t:r>"#);
    both_ways(
        &qualified,
        r#"{"r":{"@xmlns:p":"urn:t","@q":"2","a":"1"}}"#,
        r#"<p:r xmlns:p="urn:t" p:q="2"><p:a>1</p:a></p:r>"#,
    );
}

#[test]
fn derived_types_and_substitutes_are_followed() {
    let schema = root(
        r#"<xs:sequence><xs:element ref="account" maxOccurs="9"/></xs:sequence>"#,
        r#"<xs:element name="account" type="Account"/><xs:element name="till" substitutionGroup="account"/>
           <xs:complexType name="Account"/>
           <xs:complexType name="Bank"><xs:complexContent><xs:extension base="Account">
             <xs:sequence><xs:element name="code" type="xs:int"/></xs:sequence>
           </xs:extension></xs:complexContent></xs:complexType>"#,
    );
    let expected = format!(r#"<r {XSI}><account xsi:type="Bank"><code>1</code></account><till/></r>"#);
    both_ways(&schema, r#"{"r":{"account":[{"@xsi:type":"Bank","code":1}],"till":[{}]}}"#, &expected);
    assert_eq!(body(xml(&schema, r#"{"r": {"account": {"code": 1}, "till": {}}}"#)), expected);
}

#[test]
fn what_a_wildcard_admits_follows_the_fixed_rules() {
    let any = r###"<xs:sequence><xs:element name="a" type="xs:int"/><xs:any namespace="##other" processContents="lax" maxOccurs="9"/></xs:sequence>
        <xs:anyAttribute processContents="skip"/>"###;
    let json_text = r#"{"r":{"@xmlns:x":"urn:x","@x:b":"0","a":1,"x:a":{"c":["2","3"]}}}"#;
    both_ways(&root(any, ""), json_text, r#"<r xmlns:x="urn:x" x:b="0"><a>1</a><x:a><c>2</c><c>3</c></x:a></r>"#);
}

#[test]
fn an_invalid_document_is_converted_with_its_errors() {
    let conversion = json(&schema(ORDERS), r#"<order id="x"><status>paid</status></order>"#);
    assert_eq!(conversion.diagnostics.error_count, 1);
    assert_eq!(conversion.output.unwrap(), "{\"order\":{\"@id\":\"x\",\"status\":\"paid\"}}\n");
}

#[test]
fn deep_json_needs_no_deep_stack() {
    let nested = root(r#"<xs:sequence><xs:element ref="r" minOccurs="0"/></xs:sequence>"#, "");
    let json_text = r#"{"r":"#.repeat(9_999) + "{}" + &"}".repeat(9_999);
    both_ways(&nested, &json_text, &("<r>".repeat(9_998) + "<r/>" + &"</r>".repeat(9_998)));
}

#[test]
fn a_conditional_type_is_chosen_by_its_test() {
    let kind = |name: &str| {
        let child = format!(
            r#"<xs:element name="c"><xs:complexType><xs:attribute name="{name}"/></xs:complexType></xs:element>"#
        );
        let content = format!(r#"<xs:sequence>{child}</xs:sequence><xs:attribute name="kind"/>"#);
        format!(
            r#"<xs:alternative test="@kind = '{name}'"><xs:complexType>{content}</xs:complexType></xs:alternative>"#
        )
    };
    let schema = schema(&format!(r#"<xs:element name="r">{}{}</xs:element>"#, kind("a"), kind("b")));
    assert_eq!(body(xml(&schema, r#"{"r": {"c": {"b": 1}, "kind": "b"}}"#)), r#"<r kind="b"><c b="1"/></r>"#);
}

#[test]
fn alternatives_apply_both_ways_and_see_inherited_attributes() {
    let kind = |name: &str, first: &str, second: &str| {
        let children = format!(r#"<xs:element name="{first}" type="xs:int"/><xs:element name="{second}"/>"#);
        let content = format!("<xs:complexType><xs:sequence>{children}</xs:sequence></xs:complexType>");
        format!(r#"<xs:alternative test="@kind = '{name}'">{content}</xs:alternative>"#)
    };
    let leg =
        format!(r#"<xs:element name="leg">{}{}</xs:element>"#, kind("out", "to", "from"), kind("in", "from", "to"));
    let schema =
        root(&format!(r#"<xs:sequence>{leg}</xs:sequence><xs:attribute name="kind" inheritable="true"/>"#), "");
    let inward = r#"<r kind="in"><leg><from>1</from><to>2</to></leg></r>"#;
    assert_eq!(body(xml(&schema, r#"{"r": {"leg": {"to": 2, "from": 1}, "kind": "in"}}"#)), inward);
    both_ways(&schema, r#"{"r":{"@kind":"in","leg":{"from":1,"to":"2"}}}"#, inward);
    let outward = r#"<r kind="out"><leg><to>2</to><from>1</from></leg></r>"#;
    both_ways(&schema, r#"{"r":{"@kind":"out","leg":{"to":2,"from":"1"}}}"#, outward);
}

#[test]
fn a_null_holds_its_place_in_the_arrays_of_a_repeated_group() {
    let group =
        r#"<xs:sequence maxOccurs="9"><xs:element name="k"/><xs:element name="d" minOccurs="0"/></xs:sequence>"#;
    let cart = root(&format!(r#"<xs:sequence><xs:element name="h"/>{group}<xs:element name="t"/></xs:sequence>"#), "");
    let convert = |d: &str| xml(&cart, &format!(r#"{{"h": 0, "k": [1, 2, 3], "d": {d}, "t": 9}}"#));
    let inner = |d| body(convert(d)).replace("<r><h>0</h>", "").replace("<t>9</t></r>", "");
    assert_eq!(inner("[10, null, 50]"), "<k>1</k><d>10</d><k>2</k><k>3</k><d>50</d>");
    assert_eq!(inner("[10, null, null]"), "<k>1</k><d>10</d><k>2</k><k>3</k>");
    assert_eq!(inner("[null, 20]"), "<k>1</k><k>2</k><d>20</d><k>3</k>");
    assert_eq!(places(&convert("[10, 50]")), ["1:32 ambiguous-arrays $.d[0]"]);
}

#[test]
fn a_payload_under_a_wildcard_gets_the_namespace_that_declares_it() {
    let file = |namespace: &str, elements: &str| {
        format!(r#"<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="{namespace}">{elements}</schema>"#)
    };
    let any = r#"<complexType><sequence><any processContents="lax"/></sequence></complexType>"#;
    let files = Files::from_iter([
        ("e.xsd", file("urn:e", &format!(r#"<element name="Body">{any}</element>"#))),
        ("a.xsd", file("urn:a", r#"<element name="n" type="int"/><element name="twin"/>"#)),
        ("b.xsd", file("urn:b", r#"<element name="twin"/>"#)),
    ]);
    let schema = Schema::compile(&["e.xsd", "a.xsd", "b.xsd"], &files, &CompileOptions::default()).schema.unwrap();
    let payload = |json: &str| {
        let text = body(xml(&schema, &format!(r#"{{"Body": {json}}}"#)));
        let document = roxmltree::Document::parse(&text).unwrap();
        document.root_element().first_child().unwrap().tag_name().namespace().unwrap_or_default().to_owned()
    };
    assert_eq!([payload(r#"{"n": 1}"#), payload(r#"{"@xmlns": "urn:e", "n": 1}"#)], ["urn:a", "urn:a"]);
    assert_eq!([payload(r#"{"other": 1}"#), payload(r#"{"twin": {"@xmlns": "urn:b"}}"#)], ["", "urn:b"]);
    assert!(places(&xml(&schema, r#"{"Body": {"n": "x"}}"#))[0].starts_with("1:16 "));
    assert!(places(&xml(&schema, r#"{"Body": {"twin": 1}}"#)).contains(&"1:11 ambiguous-key $.Body.twin".into()));
    let mistakable = r#"<Body xmlns="urn:e"><n>x</n></Body>"#;
    assert_eq!(payload(&body(json(&schema, mistakable)).replace(r#"{"Body":"#, "").replacen("}}", "}", 1)), "urn:e");
}

#[test]
fn mixed_content_gets_no_indentation_and_its_space_is_warned_of() {
    let content = r#"<xs:complexType mixed="true"><xs:sequence><xs:element name="b"/></xs:sequence></xs:complexType>"#;
    let schema = schema(&format!(r#"<xs:element name="p">{content}</xs:element>"#));
    let indented = ToXmlOptions { schema: Some(schema.clone()), ..Default::default() };
    assert_eq!(body(to_xml("a.json", r#"{"p": {"b": 1}}"#, &indented)), "<p><b>1</b></p>");
    assert_eq!(places(&json(&schema, "<p>\n<b/></p>")), ["1:2 space-dropped /p"]);
}

#[test]
fn one_type_has_one_shape_and_defaults_apply() {
    let schema = root(
        r#"<xs:sequence><xs:element name="n" type="xs:int" default="1" nillable="true" maxOccurs="9"/>
             <xs:element name="p" nillable="true" maxOccurs="9"><xs:complexType><xs:simpleContent>
               <xs:extension base="xs:int"><xs:attribute name="u"/></xs:extension>
             </xs:simpleContent></xs:complexType></xs:element></xs:sequence>
           <xs:attribute name="open" type="xs:boolean" default="true"/>"#,
        "",
    );
    let numbers = r#"<n xmlns:a="urn:a">2</n><n/><n xsi:nil="false">3</n><n xmlns:a="urn:a" xsi:nil="true"/>"#;
    let conversion = json(&schema, &format!(r#"<r {XSI}>{numbers}<p>4</p><p u="m" xsi:nil="true"/></r>"#));
    assert!(conversion.diagnostics.kept.iter().any(|warning| warning.code == "value-respelled"));
    let expected = r##"{"r":{"@open":true,"n":[2,1,3,null],"p":[{"#text":4},{"@u":"m","#text":null}]}}"##;
    assert_eq!(body(conversion), expected);
    assert!(body(xml(&schema, expected)).ends_with(r#"<p u="m" xsi:nil="true"/></r>"#));
}
