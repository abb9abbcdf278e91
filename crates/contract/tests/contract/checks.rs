use xmlproof_contract::{Category, Contract, Outcome, TestOptions};

use crate::support::{contract, findings, judge, options, test, test_with, with_properties};

#[test]
fn values_are_read_as_their_logical_type() {
    judge(
        "logicalType: integer",
        &["-7", "+007", " 5\n", "", "123456789012345678901234567890"],
        "field_type",
        &["many", "1.0", "1e3", "1 2"],
    );
    judge("logicalType: number", &["1.50", ".5", "1e-3", "INF", "NaN"], "field_type", &["1,5", "0x10"]);
    judge("logicalType: boolean", &["true", "0", "Yes", "off"], "field_type", &["2", "maybe"]);
    judge("logicalType: date", &["2024-02-29", "2024-01-01+02:00"], "field_type", &["2023-02-29", "01.02.2024"]);
    judge("logicalType: time", &["23:59:59.5Z", "08:30"], "field_type", &["25:00:00"]);
    judge(
        "logicalType: timestamp",
        &["2024-01-01T10:00:00Z", "2024-01-01 10:00", "2024-01-01"],
        "field_type",
        &["noon"],
    );
}

#[test]
fn an_unreadable_value_fails_its_type_and_nothing_else() {
    judge(
        "logicalType: integer, required: true, enum: [{value: 1}], logicalTypeOptions: {minimum: 1}",
        &["1"],
        "field_type",
        &["x"],
    );
}

#[test]
fn numbers_compare_exactly() {
    let options = "logicalType: number, logicalTypeOptions: {maximum: 999999999999999999.99}";
    judge(options, &["999999999999999999.990"], "field_maximum", &["999999999999999999.991", "INF", "NaN"]);
    judge("logicalType: integer, logicalTypeOptions: {exclusiveMinimum: 0}", &["1"], "field_not_equal", &["-0"]);
    judge("logicalType: integer, logicalTypeOptions: {minimum: 0.5}", &["1"], "field_minimum", &["0"]);
    judge(
        "logicalType: number, logicalTypeOptions: {multipleOf: 0.1}",
        &["0.3", "-12"],
        "field_multiple_of",
        &["0.35"],
    );
    judge("logicalType: number, enum: [{value: 1.5}, {value: 2}]", &["1.50", "2.0", "2e0"], "field_enum", &["1.51"]);
    judge(
        "logicalType: number, logicalTypeOptions: {format: f32, maximum: 0.1}",
        &["0.100000001"],
        "field_maximum",
        &["0.1000001"],
    );
}

#[test]
fn digits_are_counted_without_spare_zeros() {
    let stated = |name| format!("logicalType: number, customProperties: [{{property: {name}, value: 3}}]");
    judge(&stated("precision"), &["012.30", "999"], "field_precision", &["1000", "1.234"]);
    judge(&stated("scale"), &["1.2340"], "field_scale", &["0.0001"]);
}

#[test]
fn moments_compare_across_timezones() {
    let options = "logicalType: timestamp, logicalTypeOptions: {minimum: '2024-01-01T00:00:00Z'}";
    judge(
        options,
        &["2024-01-01T00:00:00", "2023-12-31T23:00:00-01:00"],
        "field_minimum",
        &["2024-01-01T00:30:00+01:00"],
    );
    judge(
        "logicalType: date, logicalTypeOptions: {minimum: '2024-01-01'}",
        &["2024-01-01+02:00"],
        "field_minimum",
        &["2023-12-31-10:00"],
    );
}

#[test]
fn strings_keep_their_spelling_and_count_characters() {
    judge("logicalType: string, enum: [{value: 007}, {value: no}]", &["007", "no"], "field_enum", &["7", "false", ""]);
    judge("logicalType: string, logicalTypeOptions: {maxLength: 2}", &["é😀", " ab "], "field_max_length", &["abc"]);
}

#[test]
fn standard_formats_are_checked() {
    let cases: [(_, &[&str], &[&str]); 7] = [
        ("email", &["a.b+c@example.org", "zoë@bücher.example"], &["a@", "a b@example.org", "a..b@example.org"]),
        ("uuid", &["123e4567-e89b-12d3-a456-426614174000"], &["123e4567e89b12d3a456426614174000"]),
        ("uri", &["urn:a:b", "https://example.org/a%20b?c#d"], &["/relative", "a:b c", "a:%2"]),
        ("hostname", &["a-b.example.org"], &["-a.example", "a..b"]),
        ("ipv4", &["192.0.2.1"], &["192.0.2.256"]),
        ("ipv6", &["2001:db8::1"], &["2001:db8:::1"]),
        ("byte", &["YQ==", "YWJj"], &["YQ=", "Y*=="]),
    ];
    for (format, good, bad) in cases {
        judge(&format!("logicalType: string, logicalTypeOptions: {{format: {format}}}"), good, "field_format", bad);
    }
}

