//! Whatever a contract says is tested, or listed as not tested.

use xmlproof_contract::{Contract, Outcome, Report, Test, TestOptions, lint};

use crate::support::{HEADER, NOW, contract, findings, judge, options, test, test_with, with_properties};

fn in_3_0(body: &str) -> Contract {
    let header = "apiVersion: v3.0.2\nkind: DataContract\nid: a\nversion: '1'\nstatus: active\n";
    Contract::read("c.yaml", &format!("{header}{body}")).unwrap()
}

fn test_files(contract: &Contract, options: &TestOptions, files: &[(&str, &str)]) -> Report {
    let mut test = Test::new(contract, options, NOW);
    test.run_over(&files.iter().map(|&(name, xml)| (name, xml.into())).collect::<Vec<_>>());
    test.finish(NOW)
}

#[test]
fn an_object_needs_what_its_required_list_names_whether_declared_or_not() {
    let contract = with_properties(
        "{name: a, logicalType: object, logicalTypeOptions: {required: [zip, line, other]},
          properties: [{name: zip, required: true}, {name: line, logicalType: array}]}",
    );
    assert!(findings(&test(&contract, "<all><r/><r><a zip='1' other=''><line/></a></r></all>")).is_empty());
    let missing = ["field_required a.line 1", "field_required a.other 1", "field_required a.zip 1"];
    assert_eq!(findings(&test(&contract, "<r><a/></r>")), missing);
}

#[test]
fn the_properties_of_an_object_are_counted_by_name_whether_declared_or_not() {
    let keys = |option| format!("logicalType: object, logicalTypeOptions: {{{option}: 2}}, properties: [{{name: a}}]");
    judge(&keys("minProperties"), &["<a/><b/>", "<b/><c/>"], "field_min_properties", &["", "<a/><a/>", "<b/><b/>"]);
    judge(&keys("maxProperties"), &["<a/><b/><b/>"], "field_max_properties", &["<a/><b/><c/>"]);
}

#[test]
fn a_timezone_is_demanded_or_forbidden() {
    let keys = |kind, wanted| format!("logicalType: {kind}, logicalTypeOptions: {{timezone: {wanted}}}");
    judge(&keys("timestamp", true), &["2024-01-01T10:00:00+01:00"], "field_timezone", &["2024-01-01T10:00:00"]);
    judge(&keys("time", false), &["10:00:00"], "field_timezone", &["10:00:00Z"]);
}

#[test]
fn an_integer_format_is_a_range() {
    let keys = |format| format!("logicalType: integer, logicalTypeOptions: {{format: {format}}}");
    judge(&keys("i8"), &["-128", "127"], "field_format", &["-129", "128"]);
    judge(&keys("u16"), &["0", "65535"], "field_format", &["-1", "65536"]);
    judge(&keys("u128"), &[&u128::MAX.to_string()], "field_format", &[&format!("{}0", u128::MAX)]);
    judge(&keys("u8, minimum: 0, maximum: 9"), &["9"], "field_maximum", &["300"]);
}

#[test]
fn a_date_is_read_by_its_format() {
    let cases: [(_, _, &[&str], &[&str]); 9] = [
        ("date", "dd.MM.yyyy", &["29.02.2024", ""], &["31.02.2026", "1.2.2026", "2026-02-01", "01.02.2026 é"]),
        ("date", "yyyyMMdd", &["20241231"], &["2024123", "202412311"]),
        ("date", "YYYY-MM-DD", &["2024-12-31"], &["2024-12-32"]),
        ("date", "d MMM yy", &["3 Feb 24", "13 DEC 99"], &["3 February 24"]),
        ("date", "ISO 8601", &["2024-12-31"], &[]),
        ("time", "h:mm a", &["12:30 AM", "9:05 pm"], &["13:00 PM", "0:10 AM"]),
        (
            "timestamp",
            "yyyy-MM-dd'T'HH:mm[:ss[.SSS]]XXX",
            &["2024-01-01T10:00Z", "2024-01-01T10:00:01.500-02:30"],
            &["2024-01-01T10:00", "2024-01-01T24:00Z", "2024-01-01T10:00+0100"],
        ),
        ("timestamp", "yyyy-MM-ddTHH:mm:ssZ", &["2024-01-01T10:00:00Z", "2024-01-01T10:00:00+01:00"], &["2024-01-01"]),
        (
            "timestamp",
            "EEE, dd MMMM yyyy HH:mm z",
            &["Mon, 01 January 2024 10:00 GMT"],
            &["Tue, 01 January 2024 10:00 GMT"],
        ),
    ];
    for (kind, format, good, bad) in cases {
        judge(&format!("logicalType: {kind}, logicalTypeOptions: {{format: \"{format}\"}}"), good, "field_format", bad);
    }
    for minimum in ["02.01.2024", "2024-01-02"] {
        let keys = format!("logicalType: date, logicalTypeOptions: {{format: dd.MM.yyyy, minimum: '{minimum}'}}");
        judge(&keys, &["01.02.2024"], "field_minimum", &["31.12.2023"]);
    }
    let unusable = with_properties("{name: v, logicalType: date, logicalTypeOptions: {format: '%Y-%m-%d'}}");
    assert_eq!(findings(&test(&unusable, "<r v='2024-01-01'/>")), ["error field_format v"]);
}

