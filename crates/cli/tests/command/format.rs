//! `format`.

use crate::sandbox::Sandbox;

#[test]
fn it_indents_and_minifies() {
    let sandbox = Sandbox::with(&[("a.xml", "<a> <b/></a>")]);
    assert_eq!(sandbox.run("format a.xml").exits(0).stdout, "<a>\n  <b/>\n</a>\n");
    assert_eq!(sandbox.run("format a.xml --indent 4 --in-memory").exits(0).stdout, "<a>\n    <b/>\n</a>\n");
    assert_eq!(sandbox.pipe("<a>\n <b/></a>", "format - --minify").exits(0).stdout, "<a><b/></a>\n");
}

#[test]
fn malformed_input_is_shown_and_leaves_the_old_output() {
    let sandbox = Sandbox::with(&[("out.xml", "old")]);
    sandbox.pipe("<a>x & y</a>", "format - --output out.xml").exits(1).says("<stdin>:1:6").says("1 | <a>x & y</a>");
    assert_eq!(sandbox.read("out.xml"), "old");
}

#[test]
fn many_files_are_checked_or_rewritten_and_a_bad_one_stops_no_other() {
    let sandbox = Sandbox::with(&[("a.xml", "<a>"), ("b.xml", "<b><c/></b>"), ("c.xml", "<c/>\n")]);
    sandbox.run("format b.xml c.xml").exits(2).says("--write");
    sandbox.run("format b.xml c.xml --check").exits(1).says("would format b.xml").says("2 files: 1 would change");
    assert_eq!(sandbox.read("b.xml"), "<b><c/></b>");
    sandbox.run("format *.xml --write").exits(1).says("a.xml:1:");
    assert_eq!([sandbox.read("a.xml"), sandbox.read("b.xml")], ["<a>", "<b>\n  <c/>\n</b>\n"]);
    sandbox.run("format b.xml c.xml --check").exits(0);
    sandbox.pipe("<a/>", "format - --write").exits(2).says("cannot rewrite");
}

#[test]
fn a_schema_says_which_elements_hold_text() {
    let xsd = r#"<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="id"><complexType><sequence>
        <element name="p"><complexType mixed="true"><sequence><element name="b" maxOccurs="9"/></sequence></complexType></element>
        <element name="id" type="int"/>
      </sequence></complexType></element></schema>"#;
    let sandbox = Sandbox::with(&[("a.xsd", xsd), ("a.xml", "<id> <p><b/>\n<b/></p><id>1</id></id>")]);
    assert_eq!(
        sandbox.run("format a.xml --schema a.xsd").exits(0).stdout,
        "<id>\n  <p><b/>\n<b/></p>\n  <id>1</id>\n</id>\n"
    );
    assert_eq!(
        sandbox.run("format a.xml --schema a.xsd --minify").exits(0).stdout,
        "<id><p><b/>\n<b/></p><id>1</id></id>\n"
    );
}

#[test]
fn a_signed_document_needs_force() {
    let sandbox =
        Sandbox::with(&[("a.xml", "<SignedInfo xmlns='http://www.w3.org/2000/09/xmldsig#'><a/></SignedInfo>")]);
    assert_eq!(sandbox.run("format a.xml").exits(2).says("--force").stdout, "");
    sandbox.run("format a.xml --force").exits(0);
}

#[test]
fn a_doubtful_encoding_is_not_made_permanent() {
    let document = "<?xml version='1.0' encoding='ISO-8859-1'?><a><b>Müller</b></a>";
    let sandbox = Sandbox::with(&[("a.xml", document)]);
    sandbox.run("format --write a.xml").exits(2).says("doubtful-encoding");
    assert_eq!(sandbox.read("a.xml"), document);
    sandbox.run("format --force a.xml").exits(0).prints("MÃ¼ller");
}
