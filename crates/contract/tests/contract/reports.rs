use xmlproof_contract::{Report, TestOptions};

use crate::support::{options, test_with, with_properties};

fn report() -> Report {
    let contract = with_properties(
        "{name: id, unique: true}, {name: iban, classification: PII, enum: [{value: x}]},
         {name: note, quality: [{metric: invalidValues, arguments: {validValues: [a]}, unit: percent, mustBeLessThan: 25, id: notes, severity: warning}]}",
    );
    let xml = "<all>\n<r id='1' iban='secret' note='&lt;b&#10;'/>\n<r id='2' note='a'/>\n</all>";
    test_with(&contract, &TestOptions { include_failed_samples: true, ..options() }, xml)
}

#[test]
fn json() {
    insta::assert_snapshot!(report().to_json().replace(env!("CARGO_PKG_VERSION"), "VERSION"));
}

#[test]
fn junit() {
    let xml = report().to_junit();
    assert!(xmlproof_xml::check("report.xml", xml.as_str()).is_valid());
    insta::assert_snapshot!(xml);
}

#[test]
fn the_summary_places_each_offender_and_keeps_sensitive_values_out() {
    let expected = [
        "🔴 Data contract is invalid, found the following errors:",
        "1) iban Check that field iban only contains enum values ['x']: Actual invalid_count(iban) was 1, expected = 0",
        "   at data.xml:2:17",
        "2) note Check that field note has invalid_count < 25: Actual invalid_count(note) was 50.0% (1 of 2 rows), expected < 25%",
        "   at data.xml:2:31: `<b\\n`",
    ];
    assert_eq!(report().summary(), expected);
    assert!(!report().to_json().contains("secret"));
}