#[test]
fn every_operator_of_a_rule_applies() {
    let report = |operators| {
        test(&in_3_0(&format!("schema: [{{name: r, quality: [{{rule: rowCount, {operators}}}]}}]")), "<r/>")
    };
    assert_eq!(report("mustBeGreaterThan: 0, mustBeLessThan: 2").result(), Outcome::Passed);
    let reason = report("mustBeGreaterThan: 0, mustBeLessThan: 1").checks[1].reason.clone();
    assert_eq!(reason.unwrap(), "Actual row_count(r) was 1, expected > 0 and < 1");
    assert_eq!(report("mustBeGreaterThan: 0, mustBeOdd: true").result(), Outcome::Warning);
}

#[test]
fn the_library_rules_of_odcs_3_0_are_tested() {
    let contract = in_3_0(
        "schema: [{name: r, properties: [{name: v, quality: [
          {rule: duplicateCount, mustBe: 0}, {rule: validValues, validValues: [a, b]}, {rule: nullCheck}]}]}]",
    );
    assert!(findings(&test(&contract, "<l><r v='a'/><r v='b'/></l>")).is_empty());
    let expected = ["field_duplicate_values v 1", "field_invalid_values v 2", "field_null_values v 1"];
    assert_eq!(findings(&test(&contract, "<l><r v='c'/><r v='c'/><r/></l>")), expected);
}

#[test]
fn references_may_be_fully_qualified() {
    let found = |to: &str| {
        let body = format!(
            "schema: [{{id: acc, name: account, properties: [{{id: key, name: k, properties: [{{id: number, name: nr}}]}}]}},
              {{name: posting, properties: [{{name: to, relationships: [{{to: '{to}'}}]}}]}}]"
        );
        findings(&test(&contract(&body), "<l><account><k nr='1'/></account><posting to='1'/><posting to='2'/></l>"))
    };
    let path = "schema/acc/properties/key/properties/number";
    for to in [path, &format!("/{path}"), &format!("contract.yaml#/{path}"), "account.k.nr"] {
        assert_eq!(found(to), ["field_relationships to 1"], "{to}");
    }
    assert_eq!(found(&format!("other.yaml#/{path}")), ["warning field_relationships to"]);
}

#[test]
fn a_service_level_takes_the_default_element_or_a_list() {
    let contract = in_3_0(
        "schema: [{name: r, properties: [{name: new, logicalType: date}, {name: old, logicalType: date}]}]
slaDefaultElement: r.old
slaProperties: [{property: freshness, value: 9}, {property: freshness, value: 9, element: 'new, r.old'}]",
    );
    let report = test(&contract, "<r new='2025-12-31' old='2020-01-01'/>");
    assert_eq!(findings(&report), ["servicelevel_freshness old"; 2]);
    assert_eq!(report.checks.len(), 4);
}

#[test]
fn a_composite_key_of_a_nested_object_is_unique() {
    let contract = with_properties("{name: k, properties: [{name: a, primaryKey: true}, {name: b, primaryKey: true}]}");
    assert!(findings(&test(&contract, "<l><r><k a='1' b='1'/></r><r><k a='1' b='2'/></r></l>")).is_empty());
    let repeated = "<l><r><k a='1' b='1'/></r><r><k a='1' b='1'/></r></l>";
    assert_eq!(findings(&test(&contract, repeated)), ["primary_key_unique k 1"]);
}

