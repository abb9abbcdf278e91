//! Short ways to write a contract and to test a document against it.

use xmlproof_contract::{Check, Contract, Node, Outcome, Report, Stamp, Test, TestOptions};
use xmlproof_xsd::{Compilation, CompileOptions, Files, Schema};

pub const HEADER: &str = "apiVersion: v3.2.0\nkind: DataContract\nid: test\nversion: 1.0.0\n";
/// 2026-01-01T00:00:00Z
pub const NOW: Stamp = Stamp { microseconds: 1_767_225_600_000_000, seed: 7 };

/// A contract with `body` after its header.
pub fn contract(body: &str) -> Contract {
    Contract::read("contract.yaml", &format!("{HEADER}{body}")).unwrap()
}

/// A contract for records `<r>` with these properties, in YAML's flow style.
pub fn with_properties(properties: &str) -> Contract {
    contract(&format!("schema: [{{name: r, properties: [{properties}]}}]"))
}

pub fn options() -> TestOptions {
    TestOptions { brings_documents: true, ..TestOptions::default() }
}

pub fn test_with(contract: &Contract, options: &TestOptions, xml: &str) -> Report {
    let mut test = Test::new(contract, options, NOW);
    assert!(test.run_over(&[("data.xml", xml.into())]).is_none());
    test.finish(NOW)
}

pub fn test(contract: &Contract, xml: &str) -> Report {
    test_with(contract, &options(), xml)
}

/// Each check that did not pass, as `type field count`, with its result in front unless it failed.
pub fn findings(report: &Report) -> Vec<String> {
    let describe = |check: &Check| {
        let result = Some(check.result.name()).filter(|_| check.result != Outcome::Failed);
        let words =
            [result, Some(check.kind), check.field.as_deref(), check.diagnostics.get("value").and_then(Node::as_str)];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    report.checks.iter().filter(|check| check.result != Outcome::Passed).map(describe).collect()
}

/// Requires that the property `v` with `keys` takes each of `good` and none of `bad`, which break a check of `kind`.
#[track_caller]
pub fn judge(keys: &str, good: &[&str], kind: &str, bad: &[&str]) {
    let contract = with_properties(&format!("{{name: v, {keys}}}"));
    let found = |value: &str| findings(&test(&contract, &format!("<r><v>{value}</v></r>")));
    for value in good {
        assert_eq!(found(value), [""; 0], "{keys} with {value:?}");
    }
    for value in bad {
        assert_eq!(found(value), [format!("{kind} v 1")], "{keys} with {value:?}");
    }
}

/// A schema document with `body`, whose root has `attributes` besides the prefix `xs`.
pub fn xsd(attributes: &str, body: &str) -> String {
    format!("<xs:schema xmlns:xs='http://www.w3.org/2001/XMLSchema' {attributes}>{body}</xs:schema>")
}

pub fn compilation(xsd: &str) -> Compilation {
    Schema::compile(&["schema.xsd"], &Files::from_iter([("schema.xsd", xsd.to_owned())]), &CompileOptions::default())
}

/// Compiles one schema document, which must have no errors.
#[track_caller]
pub fn compile(xsd: &str) -> Schema {
    let compilation = compilation(xsd);
    compilation.schema.unwrap_or_else(|| panic!("{:#?}\n{xsd}", compilation.diagnostics))
}
