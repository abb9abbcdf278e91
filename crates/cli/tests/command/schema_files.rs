//! Which files a schema is made of: imports without a usable location, catalogs, several entries, and WSDL.

use crate::sandbox::{Sandbox, outcome, parsed, xsd};

const URL: &str = "https://example.com/2.0/codes.xsd";

fn importing(location: &str) -> String {
    let location = if location.is_empty() { String::new() } else { format!("schemaLocation='{location}'") };
    xsd(&format!("xmlns:c='urn:c'><xs:import namespace='urn:c' {location}/><xs:element name='a' type='c:code'/>"))
}

fn codes(base: &str) -> String {
    xsd(&format!(
        "targetNamespace='urn:c'><xs:simpleType name='code'><xs:restriction base='xs:{base}'/></xs:simpleType>"
    ))
}

fn catalog(entries: &str) -> String {
    format!("<catalog xmlns='urn:oasis:names:tc:entity:xmlns:xml:catalog'>{entries}</catalog>")
}

fn sandbox(location: &str) -> Sandbox {
    Sandbox::with(&[("main.xsd", &importing(location)), ("a.xml", "<a>1</a>")])
}

#[test]
fn different_files_for_one_import_are_named_and_refused() {
    for location in [URL, ""] {
        let sandbox = sandbox(location);
        sandbox.write("codes-1.xsd", codes("int"));
        let run = sandbox.run("validate -s main.xsd a.xml").exits(0);
        assert_eq!(run.stdout.contains("so `codes-1.xsd` is used"), location == URL);
        sandbox.write("copy.xsd", format!("\u{FEFF}{}\r\n", codes("int")));
        sandbox.run("validate -s main.xsd a.xml").exits(0);
        sandbox.write("codes-2.xsd", codes("date"));
        sandbox
            .run("validate -s main.xsd a.xml")
            .exits(2)
            .prints("`codes-1.xsd`, `codes-2.xsd` and `copy.xsd` could each be");
        sandbox.run("validate -s main.xsd -s codes-2.xsd a.xml").exits(1);
    }
}

#[test]
fn the_parts_of_one_schema_are_no_rivals() {
    let sandbox = sandbox("");
    sandbox.write("a-part.xsd", codes("int"));
    sandbox.write("whole.xsd", xsd("targetNamespace='urn:c'><xs:include schemaLocation='a-part.xsd'/>"));
    let report = parsed(sandbox.run("validate -s main.xsd --output-format json a.xml").exits(0));
    assert_eq!(report["schema"]["files"], serde_json::json!(["main.xsd", "whole.xsd", "a-part.xsd"]));
}

#[test]
fn an_import_is_sought_beside_the_importing_file_first() {
    let sandbox = Sandbox::with(&[("lib/main.xsd", &importing(URL)), ("a.xml", "<a>1</a>")]);
    sandbox.write("top.xsd", xsd("><xs:include schemaLocation='lib/main.xsd'/>"));
    sandbox.write("codes.xsd", codes("date"));
    sandbox.run("validate -s top.xsd a.xml").exits(1);
    sandbox.write("lib/codes.xsd", codes("int"));
    sandbox.run("validate -s top.xsd a.xml").exits(0);
}

#[test]
fn two_entries_may_repeat_a_definition_but_not_differ_on_it() {
    let same = "<schema xmlns='http://www.w3.org/2001/XMLSchema'>\n <element type='int' name='a'/>\n</schema>";
    let sandbox = Sandbox::with(&[("same.xsd", same), ("a.xml", "<a>1</a>")]);
    sandbox.write("int.xsd", xsd("><xs:element name='a' type='xs:int'/>"));
    sandbox.write("date.xsd", xsd("><xs:element name='a' type='xs:date'/>"));
    sandbox.run("validate -s int.xsd -s same.xsd a.xml").exits(0);
    sandbox
        .run("validate -s int.xsd -s date.xsd a.xml")
        .exits(2)
        .prints("`int.xsd` and `date.xsd` define it differently");
    sandbox.run("validate -s date.xsd -s int.xsd a.xml").exits(2);

    // The same holds for what they import.
    sandbox.write("v1/codes.xsd", codes("int"));
    sandbox.write("v2/codes.xsd", codes("date"));
    sandbox.write("one.xsd", importing("v1/codes.xsd"));
    sandbox.write("two.xsd", importing("v2/codes.xsd").replace("name='a'", "name='b'"));
    sandbox.run("validate -s one.xsd -s two.xsd a.xml").exits(2).prints("`v1/codes.xsd` and `v2/codes.xsd`");
}

