//! `import`, `export`, `lint` and `test`.

mod official;
mod sql;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

const HEADER: &str = "apiVersion: v3.2.0\nkind: DataContract\nid: test\nversion: 1.0.0\n";

fn cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../contract/tests/cases/test")
}

/// A folder with `data.xml`, and a `datacontract.yaml` that points at it and goes on with `body`.
fn project(body: &str, xml: &str) -> Sandbox {
    let contract = format!("{HEADER}servers: [{{server: here, type: local, format: xml, path: data.xml}}]\n{body}");
    Sandbox::with(&[("datacontract.yaml", &contract), ("data.xml", xml)])
}

/// The checks of the JSON report that `test` prints with `arguments`.
fn checks(sandbox: &Sandbox, arguments: &[&str]) -> Vec<Value> {
    let run = Run::from(sandbox.command(&["test", "--output-format", "json"]).args(arguments).output().unwrap());
    serde_json::from_str::<Value>(&run.stdout).unwrap()["checks"].as_array().unwrap().clone()
}

#[test]
fn each_case_fails_just_the_checks_that_it_expects() {
    for folder in std::fs::read_dir(cases()).unwrap().map(|entry| entry.unwrap().path()) {
        let expected: Value = serde_json::from_slice(&std::fs::read(folder.join("expect.json")).unwrap()).unwrap();
        let mut command = Sandbox::with(&[]).command(&["test", "contract.odcs.yaml", "--output-format", "json"]);
        let run = Run::from(command.current_dir(&folder).output().unwrap());
        let report: Value = serde_json::from_str(&run.stdout).unwrap();
        let failed = report["checks"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|check| check["result"] == "failed" || check["result"] == "error");
        let failed = failed.map(
            |check| json!({"type": check["type"], "field": check["field"], "count": check["diagnostics"]["value"]}),
        );
        assert_eq!(
            (json!(run.code), failed.collect()),
            (expected["exit"].clone(), expected["failed"].clone()),
            "{}\nIf SQL lacks DuckDB, run `make duckdb-debug` once.",
            run.stdout
        );
    }
}

const REQUIRED: &str = "schema: [{name: r, properties: [{name: v, required: true}]}]";

