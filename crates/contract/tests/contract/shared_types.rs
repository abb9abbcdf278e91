//! `xmlType`, `xmlElements` and alternative schemas.

use xmlproof_contract::{Contract, Outcome, TestOptions, lint};

use crate::support::{HEADER, contract, findings, options, test, test_with};

const NODE: &str = "customProperties: [{property: xmlType, value: Node}]";
const ALTERNATIVE: &str = "{property: xmlRecords, value: alternative}";

/// A contract that goes on with `body`, and has the recursive type `Node`, which the element `kid` has too.
fn with_node(body: &str) -> Contract {
    contract(&format!(
        "{body}
customProperties:
- property: xmlTypes
  value:
  - name: Node
    customProperties: [{{property: xmlElements, value: [kid]}}]
    properties:
    - {{name: n, logicalType: integer, required: true}}
    - {{name: kid, logicalType: array, items: {{{NODE}}}}}"
    ))
}

#[test]
fn a_type_is_followed_as_deep_as_the_data_goes() {
    let contract = with_node(&format!("schema: [{{name: r, properties: [{{name: a, {NODE}}}, {{name: b, {NODE}}}]}}]"));
    let xml = "<l><r><a n='1'/></r><r><a n='1'><kid n='2'><kid n='x'/><kid/></kid></a></r></l>";
    let report = test(&contract, xml);
    assert_eq!(findings(&report), ["field_type a.kid[].kid[].n 1", "field_required a.kid[].kid[].n 1"]);
    assert!(report.checks.iter().all(|check| !check.field.as_deref().unwrap_or_default().starts_with('b')));
    let complete = TestOptions { dimensions: vec!["completeness".into()], ..options() };
    assert_eq!(findings(&test_with(&contract, &complete, xml)), findings(&report));
}

#[test]
fn nesting_beyond_the_limit_is_an_error_rather_than_unchecked() {
    let contract = with_node(&format!("schema: [{{name: r, {NODE}}}]"));
    let nested =
        |depth| test(&contract, &format!("<r n='1'>{}{}</r>", "<kid n='1'>".repeat(depth), "</kid>".repeat(depth)));
    assert_eq!(nested(256).result(), Outcome::Passed);
    assert!(nested(257).checks[0].reason.as_ref().unwrap().contains("limit of 256"));
}

#[test]
fn one_use_can_describe_a_property_in_its_own_way() {
    let own = "properties: [{name: n, logicalType: integer, logicalTypeOptions: {maximum: 1}}]";
    let contract = with_node(&format!("schema: [{{name: r, properties: [{{name: a, {own}, {NODE}}}]}}]"));
    assert_eq!(findings(&test(&contract, "<r><a n='2'><kid n='2'/></a></r>")), ["field_maximum a.n 1"]);
    assert_eq!(findings(&test(&contract, "<r><a><kid/></a></r>")), ["field_required a.kid[].n 1"]);
}

#[test]
fn a_relationship_reaches_into_a_type() {
    let contract = with_node(&format!(
        "schema: [{{name: r, properties: [{{name: a, {NODE}}}, {{name: to, relationships: [{{to: r.a.n}}]}}]}}]"
    ));
    assert_eq!(findings(&test(&contract, "<l><r to='1'/><r to='2'><a n='1'/></r></l>")), ["field_relationships to 1"]);
}

#[test]
fn mistakes_in_types_are_found_without_data() {
    let found = |types: &str| {
        let yaml = format!(
            "{HEADER}schema: [{{name: r, {NODE}}}]\ncustomProperties: [{{property: xmlTypes, value: [{types}]}}]"
        );
        lint("c.yaml", &yaml).diagnostics.into_iter().filter_map(|one| one.help).collect::<Vec<_>>()
    };
    assert_eq!(found("{name: Nodes}"), ["xmlTypes has no type 'Node'. Did you mean 'Nodes'?"]);
    assert_eq!(found("{name: Node, properties: [{name: a, requird: true}]}"), ["did you mean `required`?"]);
    let sql = "{name: Node}, {name: Other, quality: [{type: sql, query: SELECT 1, mustBe: 1}]}";
    assert_eq!(found(sql), ["A query cannot be a rule of a shared type. Move it to the schema."]);
}

#[test]
fn a_document_uses_one_of_the_alternatives_or_starts_with_a_listed_element() {
    let schema = |name, namespace, kind| {
        format!(
            "{{name: {name}{namespace}, physicalName: {name}, properties: [{{name: v, logicalType: {kind}, required: true}}],
              customProperties: [{ALTERNATIVE}, {{property: xmlNamespace, value: 'urn:{namespace}'}}]}}"
        )
    };
    let schemas = [schema("a", 1, "integer"), schema("a", 2, "date"), schema("b", 1, "boolean")];
    let contract = with_node(&format!("schema: [{}]", schemas.join(", ")));
    let result = |xml| test(&contract, xml).result();
    for valid in ["<a v='1'><b/></a>", "<a xmlns='urn:2' v='2024-01-01'/>", "<l><b v='true'/></l>", "<kid n='1'/>"] {
        assert_eq!(result(valid), Outcome::Passed, "{valid}");
    }
    for invalid in ["<a xmlns='urn:2' v='1'/>", "<kid n='1'><kid n='x'/></kid>", "<l><kid n='1'/></l>", "<c/>"] {
        assert_eq!(result(invalid), Outcome::Failed, "{invalid}");
    }
    let only_b = TestOptions { schema_name: Some("b1".into()), ..options() };
    assert_eq!(test_with(&contract, &only_b, "<a v='1'><b v='true'/></a>").result(), Outcome::Failed);
}
