//! JSON to XML by the fixed rules.

use std::fs;

use xmlproof_convert::{Conversion, Converter, ToXml, ToXmlOptions, to_xml};
use xmlproof_diagnostics::limits;

use crate::support::{DECLARATION, body, in_chunks, options, places};

fn convert(json: &str, with: &str) -> Conversion {
    to_xml("a.json", json, &options(with))
}

#[track_caller]
fn check(json: &str, with: &str, xml: &str) {
    assert_eq!(body(convert(json, with)), xml);
}

#[track_caller]
fn refuse(json: &str, with: &str, place: &str) {
    let conversion = convert(json, with);
    assert_eq!((places(&conversion), conversion.output), (vec![place.to_owned()], None));
}

/// An array too long to be held whole, with `last` as its last item.
fn long_array(item: &str, last: &str) -> String {
    format!("[\n{}{last}]", format!("{item},\n").repeat(100_000))
}

#[test]
fn each_case_gives_its_exact_bytes_or_names_its_path() {
    for folder in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap() {
        let folder = folder.unwrap().path();
        let read = |name| fs::read_to_string(folder.join(name));
        match to_xml("input.json", read("input.json").unwrap(), &ToXmlOptions::default()).into_result() {
            Ok(xml) => assert_eq!(xml, read("expected.xml").unwrap(), "{folder:?}"),
            Err(errors) => assert_eq!(
                errors.first_error().unwrap().path.as_ref().unwrap(),
                read("error-mentions.txt").unwrap().trim(),
                "{folder:?}"
            ),
        }
    }
}

