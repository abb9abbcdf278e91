//! Quality SQL and row filters, on the real DuckDB.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::io::ErrorKind;
use std::net::TcpListener;
use std::path::Path;

use serde_json::{Value, json};

use super::checks;
use crate::sandbox::{Run, Sandbox};

/// [`super::project`], for a test that is lost without DuckDB.
fn project(body: &str, xml: &str) -> Sandbox {
    let name = format!("{DLL_PREFIX}duckdb{DLL_SUFFIX}");
    let is_beside = Path::new(env!("CARGO_BIN_EXE_xmlproof")).with_file_name(name).exists();
    assert!(
        is_beside || std::env::var_os("XMLPROOF_DUCKDB").is_some(),
        "this test needs the DuckDB library: run `make duckdb-debug` once, or set XMLPROOF_DUCKDB to its path"
    );
    super::project(body, xml)
}

/// A project whose schema `order` has `properties`, and a rule for each query.
fn with_queries(properties: &str, xml: &str, queries: &[&str]) -> Sandbox {
    let rules: Vec<_> =
        queries.iter().map(|query| json!({"type": "sql", "query": query, "mustNotBe": "anything"})).collect();
    project(
        &format!(
            "schema: [{{name: orders, physicalName: order, properties: [{properties}], quality: {}}}]",
            json!(rules)
        ),
        xml,
    )
}

/// The value of each SQL check, or else its reason.
fn answers(sandbox: &Sandbox) -> Vec<Value> {
    let answer = |check: Value| {
        if check["diagnostics"].is_null() { check["reason"].clone() } else { check["diagnostics"]["value"].clone() }
    };
    checks(sandbox, &[]).into_iter().filter(|check| check["language"] == "sql").map(answer).collect()
}

