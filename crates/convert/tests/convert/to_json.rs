//! XML to JSON without a schema.

use xmlproof_convert::{ToJsonOptions, to_json};
use xmlproof_diagnostics::limits;

use crate::support::{body, one_line, places, wrapped};

#[track_caller]
fn check(xml: &str, json: &str, warnings: &[&str]) {
    let conversion = to_json("a.xml", xml, &one_line());
    assert_eq!(places(&conversion), warnings);
    assert_eq!(body(conversion), json);
}

#[test]
fn values_stay_strings_and_repeats_become_arrays() {
    let xml = "<r id='1'>\n <a>007</a><a> x </a> \n<b/><c u='m'>1<![CDATA[<]]></c>\n</r>";
    check(xml, r##"{"r":{"@id":"1","a":["007"," x "],"b":"","c":{"@u":"m","#text":"1<"}}}"##, &[]);
}

#[test]
fn value_is_an_ordinary_element_unless_it_is_asked_to_be_an_item() {
    check("<temp><value>21</value></temp>", r#"{"temp":{"value":"21"}}"#, &[]);
    for (xml, json) in [
        ("<value><a>1</a><b/></value>", r#"{"a":"1","b":""}"#),
        ("<value><value><value>1</value></value></value>", r#"[["1"]]"#),
        ("<value><a>1</a></value>", r#"{"value":{"a":"1"}}"#),
    ] {
        assert_eq!(body(to_json("a.xml", xml, &wrapped())), json);
    }
}

#[test]
fn only_what_would_have_been_escaped_is_unescaped() {
    check("<r><first_x0020_name>A</first_x0020_name><_x_/></r>", r#"{"r":{"first name":"A","":""}}"#, &[]);
    check("<r><p_x0041_/><pA/><a_x002f_/></r>", r#"{"r":{"p_x0041_":"","pA":"","a_x002f_":""}}"#, &[]);
    check("<r a='1'><_x0040_b>2</_x0040_b></r>", r#"{"r":{"@a":"1","@b":["2"]}}"#, &[]);
}

#[test]
fn space_that_may_be_text_and_markup_are_warned_of() {
    check("<p><b>big</b> <i>dog</i></p>", r#"{"p":{"b":"big","i":"dog"}}"#, &["1:2 space-dropped /p"]);
    let json = r#"{"r":{"@xml:space":"preserve","p":{"b":""}}}"#;
    check("<r xml:space='preserve'><p>\n<b/></p></r>", json, &["1:26 space-dropped /r/p"]);
    check("<?p?><r><!--a--><!--b--></r>", r#"{"r":""}"#, &["1:1 markup-dropped", "1:9 markup-dropped"]);
}

#[test]
fn namespaces_are_kept_and_nil_is_null() {
    let xml = "<p:r xmlns:p='urn:p' xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance'>\
               <a xsi:nil='true'/><b xsi:nil='true' u='m'/></p:r>";
    check(xml, r#"{"p:r":{"@xmlns:p":"urn:p","a":null,"b":{"@u":"m","@xsi:nil":"true"}}}"#, &[]);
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
