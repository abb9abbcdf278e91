//! `sample` and `infer`.

use crate::sandbox::Sandbox;

const SCHEMA: &str = r#"<schema xmlns="http://www.w3.org/2001/XMLSchema">
  <element name="day" type="date"/>
  <element name="loop"><complexType><sequence><element name="again" type="IDREF"/></sequence></complexType></element>
</schema>"#;
const TWO_NAMESPACES: &str = r#"<order xmlns="urn:a" xmlns:b="urn:b"><b:count>1</b:count></order>"#;

#[test]
fn a_sample_is_valid_and_names_the_other_roots() {
    let sandbox = Sandbox::with(&[("a.xsd", SCHEMA)]);
    sandbox.run("sample --schema a.xsd --root day --output day.xml").exits(0);
    assert!(sandbox.read("day.xml").ends_with("<day>2026-01-31</day>\n"));
    sandbox.run("validate --schema a.xsd day.xml").exits(0);
    sandbox.write("b.xsd", SCHEMA.replace("IDREF", "int"));
    sandbox.run("sample --schema b.xsd").exits(0).says("`--root` can choose `day`");
}

#[test]
fn sample_says_so_when_it_cannot() {
    let sandbox = Sandbox::with(&[("a.xsd", SCHEMA)]);
    assert_eq!(sandbox.run("sample --schema a.xsd --root loop").exits(2).says("no-sample").stdout, "");
    sandbox.run("sample --schema a.xsd --root dax").exits(2).says("did you mean `day`?");
    sandbox.run("sample").exits(2).says("--schema");
}

#[test]
fn one_inferred_file_accepts_the_documents_and_warns_of_other_namespaces() {
    let sandbox = Sandbox::with(&[("a.xml", TWO_NAMESPACES)]);
    sandbox.write("a.xsd", sandbox.pipe(TWO_NAMESPACES, "infer -").exits(0).says("--output-dir").stdout);
    sandbox.run("validate --schema a.xsd a.xml").exits(0);
    sandbox.pipe("<a><b></a>", "infer -").exits(1).says("<a><b></a>");
}

#[test]
fn a_folder_gets_a_file_for_each_namespace_and_loses_none() {
    let sandbox = Sandbox::with(&[("a.xml", TWO_NAMESPACES), ("b.xml", &TWO_NAMESPACES.replace('1', "one"))]);
    sandbox.run("infer a.xml --output-dir xsd").exits(0).says("order.xsd");
    sandbox.run("infer b.xml --output-dir xsd").exits(2).says("already exists");
    sandbox.run("validate --schema xsd/order.xsd a.xml").exits(0);
    sandbox.run("validate --schema xsd/order.xsd b.xml").exits(1);
}