#[test]
fn text_reaches_sql_unchanged_at_every_depth() {
    let odd = ["", "NULL", "null", "it's", r#"a"b\"c\\"#, "\\", " é😀\n\t", "'); DROP TABLE orders; --"];
    let brackets = ["{a: [1, (2}", "a}b", "1) x, y", r#")]})]})]} ", \"#, "([{", "[x]"];
    let properties = "{name: s}, {name: a, items: {properties: [{name: o, properties: [{name: s}, {name: t}]},
        {name: tag, logicalType: array}]}}";
    let queries = [
        "SELECT s FROM orders",
        "SELECT a[1].o.s FROM orders",
        "SELECT a[2].o.t FROM orders WHERE a[3].o IS NULL AND a[2].tag IS NULL",
        "SELECT s FROM order__a__o",
    ];
    for text in odd.into_iter().chain(brackets) {
        let escaped = text.replace('"', "&quot;").replace('\n', "&#10;").replace('\t', "&#9;");
        let items =
            format!(r#"<a><o s="{escaped}"/><tag>{escaped}</tag></a><a><o s="{escaped}" t="{escaped}"/></a><a/>"#);
        let found = answers(&with_queries(properties, &format!(r#"<order s="{escaped}">{items}</order>"#), &queries));
        assert_eq!(found, [text; 4]);
    }
}

#[test]
fn columns_have_their_types_and_awkward_names_work() {
    let properties = "{name: id}, {name: ID, logicalType: integer}, {name: '@id', logicalType: boolean}, {name: a.b, logicalType: number},
        {name: at, logicalType: timestamp}, {name: bad, logicalType: date}, {name: o, properties: [{name: x}]}, {name: tag, logicalType: array}";
    let xml = "<order id='yes' at='2024-01-01T00:30:00+01:00' bad='?'><id>x</id><ID>+07</ID><a.b>INF</a.b><o/><tag>p</tag><tag/></order>";
    let queries = [
        r#"SELECT concat_ws(' ', id, ID_1, "@id", "a.b", "at", bad IS NULL, o IS NOT NULL) FROM {model}"#,
        "SELECT count(tag) FROM {model}__tag",
        "SELECT 1 WHERE false",
        "SELECT true; -- a last semicolon is fine",
        "SELECT x FROM (VALUES (1), (3), (2)) AS t(x) ORDER BY x DESC",
    ];
    let expected = [json!("x 7 true inf 2023-12-31 23:30:00 true true"), json!(2), json!(null), json!(true), json!(3)];
    assert_eq!(answers(&with_queries(properties, xml, &queries)), expected);
}

#[test]
fn rows_stay_whole_over_many_batches_and_in_columns_that_no_query_names() {
    let properties = "{name: num, logicalType: integer}, {name: note},
        {name: zq, items: {properties: [{name: num, logicalType: integer}, {name: note}]}}";
    let order = |number: usize| match number % 3 {
        0 => format!("<order num='{number}' note='{}'/>", "é".repeat(2_000)),
        1 => format!("<order num='{number}' note=''><zq num='{number}'/></order>"),
        _ => format!("<order><zq num='1' note='(,)'/><zq num='{number}' note='NULL'/></order>"),
    };
    let xml = format!("<all>{}</all>", (0..3_000).map(order).collect::<String>());
    let queries = [
        "SELECT concat_ws(' ', count(*), count(num), count(note), sum(length(note))) FROM orders",
        "SELECT count(*) FROM orders AS t(a, b, c) WHERE c[1].num = a AND b = '' AND c[1].note IS NULL",
        "SELECT count(*) FROM orders AS t(a, b, c) WHERE a IS NULL AND c[1].note = '(,)' AND c[2].note = 'NULL'",
        "SELECT count(*) FROM orders AS t(a, b, c) WHERE c IS NULL AND a % 3 = 0",
    ];
    let expected = [json!("3000 2000 2000 2000000"), json!(1000), json!(1000), json!(1000)];
    assert_eq!(answers(&with_queries(properties, &xml, &queries)), expected);
}

#[test]
fn the_clock_is_in_utc_wherever_the_command_runs() {
    let query = "SELECT now() - INTERVAL 1 DAY < current_timestamp AND current_date = now()::DATE AND now() AT TIME ZONE 'Asia/Tokyo' = now()::TIMESTAMP + INTERVAL 9 HOUR AND hour(TIMESTAMPTZ '2024-01-01 00:00:00Z') = 0";
    let sandbox =
        project(&format!("schema: [{{name: r, quality: [{{type: sql, mustBe: 1, query: \"{query}\"}}]}}]"), "<r/>");
    Run::from(sandbox.command(&["test"]).env("TZ", "Asia/Tokyo").output().unwrap()).exits(0);
}

#[test]
fn sql_cannot_change_a_table_or_a_setting() {
    let attempts = [
        "DELETE FROM orders",
        "DROP VIEW orders",
        r#"SELECT 1; DROP TABLE "records of schema 1""#,
        "SELECT 1') AS x; DROP VIEW orders; --",
        "WITH one AS (SELECT 1) INSERT INTO orders SELECT * FROM one",
        "SELECT * FROM query('DROP VIEW orders')",
        "SET enable_external_access = true",
        "COPY orders TO 'copy.csv'",
        "ATTACH 'other.db'",
        "LOAD httpfs",
    ];
    let sandbox = with_queries("{name: id}", "<order/>", &[&attempts[..], &["SELECT count(*) FROM orders"]].concat());
    let mut found = answers(&sandbox);
    assert_eq!(found.pop().unwrap(), 1);
    assert!(found.iter().all(|reason| reason.as_str().unwrap().ends_with("so it was not executed.")), "{found:#?}");
    assert!(!sandbox.path("copy.csv").exists() && !sandbox.path("other.db").exists());
}

#[test]
fn sql_cannot_read_a_file_or_a_url() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let fetch = format!("SELECT * FROM read_csv('http://{}/a.csv')", server.local_addr().unwrap());
    let attempts = [
        "SELECT content FROM read_text('secret.csv')",
        "FROM 'secret.csv'",
        "FROM read_text('.tmp/secret.csv')",
        "FROM glob('*')",
        &fetch,
    ];
    let sandbox = with_queries("{name: id}", "<order/>", &attempts);
    ["secret.csv", ".tmp/secret.csv"].iter().for_each(|name| sandbox.write(name, "a\nb\n"));
    let found = answers(&sandbox);
    assert!(
        found.iter().all(|reason| reason.as_str().unwrap().starts_with("Error evaluating check: Permission Error")),
        "{found:#?}"
    );
    server.set_nonblocking(true).unwrap();
    assert_eq!(server.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn a_variable_fills_a_query_but_stays_out_of_the_report() {
    let sandbox =
        project("schema: [{name: r, quality: [{type: sql, query: \"SELECT len('${TOKEN}')\", mustBe: 6}]}]", "<r/>");
    let run = Run::from(sandbox.command(&["test", "--output-format", "json"]).env("TOKEN", "hidden").output().unwrap());
    assert!(!run.exits(0).stdout.contains("hidden"));
}

#[test]
fn a_filter_picks_records_for_every_check_but_sql() {
    let body = "schema: [{name: order, properties: [{name: n, logicalType: integer, logicalTypeOptions: {minimum: 2}}],
        quality: [{metric: rowCount, mustBe: 2}, {type: sql, query: 'SELECT count(*) FROM {model}', mustBe: 4}]}]";
    let sandbox = project(body, "<all><order n='2'/><order n='1'/><order/><order n='3'/></all>");
    let results = |arguments: &[&str]| {
        checks(&sandbox, arguments).iter().map(|check| check["result"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(results(&["--filter", "n > 1"]), ["passed"; 4]);
    assert_eq!(results(&["--filters", r#"{"order": "n < 3"}"#]), ["passed", "failed", "passed", "passed"]);
    assert_eq!(results(&["--filter", "nonsense"]), ["passed", "error", "error", "passed"]);
    assert_eq!(results(&["--filter", "n > 9"]).last().unwrap(), "failed");
}

#[test]
fn without_duckdb_only_sql_checks_are_errors_and_they_say_how_to_get_it() {
    let sandbox = with_queries("{name: id}", "<order/>", &["SELECT 1"]);
    let run = Run::from(sandbox.command(&["test"]).env("XMLPROOF_DUCKDB", "nowhere").output().unwrap()).exits(1);
    assert!(run.stdout.contains("│ passed │ Check that the documents have order elements"));
    assert!(run.stdout.contains("put it beside xmlproof, or set XMLPROOF_DUCKDB to its path"));
}

#[test]
fn decimals_are_exact_and_as_wide_as_their_data() {
    let properties =
        "{name: net, logicalType: number}, {name: rate, logicalType: number}, {name: big, logicalType: integer},
        {name: f, logicalType: number, logicalTypeOptions: {format: f64}}, {name: huge, logicalType: number},
        {name: line, items: {properties: [{name: sum, logicalType: number}]}}";
    let xml =
        "<l><order net='0.10' f='1' huge='1e60' big='12345678901234567890'><line sum='0.1'/><line sum='0.2'/></order>
        <order net='9876543210.99' rate='100000.000001'><line sum='12345678901234567890.05'/></order></l>";
    let queries = [
        "SELECT concat_ws(' ', typeof(net), typeof(f), typeof(huge), typeof(big), typeof(line)) FROM orders",
        "SELECT net + 0.2 = list_sum([item.sum FOR item IN line]) FROM orders",
        "SELECT 'is ' || max(net * rate) || ' ' || max(coalesce(rate, net)) FROM orders",
        "SELECT 'is ' || sum(sum) FROM orders__line",
    ];
    let expected = [
        json!("DECIMAL(19,2) DOUBLE DOUBLE HUGEINT STRUCT(sum DECIMAL(22,2))[]"),
        json!(true),
        json!("is 987654321108876.54321099 100000.000001"),
        json!("is 12345678901234567890.35"),
    ];
    assert_eq!(answers(&with_queries(properties, xml, &queries)), expected);
}

const LINES: &str =
    "{name: id, logicalType: integer}, {name: line, items: {properties: [{name: n, logicalType: integer}]}}";
const ORDERS: &str = "<l>\n<order id='1'>\n<line n='1'/></order>\n<order id='2'>\n<line n='2'/>\n<line n='-1'/></order>\n<order id='2'/></l>";

#[test]
fn a_rule_that_counts_rows_names_them() {
    let cases: [(&str, &[u64]); 14] = [
        ("SELECT count(*) FROM {model} WHERE id = 2", &[4, 7]),
        ("select COUNT(1) as bad -- from x\nfrom orders o where o.id < 2 and 'a from b' <> ''';'; ", &[2]),
        ("SELECT count(*) FROM {model}__line WHERE n < 0", &[6]),
        ("SELECT count(*) FROM {model}, unnest(line) AS t(item) WHERE item.n <> 1", &[4]),
        ("SELECT count(*) FROM orders__line l LEFT JOIN orders o ON l.n = o.id WHERE o.id IS NULL", &[6]),
        ("SELECT count(*) FILTER (WHERE id = 1) FROM orders", &[2]),
        ("SELECT count_if(line IS NULL) FROM orders", &[7]),
        ("SELECT sum(CASE WHEN id = 1 THEN 1 ELSE 0 END) FROM orders", &[2]),
        ("SELECT count(*) FROM (SELECT id FROM orders GROUP BY 1 HAVING count(*) > 1)", &[7]),
        ("WITH low AS (SELECT n FROM orders__line WHERE n < 2) SELECT count(*) FROM low", &[3, 6]),
        // None of these counts the records that meet a condition.
        ("SELECT count(*) FROM orders", &[]),
        ("SELECT max(id) FROM orders WHERE id > 0", &[]),
        ("SELECT count(*) FROM (SELECT DISTINCT id FROM orders)", &[]),
        ("SELECT count(*) FROM range(3) WHERE range > 0", &[]),
    ];
    let rule = |query: &str, operator: &str, limit: u64| json!({"type": "sql", "query": query, operator: limit});
    let mut rules: Vec<_> = cases.iter().map(|(query, _)| rule(query, "mustBe", 0)).collect();
    rules.push(rule(cases[0].0, "mustBeGreaterThan", 5));
    let body =
        format!("schema: [{{name: orders, physicalName: order, properties: [{LINES}], quality: {}}}]", json!(rules));
    let found = checks(&project(&body, ORDERS), &[]);
    for (check, (query, lines)) in found[1..].iter().zip(cases.into_iter().chain([("too few rows", &[][..])])) {
        let named: Vec<_> = check["offenders"].as_array().unwrap().iter().map(|one| one["line"].clone()).collect();
        assert!(check["result"] == "failed" && check["diagnostics"].is_object() && named == lines, "{query}: {check}");
    }
}

#[test]
fn only_a_query_that_names_the_file_and_line_of_rows_has_them() {
    let queries = [
        "SELECT string_agg(_file || ':' || _line, ' ') FROM orders WHERE id = 2",
        "SELECT _line FROM order__line WHERE n = 2",
        "SELECT count(*) FROM (DESCRIBE SELECT * FROM orders)",
    ];
    assert_eq!(answers(&with_queries(LINES, ORDERS, &queries)), [json!("data.xml:4 data.xml:7"), json!(5), json!(2)]);
}

#[test]
fn a_query_sees_the_properties_of_shared_types_also_where_no_record_has_them() {
    let party = "customProperties: [{property: xmlType, value: Party}]";
    let body = format!(
        "schema: [{{name: r, properties: [{{name: seller, {party}}}, {{name: buyer, {party}}}], quality: [{{type: sql, mustBe: 1.5,
          query: 'SELECT sum(seller.agent.fee) FROM r WHERE buyer.agent.agent.fee IS NULL'}}]}}]
customProperties: [{{property: xmlTypes, value: [{{name: Party, properties: [{{name: fee, logicalType: number}}, {{name: agent, {party}}}]}}]}}]"
    );
    project(&body, "<l><r/><r><seller><agent fee='1.5'/></seller></r></l>").run("test").exits(0);
}

#[test]
fn neither_a_classified_value_nor_a_variable_comes_back_from_sql() {
    let properties = "{name: code, classification: pii}, {name: pay, logicalType: integer, classification: secret}, {name: n, logicalType: integer}";
    let queries = [
        "SELECT count(*) FROM orders WHERE CAST(code AS INTEGER) < 0",
        "SELECT error(code) FROM orders",
        "SELECT t FROM orders t",
        "SELECT max(pay) FROM orders",
        "SELECT ${TOKEN} FROM orders",
        "SELECT 1 '${TOKEN}' '${TOKEN}'",
        "SELECT count(*) FROM orders WHERE pay > 0",
        "SELECT max(n) FROM orders",
    ];
    let sandbox = with_queries(properties, "<order code='hidden' pay='77777777777' n='5'/>", &queries);
    sandbox.write("datacontract.yaml", sandbox.read("datacontract.yaml").replace("mustNotBe", "mustBe"));
    let run = Run::from(sandbox.command(&["test", "--output-format", "json"]).env("TOKEN", "hidden").output().unwrap());
    assert!(!run.stdout.contains("hidden") && !run.stdout.contains("77777777777"), "{}", run.stdout);
    assert!(run.stdout.contains("Conversion Error") && run.stdout.contains("was 1,") && run.stdout.contains("was 5,"));
}