#[test]
fn the_order_of_sources_does_not_change_a_contract() {
    let sandbox = sandbox("");
    sandbox.write("common.xsd", codes("int").replace("</xs:schema>", "<xs:element name='note'/></xs:schema>"));
    let [one, other] = ["main.xsd --source common.xsd", "common.xsd --source main.xsd"]
        .map(|sources| sandbox.run(&format!("import xsd --source {sources}")).exits(0).stdout);
    assert_eq!(one, other);
    assert!(one.contains("name: a\n"), "{one}");
}

#[test]
fn every_kind_of_catalog_entry_leads_to_its_file() {
    let sandbox = sandbox(URL);
    sandbox.write("codes.xsd", codes("date"));
    sandbox.write("lib/2.0/codes.xsd", codes("int"));
    sandbox.write("lib/next.xml", catalog("<nextCatalog catalog='next.xml'/><uri name='urn:c' uri='2.0/codes.xsd'/>"));
    let absolute = sandbox.path("lib/2.0/codes.xsd");
    for entries in [
        &format!("<system systemId='{URL}' uri='lib/2.0/codes.xsd'/>"),
        &format!("<uri name='{URL}' uri='file://{}'/>", absolute.display()),
        "<public publicId='urn:c' uri='lib/2.0/codes.xsd'/>",
        "<rewriteURI uriStartString='https://' rewritePrefix='x/'/><rewriteSystem systemIdStartString='https://example.com/' rewritePrefix='lib/'/>",
        "<group xml:base='lib/'><uriSuffix uriSuffix='/codes.xsd' uri='2.0/codes.xsd'/></group>",
        "<nextCatalog catalog='gone.xml'/><nextCatalog catalog='lib/next.xml'/>",
        "<delegateURI uriStartString='urn:' catalog='lib/next.xml'/>",
    ] {
        sandbox.write("catalog.xml", catalog(entries));
        assert_eq!(sandbox.run("validate -s main.xsd --catalog catalog.xml a.xml").code, 0, "{entries}");
    }
    sandbox.run("sample -s main.xsd --catalog catalog.xml").exits(0).prints("<a>1</a>");
}

#[test]
fn a_catalog_that_leads_nowhere_is_not_replaced_by_a_guess() {
    let sandbox = sandbox(URL);
    sandbox.write("codes.xsd", codes("int"));
    sandbox.write("secret.env", "KEY=hunter2");
    sandbox.write("catalog.xml", catalog("<uri name='urn:c' uri='lib/gone.xsd'/>"));
    sandbox.run("validate -s main.xsd --catalog catalog.xml a.xml").exits(2).prints("`lib/gone.xsd` was not found");
    sandbox.run("validate -s main.xsd --catalog none.xml a.xml").exits(2).prints("cannot read the catalog `none.xml`");
    sandbox.write("catalog.xml", catalog("<nextCatalog catalog='secret.env'/><uri name='urn:c'/>"));
    let run =
        sandbox.run("validate -s main.xsd --catalog catalog.xml a.xml").exits(2).prints("lacks the attribute `uri`");
    assert!(!run.prints("is not an OASIS XML catalog").stdout.contains("hunter2"));
}

