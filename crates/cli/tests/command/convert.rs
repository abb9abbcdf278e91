//! `to-xml` and `to-json`. The rules themselves are tested with the engine.

use crate::sandbox::Sandbox;

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

#[test]
fn to_xml_takes_every_option() {
    let sandbox = Sandbox::with(&[("a.json", r#"{"a": [[1], []], "n": null}"#)]);
    let run = sandbox.run("to-xml a.json --root r --indent 0 --arrays repeat --null omit --allow-ragged").exits(0);
    assert_eq!(run.stdout, format!("{DECLARATION}<r><a><value>1</value></a><a/></r>\n"));
}

#[test]
fn file_output_is_one_line_of_base64_alone_or_in_an_event() {
    let base64 = "PD94bWwgdmVyc2lvbj0iMS4wIiBlbmNvZGluZz0iVVRGLTgiPz4KPHZhbHVlPjE8L3ZhbHVlPgo=";
    let sandbox = Sandbox::with(&[]);
    assert_eq!(sandbox.pipe("1", "to-xml - --output-type file").exits(0).stdout, format!("{base64}\n"));
    let run = sandbox.pipe(r#"{"value": 1, "metadata": {}}"#, "to-xml - --output-type file --event").exits(0);
    assert_eq!(run.stdout, format!("{{\"value\": \"{base64}\", \"metadata\": {{\"fileFormat\": \"xml\"}}}}\n"));
}

#[test]
fn an_error_shows_its_line_and_gives_no_output() {
    let run = Sandbox::with(&[]).pipe("[[1, 2],\n [3]]", "to-xml -").exits(1).says("$[1]").says("2 |  [3]]");
    assert_eq!(run.stdout, "");
}

#[test]
fn warnings_go_to_standard_error() {
    let sandbox = Sandbox::with(&[("a.json", r#"{"a b": "1"}"#)]);
    sandbox.run("to-xml a.json --output a.xml").exits(0).says("key-escaped");
    assert_eq!(sandbox.run("to-json a.xml --indent 0").exits(0).stdout, "{\"a b\":\"1\"}\n");
}

#[test]
fn one_line_in_a_jsonl_file_is_an_array_of_one() {
    let run = Sandbox::with(&[("a.jsonl", "1\n")]).run("to-xml a.jsonl --indent 0").exits(0);
    assert_eq!(run.stdout, format!("{DECLARATION}<value><value>1</value></value>\n"));
}

#[test]
fn a_schema_directs_both_ways_and_withholds_what_is_invalid() {
    let xsd = r#"<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="n" type="int"/></schema>"#;
    let sandbox = Sandbox::with(&[("n.xsd", xsd)]);
    sandbox.pipe("7", "to-xml - --schema n.xsd --output n.xml").exits(0);
    assert_eq!(sandbox.run("to-json n.xml --schema n.xsd --indent 0").exits(0).stdout, "{\"n\":7}\n");
    assert_eq!(sandbox.pipe(r#"{"n": "x"}"#, "to-xml - --schema n.xsd").exits(1).says("<stdin>:1:7").stdout, "");
    sandbox.pipe("7", "to-xml - --schema n.xsd --root m").exits(2).says("`n`");
    sandbox.pipe("7", "to-xml - --schema gone.xsd").exits(2);
}

#[test]
fn to_json_says_how_to_convert_back() {
    let xml = "<r xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\"><a>1</a><a xsi:nil=\"true\"/></r>";
    let sandbox = Sandbox::with(&[("a.xml", xml)]);
    sandbox.run("to-json a.xml --output a.json").exits(0).says("give `to-xml` --arrays repeat --null nil");
    let back = sandbox.run("to-xml a.json --arrays repeat --null nil --indent 0").exits(0);
    assert_eq!(back.stdout, format!("{DECLARATION}{xml}\n"));
}

#[test]
fn several_documents_or_a_glob_give_json_lines() {
    let sandbox = Sandbox::with(&[("a.xml", "<a><!-- x --></a>"), ("b.xml", "<b><!-- y -->1</b>"), ("c.txt", "<c>")]);
    let run = sandbox.run("to-json a.xml b.xml").exits(0).says("1 further warning not shown");
    assert_eq!(run.stdout, "{\"a\":\"\"}\n{\"b\":\"1\"}\n");
    assert_eq!(sandbox.run("to-json a*.xml").exits(0).stdout, "{\"a\":\"\"}\n");
    assert_eq!(sandbox.run("to-json c.txt b.xml").exits(1).says("c.txt").stdout, "{\"b\":\"1\"}\n");
}
