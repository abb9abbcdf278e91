//! XML to JSON without a schema.

use xmlproof_convert::{Arrays, ToJsonOptions, to_json};
use xmlproof_diagnostics::limits;

use crate::support::{body, one_line, places};

#[track_caller]
fn check(xml: &str, json: &str, warnings: &[&str]) {
    let conversion = to_json("a.xml", xml, &one_line());
    assert_eq!(places(&conversion), warnings);
    assert_eq!(body(conversion), json);
}

#[test]
fn values_stay_strings_and_repeats_become_arrays() {
    let xml = "<r id='1'>\n <a>007</a> <a> x </a> <b/> <c u='m'>1<!-- c --><![CDATA[<]]></c>\n</r>";
    check(xml, r##"{"r":{"@id":"1","a":["007"," x "],"b":"","c":{"@u":"m","#text":"1<"}}}"##, &[]);
}

#[test]
fn wrappers_and_escapes_are_undone() {
    check("<value><first_x0020_name>A</first_x0020_name><_x_/></value>", r#"{"first name":"A","":""}"#, &[]);
    check("<value><value><value>1</value></value></value>", r#"[["1"]]"#, &[]);
    check("<value><a>1</a></value>", r#"{"value":{"a":"1"}}"#, &[]);
    check("<r><_x0040_a/></r>", r#"{"r":{"_x0040_a":""}}"#, &[]);
    let ordinary = ToJsonOptions { arrays: Arrays::Repeat, ..one_line() };
    assert_eq!(body(to_json("a.xml", "<r><value>1</value></r>", &ordinary)), r#"{"r":{"value":"1"}}"#);
}

#[test]
fn namespaces_are_kept_and_nil_is_null() {
    let xml = "<p:r xmlns:p='urn:p' xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance'>\
               <a xsi:nil='true'/><b xsi:nil='true' u='m'/></p:r>";
    check(xml, r#"{"p:r":{"@xmlns:p":"urn:p","a":null,"b":{"@xsi:nil":"true","@u":"m"}}}"#, &[]);
}

#[test]
fn what_json_cannot_keep_is_warned_of_once_for_each_name() {
    let xml = "<r>\n<g><a>1</a><b/><a>2</a></g><g><a/><b/><a/></g>\n<p>x <i>y</i> z</p></r>";
    let json = r##"{"r":{"g":[{"a":["1","2"],"b":""},{"a":["",""],"b":""}],"p":{"#text":"x  z","i":"y"}}}"##;
    check(xml, json, &["2:2 order-lost /r/g", "3:2 mixed-content /r/p"]);
}

#[test]
fn the_default_is_indented_by_two() {
    let json = body(to_json("a.xml", "<r><a>1</a><a>2</a></r>", &ToJsonOptions::default()));
    assert_eq!(json, "{\n  \"r\": {\n    \"a\": [\n      \"1\",\n      \"2\"\n    ]\n  }\n}");
}

#[test]
fn malformed_xml_gives_no_output() {
    let conversion = to_json("a.xml", "<r><a></r>", &one_line());
    assert_eq!((conversion.output, conversion.diagnostics.error_count), (None, 1));
}

#[test]
fn the_deepest_document_is_converted() {
    let xml = "<a>".repeat(limits::NESTING) + &"</a>".repeat(limits::NESTING);
    assert_eq!(body(to_json("a.xml", xml, &one_line())).matches('{').count(), limits::NESTING);
}