#[test]
fn the_name_of_the_output_picks_the_report_and_its_folder_is_made() {
    let sandbox = project(REQUIRED, "<r/>");
    assert!(sandbox.run("test --output results/test.xml").exits(1).stdout.contains("🔴"));
    assert!(sandbox.read("results/test.xml").contains(r#"tests="3" errors="0" failures="2""#));
    sandbox.run("lint --output lint.json").exits(0);
    assert!(sandbox.read("lint.json").contains("Data contract is valid against ODCS v3.2.0"));
    sandbox.run("test --output report.txt").exits(2).says("--output-format");
    sandbox.run("test --output data.xml").exits(2).says("would overwrite");
}

#[test]
fn data_takes_the_place_of_the_servers_path_and_needs_no_server() {
    let sandbox =
        Sandbox::with(&[("c.yaml", &format!("{HEADER}{REQUIRED}")), ("a/1.xml", "<r v=''/>"), ("a/2.xml", "<r/>")]);
    assert!(sandbox.run("test c.yaml").exits(0).stdout.contains("Servers block is missing"));
    sandbox.run("test c.yaml --data a/1.xml").exits(0);
    assert!(sandbox.run("test c.yaml --data a/*.xml").exits(1).stdout.contains("at a/2.xml:1:2"));
    assert!(sandbox.pipe("<r/>", "test c.yaml --data -").exits(1).stdout.contains("at <stdin>:1:2"));
}

#[test]
fn a_path_takes_the_schemas_name_and_variables() {
    let contract = format!(
        "{HEADER}servers: [{{server: s, type: local, format: xml, path: '${{FOLDER}}/{{model}}.xml'}}]\nschema: [{{name: a}}, {{name: b}}]"
    );
    let sandbox = Sandbox::with(&[("datacontract.yaml", &contract), ("in/a.xml", "<a/>"), ("in/b.xml", "<b/>")]);
    Run::from(sandbox.command(&["test"]).env("FOLDER", "in").output().unwrap()).exits(0);
    assert!(sandbox.run("test").exits(1).stdout.contains("Variable FOLDER is not set"));
}

#[test]
fn unreadable_input_exits_with_1_and_wrong_usage_with_2() {
    let sandbox = project(REQUIRED, "<r v=''/>");
    for line in [
        "test missing.yaml",
        "lint missing.yaml",
        "export xsd missing.yaml",
        "test --data none/*.xml",
        "test --server other",
        "test --schema-name other",
    ] {
        sandbox.run(line).exits(1);
    }
    for line in ["test --checks everything", "test --dimension size", "test --filters []", "export avro"] {
        sandbox.run(line).exits(2);
    }
    sandbox.run("test --debug --no-logs --server all --checks properties,slaProperties").exits(0);
}

#[test]
fn a_contract_cannot_drive_the_terminal() {
    let sandbox = project(r#"schema: [{name: "r\e[2J", properties: [{name: "\u202E", required: true}]}]"#, "<r/>");
    assert!(!sandbox.run("test").exits(1).stdout.contains(['\x1b', '\u{202E}']));
}

#[test]
fn lint_shows_the_line_of_a_mistake() {
    let run = project("schema:\n- name: r\n  propertys: []", "").run("lint").exits(1);
    run.says("datacontract.yaml:8:3").says("did you mean `properties`?");
}

#[test]
fn a_json_schema_takes_the_place_of_the_standard() {
    let sandbox = project(&format!("owner: 7\n{REQUIRED}"), "<r v=''/>");
    sandbox.write("open.json", "{}");
    sandbox.write("strict.json", r#"{"properties": {"owner": {"type": "string"}}}"#);
    sandbox.write("outside.json", r#"{"$ref": "file:///open.json"}"#);
    sandbox.run("lint --json-schema open.json").exits(0);
    sandbox.run("test --json-schema strict.json").exits(1).says("datacontract.yaml:6:8");
    sandbox.run("lint --json-schema outside.json").exits(2).says("not a usable JSON Schema");
}

#[test]
fn from_an_xsd_to_a_gate_in_four_steps() {
    let example = |path: &str| {
        std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../www/examples").join(path)).unwrap()
    };
    let sandbox = Sandbox::with(&[]);
    ["orders.xsd", "orders/order-1001.xml", "orders/order-1002.xml"]
        .iter()
        .for_each(|name| sandbox.write(name, example(&format!("orders/{name}"))));
    sandbox.run("import xsd --source orders.xsd --output orders.odcs.yaml").exits(0);
    let server = "servers:\n- server: local\n  type: local\n  path: orders/*.xml\n  format: xml\n";
    sandbox.write("orders.odcs.yaml", sandbox.read("orders.odcs.yaml") + server);
    let passed = sandbox.run("test orders.odcs.yaml").exits(0).stdout;
    assert!(passed.contains("Server: local (type=local, format=xml, path=orders/*.xml)\n╭────────┬"));
    assert!(passed.contains("🟢 Data contract is valid. Ran 16 checks. Took "));

    sandbox.write(
        "orders/order-1003.xml",
        std::fs::read(cases().join("orders-violations/orders/order-1003.xml")).unwrap(),
    );
    let summary = "🔴 Data contract is invalid, found the following errors:
1) status Check that field status only contains enum values ['pending', 'shipped']: Actual invalid_count(status) was 1, expected = 0
   at orders/order-1003.xml:4:11: `cancelled`
2) line_item[].price.currency Check that field line_item[].price.currency has no missing values: \
Actual missing_count(line_item[].price.currency) was 1, expected = 0
   at orders/order-1003.xml:7:6
3) version Check that field version has no missing values: Actual missing_count(version) was 1, expected = 0
   at orders/order-1003.xml:1:2
";
    assert!(sandbox.run("test orders.odcs.yaml").exits(1).stdout.ends_with(summary));
    sandbox.run("export xsd orders.odcs.yaml --output again.xsd").exits(0);
    sandbox.run("validate --schema again.xsd orders/order-1001.xml").exits(0);
}

#[test]
fn import_refuses_a_broken_schema_and_warns_of_what_it_leaves_out() {
    let xsd = "<schema xmlns='http://www.w3.org/2001/XMLSchema'>\n<element name='a' type='unknown'/>\n<element name='b' type='NMTOKENS'/></schema>";
    let sandbox = Sandbox::with(&[
        ("flawed.xsd", xsd),
        ("s.xsd", &xsd.replace("unknown", "int")),
        ("a.xml", "<a>1</a>"),
        ("empty.xsd", "<schema xmlns='http://www.w3.org/2001/XMLSchema'/>"),
        ("broken.xsd", "<schema"),
    ]);
    let run = sandbox.run("import xsd --source s.xsd --id feed --owner me").exits(0);
    let run = run.says("These properties are lists, imported as one space-separated string: b.b\n   at s.xsd:3:2");
    assert!(run.stdout.contains("id: feed\nname: s\n") && run.stdout.ends_with("team:\n  name: me\n"));
    assert!(sandbox.run("import xsd --source flawed.xsd").exits(1).says("flawed.xsd:2:").stdout.is_empty());
    assert!(!sandbox.run("import xsd --source s.xsd --data *.xml").exits(0).stdout.contains("name: b"));
    sandbox.run("import xsd --source empty.xsd").exits(1).says("no global element");
    sandbox.run("import xsd --source broken.xsd").exits(1).says("broken.xsd:1:");
    sandbox.run("import xsd --source missing.xsd").exits(1).says("missing.xsd");
}

#[test]
fn past_a_screenful_the_table_keeps_to_the_problems() {
    let properties: Vec<_> = (0..50).map(|number| format!("{{name: p{number}, enum: [{{value: a}}]}}")).collect();
    let sandbox = project(&format!("schema: [{{name: r, properties: [{}]}}]", properties.join(", ")), "<r p7='b'/>");
    let short = sandbox.run("test").exits(1).stdout;
    assert!(short.lines().count() < 15 && short.contains("│ failed │ Check that field p7 "), "{short}");
    assert!(short.contains("Not listed: 50 passed. Use --all-checks to list them."));
    assert!(short.contains("Note: No record has r.p0, "));
    assert_eq!(sandbox.run("test --all-checks").exits(1).stdout.matches("│ passed │").count(), 50);
}

#[test]
fn test_and_lint_write_annotations_and_sarif() {
    let sandbox = project("schema: [{name: r, properties: [{name: v, enum: [{value: a}]}]}]", "<r\nv='b'/>");
    let annotations = sandbox.run("test --output-format github").exits(1).stdout;
    assert!(
        annotations.starts_with("::error file=data.xml,line=2,endLine=2,col=4,endColumn=4,title=contract-violated::")
    );
    sandbox.write("datacontract.yaml", sandbox.read("datacontract.yaml").replace("enum", "enun"));
    for command in ["lint", "test"] {
        sandbox.run(&format!("{command} --output found.sarif")).exits(1);
        let results =
            serde_json::from_str::<Value>(&sandbox.read("found.sarif")).unwrap()["runs"][0]["results"].clone();
        assert_eq!(results.as_array().unwrap().len(), 1);
        assert_eq!(results[0]["locations"][0]["physicalLocation"]["region"]["startLine"], 6);
        assert!(results[0]["fixes"][0].is_object());
    }
}