#[test]
fn the_root_is_the_only_key_or_the_one_asked_for() {
    check(r#"{"@id": 1}"#, "", r#"<value id="1"/>"#);
    check(r#"{"a": 1}"#, r#""root": "a""#, "<a>1</a>");
    check(r#"{"a": 1}"#, r#""root": "doc""#, "<doc><a>1</a></doc>");
    check("[1]", r#""root": "doc""#, "<doc><value>1</value></doc>");
}

#[test]
fn repeated_arrays_keep_one_root_and_their_inner_dimensions() {
    let repeat = r#""arrays": "repeat""#;
    check(r#"{"r": {"a": [1, 2], "none": []}}"#, repeat, "<r><a>1</a><a>2</a></r>");
    check(r#"{"a": [1, 2]}"#, repeat, "<value><a>1</a><a>2</a></value>");
    check(r#"{"a": [[1], [2]]}"#, repeat, "<value><a><value>1</value></a><a><value>2</value></a></value>");
}

#[test]
fn null_is_empty_omitted_or_nil() {
    let json = r#"{"r": {"@id": null, "a": null, "b": [null, 1]}}"#;
    check(json, "", r#"<r id=""><a/><b><value/><value>1</value></b></r>"#);
    check(json, r#""null": "omit""#, "<r><b><value>1</value></b></r>");
    let nil = r#"<r xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><a xsi:nil="true"/></r>"#;
    check(r#"{"r": {"a": null}}"#, r#""null": "nil""#, nil);
    check("null", r#""null": "omit""#, "<value/>");
}

#[test]
fn nested_arrays_must_be_rectangular_at_every_level() {
    refuse("[[[1, 2]], [[3]]]", "", "1:13 ragged-array $[1][0]");
    refuse(r#"{"m": [[1], []]}"#, r#""arrays": "repeat""#, "1:13 ragged-array $.m[1]");
    refuse(&long_array("[1]", "[1, 2]"), "", "100002:1 ragged-array $[100000]");
    assert!(convert(r#"[{"a": [[1]]}, {"a": [[1, 2]]}]"#, "").diagnostics.is_valid());
    check("[[1], []]", r#""allowRagged": true"#, "<value><value><value>1</value></value><value/></value>");
}

#[test]
fn each_escaped_key_is_warned_of_once() {
    let conversion = convert(r#"[{"a b": 1, "": 2, "_x0020_": 3, "p:q": 4}, {"a b": 5}]"#, "");
    let expected = [r#"1:3 key-escaped $[0]["a b"]"#, r#"1:13 key-escaped $[0][""]"#];
    assert_eq!((&places(&conversion)[..2], conversion.diagnostics.kept.len()), (&expected.map(String::from)[..], 4));
    assert!(body(conversion).contains("<_x_>2</_x_><_x005F_x0020_>3</_x005F_x0020_><p_x003A_q>4</p_x003A_q>"));
}

#[test]
fn declared_prefixes_are_kept() {
    let json = r#"{"p:r": {"p:a": 1, "@xml:lang": "de", "@xmlns:p": "urn:p", "@xmlns": "urn:d"}}"#;
    check(json, "", r#"<p:r xmlns:p="urn:p" xmlns="urn:d" xml:lang="de"><p:a>1</p:a></p:r>"#);
    let json = r#"{"a": {"@xmlns:p": "urn:p"}, "p:b": 1}"#;
    check(json, "", r#"<value><a xmlns:p="urn:p"/><p_x003A_b>1</p_x003A_b></value>"#);
}

#[test]
fn what_would_not_be_well_formed_is_refused() {
    refuse(r#"{"@a": 1, "@a": 2}"#, "", r#"1:11 unwritable-member $["@a"]"#);
    refuse(r#"{"@xmlns:p": "u", "@xmlns:q": "u", "@p:a": 1, "@q:a": 2}"#, "", r#"1:47 unwritable-member $["@q:a"]"#);
    refuse(r#"{"@xmlns:p": ""}"#, "", r#"1:2 unwritable-member $["@xmlns:p"]"#);
    refuse(r#"{"a": "\ud83d"}"#, "", "1:7 unwritable-character $.a");
    refuse("[\"\u{FFFF}\"]", "", "1:2 unwritable-character $[0]");
}

#[test]
fn white_space_in_values_survives() {
    check(r##"{"r": {"@a": "1\n\t2", "#text": "3\r\n"}}"##, "", "<r a=\"1&#10;&#9;2\">3&#13;\n</r>");
    check(r##"{"p": {"b": {"i": 1}, "#text": "x"}}"##, r#""indent": 2"#, "<p><b><i>1</i></b>x</p>");
}

#[test]
fn json_lines_are_the_array_of_their_lines() {
    check("{\"a\": 1}\r\n\r\n{\"a\": 2}\r\n", "", "<value><value><a>1</a></value><value><a>2</a></value></value>");
    check("[1]\n[2]", "", "<value><value><value>1</value></value><value><value>2</value></value></value>");
    check("7", r#""lines": true"#, "<value><value>7</value></value>");
    check("", r#""lines": true"#, "<value/>");
    refuse("{}\n{}\n{oops}", "", "3:2 json-syntax");
}

#[test]
fn file_output_is_base64_wherever_the_chunks_are_cut() {
    use base64::Engine;
    let json = long_array("\"倉庫\"", "1");
    let encoded = in_chunks(ToXml::new("a.json", &options(r#""outputType": "file""#)), json.as_bytes(), 1000);
    let decoded = base64::engine::general_purpose::STANDARD.decode(encoded.into_result().unwrap()).unwrap();
    assert!(decoded == convert(&json, "").into_result().unwrap().as_bytes());
}

#[test]
fn an_event_keeps_all_but_its_value_and_file_format() {
    let xml = serde_json::to_string(&format!("{DECLARATION}<a>1</a>\n")).unwrap();
    for (event, expected) in [
        (
            r#"{"id": 1.10, "value": V, "metadata": {"a": 1}}"#,
            r#"{"id": 1.10, "value": V, "metadata": {"a": 1,"fileFormat": "xml"}}"#,
        ),
        (r#"{"metadata": {"fileFormat": "csv"}, "value": V}"#, r#"{"metadata": {"fileFormat": "xml"}, "value": V}"#),
        (r#"{"value": V, "metadata": null}"#, r#"{"value": V, "metadata": {"fileFormat": "xml"}}"#),
        ("{\n  \"value\": V\n}", "{\n  \"value\": V,\n  \"metadata\": {\"fileFormat\": \"xml\"}\n}"),
    ] {
        let (event, expected) = (event.replace('V', r#"{"a": 1}"#), expected.replace('V', &xml));
        check(&event, r#""event": true"#, &expected);
        check(&format!("{event}\n{event}"), r#""event": true"#, &format!("{expected}\n{expected}"));
    }
    refuse(r#"{"data": 1}"#, r#""event": true"#, "1:1 not-an-event $");
    refuse(r#"{"value": 1, "metadata": []}"#, r#""event": true"#, "1:26 not-an-event $.metadata");
    refuse(r#"{"value": [[1], []]}"#, r#""event": true"#, "1:17 ragged-array $.value[1]");
}

#[test]
fn a_long_array_comes_out_before_it_ends() {
    let mut converter = ToXml::new("a.json", &options(""));
    converter.feed(long_array("1234", "5").trim_end_matches(']').as_bytes());
    assert_eq!(converter.output().matches("<value>1234</value>").count(), 100_000);
    assert_eq!(converter.finish().output, None);
}

#[test]
fn a_marked_key_that_holds_an_array_or_object_is_an_escaped_element() {
    let xml =
        r#"<value id="1"><_x0040_context><a>u</a></_x0040_context><_x0023_text><value>t</value></_x0023_text></value>"#;
    check(r##"{"@context": {"a": "u"}, "@id": 1, "#text": ["t"]}"##, "", xml);
    check(r#"{"@xmlns": {}}"#, "", "<_x0040_xmlns/>");
}

#[test]
fn preserved_space_gets_no_indentation() {
    let xml = "<r>\n  <f xml:space=\"preserve\"><s>H</s><b><i>2</i></b></f>\n</r>";
    check(r#"{"r": {"f": {"s": "H", "b": {"i": 2}, "@xml:space": "preserve"}}}"#, r#""indent": 2"#, xml);
}

#[test]
fn byte_order_marks_are_obeyed_and_other_encodings_named() {
    let utf16: Vec<u8> = "\u{FEFF}{\"é\": 1}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(body(in_chunks(ToXml::new("a.json", &options("")), &utf16, 1)), "<é>1</é>");
    check("\u{FEFF}{\"é\": 1}", "", "<é>1</é>");
    assert_eq!(places(&to_xml("a.json", b"[\n\"caf\xE9\"]", &options(""))), ["2:5 json-encoding"]);
}

#[test]
fn the_deepest_json_gives_output_of_linear_size() {
    let json = "[".repeat(limits::NESTING) + &"]".repeat(limits::NESTING);
    assert!(body(convert(&json, r#""indent": 4"#)).len() < 20 * json.len());
}
