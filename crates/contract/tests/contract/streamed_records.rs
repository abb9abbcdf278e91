//! A record that is a whole document is checked item by item. A preview needs it whole, and must find the same.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use xmlproof_contract::{Contract, Test, TestOptions};

use crate::support::{NOW, findings, options, with_properties};

const ARRAY_RULES: [&str; 6] = [
    "description: none",
    "required: true",
    "unique: true",
    "logicalTypeOptions: {minItems: 3}",
    "logicalTypeOptions: {maxItems: 2}",
    "logicalTypeOptions: {uniqueItems: true}",
];
const VALUE_RULES: [&str; 4] =
    ["description: none", "required: true", "unique: true", "logicalTypeOptions: {maximum: 1}"];

fn properties() -> impl Strategy<Value = String> {
    let rules = || (select(&ARRAY_RULES[..]), select(&VALUE_RULES[..]));
    (rules(), rules(), select(&["", "{name: twin, physicalName: line, logicalType: array},"][..])).prop_map(
        |((lines, id), (values, value), twin)| {
            let values = format!("{{name: v, logicalType: array, {values}, items: {{logicalType: integer, {value}}}}}");
            let id = format!("{{name: id, logicalType: integer, {id}}}");
            let line =
                format!("logicalType: object, logicalTypeOptions: {{required: [v]}}, properties: [{id}, {values}]");
            format!("{twin} {id}, {values}, {{name: line, logicalType: array, {lines}, items: {{{line}}}}}")
        },
    )
}

fn document() -> impl Strategy<Value = String> {
    let leaves =
        ["<v>1</v>", "<v>2</v>", "<v a=''>x</v>", "<v i:nil='1'/>", "<id>1</id>", "<id>3</id>", "<line i:nil='1'/>"];
    let content = select(leaves.to_vec()).prop_map(String::from).prop_recursive(3, 60, 9, |inner| {
        (prop::collection::vec(inner, 0..9), select(&["line", "line", "line", "r"][..]))
            .prop_map(|(children, name)| format!("<{name}>{}</{name}>", children.concat()))
    });
    (prop::collection::vec(content, 0..9), select(&["</r>", "</r>", "</r>", "<"][..])).prop_map(|(children, end)| {
        format!("<r xmlns:i='http://www.w3.org/2001/XMLSchema-instance'>{}{end}", children.join("\n"))
    })
}

fn outcome(contract: &Contract, documents: &[String], records_kept: usize) -> (Vec<String>, Vec<String>) {
    let mut test = Test::new(contract, &TestOptions { records_kept, ..options() }, NOW);
    test.run_over(&documents.iter().map(|xml| ("data.xml", xml.as_str().into())).collect::<Vec<_>>());
    let report = test.finish(NOW);
    (findings(&report), report.checks.iter().map(|check| format!("{:?}", check.offenders)).collect())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_same_counts_and_offenders_are_found(properties in properties(), documents in prop::collection::vec(document(), 1..4)) {
        let contract = with_properties(&properties);
        prop_assert_eq!(outcome(&contract, &documents, 0), outcome(&contract, &documents, 1));
    }
}