#[test]
fn odcs_3_0_writes_exclusive_bounds_as_switches() {
    let yaml =
        "{apiVersion: v3.0.2, kind: DataContract, id: a, version: '1', status: active, schema: [{name: r, properties: [
        {name: v, logicalType: integer, logicalTypeOptions: {minimum: 1, exclusiveMinimum: true}}]}]}";
    assert_eq!(findings(&test(&Contract::read("c.yaml", yaml).unwrap(), "<r v='1'/>")), ["field_not_equal v 1"]);
}

#[test]
fn keys_count_repeated_values_and_leave_out_nulls() {
    let xml = "<all><r a='1' b='x'/><r a='01' b='x'/><r a='1' b='x'/><r a='1' b='y'/><r b='z'/><r b='z'/></all>";
    let report = test(
        &with_properties(
            "{name: b, primaryKey: true, primaryKeyPosition: 2}, {name: a, logicalType: integer, primaryKey: true, primaryKeyPosition: 1}",
        ),
        xml,
    );
    assert_eq!(findings(&report), ["field_primary_key_required a 2", "primary_key_unique 1"]);
    let check = report.checks.last().unwrap();
    assert_eq!(check.name, "Check that primary key (a, b) has no duplicate values");
    assert_eq!(check.diagnostics.get("failed_rows").unwrap().as_str(), Some("3"));
    assert_eq!(check.offenders[0].to_string(), "data.xml:1:28: `01, x`");
}

#[test]
fn repeats_in_an_array_stay_within_one_record_and_nulls_never_repeat() {
    let contract = with_properties(
        "{name: i, logicalType: array, logicalTypeOptions: {uniqueItems: true}, items: {properties: [{name: n, logicalType: integer, unique: true}, {name: s}]}}",
    );
    assert!(findings(&test(&contract, "<a><r><i n='1'/><i s='a'/><i s='b'/></r><r><i n='1'/></r></a>")).is_empty());
    assert_eq!(findings(&test(&contract, "<r><i n='1' s='a'/><i n='1' s='b'/></r>")), ["field_unique i[].n 1"]);
    assert_eq!(findings(&test(&contract, "<r><i s='a'/><i><s>a</s></i></r>")), ["field_unique_items i 1"]);
}

const LINKED: &str = "schema:
- {name: orders, physicalName: order, properties: [{name: customer, relationships: [{to: customer.id}]}, {name: zone}],
   relationships: [{from: [orders.customer, orders.zone], to: [customer.id, customer.zone]}]}
- {name: customer, properties: [{name: id}, {name: zone}]}";

#[test]
fn a_relationship_counts_records_whose_key_has_no_match_anywhere() {
    let xml = "<a><order customer='1' zone='x'/><order customer='2'/><order customer='2' zone='x'/><order/><customer id='1' zone='x'/></a>";
    let only_orders = TestOptions { schema_name: Some("orders".into()), ..options() };
    let report = test_with(&contract(LINKED), &only_orders, xml);
    assert_eq!(findings(&report), ["field_relationships customer 2", "field_relationships 1"]);
    assert_eq!(report.checks[1].key.as_deref(), Some("order__customer__customer__id__field_relationships"));
    assert_eq!(report.checks[2].name, "Check that (customer, zone) has no values missing from customer (id, zone)");
}

#[test]
fn a_check_that_cannot_run_never_passes_and_stops_no_other() {
    let contract = with_properties(
        "{name: a, logicalType: string, logicalTypeOptions: {pattern: '(?=x)', maxLength: 1}},
         {name: b, logicalType: date, logicalTypeOptions: {minimum: soon}, relationships: [{to: nowhere.id}]},
         {name: c, logicalType: map, map: {key: {required: true}, value: {}}},
         {name: d, quality: [{metric: rowCount, mustBe: 1}, {type: custom, engine: soda, implementation: x}, {type: text}]}",
    );
    let expected = [
        "field_max_length a 1",
        "error field_regex a",
        "error field_minimum b",
        "warning field_required c.key",
        "warning field_quality_library d",
        "error quality_custom_soda d",
        "skipped field_quality_text d",
        "warning field_relationships b",
    ];
    assert_eq!(findings(&test(&contract, "<r a='xx'/>")), expected);
}

#[test]
fn every_check_has_a_key_of_its_own() {
    let contract =
        with_properties("{name: v, logicalType: integer, logicalTypeOptions: {minimum: 1, exclusiveMinimum: 2}}");
    let keys: Vec<_> = test(&contract, "<r/>").checks.into_iter().filter_map(|check| check.key).collect();
    assert_eq!(keys, ["r__records_found", "r__v__field_minimum", "r__v__field_minimum_2", "r__v__field_not_equal"]);
}