#[test]
fn a_document_names_its_schema_by_a_model_or_through_a_catalog() {
    let sandbox = Sandbox::with(&[("a.xsd", &xsd("><xs:element name='a' type='xs:int'/>"))]);
    let check = |document: &str, options: &str| {
        outcome(sandbox.pipe(document, &format!("validate --output-format json {options} -")))
    };
    assert_eq!(check("<?xml-model href='a.xsd'?><a>x</a>", ""), "invalid invalid-value");
    assert_eq!(check("<?xml-model href='b.xsd'?><a>1</a>", ""), "could-not-check unusable-hint");
    assert_eq!(check("<?xml-model href='a.rng'?><a>1</a>", ""), "could-not-check unusable-hint no-schema");
    assert_eq!(check("<?xml-model href='a.rng'?><?xml-model href='a.xsd'?><a>1</a>", ""), "valid unusable-hint");
    sandbox.write("catalog.xml", catalog("<uri name='https://example.com/a.xsd' uri='a.xsd'/>"));
    let by_url = "<a xmlns:i='http://www.w3.org/2001/XMLSchema-instance' i:noNamespaceSchemaLocation='https://example.com/a.xsd'>1</a>";
    assert_eq!(check(by_url, "--catalog catalog.xml"), "valid");
    sandbox.pipe(by_url, "validate --catalog catalog.xml -").prints("<stdin>: valid against a.xsd\n");
}

#[test]
fn a_wsdl_is_a_schema_with_its_own_prefixes_imports_and_places() {
    for (root, namespace) in
        [("definitions", "http://schemas.xmlsoap.org/wsdl/"), ("description", "http://www.w3.org/ns/wsdl")]
    {
        let wsdl = |content: &str| {
            format!(
                "<{root} xmlns='{namespace}' xmlns:xs='http://www.w3.org/2001/XMLSchema' xmlns:c='urn:c'>\n{content}</{root}>"
            )
        };
        let types = "<types><xs:schema><xs:import namespace='urn:c'/>\n<xs:element name='a' type='c:code'/></xs:schema></types>";
        let sandbox = Sandbox::with(&[("a.xml", "<a>1</a>"), ("b.xml", "<a>one</a>")]);
        sandbox.write("service.wsdl", wsdl(&format!("<import location='parts/codes.wsdl'/>{types}")));
        sandbox.write(
            "parts/codes.wsdl",
            wsdl(&format!("<import location='../service.wsdl'/><types>{}</types>", codes("int"))),
        );
        sandbox.run("validate -s service.wsdl a.xml").exits(0);
        sandbox.run("validate -s service.wsdl b.xml").exits(1).prints("service.wsdl:3:2");
        sandbox.run("import xsd --source service.wsdl").exits(0).prints("name: a\n");
        sandbox.write("main.xsd", importing("parts/codes.wsdl").replace("name='a'", "name='b'"));
        sandbox.run("validate -s main.xsd").exits(0);
        sandbox.write("service.wsdl", wsdl(&types.replace("c:code", "xs:itn")));
        sandbox.run("validate -s service.wsdl").exits(2).prints("service.wsdl:3:");
        sandbox.write("service.wsdl", wsdl(""));
        sandbox.run("validate -s service.wsdl").exits(2).prints("this WSDL has no XML Schema");
    }
}

#[test]
fn what_is_given_in_place_of_a_schema_is_named() {
    for (text, words) in [
        ("<schema xmlns='http://purl.oclc.org/dsdl/schematron'/>", "this is a Schematron file"),
        (
            "<schema xmlns='http://www.w3.org/2000/10/XMLSchema'/>",
            "an early draft of XML Schema, `http://www.w3.org/2000/10",
        ),
        ("<schema xmlns='https://www.w3.org/2001/XMLSchema'/>", "`https://www.w3.org/2001/XMLSchema`"),
        ("<grammar xmlns='http://relaxng.org/ns/structure/1.0'/>", "RELAX NG"),
        ("PK\u{3}\u{4}....", "this is a zip archive"),
    ] {
        Sandbox::with(&[("s.xsd", text)]).run("validate -s s.xsd").exits(2).prints(words).prints("1 error");
    }
}

#[test]
fn an_unused_import_with_rivals_only_warns_under_a_strict_version() {
    let sandbox = Sandbox::with(&[("1.xsd", &codes("int")), ("2.xsd", &codes("date"))]);
    sandbox.write("main.xsd", xsd("><xs:import namespace='urn:c'/>"));
    sandbox.run("validate -s main.xsd").exits(2);
    sandbox.run("validate -s main.xsd --xsd-version 1.0").exits(0).prints("warning[ambiguous-file]");
}
