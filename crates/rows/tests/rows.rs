//! Routing rows that are bytes, and rows that are Rust values.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use xmlproof_diagnostics::{Diagnostics, Setting};
use xmlproof_rows::{Encoding, Fields, RouteOptions, RouteRows, Router, Splitter, Summary};
use xmlproof_xsd::Schema;

fn schema() -> Schema {
    Schema::parse(r#"<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="n" type="int"/></schema>"#)
        .unwrap()
}

struct Outputs {
    valid: Vec<u8>,
    errors: Vec<Value>,
    summary: Summary,
}

fn route_in_chunks(input: &[u8], options: &RouteOptions, size: usize) -> Result<Outputs, Diagnostics> {
    let mut router = Router::new("rows", &schema(), options);
    input.chunks(size).for_each(|chunk| router.feed(chunk));
    let (routed, summary) = router.finish()?;
    let errors = str::from_utf8(&routed.errors).unwrap().lines().map(|line| serde_json::from_str(line).unwrap());
    Ok(Outputs { errors: errors.collect(), valid: routed.valid, summary })
}

fn route(input: impl AsRef<[u8]>, field: &str) -> Result<Outputs, Diagnostics> {
    route_in_chunks(input.as_ref(), &RouteOptions::select(field), 1)
}

/// Requires the valid output, and each rejected row as its number, first code and record.
#[track_caller]
fn check(input: &str, field: &str, valid: &str, rejected: &[(u64, &str, &str)]) {
    let outputs = route(input, field).unwrap();
    assert_eq!(String::from_utf8(outputs.valid).unwrap(), valid);
    let found: Vec<_> = outputs
        .errors
        .iter()
        .map(|line| json!([line["row"], line["diagnostics"][0]["code"], line["record"]]))
        .collect();
    assert_eq!(json!(found), json!(rejected));
}

#[test]
fn json_lines_keep_their_bytes_and_every_fault_is_a_row() {
    let good = "{ \"id\": 1.10, \"xml\": \"\\u003cn>1</n>\" }\r\n";
    let faults = [
        ("field-missing", r#"{"id": 1}"#),
        ("field-missing", r#"{"xml": null}"#),
        ("field-missing", "7"),
        ("field-ambiguous", r#"{"xml": "<n>1</n>", "xml": "<n/>"}"#),
        ("json-syntax", r#"{"xml": "<n"#),
        ("row-encoding", r#"{"xml": "<n>\ud800</n>"}"#),
    ];
    let input = faults.iter().fold(format!("\u{FEFF}{good}\r\n"), |input, (_, row)| format!("{input}{row}\r\n"));
    let rejected: Vec<_> = faults.iter().zip(2..).map(|(&(code, row), number)| (number, code, row)).collect();
    check(&format!("{input}{}", good.trim_end()), "xml", &format!("\u{FEFF}{good}{}", good.trim_end()), &rejected);
}

#[test]
fn an_error_line_says_what_and_where() {
    let outputs = route("\n{\"xml\": \"\\n<n>x</n>\"}\n", "xml").unwrap();
    let (line, diagnostic) = (&outputs.errors[0], &outputs.errors[0]["diagnostics"][0]);
    assert_eq!(json!([line["row"], line["line"], diagnostic["line"], diagnostic["column"]]), json!([1, 2, 2, 4]));
    assert!(line["errorText"].as_str().unwrap().starts_with(diagnostic["message"].as_str().unwrap()));
    assert_eq!((outputs.summary.rejected, outputs.summary.blank), (1, 1));
}

#[test]
fn an_array_stays_an_array() {
    let (good, bad) = (r#"{"xml": "<n>1</n>", "s": ["],\""]}"#, r#"{"xml": 1}"#);
    let all_valid = format!("[\n  {good},\n  {good}\n]\n");
    check(&all_valid, "xml", &all_valid, &[]);
    let missing = |row| (row, "field-missing", bad);
    check(&format!("[{bad},{good},{bad}]"), "xml", &format!("[{good}]"), &[missing(1), missing(3)]);
    check("[ ]", "xml", "[ ]", &[]);
}

#[test]
fn an_array_that_is_cut_short_loses_nothing_and_is_warned_of() {
    let input = r#"[{"xml": "<n>1</n>"}, {"xml": "<n"#;
    check(input, "xml", "[{\"xml\": \"<n>1</n>\"}]\n", &[(2, "json-syntax", r#"{"xml": "<n"#)]);
    assert_eq!(route(input, "xml").unwrap().summary.warnings[0].code, "array-syntax");
}

#[test]
fn a_path_goes_through_objects_arrays_and_keys_with_dots() {
    for row in [r#"{"a": [{"b": "<n>1</n>"}]}"#, r#"{"a.0": {"b": "<n>1</n>"}}"#, r#"{"a.0.b": "<n>1</n>"}"#] {
        check(row, "a.0.b", row, &[]);
        let dynamic: Value = serde_json::from_str(row).unwrap();
        assert!([dynamic].into_iter().route_field(&schema(), "a.0.b").all(|routed| routed.is_ok()));
    }
}

#[test]
fn csv_is_read_as_spreadsheets_save_it() {
    for separator in [",", ";", "\t", "|"] {
        for top in ["", "\u{FEFF}", "sep=;\r\n", "Orders, 2026\r\n;;\r\n\r\n"] {
            let [header, good, bad] = ["id~\"xml\"", "\"a\"\"~b\"~\"<n>\r\n1</n><!-- \"\"~ -->\"", "2~"]
                .map(|row| row.replace('~', separator));
            let input = format!("{top}{header}\r\n{bad}\r\n{separator}\r\n{good}\r\n");
            check(&input, "xml", &format!("{top}{header}\r\n{good}\r\n"), &[(1, "field-missing", &bad)]);
        }
    }
    check("xml\r<n>1</n><!-- a,b;c -->\r", "xml", "xml\r<n>1</n><!-- a,b;c -->\r", &[]);
}

#[test]
fn csv_rows_that_do_not_line_up_are_rejected() {
    let rejected = [(1, "csv-syntax", "<n>1</n>,a,b"), (2, "csv-syntax", "\"<n>1</n>,a\n<n>1</n>,a\n")];
    check("xml,id\n<n>1</n>,a,b\n\"<n>1</n>,a\n<n>1</n>,a\n", "xml", "xml,id\n", &rejected);
}

#[test]
fn a_cell_of_many_megabytes_is_one_row() {
    let input = format!("id,xml\n1,\"<n>1</n><!--{}-->\"\n", "\"\",\n".repeat(1_000_000));
    assert!(route_in_chunks(input.as_bytes(), &RouteOptions::select("xml"), 4096).unwrap().valid == input.as_bytes());
}

#[test]
fn utf16_comes_out_as_it_went_in() {
    let encode = |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(u16::to_be_bytes).collect() };
    let outputs = route(encode("\u{FEFF}é\txml\r\n😀\t<n>1</n>\r\n😀\t<n/>\r\n"), "xml").unwrap();
    assert_eq!(outputs.valid, encode("\u{FEFF}é\txml\r\n😀\t<n>1</n>\r\n"));
    assert_eq!(outputs.errors[0]["record"], "😀\t<n/>");
}

#[test]
fn a_legacy_encoding_matters_only_in_the_selected_cell_and_can_be_named() {
    let input = b"who;xml\nM\xFCller;<n>1</n>\nA;<n>1</n><!--\xFC-->\n";
    let outputs = route(input, "xml").unwrap();
    assert_eq!(outputs.valid, b"who;xml\nM\xFCller;<n>1</n>\n");
    assert_eq!(outputs.errors[0]["recordBase64"], "QTs8bj4xPC9uPjwhLS38LS0+");
    let options = RouteOptions { encoding: Encoding::for_label(b"windows-1252"), ..RouteOptions::select("xml") };
    assert_eq!(route_in_chunks(input, &options, 1).unwrap().valid, input);
}

#[test]
fn a_field_that_no_row_has_is_an_error_that_lists_the_fields() {
    let message = |input| route(input, "Xml").err().unwrap().kept.remove(0).message;
    assert_eq!(
        message("{\"id\": 1}\nbroken\n{\"body\": {\"xml\": \"\"}}"),
        "no row has the field `Xml`; the fields are `id`, `body.xml`"
    );
    assert_eq!(message("Title\nid;xml\n1;<n/>\n"), "the CSV header has no column `Xml`; the fields are `id`, `xml`");
    assert_eq!(message("Xml,Xml\n"), "the CSV header has 2 columns named `Xml`");
    let warning = |input| route(input, "Xml").unwrap().summary.warnings.remove(0).message;
    assert_eq!([warning(""), warning("{\n,")], ["the input has no rows", "no row of the input could be read"]);
}

/// The fields that are seen without a selection, and the one that holds XML.
fn fields(file: &str, input: &str) -> (String, String) {
    let mut fields = Fields::default();
    fields.add(&Splitter::new(file, &RouteOptions::default()).split(input.as_bytes(), true).unwrap().unwrap());
    (fields.names().collect::<Vec<_>>().join(" "), fields.likeliest().unwrap_or_default().into())
}

#[test]
fn the_fields_and_the_one_that_holds_xml_are_found_whatever_the_file_is_called() {
    for (input, names, likeliest) in [
        ("id,note,doc\n1,a<b,<n/>\n", "id note doc", "doc"),
        (r#"[{"id": 1, "note": "a<b", "doc": " <n/>"}]"#, "id note doc", "doc"),
        ("id,xml\nA,ERROR: timeout, no response\nB,<n/>\n", "id xml", "xml"),
        (",xml\n0,failed\n1,<n/>\n", "xml", "xml"),
        (",0\n0,failed\n1,<n/>\n", "0", "0"),
        ("xml\nERROR: timeout, no response\n<n>a,b</n>\n", "xml", "xml"),
        ("Orders, 2026\n\nExport;;\nid,xml\n1,<n/>\n", "id xml", "xml"),
        ("1;failed\n2;<n/>\n", "1 2", "2"),
        ("[id],[xml]\n1,<n/>\n", "[id] [xml]", "[xml]"),
        ("{guid}\txml\n{a1}\t<n/>\n", "{guid} xml", "xml"),
        ("{\"a\":1},<n/>\n", "1 2", "2"),
        ("id,xml\n[2026-01-31],<n/>\n", "id xml", "xml"),
        ("oops\n{\"xml\": \"<n/>\"}\n", "xml", "xml"),
        ("[1, \"<n/>\"]\n[2, \"<n/>\"]\n", "0 1", "1"),
        ("[\"<n/>\",\n\"<n/>\"]", ".", "."),
        (r#"{"n": 1, "data": {"rows": [{"xml": "<n/>"}]}}"#, "xml", "xml"),
        ("{\"p\": [\"a\", \"<n/>\"]}\n{\"p\": []}", "p.0 p.1", "p.1"),
        (r#"{"value": "PG4+MTwvbj4="}"#, "value", "value"),
    ] {
        for file in ["rows", "rows.jsonl"] {
            assert_eq!(fields(file, input), (names.into(), likeliest.into()), "{file}: {input}");
        }
    }
}

#[test]
fn indented_values_are_rows_and_one_that_is_cut_short_takes_no_other_with_it() {
    let good = "{\r\n  \"a\": [\r\n    {\r\n      \"s\": \"}\"\r\n    }\r\n  ],\r\n  \"xml\": \"<n>1</n>\"\r\n}\r\n";
    let (short, compact) = ("{\n  \"a\": [\n    1,", "{\"xml\": \"<n>2</n>\"}\n");
    let input = format!("{good}{short}\n{good}{{\"a\": 1,\n{compact}");
    check(
        &input,
        "xml",
        &format!("{good}{good}{compact}"),
        &[(2, "json-syntax", short), (4, "json-syntax", "{\"a\": 1,")],
    );
}

#[test]
fn rows_inside_an_object_are_found_and_come_out_inside_it() {
    let (good, bad) = (r#"{"xml": "<n>1</n>"}"#, r#"{"xml": 1}"#);
    for (head, tail) in
        [(r#"{"tags": [1], "data": {"rows": ["#, "], \"next\": {\"a\": [2]}}}\n"), ("{\"rows\": [\n", "\n]}")]
    {
        let input = format!("{head}{good},\n{bad}{tail}");
        check(&input, "xml", &format!("{head}{good}{tail}"), &[(2, "field-missing", bad)]);
    }
    let two = format!(r#"{{"a": [{good}], "b": [{good}, {bad}]}}"#);
    let at = |path: &str| {
        route_in_chunks(two.as_bytes(), &RouteOptions { rows: Some(path.into()), ..RouteOptions::select("xml") }, 1)
    };
    let summary = at("b").unwrap().summary;
    assert_eq!((summary.valid, summary.rejected, summary.array), (1, 1, Some("b".into())));
    assert_eq!(
        [at("c"), route(&two, "xml")].map(|routed| routed.err().unwrap().kept.remove(0).code),
        ["rows-unknown"; 2]
    );
    assert_eq!(
        route(format!("{{\"rows\": [{good}"), "xml").unwrap().valid,
        format!("{{\"rows\": [{good}]}}\n").as_bytes()
    );
}

#[test]
fn selecting_one_item_of_several_is_warned_of() {
    let input = r#"{"rows": [{"xml": "<n>1</n>"}, {"xml": "<n>x</n>"}]}"#;
    let summary = route(input, "rows.0.xml").unwrap().summary;
    assert_eq!((summary.valid, &*summary.warnings[0].code), (1, "items-unchecked"));
    assert_eq!(route(r#"{"a": [7, "<n>1</n>"]}"#, "a.1").unwrap().summary.warnings, []);
}

#[test]
fn columns_without_a_header_have_numbers() {
    let options = RouteOptions { no_header: true, ..RouteOptions::select("2") };
    let outputs = route_in_chunks(b"a\tfailed\nb\t<n>2</n>\n", &options, 1).unwrap();
    assert_eq!((&outputs.valid[..], &outputs.errors[0]["row"]), (&b"b\t<n>2</n>\n"[..], &json!(1)));
    check("7,<n>1</n>\n", "2", "7,<n>1</n>\n", &[]);
    assert_eq!(route("id,xml\n7,<n>1</n>\n", "2").err().unwrap().kept[0].setting, Some(Setting::NoHeader));
}

#[test]
fn backslashes_and_base64_are_named_as_the_cause() {
    for (input, cause) in [
        ("id,xml\n1,\"<n a=\\\"1\\\">1, 2</n>\"\n", "backslash"),
        ("id\txml\n1\t<?xml version='1.0'?>\\n<n>1</n>\n", "backslash"),
        (r#"{"xml": "<n a=\\\"1\\\"/>"}"#, "backslash"),
        ("id,xml\n1,PG4+MTwvbj4=\n", "base64"),
    ] {
        let errors = route(input, "xml").unwrap().errors;
        assert!(errors.len() == 1 && errors[0]["errorText"].as_str().unwrap().contains(cause), "{errors:?}");
    }
}

#[test]
fn a_quote_that_never_closes_says_so_and_spares_the_next_row() {
    let input = "id,xml\r\n1,\"<n>\r\n1\r\n2,\"<n>2</n>\"\r\n";
    check(input, "xml", "id,xml\r\n2,\"<n>2</n>\"\r\n", &[(1, "csv-syntax", "1,\"<n>\r\n1")]);
    let error = &route(input, "xml").unwrap().errors[0]["diagnostics"][0];
    assert_eq!(
        json!([error["message"], error["line"], error["endLine"]]),
        json!(["the quote that opens cell 2 is never closed", 2, 3])
    );
}

#[test]
fn causes_are_counted_by_rule() {
    let causes = route("id,xml\n1,\n2,<n>a</n>\n3,<n>b</n>\n", "xml").unwrap().summary.causes;
    assert_eq!(causes.iter().map(|cause| (cause.count, cause.row)).collect::<Vec<_>>(), [(2, 2), (1, 1)]);
}

#[test]
fn the_adaptor_is_lazy_and_takes_optional_bytes() {
    let schema = schema();
    let endless = (0..).map(|number| (number % 2 == 0).then(|| format!("<n>{number}</n>").into_bytes()));
    let verdicts: Vec<bool> = endless.route(&schema, |row| row).take(3).map(|routed| routed.is_ok()).collect();
    assert_eq!(verdicts, [true, false, true]);
}

/// What a field holds, and whether that is valid.
const CONTENTS: &[(&str, bool)] =
    &[("<n>1</n>", true), ("<n>\r\n2</n><!-- \",;]}😀\\ -->", true), ("<n>x</n>", false), ("<n", false), ("\"", false)];

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn valid_plus_rejected_rows_equal_the_input(
        contents in prop::collection::vec(select(CONTENTS), 0..12),
        (head, between, tail) in select(&[("", "\n", "\n"), ("", "\r\n", "\r\n"), ("[", ",", "]"), ("id;xml\r\n", "\r\n", "\r\n")][..]),
        size in 1..200_usize,
    ) {
        let row = |(id, (xml, is_valid)): (usize, &(&str, bool))| match head {
            "id;xml\r\n" => (format!("{id};\"{}\"", xml.replace('"', "\"\"")), *is_valid),
            _ => (json!({"id": id, "xml": xml}).to_string(), *is_valid),
        };
        let rows: Vec<(String, bool)> = contents.iter().enumerate().map(row).collect();
        let file = |rows: Vec<&str>| match rows.is_empty() && head != "[" {
            true => head.to_owned(),
            false => format!("{head}{}{tail}", rows.join(between)),
        };
        let input = file(rows.iter().map(|(text, _)| text.as_str()).collect());
        let outputs = route_in_chunks(input.as_bytes(), &RouteOptions::select("xml"), size).unwrap();

        let valid = file(rows.iter().filter(|(_, is_valid)| *is_valid).map(|(text, _)| text.as_str()).collect());
        prop_assert_eq!(String::from_utf8(outputs.valid)?, valid);
        let rejected = rows.iter().zip(1..).filter(|((_, is_valid), _)| !is_valid).map(|((text, _), row)| json!([row, text]));
        let reported = outputs.errors.iter().map(|line| json!([line["row"], line["record"]]));
        prop_assert_eq!(reported.collect::<Vec<_>>(), rejected.collect::<Vec<_>>());
    }

    #[test]
    fn any_bytes_are_routed_alike_wherever_the_chunks_are_cut(
        pieces in prop::collection::vec(select(&["xml", "\"xml\":", "\"<n>1</n>\"", "[", "]", "{", "}", ",", ";", "\"", "\\", "\r", "\n", " "][..]), 0..30),
        size in 1..5_usize,
    ) {
        let outputs = |size| {
            let routed = route_in_chunks(pieces.concat().as_bytes(), &RouteOptions::select("xml"), size);
            routed.map(|outputs| (outputs.valid, outputs.errors, outputs.summary)).map_err(|mut errors| errors.kept.remove(0).code)
        };
        prop_assert_eq!(outputs(size), outputs(usize::MAX));
    }
}