#[test]
fn thresholds_include_the_ends_of_a_range() {
    let result = |threshold| {
        test(&contract(&format!("schema: [{{name: r, quality: [{{metric: rowCount, {threshold}}}]}}]")), "<r/>")
            .result()
    };
    for met in [
        "mustBeBetween: [1, 2]",
        "mustBeBetween: [0, 1]",
        "mustNotBe: 2",
        "mustBeGreaterThan: 0.5",
        "mustBeLessOrEqualTo: 1",
    ] {
        assert_eq!(result(met), Outcome::Passed, "{met}");
    }
    for missed in ["mustNotBeBetween: [1, 2]", "mustBe: 2", "mustBeLessThan: 1", "mustBeGreaterOrEqualTo: 1.5"] {
        assert_eq!(result(missed), Outcome::Failed, "{missed}");
    }
    assert_eq!(result("mustBe: 2, severity: Minor"), Outcome::Warning);
}

#[test]
fn service_levels_measure_the_newest_and_the_oldest_value() {
    let reasons = |levels: &str| {
        let body = format!(
            "schema: [{{name: r, properties: [{{name: at, logicalType: timestamp}}, {{name: never}}]}}]\nslaProperties: [{levels}]"
        );
        let report = test(&contract(&body), "<a><r at='2025-12-31T23:00:00+01:00'/><r at='2025-12-01T00:00:00'/></a>");
        report.checks[1..]
            .iter()
            .map(|check| format!("{}: {}", check.name, check.reason.as_deref().unwrap_or("ok")))
            .collect::<Vec<_>>()
    };
    let levels =
        "{property: freshness, value: 3, unit: h, element: r.at}, {property: freshness, value: PT2H, element: r.at},
        {property: retention, value: 1, unit: m, element: r.at}, {property: freshness, value: 1, element: r.never}";
    let expected = [
        "Freshness of r.at < 3h: ok",
        "Freshness of r.at < PT2H: Freshness is 7200s, which exceeds the threshold of 7200s",
        "Retention of r.at < 2592000s: Retention is 2678400s, which exceeds the threshold of 2592000s",
        "Freshness of r.never < 1d: No timestamp value found in 'never'",
    ];
    assert_eq!(reasons(levels), expected);
}

#[test]
fn options_choose_the_checks() {
    let contract = with_properties(
        "{name: v, required: true, quality: [{metric: nullValues, mustBe: 0, id: one, tags: [gate]}, {metric: duplicateValues, mustBe: 0, dimension: uniqueness}]}",
    );
    let kinds = |options: TestOptions| {
        test_with(&contract, &options, "<r v=''/>").checks.iter().map(|check| check.kind).collect::<Vec<_>>()
    };
    assert_eq!(
        kinds(TestOptions { categories: vec![Category::Quality], ..options() }),
        ["field_null_values", "field_duplicate_values"]
    );
    assert_eq!(
        kinds(TestOptions { dimensions: vec!["completeness".into(), "uniqueness".into()], ..options() }),
        ["field_required", "field_duplicate_values"]
    );
    assert_eq!(kinds(TestOptions { quality_ids: vec!["one".into()], ..options() }), ["field_null_values"]);
    assert_eq!(kinds(TestOptions { tags: vec!["gate".into()], ..options() }), ["field_null_values"]);
    let result = |options: TestOptions| test_with(&contract, &options, "<r/>").result();
    assert_eq!(result(TestOptions { quality_ids: vec!["two".into()], ..options() }), Outcome::Failed);
    assert_eq!(result(TestOptions { tags: vec!["other".into()], ..options() }), Outcome::Failed);
    assert_eq!(result(TestOptions { dry_run: true, ..options() }), Outcome::Skipped);
    let metadata = test_with(&contract, &TestOptions { metadata_only: true, ..options() }, "<r/>");
    assert_eq!(findings(&metadata)[..2], ["field_is_present v", "skipped field_required v"]);
}

#[test]
fn variables_come_only_from_the_caller() {
    let contract = with_properties("{name: v, enum: [{value: '${PATH}'}, {value: '${OTHER:-b}'}]}");
    let given = TestOptions { variables: vec![("PATH".into(), "a".into())], ..options() };
    assert_eq!(test_with(&contract, &given, "<a><r v='a'/><r v='b'/></a>").result(), Outcome::Passed);
    assert!(test(&contract, "<r/>").checks[0].reason.as_ref().unwrap().starts_with("Variable PATH is not set"));
}

#[test]
fn other_servers_end_as_errors_that_say_so() {
    let contract = contract(
        "servers: [{server: lake, type: s3, location: 's3://lake'}]\nschema: [{name: r, properties: [{name: v, required: true}]}]",
    );
    let report = test_with(&contract, &TestOptions::default(), "<r/>");
    assert!(report.checks.iter().all(|check| check.result == Outcome::Error));
    assert_eq!(
        report.summary()[1],
        "1) 3 checks on r, v: xmlproof tests servers of type 'local' and format 'xml', and this one has type 's3'."
    );
}
