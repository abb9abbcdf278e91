//! Documents as they arrive: in folders, packed, wrapped, or not as XML at all.

use std::io::Write;

use serde_json::json;

use crate::sandbox::{Sandbox, outcome, parsed, xsd};

fn sandbox(documents: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with(&[("a.xsd", &xsd("><xs:element name='a' type='xs:int'/>"))]);
    documents.iter().for_each(|name| sandbox.write(name, "<a>1</a>"));
    sandbox
}

fn checked(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let report = parsed(sandbox.run(&format!("validate -s a.xsd --output-format json {arguments}")).exits(0));
    report["documents"].as_array().unwrap().iter().map(|document| document["file"].as_str().unwrap().into()).collect()
}

fn gzipped(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(text.as_bytes()).and_then(|()| encoder.finish()).unwrap()
}

#[test]
fn a_folder_gives_its_documents_and_names_what_it_leaves_out() {
    let sandbox = sandbox(&["in/b.XML", "in/deep/c.gpx", "in/.git/d.xml", "in/._b.xml", "in/s.xsd"]);
    sandbox.write("in/a.xml.gz", gzipped("<a>1</a>"));
    sandbox.write("in/invoice.pdf", "%PDF-1.7");
    assert_eq!(checked(&sandbox, "in"), ["in/a.xml.gz", "in/b.XML", "in/deep/c.gpx"]);
    let run = sandbox
        .run("validate -s a.xsd --output-format json in")
        .says("skipped 1 file without an XML document: `in/invoice.pdf`");
    assert_eq!(parsed(run)["skipped"], json!(["in/invoice.pdf"]));
    sandbox.write("none/notes.txt", "");
    sandbox.run("validate -s a.xsd none").exits(2).prints("there is no XML document in none");
}

#[test]
fn a_glob_leaves_out_hidden_files_unless_it_spells_the_dot() {
    let sandbox = sandbox(&["a.xml", ".b.xml", "x/c.xml", "x/.y/d.xml", "x/y/e.xml"]);
    assert_eq!(checked(&sandbox, "**/*.xml"), ["a.xml", "x/c.xml", "x/y/e.xml"]);
    assert_eq!(checked(&sandbox, "*/*.xml .*.xml"), ["x/c.xml", ".b.xml"]);
    assert_eq!(checked(&sandbox, "./**/.y/*.xml x/../?.xml"), ["./x/.y/d.xml", "x/../a.xml"]);
}

#[cfg(unix)]
#[test]
fn a_file_is_checked_once_however_it_is_reached() {
    let sandbox = sandbox(&["in/a.xml", "elsewhere/b.xml"]);
    for (target, link) in [(".", "in/loop"), (".", "in/loop2"), ("a.xml", "in/z.xml"), ("../elsewhere", "in/more")] {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    for arguments in ["in", "in/**/*.xml", "in/a.xml ./in/a.xml in in/*.xml elsewhere"] {
        assert_eq!(checked(&sandbox, arguments), ["in/a.xml", "in/more/b.xml"], "{arguments}");
    }
    std::os::unix::fs::symlink("gone", sandbox.path("in/broken.xml")).unwrap();
    sandbox.run("validate -s a.xsd in").exits(2).prints("cannot read in/broken.xml");
}

#[test]
fn a_packed_document_shows_its_lines_and_a_cut_one_is_not_valid() {
    let sandbox = sandbox(&[]);
    sandbox.write("bad.xml.gz", gzipped("<a>seven</a>"));
    sandbox.run("validate -s a.xsd bad.xml.gz").exits(1).prints("1 | <a>seven</a>");
    let whole = gzipped("<a>1</a>");
    sandbox.write("cut.xml.gz", &whole[..whole.len() - 3]);
    sandbox.run("validate -s a.xsd cut.xml.gz").exits(2).prints("cannot read cut.xml.gz");
}

#[test]
fn a_file_that_is_not_xml_gets_one_message_that_names_it() {
    let sandbox = sandbox(&[]);
    for (name, start, words) in [
        ("a.pdf", &b"%PDF-1.7\n"[..], "a PDF"),
        ("a.zip", b"PK\x03\x04", "a zip archive"),
        ("a.xlsx", b"PK\x03\x04", "a spreadsheet"),
        ("a.xls", b"\xD0\xCF\x11\xE0", "a spreadsheet"),
        ("a.xml", b"\x1F\x8B\x08", "a gzip archive"),
        ("a.xml.p7m", b"\x30\x82\x3E\x10\x06\x09", "a signed envelope (.p7m), not XML"),
        ("b.xml.p7m", b"MIAGCSqGSIb3", "in base64"),
    ] {
        sandbox.write(name, [start, &b"<>&\xFF\0".repeat(500)].concat());
        for options in ["-s a.xsd", "--well-formed", ""] {
            let run = sandbox.run(&format!("validate {options} --output-format json {name}")).exits(2).prints(words);
            assert_eq!(outcome(run), "could-not-check not-xml");
        }
    }
}

#[test]
fn a_document_without_a_schema_is_told_who_publishes_one() {
    let soap = "<Envelope xmlns='http://schemas.xmlsoap.org/soap/envelope/'><Body>{}</Body></Envelope>";
    let statement = "<Document xmlns='urn:iso:std:iso:20022:tech:xsd:camt.053.001.02'/>";
    sandbox(&[]).pipe(statement, "validate -").exits(2).prints("this is ISO 20022 message `camt.053.001.02`");
    sandbox(&[]).pipe(soap.replace("{}", statement), "validate -").exits(2).prints("this holds ISO 20022");
}

#[test]
fn the_verdict_line_says_what_was_not_checked_even_when_quiet() {
    let sandbox = sandbox(&["plain.xml"]);
    sandbox.write("wrapped.xml", "<batch><a>1</a></batch>");
    sandbox.run("validate -s a.xsd wrapped.xml").exits(1).prints("(--payload)");
    let run = sandbox.run("validate -s a.xsd --payload --quiet plain.xml wrapped.xml").exits(0);
    let run = run.prints("wrapped.xml: valid against a.xsd; 1 part was not checked\n");
    assert!(!run.prints("2 documents: 2 valid (1 with parts that were not checked)").stdout.contains("plain.xml"));
    sandbox.run("validate --well-formed plain.xml").prints("plain.xml: well-formed\n");
    for format in ["json", "junit", "sarif", "github"] {
        sandbox.run(&format!("validate -s a.xsd --output-format {format} plain.xml")).prints("a.xsd");
    }
}
