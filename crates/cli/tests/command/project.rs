//! `xmlproof.toml`.

use crate::sandbox::{Run, Sandbox, parsed, xsd};

const PROJECT: &str = r#"
[[check]]
files = ["counts/**/*.xml"]
schema = ["schemas/int.xsd"]

[[check]]
files = "days"
schema = "schemas/d*.xsd"
payload = true
"#;

fn sandbox() -> Sandbox {
    Sandbox::with(&[
        ("xmlproof.toml", PROJECT),
        ("schemas/int.xsd", &xsd("><xs:element name='a' type='xs:int'/>")),
        ("schemas/date.xsd", &xsd("><xs:element name='a' type='xs:date'/>")),
        ("counts/2027/1.xml", "<a>1</a>"),
        ("counts/2027/2.xml", "<a>2</a>"),
        ("days/1.xml", "<batch><a>2027-01-02</a></batch>"),
        ("other.xml", "<a>1</a>"),
    ])
}

#[test]
fn a_bare_validate_checks_all_that_it_names_each_against_its_own_schema() {
    let sandbox = sandbox();
    let run = sandbox.run("validate").exits(0).prints("counts/2027/2.xml: valid against schemas/int.xsd\n");
    assert_eq!(run.prints("days/1.xml: valid against schemas/date.xsd;").stdout.matches(": valid schema").count(), 2);

    sandbox.write("schemas/int.xsd", xsd("><xs:element name='a' type='xs:itn'/>"));
    let report = parsed(sandbox.run("validate --output-format json").exits(2));
    assert_eq!(report["projectSchemas"][0]["diagnostics"][0]["code"], "undefined-name");
    assert_eq!(report["documents"][0]["verdict"], "could-not-check");
    assert_eq!(report["documents"][2]["verdict"], "valid");
}

#[test]
fn it_applies_from_any_folder_below_and_to_any_spelling_of_a_path() {
    let sandbox = sandbox();
    let absolute = sandbox.path("counts/2027/1.xml").canonicalize().unwrap();
    for document in [Some("2027/1.xml"), Some("../counts/./2027/1.xml"), absolute.to_str(), None] {
        let mut command = sandbox.command(&["validate"]);
        let run = Run::from(command.args(document).current_dir(sandbox.path("counts")).output().unwrap());
        run.exits(0).prints("1.xml: valid against ../schemas/int.xsd\n");
    }
}

#[test]
fn options_replace_it_and_a_file_that_it_does_not_name_has_no_schema() {
    sandbox().run("validate -s schemas/date.xsd counts").exits(1);
    sandbox().run("validate other.xml").exits(2).prints("no-schema");
    sandbox().run("validate --well-formed").exits(0).prints("days/1.xml: well-formed");
}

#[test]
fn two_checks_that_disagree_on_a_file_are_refused() {
    let sandbox = sandbox();
    sandbox.write("xmlproof.toml", format!("{PROJECT}[[check]]\nfiles = '**/2.xml'\nschema = 'schemas/date.xsd'"));
    sandbox.run("validate").exits(2).prints("define it differently").prints("counts/2027/2.xml: could not check");
}

#[test]
fn its_mistakes_are_shown_at_their_places() {
    for (project, words) in [
        (PROJECT.replace("payload", "paylod"), "xmlproof.toml:9:1"),
        (PROJECT.replace("\"days\"", "3"), "expected a path or a list of paths"),
        (PROJECT.replace("files = \"days\"", ""), "names no `files`"),
        (PROJECT.replace("d*", "x*"), "no schema matches `schemas/x*.xsd`"),
        (String::new(), "has no [[check]]"),
    ] {
        let sandbox = sandbox();
        sandbox.write("xmlproof.toml", project);
        sandbox.run("validate").exits(2).says(words);
    }
    let sandbox = sandbox();
    sandbox.write("xmlproof.toml", format!("\u{FEFF}{}", PROJECT.replace("counts/", "gone/").replace('\n', "\r\n")));
    sandbox.run("validate").exits(2).prints("no file matches gone/**/*.xml");
}
