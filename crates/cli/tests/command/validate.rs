//! `validate` and its reports.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, outcome, parsed};

const COUNT: &str = r#"<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
  <xs:element name="count" type="xs:int"/>
</xs:schema>"#;
const ENVELOPE: &str = r###"<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:envelope">
  <xs:element name="envelope"><xs:complexType><xs:sequence>
    <xs:any namespace="##local" processContents="lax" maxOccurs="unbounded"/>
  </xs:sequence></xs:complexType></xs:element>
</xs:schema>"###;
const XSI: &str = r#"xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance""#;

fn sandbox() -> Sandbox {
    Sandbox::with(&[("count.xsd", COUNT), ("good.xml", "<count>1</count>"), ("bad.xml", "<count>é</count>")])
}

/// Each folder has a schema, a document, and the verdict, error lines and words that the report must have.
#[test]
fn every_case_gives_its_verdict_lines_and_words() {
    let mut failures = Vec::new();
    for folder in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/validate")).unwrap() {
        let folder = folder.unwrap().path();
        let expected: Value = serde_json::from_slice(&fs::read(folder.join("expect.json")).unwrap()).unwrap();
        let has_document = expected["schema"] == "valid";
        let version = expected["xsd"].as_str().unwrap();
        let mut command = Sandbox::with(&[]).command(&[
            "validate",
            "--output-format=json",
            "--schema=schema.xsd",
            "--xsd-version",
            version,
        ]);
        let run = Run::from(command.current_dir(&folder).args(has_document.then_some("doc.xml")).output().unwrap());
        let (code, report) = (run.code, parsed(run));
        let subject = if has_document { &report["documents"][0] } else { &report["schema"] };
        let errors = || subject["diagnostics"].as_array().unwrap().iter().filter(|it| it["severity"] == "error");
        let lines = BTreeSet::from_iter(errors().map(|error| error["line"].as_u64()));
        let expected_lines = BTreeSet::from_iter(expected["error_lines"].as_array().unwrap().iter().map(Value::as_u64));
        let words: String =
            errors().flat_map(|error| [&error["message"], &error["help"]]).filter_map(Value::as_str).collect();
        let has_words =
            expected["must_mention"].as_array().unwrap().iter().all(|word| words.contains(word.as_str().unwrap()));
        let expected_code = if has_document { i32::from(expected["doc"] != "valid") } else { 2 };
        if (code, &lines, has_words) != (expected_code, &expected_lines, true) {
            failures.push(format!("{}: exit {code}, lines {lines:?}: {words}", folder.display()));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn text_shows_the_line_the_rule_and_the_totals() {
    let text = sandbox().run("validate --schema count.xsd good.xml bad.xml").exits(1).stdout;
    for part in [
        "count.xsd: valid schema (XSD 1.0)\ngood.xml: valid\nerror[",
        " --> bad.xml:1:8\n  |\n1 | <count>é</count>\n  |        ^",
        " ::: count.xsd:2:",
        "bad.xml: invalid, 1 error\n2 documents: 1 valid, 1 invalid\n",
    ] {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
    assert_eq!(sandbox().run("validate --quiet --schema count.xsd good.xml").exits(0).stdout, "");
}

#[test]
fn an_excerpt_is_short_and_right_in_a_long_utf16_line_and_cannot_drive_the_terminal() {
    let (sandbox, padding) = (sandbox(), "<b/>".repeat(50_000));
    let line = format!("\u{FEFF}<a>{padding}\u{1B}[2J{padding}</a>");
    sandbox.write("long.xml", line.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let text = sandbox.run("validate --well-formed long.xml").exits(1).stdout;
    assert!(text.contains("long.xml:1:200004") && text.contains("<b/>\u{FFFD}[2J<b/>") && text.len() < 1000, "{text}");
}

#[test]
fn many_files_are_reported_in_order_and_an_unreadable_one_does_not_stop_the_rest() {
    let sandbox = sandbox();
    let names: Vec<String> = (0..600).map(|n| format!("in/{n:03}.xml")).collect();
    names.iter().for_each(|name| sandbox.write(name, "<count>1</count>"));
    let report =
        parsed(sandbox.run("validate --schema count.xsd --output-format json gone.xml no/*.xml in/*.xml").exits(2));
    let documents = report["documents"].as_array().unwrap();
    assert!(documents[..2].iter().all(|document| document["diagnostics"][0]["code"] == "unreadable-file"));
    assert_eq!(documents[2..].iter().map(|document| &document["file"]).collect::<Vec<_>>(), Vec::from_iter(&names));
}

#[test]
fn errors_beyond_the_maximum_are_counted() {
    let text = sandbox().pipe("<a>& & &</a>", "validate --well-formed --max-errors 1 -").exits(1).stdout;
    assert!(text.ends_with("<stdin>: invalid, 3 errors (2 not shown; see --max-errors)\n"), "{text}");
}

#[test]
fn the_same_mistake_again_and_again_takes_one_line() {
    let text = sandbox().pipe(format!("<a>{}</b>", "&\n".repeat(7)), "validate --well-formed -").exits(1).stdout;
    assert_eq!(text.matches("-->").count(), 6, "{text}");
    assert!(
        text.contains("error[unescaped-character]: <stdin>:7:1: `&` must be escaped (write `&amp;`)\n\n"),
        "{text}"
    );
}

#[test]
fn nothing_that_was_not_checked_is_valid() {
    let sandbox = sandbox();
    sandbox.write("broken.xsd", COUNT.replace("xs:int", "xs:nothing"));
    sandbox.write("entity.xml", "<!DOCTYPE count [<!ENTITY n SYSTEM 'good.xml'>]><count>1&n;</count>");
    for (arguments, expected) in [
        ("good.xml", "could-not-check no-schema"),
        ("--schema broken.xsd good.xml", "could-not-check"),
        ("--schema gone.xsd good.xml", "could-not-check"),
        ("--schema count.xsd entity.xml", "could-not-check external-entity"),
    ] {
        assert_eq!(outcome(sandbox.run(&format!("validate --output-format json {arguments}")).exits(2)), expected);
    }
}

#[test]
fn without_a_schema_the_hints_to_local_schemas_are_used() {
    let sandbox = sandbox();
    sandbox.write("secret.txt", "password");
    let hinting = |location: &str| format!("<count {XSI} xsi:noNamespaceSchemaLocation='{location}'>x</count>");
    sandbox.write("in/doc.xml", hinting(r"..\count.xsd"));
    sandbox.run("validate in/doc.xml").exits(1);
    sandbox.pipe(hinting("count.xsd"), "validate -").exits(1);
    for location in ["gone.xsd", "secret.txt", "in", "https://schemas.invalid/count.xsd"] {
        let run = sandbox.pipe(hinting(location), "validate --output-format json -").exits(2);
        assert!(!run.stdout.contains("password"));
        assert_eq!(outcome(run), "could-not-check unusable-hint");
    }
}

#[test]
fn with_a_schema_hints_count_only_when_asked_for_and_only_for_other_namespaces() {
    let sandbox = sandbox();
    sandbox.write("envelope.xsd", ENVELOPE);
    sandbox.write("loose.xsd", COUNT.replace("xs:int", "xs:string"));
    let late_hint = "<count>x</count><other xsi:noNamespaceSchemaLocation='count.xsd'/>";
    sandbox.write("doc.xml", format!("<e:envelope xmlns:e='urn:envelope' {XSI}>{late_hint}</e:envelope>"));
    sandbox.run("validate --schema envelope.xsd doc.xml").exits(0);
    sandbox.run("validate --schema envelope.xsd --follow-hints doc.xml").exits(1);
    sandbox.write("own.xml", format!("<count {XSI} xsi:noNamespaceSchemaLocation='loose.xsd'>x</count>"));
    sandbox.run("validate --schema count.xsd --follow-hints own.xml").exits(1);
}

#[test]
fn a_followed_hint_may_be_repeated_but_may_not_first_come_after_its_namespace() {
    let sandbox = sandbox();
    sandbox.write("envelope.xsd", ENVELOPE);
    let (plain, hinted) = ("<count>1</count>", "<count xsi:noNamespaceSchemaLocation='count.xsd'>1</count>");
    let check = |children: [&str; 2], options: &str| {
        let document = format!("<e:envelope xmlns:e='urn:envelope' {XSI}>{}</e:envelope>", children.concat());
        sandbox.pipe(document, &format!("validate --schema envelope.xsd --output-format json {options}-"))
    };
    check([hinted, hinted], "--follow-hints ").exits(0);
    check([plain, hinted], "").exits(0);
    assert_eq!(outcome(check([plain, hinted], "--follow-hints ").exits(1)), "invalid late-hint");
}

#[test]
fn a_schema_may_come_from_standard_input_and_a_report_never_replaces_a_file_that_was_read() {
    let sandbox = sandbox();
    sandbox.pipe(COUNT, "validate --schema - bad.xml").exits(1);
    sandbox.write("doc.xml", format!("<count {XSI} xsi:noNamespaceSchemaLocation='count.xsd'>1</count>"));
    sandbox.run("validate doc.xml --output count.xsd").exits(2).says("would overwrite the input");
    assert_eq!(sandbox.read("count.xsd"), COUNT);
}

#[test]
fn github_annotations_escape_what_would_end_them() {
    let sandbox = sandbox();
    sandbox.write("a,b%.xml", "<a>&</a>");
    assert_eq!(
        sandbox.run("validate --well-formed --output-format github a,b%.xml").exits(1).stdout,
        "::error file=a%2Cb%25.xml,line=1,endLine=1,col=4,endColumn=4,title=unescaped-character::\
         `&` must be escaped%0Awrite `&amp;`\nxmlproof: a,b%.xml: invalid, 1 error\n"
    );
}

#[test]
fn junit_has_a_case_per_file_and_is_well_formed() {
    let sandbox = sandbox();
    sandbox
        .run("validate --schema count.xsd --output-format junit --output report.xml good.xml bad.xml gone.xml")
        .exits(2);
    let report = sandbox.read("report.xml");
    assert!(report.contains(r#"<testsuite name="xmlproof validate" tests="4" failures="1" errors="1">"#), "{report}");
    assert!(report.contains("<failure type=") && report.contains("bad.xml:1:8: "), "{report}");
    sandbox.run("validate --well-formed report.xml").exits(0);
}

#[test]
fn sarif_has_the_region_and_the_fix() {
    let sandbox = sandbox();
    sandbox.write("é.xml", "<a>😀&</a>");
    let log = parsed(sandbox.run("validate --well-formed --output-format sarif é.xml").exits(1));
    let (result, region) =
        (&log["runs"][0]["results"][0], json!({ "startLine": 1, "startColumn": 5, "endLine": 1, "endColumn": 6 }));
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({ "artifactLocation": { "uri": "%C3%A9.xml" }, "region": region })
    );
    let replacements = json!([{ "deletedRegion": region, "insertedContent": { "text": "&amp;" } }]);
    assert_eq!(result["fixes"][0]["artifactChanges"][0]["replacements"], replacements);
}

#[test]
fn a_misspelt_hint_is_named_rather_than_taken_for_no_schema() {
    let document = r#"<a xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:SchemaLocation="urn:a a.xsd"/>"#;
    let run = Sandbox::with(&[("a.xml", document)]).run("validate a.xml").exits(1);
    assert!(run.stdout.contains("did you mean `xsi:schemaLocation`?"), "{}", run.stdout);
}

#[test]
fn errors_past_line_65535_keep_their_lines() {
    let document = format!("<count>{}far</count>", "\n".repeat(66_001));
    let report = parsed(sandbox().pipe(document, "validate --schema count.xsd --output-format json -").exits(1));
    assert_eq!(report["documents"][0]["diagnostics"][0]["line"], 66_002);
}
