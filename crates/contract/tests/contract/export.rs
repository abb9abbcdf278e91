use xmlproof_contract::Outcome;

use crate::support::{compile, contract, test, with_properties};

/// Requires that the XSD for a property `v` with `keys` takes the same values as the contract: `good` and not `bad`.
#[track_caller]
fn agrees(keys: &str, good: &[&str], bad: &[&str]) {
    let contract = with_properties(&format!("{{name: v, {keys}}}"));
    let exported = contract.export(None).unwrap();
    let schema = compile(&exported.xsd);
    assert_eq!(exported.warnings, []);
    for value in good.iter().chain(bad) {
        let xml = format!("<r><v>{value}</v></r>");
        let verdicts =
            [schema.validate("v.xml", xml.as_str()).is_valid(), test(&contract, &xml).result() == Outcome::Passed];
        assert_eq!(verdicts, [good.contains(value); 2], "{value:?} against\n{}", exported.xsd);
    }
}

#[test]
fn patterns_keep_their_meaning() {
    let pattern = |pattern| format!("logicalType: string, logicalTypeOptions: {{pattern: '{pattern}'}}");
    agrees(&pattern(r"^(?:\d{2}|x+?)$"), &["12", "xx"], &["١٢", "12x"]);
    agrees(&pattern("b"), &["abc"], &["ac"]);
    agrees(&pattern("^a|c$"), &["ab", "bc"], &["cba"]);
    agrees(&pattern(r"(?i)^[a-c]\.\$$"), &["B.$"], &["d.$", "ax$"]);
    agrees(&pattern(r"^[^\W_-]\x41[[:punct:]]$"), &["aA!"], &["_A!", "aAa"]);
}

#[test]
fn bounds_and_values_are_spelt_as_their_type_needs() {
    agrees(
        "logicalType: integer, logicalTypeOptions: {minimum: 0.5, exclusiveMaximum: 1e2, maximum: 500}",
        &["1", "99"],
        &["0", "100"],
    );
    agrees("logicalType: integer, logicalTypeOptions: {format: u8, minimum: -5, maximum: 9}", &["0", "9"], &["10"]);
    agrees("logicalType: boolean, enum: [{value: true}]", &["true", "1"], &["false"]);
    agrees(
        "logicalType: timestamp, logicalTypeOptions: {minimum: '2024-01-01'}",
        &["2024-01-01T00:00:00"],
        &["2023-12-31T00:00:00"],
    );
    agrees(
        "logicalType: string, quality: [{metric: invalidValues, arguments: {validValues: [a]}, mustBe: 0}]",
        &["a"],
        &["b"],
    );
}

#[test]
fn what_would_not_compile_is_left_out_with_a_warning_at_its_line() {
    let troubles = [
        r"{name: a, logicalType: string, logicalTypeOptions: {pattern: '\bx'}}",
        "{name: a}",
        "{name: 1 b, logicalType: object}",
        "{name: c, logicalType: string, logicalTypeOptions: {minLength: 3, maxLength: 2}}",
        "{name: d, logicalType: integer, enum: [{value: 1}, {value: x}]}",
        r#"{name: e, enum: [{value: "\0"}], description: "\0"}"#,
        "{name: f, physicalType: QName, enum: [{value: 'p:q'}]}",
        "{name: g, customProperties: [{property: xmlNamespace, value: 'urn:other'}]}",
        "{name: h, customProperties: [{property: xmlNode, value: text}]}",
        "{name: '@xmlns'}",
        "{name: '@i', logicalType: array}",
    ];
    let exported =
        contract(&format!("schema:\n- name: r\n  properties:\n  - {}", troubles.join("\n  - "))).export(None).unwrap();
    compile(&exported.xsd);
    let mut lines: Vec<_> = exported.warnings.iter().map(|warning| warning.location.range.start.line).collect();
    lines.sort_unstable();
    assert_eq!(lines, Vec::from_iter(8..8 + troubles.len() as u64));
}

#[test]
fn structure() {
    let body = "schema:
- name: orders
  physicalName: order
  description: One order.
  customProperties: [{property: xmlNamespace, value: 'urn:orders'}]
  properties:
  - {name: id, required: true, physicalType: NOTATION, customProperties: [{property: xmlNamespace, value: ''}]}
  - {name: tag, logicalType: array, logicalTypeOptions: {minItems: 2, maxItems: 5}, items: {physicalType: 'date|int'}}
  - {name: extra, logicalType: object}
  - {name: labels, logicalType: map, map: {key: {}, value: {logicalType: integer}}}
  - name: price
    properties:
    - {name: value, logicalType: number, customProperties: [{property: xmlNode, value: text}, {property: scale, value: 2}]}
    - {name: '@currency', required: true}
- {name: other}";
    let xsd = contract(body).export(Some("orders")).unwrap().xsd;
    compile(&xsd);
    insta::assert_snapshot!(xsd);
    assert_eq!(
        contract(body).export(Some("order")).unwrap_err().kept[0].help.as_deref(),
        Some("choose `orders` or `other`")
    );
}
