use xmlproof_contract::{Contract, lint};

use crate::support::HEADER;

/// The problems of a contract with `body` after its four lines of header.
fn problems(body: &str) -> Vec<String> {
    let found = lint("c.yaml", &format!("{HEADER}{body}")).diagnostics;
    found
        .iter()
        .map(|one| format!("{one}{}", one.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default()))
        .collect()
}

#[test]
fn a_misspelt_key_is_reported_once_and_its_fix_mends_it() {
    let text = format!("\u{FEFF}{HEADER}schema:\r\n- {{description: é😀, nmae: r}}\r\n");
    let [mistake] = &lint("c.yaml", &text).diagnostics[..] else { panic!("one mistake, one report") };
    assert_eq!(mistake.to_string(), "c.yaml:6:21: `nmae` is not a key of a schema");
    assert!(lint("c.yaml", &mistake.fixes[0].apply(&text[3..]).unwrap()).diagnostics.is_empty());
}

#[test]
fn each_mistake_has_its_line_and_a_way_out() {
    let body = "name: 1.0
schema:
- name: r
  properties:
  - name: a
    logicalType: intger
  - name: b
    logicalType: integer
    logicalTypeOptions:
      maxLength: 3
    enum: [x]
  quality:
  - metric: rowCount
";
    let expected = [
        "c.yaml:5:7: `name` takes text, but this is the number `1.0`; put it in quotes",
        "c.yaml:10:18: `logicalType` takes `string`, `date`, `number`, `integer`, `object`, `array`, `boolean`, `timestamp` or 3 more, but this is `intger`; did you mean `integer`?",
        "c.yaml:14:7: `maxLength` is not a key of this property's options; it needs `logicalType: string`",
        "c.yaml:15:12: `enum` takes items written as `- value: ...`, but this is `x`",
    ];
    let found = problems(body);
    assert_eq!(found[..4], expected);
    assert!(found[4].starts_with("c.yaml:17:5: this quality rule needs a threshold"));
}

#[test]
fn a_key_of_a_later_version_names_that_version_but_can_still_be_tested() {
    let text = format!("{}status: active\nschema: [{{name: r, deprecated: true}}]", HEADER.replace("3.2", "3.1"));
    assert_eq!(lint("c.yaml", &text).diagnostics[0].help.as_deref(), Some("it needs `apiVersion: v3.2.0`"));
    assert!(Contract::read("c.yaml", &text).is_ok());
}

#[test]
fn a_test_forgives_a_foreign_key_but_not_a_slip_that_hides_a_rule() {
    let with_key = |key| {
        Contract::read("c.yaml", &format!("{HEADER}schema: [{{name: r, properties: [{{name: a, {key}: true}}]}}]"))
    };
    assert_eq!(with_key("reviewed").unwrap().warnings().len(), 1);
    assert!(with_key("requird").is_err());
}

#[test]
fn a_valid_rule_that_cannot_run_is_a_warning() {
    let found = lint("c.yaml", &format!("{HEADER}schema: [{{name: r, quality: [{{metric: nullValues, mustBe: 0}}]}}]"));
    assert!(found.is_valid());
    assert!(
        found.diagnostics[0]
            .help
            .as_ref()
            .unwrap()
            .starts_with("Metric nullValues is only supported at property level")
    );
}

#[test]
fn aliases_merge_keys_and_older_truth_values_are_read() {
    assert_eq!(
        problems("schema:\n- name: r\n  properties:\n  - &a {name: a, required: yes}\n  - {<<: *a, name: b}"),
        [""; 0]
    );
}

#[test]
fn broken_yaml_is_one_placed_error() {
    assert_eq!(problems("id: again"), ["c.yaml:5:1: the key `id` is written twice"]);
    assert_eq!(problems("---\nid: b"), ["c.yaml:6:1: a contract is one YAML document, and a second starts here"]);
    assert!(problems("schema:\n\t- name: r")[0].starts_with("c.yaml:6:"));
    assert_eq!(lint("c.yaml", "").diagnostics[0].message, "this is not a data contract");
}

#[test]
fn no_prefix_of_a_contract_panics() {
    let text = include_str!("../cases/test/library-metrics/contract.odcs.yaml").replace("user", "usé");
    for (end, _) in text.char_indices() {
        assert!(lint("c.yaml", &text[..end]).diagnostics.iter().all(|one| one.location.range.end.offset <= end as u64));
    }
}

#[test]
fn alias_bombs_and_deep_nesting_are_refused_by_name() {
    let bomb: String = (1..40).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1)).collect();
    assert!(problems(&format!("a0: &a0 x\n{bomb}"))[0].contains("past the limit of 64 MB"));
    assert!(problems(&format!("a:\n{}", "- ".repeat(100_000)))[0].contains("limit of 240 levels"));
    let nested = "{name: a, required: true, properties: [".repeat(115) + &"]}".repeat(115);
    assert_eq!(problems(&format!("schema: [{{name: r, properties: [{nested}]}}]")), [""; 0]);
}