#[test]
fn what_cannot_be_tested_is_listed_and_lint_warns_of_it() {
    let body = "schema:
- name: r
  properties:
  - {name: a, logicalType: string, logicalTypeOptions: {format: iban}}
  - {name: b, logicalType: timestamp, logicalTypeOptions: {defaultTimezone: Europe/Paris}}
  - {name: c, logicalType: object, enum: [{value: x}], quality: [{metric: invalidValues, arguments: {pattern: x}, mustBe: 0}]}
  - {name: d, logicalType: vector, logicalTypeOptions: {dimensions: 3}}
  quality: [{type: custom, engine: greatExpectations, implementation: x}, {type: text, description: Be kind}]
slaProperties:
- {property: latency, value: 1, element: r.b}
- {property: freshness, value: 1, element: other.at}
- {property: freshness, value: 1}
- {property: frequency, value: 1}";
    let expected = [
        "warning field_option a",
        "warning field_option b",
        "warning field_enum c",
        "warning field_quality_library c",
        "warning field_option d",
        "warning model_quality_custom",
        "skipped model_quality_text",
        "warning servicelevel_untested",
        "warning servicelevel_untested",
        "warning servicelevel_untested",
        "skipped servicelevel_untested",
    ];
    let report = test(&contract(body), "<r/>");
    assert_eq!(findings(&report), expected);
    assert_eq!(lint("c.yaml", &format!("{HEADER}{body}")).diagnostics.len(), 9);
    let junit = report.to_junit();
    assert!(junit.contains(r#"tests="12" errors="0" failures="0" skipped="11""#));
    assert_eq!(junit.matches("<skipped").count(), 11);
}

#[test]
fn a_file_without_records_fails_by_name_unless_it_is_an_empty_wrapper() {
    let (contract, full) = (with_properties("{name: v}"), "<all><head>1</head><r v='1'/></all>");
    let named = |other: &str| {
        let report = test_files(&contract, &options(), &[("other.xml", other), ("full.xml", full)]);
        report.checks.iter().flat_map(|check| &check.offenders).map(ToString::to_string).collect::<String>()
    };
    for empty in ["<all/>", "<all> <head>0</head> </all>", "<r/>"] {
        assert_eq!(named(empty), "", "{empty}");
    }
    assert_eq!(named("<R v='1'/>"), "other.xml:1:2: `R`");
    for stranger in ["<all><R/></all>", "<all>Service unavailable</all>"] {
        assert_eq!(named(stranger), "other.xml:1:2: `all`", "{stranger}");
    }
    let none = test(&contract, "<all/>");
    assert_eq!((findings(&none), none.checks[0].offenders.len()), (vec!["records_found 0".into()], 1));
}

#[test]
fn choosing_a_schema_or_a_tag_neither_blames_nor_excuses_a_file() {
    let contract = contract(
        "schema: [{name: a, properties: [{name: v, quality: [{metric: nullValues, mustBe: 0, tags: [t]}]}]}, {name: b}]",
    );
    let only_a = TestOptions { schema_name: Some("a".into()), ..options() };
    assert_eq!(test_files(&contract, &only_a, &[("a.xml", "<a v=''/>"), ("b.xml", "<b/>")]).result(), Outcome::Passed);
    let tagged = TestOptions { tags: vec!["t".into()], ..options() };
    assert_eq!(findings(&test_with(&contract, &tagged, "<c/>")), ["documents_with_records 1"]);
}

#[test]
fn a_property_that_no_record_has_gets_a_note_with_the_near_miss() {
    let contract =
        with_properties("{name: quantiy}, {name: here}, {name: gone, properties: [{name: inner}]}, {name: lost}");
    let report = test(&contract, "<r here=''><quantity/></r>");
    let notes: Vec<_> = report.notes.iter().map(|note| note.message.as_str()).collect();
    assert_eq!(notes, ["No record has r.quantiy, but some have 'quantity' there.", "No record has r.gone or r.lost."]);
    assert_eq!(report.result(), Outcome::Passed);
}

#[test]
fn the_older_specification_is_named() {
    let found = lint("c.yaml", "dataContractSpecification: 1.2.0\nid: a\nmodels: {}").diagnostics;
    assert!(matches!(&found[..], [one] if one.message.contains("Data Contract Specification, not ODCS")));
}

#[test]
fn no_report_shows_the_value_of_a_variable() {
    let contract = contract(
        "servers: [{server: s, type: local, format: xml, path: '${FOLDER}/*.xml'}]
schema:
- name: r
  properties:
  - {name: a, logicalType: string, logicalTypeOptions: {pattern: '^${WORD}$'}, enum: [{value: '${WORD}'}]}
  - {name: '${WORD}', required: true, relationships: [{to: r.a}]}
  - {name: d, logicalType: date, logicalTypeOptions: {minimum: '${DAY}'}}
  - name: b
    quality: [{metric: invalidValues, arguments: {pattern: '${WORD}', validValues: ['${WORD}']}, mustBe: '${WORD}'}]
slaProperties: [{property: freshness, value: '${WORD}', element: 'r.${WORD}x'}]",
    );
    let values = [("FOLDER", "./hidden-folder/"), ("WORD", "hidden"), ("DAY", "1999-09-09")];
    let variables = values.map(|(name, value)| (name.into(), value.into())).into();
    let mut test =
        Test::new(&contract, &TestOptions { variables, include_failed_samples: true, ..TestOptions::default() }, NOW);
    let server = test.server().unwrap();
    test.unreadable("no file matches ./hidden-folder/*.xml".into());
    test.run_over(&[("hidden-folder/1.xml", "<r a='x' b='x' d='1900-01-01'/>".into())]);
    let report = test.finish(NOW);
    let said = [server, report.to_json(), report.to_junit(), report.summary().concat()].concat();
    assert!(!said.contains("hidden") && !said.contains("1999-09"), "{said}");
    assert!(said.contains("at ${FOLDER}/1.xml:1:7") && said.contains("matches regex pattern ^${WORD}$"));
}

#[test]
fn a_classified_value_stays_out_of_syntax_errors_and_service_levels() {
    let contract = contract(
        "schema: [{name: r, properties: [{name: born, logicalType: date, classification: pii}]}]
slaProperties: [{property: retention, value: 1, element: r.born}]",
    );
    for xml in ["<r><born>&x1970;</born></r>", "<r><born><x1970</born></r>", "<r born='1970-01-01'/>"] {
        let report = test(&contract, xml);
        assert!(report.result().is_fatal() && !report.to_json().contains("1970"), "{}", report.to_json());
    }
}
