//! `--rules` and `query`.

use crate::sandbox::{Sandbox, outcome, parsed, xsd};

const RULES: &str = r#"<schema xmlns="http://purl.oclc.org/dsdl/schematron" queryBinding="xslt2">
  <phase id="lax"><active pattern="any"/></phase>
  <pattern><rule context="n"><assert id="N-1" test=". mod 2 = 0">The number is even.</assert></rule></pattern>
  <pattern id="any"><rule context="n"/></pattern>
</schema>"#;

fn sandbox() -> Sandbox {
    let schema = xsd("><xs:element name='n' type='xs:byte'/>");
    let documents = [
        ("even.xml", "<n>8</n>"),
        ("odd.xml", "<n>7</n>"),
        ("both.xml", "<n>701</n>"),
        ("other.xml", "<m/>"),
        ("cut.xml", "<n>"),
    ];
    Sandbox::with(
        &[&documents[..], &[("n.xsd", &schema), ("n.sch", RULES), ("bad.sch", &RULES.replace("mod", "mud"))]].concat(),
    )
}

#[test]
fn rules_run_alone_or_whatever_the_schema_finds() {
    let sandbox = sandbox();
    for (arguments, code, expected) in [
        ("--rules n.sch even.xml", 0, "valid"),
        ("--rules n.sch odd.xml", 1, "invalid rule-failed"),
        ("--rules n.sch --phase lax odd.xml", 0, "valid"),
        ("--rules n.sch other.xml", 2, "could-not-check no-rule-applied"),
        ("--rules bad.sch even.xml", 2, "could-not-check invalid-rules"),
    ] {
        assert_eq!(
            outcome(sandbox.run(&format!("validate --output-format json {arguments}")).exits(code)),
            expected,
            "{arguments}"
        );
    }
    for (arguments, errors) in [
        ("--schema n.xsd both.xml", 2),
        ("--schema n.xsd both.xml --max-errors 1", 2),
        ("--schema n.xsd cut.xml", 1),
        ("cut.xml", 1),
    ] {
        let report = parsed(sandbox.run(&format!("validate --output-format json --rules n.sch {arguments}")).exits(1));
        assert_eq!(report["documents"][0]["errorCount"], errors, "{arguments}");
    }
    sandbox.run("validate --rules n.sch").exits(0).prints("n.sch: valid rules");
    sandbox.run("validate --rules bad.sch").exits(2).prints("did you mean `mod`?");
}

#[test]
fn every_report_names_the_rule_and_the_rules() {
    let sandbox = sandbox();
    for (format, rule, rules) in [
        ("text", "error[N-1]: The number is even.", "n.sch: valid rules"),
        ("github", "title=N-1::The number is even.", "n.sch: valid rules"),
        ("json", r#""rule": "N-1""#, r#""file": "n.sch""#),
        ("junit", r#"type="N-1""#, r#"classname="xmlproof n.xsd, n.sch""#),
        ("sarif", r#""ruleId": "N-1""#, r#""uri": "n.sch""#),
        ("svrl", r#"<svrl:failed-assert id="N-1" location="/Q{}n[1]""#, "<svrl:fired-rule"),
    ] {
        sandbox
            .run(&format!("validate --schema n.xsd --rules n.sch --output-format {format} odd.xml"))
            .exits(1)
            .prints(rule)
            .prints(rules);
    }
}

#[test]
fn svrl_is_for_one_document_and_other_problems_go_to_standard_error() {
    let sandbox = sandbox();
    sandbox.run("validate --rules n.sch --output-format svrl odd.xml even.xml").exits(2).says("one document");
    sandbox.run("validate --schema n.xsd --output-format svrl odd.xml").exits(2).says("--rules");
    sandbox
        .run("validate --schema n.xsd --rules n.sch --output-format svrl both.xml")
        .exits(1)
        .says("`701`")
        .prints("N-1");
}

#[test]
fn the_project_file_names_rules() {
    let sandbox = sandbox();
    sandbox.write("xmlproof.toml", "[[check]]\nfiles = 'both.xml'\nrules = 'n.sch'\nphase = 'lax'\n[[check]]\nfiles = 'odd.xml'\nschema = 'n.xsd'\nrules = ['n.sch']");
    sandbox
        .run("validate")
        .exits(1)
        .prints("both.xml: valid against n.sch")
        .prints("odd.xml: invalid against n.xsd and n.sch");
    sandbox.run("validate --schema n.xsd odd.xml").exits(0);
}

#[test]
fn rows_are_routed_by_rules() {
    let sandbox = sandbox();
    sandbox.write("rows.csv", "xml\n<n>8</n>\n<n>7</n>\n<n>800</n>\n");
    for (schema, valid) in [("--schema n.xsd", "xml\n<n>8</n>\n"), ("", "xml\n<n>8</n>\n<n>800</n>\n")] {
        assert_eq!(
            sandbox
                .run(&format!("route rows.csv {schema} --rules n.sch --select xml --errors e.jsonl"))
                .exits(0)
                .stdout,
            valid
        );
        assert!(sandbox.read("e.jsonl").contains(r#""rule":"N-1""#));
    }
    sandbox.run("route rows.csv --rules bad.sch --select xml --errors e.jsonl").exits(2).says("mud");
}

#[test]
fn a_query_prints_an_item_per_line() {
    let sandbox = sandbox();
    assert_eq!(sandbox.run("query n,n*2 odd.xml even.xml").exits(0).stdout, "<n>7</n>\n14\n<n>8</n>\n16\n");
    assert_eq!(sandbox.run("query --locations n/text(),1 odd.xml").exits(0).stdout, "odd.xml:1:4: 7\nodd.xml: 1\n");
    assert_eq!(
        sandbox.pipe("<a xmlns='urn:a'/>", "query --namespace = --namespace p=urn:a count(a),count(p:a) -").stdout,
        "0\n1\n"
    );
    sandbox.run("query 1+'a'").exits(2).says("XPTY0004");
    sandbox.run("query . cut.xml odd.xml").exits(1).prints("<n>7</n>").says("cut.xml:1:");
}
