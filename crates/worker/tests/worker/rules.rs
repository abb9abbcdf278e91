//! Which rule sets the worker applies, and the jobs of the Rules editor and the XPath bar.

use std::rc::Rc;

use xmlproof_protocol::assist::{Complete, Cursor};
use xmlproof_protocol::edit::Open;
use xmlproof_protocol::hints::Completions;
use xmlproof_protocol::rows::Route;
use xmlproof_protocol::rules::{CompleteQuery, FindPath, RuleOptions, RunQuery};
use xmlproof_protocol::survey::{Choices, Survey};
use xmlproof_protocol::validate::{Check, Checked, Outcome};
use xmlproof_protocol::{Kind, SchemaChoice};
use xmlproof_worker::{Content, Run, Session};

use crate::schemas::{DECLARES_A, put, session};

const SCHEMATRON: &str = "xmlns='http://purl.oclc.org/dsdl/schematron'";

fn rules(body: &str) -> String {
    format!("<schema {SCHEMATRON} queryBinding='xslt2'>{body}</schema>")
}

fn asserting(context: &str, test: &str) -> String {
    let prefixes = if context.contains("p:") { "<ns prefix='p' uri='urn:p'/>" } else { "" };
    rules(&format!(
        "{prefixes}<pattern><rule context='{context}'><assert test=\"{test}\">No.</assert></rule></pattern>"
    ))
}

fn choice(document: &str) -> SchemaChoice {
    SchemaChoice { document: Some(document.into()), rules: Some(RuleOptions::default()), ..SchemaChoice::default() }
}

fn applied(checked: &Checked) -> Vec<&str> {
    checked.rule_sets.iter().filter(|set| set.applies()).map(|set| set.path()).collect()
}

#[test]
fn a_set_applies_to_the_roots_that_it_knows_and_to_their_envelopes() {
    let envelope = "<e:Envelope xmlns:e='http://schemas.xmlsoap.org/soap/envelope/'><e:Body><b xmlns='urn:p'>7</b></e:Body></e:Envelope>";
    let mut session = session(&[
        ("a.xsd", DECLARES_A),
        ("a.sch", &asserting("a", ". = 1")),
        ("b.sch", &asserting("p:b", ". = 1")),
        ("a.xml", "<a>2</a>"),
        ("b.xml", "<b xmlns='urn:p'>1</b>"),
        ("c.xml", "<unrelated/>"),
        ("e.xml", envelope),
    ]);
    for (document, outcome, sets) in [
        ("a.xml", Outcome::Invalid, &["a.sch"][..]),
        ("c.xml", Outcome::NoSchema, &[]),
        ("b.xml", Outcome::Valid, &["b.sch"]),
        ("e.xml", Outcome::Invalid, &["b.sch"]),
    ] {
        let checked = Check(choice(document)).run(&mut session);
        assert_eq!((checked.outcome, &applied(&checked)[..]), (outcome, sets), "{document}");
    }
}

#[test]
fn parts_and_copies_are_no_sets_and_a_broken_set_prevents_green() {
    let part = format!("<pattern {SCHEMATRON}><rule context='a'><assert test='. = 1'>No.</assert></rule></pattern>");
    let whole = rules("<include href='part.sch'/>");
    let mut session = session(&[("a.xsd", DECLARES_A), ("a.xml", "<a>1</a>"), ("x/part.sch", &part)]);
    assert_eq!(Check(choice("a.xml")).run(&mut session).outcome, Outcome::Unchecked);
    for (path, text) in [("x/all.sch", &whole), ("y/all.sch", &whole), ("y/part.sch", &part)] {
        put(&mut session, path, text);
    }
    let checked = Check(choice("a.xml")).run(&mut session);
    assert_eq!((checked.outcome, applied(&checked)), (Outcome::Valid, vec!["x/all.sch"]));
    put(&mut session, "y/part.sch", &part.replace(". = 1", ". = "));
    let checked = Check(choice("a.xml")).run(&mut session);
    assert_eq!((checked.outcome, &*checked.diagnostics[0].location.file), (Outcome::Unchecked, "y/part.sch"));
    let rules = Some(RuleOptions { off: vec!["y/all.sch".into()], ..RuleOptions::default() });
    assert_eq!(Check(SchemaChoice { rules, ..choice("a.xml") }).run(&mut session).outcome, Outcome::Valid);
}

#[test]
fn a_project_file_that_names_a_document_names_its_rules() {
    let project = "[[check]]\nfiles = 'in/*.xml'\nschema = 'a.xsd'\nrules = 'two.sch'\n";
    let (one, two) = (asserting("a", ". = 1"), asserting("a", ". = 2"));
    let mut session =
        session(&[("a.xsd", DECLARES_A), ("one.sch", &one), ("two.sch", &two), ("xmlproof.toml", project)]);
    ["in/a.xml", "a.xml"].into_iter().for_each(|path| put(&mut session, path, "<a>2</a>"));
    let picked = SchemaChoice { entry: Some("a.xsd".into()), ..choice("in/a.xml") };
    assert_eq!(applied(&Check(picked).run(&mut session)), ["two.sch"]);
    assert_eq!(applied(&Check(choice("a.xml")).run(&mut session)), ["one.sch", "two.sch"]);
}

#[test]
fn marks_follow_the_rules_and_the_code_lists_that_they_read() {
    let computed = asserting("a", ". = doc(concat('codes', string-length(.), '.xml'))//code");
    let mut session = session(&[("a.xsd", DECLARES_A), ("a.sch", &computed), ("a.xml", "<a>1</a>")]);
    let outcome = |session: &mut Session| Survey(Choices::default()).run(session)[0].outcome;
    assert_eq!(outcome(&mut session), Outcome::Unchecked);
    put(&mut session, "codes1.xml", "<code>1</code>");
    assert_eq!(outcome(&mut session), Outcome::Valid);
    put(&mut session, "codes1.xml", "<code>2</code>");
    assert_eq!(outcome(&mut session), Outcome::Invalid);
    put(&mut session, "a.sch", &asserting("a", "true()"));
    assert_eq!(outcome(&mut session), Outcome::Valid);
}

#[test]
fn files_that_dropped_rules_read_are_a_part_of_them() {
    let mut session = session(&[]);
    let sch = asserting("a", ". = doc('codes.xml')//code");
    for (path, text) in [("r/a.sch", &*sch), ("r/codes.xml", "<code/>"), ("r/a.xml", "<a/>")] {
        session.files.put(path.into(), Kind::Document, Content::Stream(Rc::new(text.as_bytes().to_vec())));
    }
    let kinds: Vec<_> = Open.run(&mut session).into_iter().map(|opened| opened.kind).collect();
    assert_eq!(kinds, [Kind::Rules, Kind::Document, Kind::Rules]);
}

#[test]
fn rows_are_held_to_the_rules_too() {
    let rows = "{\"xml\": \"<a>1</a>\"}\n{\"xml\": \"<a>2</a>\"}\n";
    let mut session = session(&[("a.xsd", DECLARES_A), ("a.sch", &asserting("a", ". = 1")), ("r.jsonl", rows)]);
    let schema = SchemaChoice { document: None, ..choice("") };
    let job =
        Route { path: "r.jsonl".into(), saved: None, field: None, array: String::new(), no_header: false, schema };
    let routed = job.run(&mut session).routed.unwrap();
    assert_eq!((routed.valid.count, routed.rejected.count), (1, 1));
}

const ORDER: &str = "<o xmlns='urn:p'><é id='1'><n>1</n></é><é><m xmlns='urn:m'/></é></o>";

fn labels(found: Option<Completions>) -> Vec<String> {
    found.unwrap().items.into_iter().filter(|item| item.detail != "function").map(|item| item.label).collect()
}

#[test]
fn a_query_is_completed_with_the_names_that_its_step_can_reach() {
    let mut session = session(&[("o.xml", ORDER)]);
    for (expression, names) in [
        ("/", &["o"][..]),
        ("//é[n = 1]/", &["@id", "n", "*:m"]),
        ("//é[@", &["id"]),
        ("count(//", &["o", "é", "@id", "n", "*:m"]),
        ("for $line in //é return $", &["line"]),
        ("//é[. = 'a/", &[]),
        ("1 + ", &[]),
    ] {
        let job =
            CompleteQuery(RunQuery { path: "o.xml".into(), expression: expression.into() }, expression.chars().count());
        assert_eq!(labels(job.run(&mut session)), names, "{expression}");
    }
}

#[test]
fn rules_are_completed_with_their_own_prefixes_variables_and_ids() {
    for (body, names) in [
        ("<pattern><rule context='p:é'><assert test='|'/></rule></pattern>", &["@id", "p:n", "*:m"][..]),
        ("<let name='most' value='1'/><pattern><rule context='/'><assert test='$|'/></rule></pattern>", &["most"]),
        ("<pattern id='sums'/><phase id='a'><active pattern='|'/></phase>", &["sums"]),
        ("<phase id='a'><|</phase>", &["active", "let", "include", "p"]),
        ("<pattern><rule context='/'><assert test='1'>The val|</assert></rule></pattern>", &[]),
    ] {
        let text = rules(&format!("<ns prefix='p' uri='urn:p'/>{body}"));
        let mut session = session(&[("o.xml", ORDER), ("o.sch", &text.replace('|', ""))]);
        let offset = text.chars().position(|character| character == '|').unwrap();
        assert_eq!(
            labels(Complete(Cursor { choice: choice("o.xml"), path: "o.sch".into(), offset }).run(&mut session)),
            names,
            "{body}"
        );
    }
}

#[test]
fn the_path_at_any_place_selects_one_node_there() {
    let mut session = session(&[("o.xml", ORDER)]);
    let mut paths: Vec<_> =
        (0..ORDER.chars().count()).filter_map(|offset| FindPath("o.xml".into(), offset).run(&mut session)).collect();
    paths.dedup();
    let own = "/Q{urn:p}o[1]/Q{urn:p}é[2]/Q{urn:m}m[1]";
    assert_eq!(
        paths,
        ["/o", "/o/é[1]", "/o/é[1]/@id", "/o/é[1]", "/o/é[1]/n", "/o/é[1]", "/o/é[2]", own, "/o/é[2]", "/o"]
    );
    for expression in paths {
        assert_eq!(RunQuery { path: "o.xml".into(), expression }.run(&mut session).count, 1);
    }
}

#[test]
fn an_element_in_a_result_is_shown_on_one_line_without_its_declarations() {
    let mut session = session(&[("o.xml", "<o xmlns='urn:p' xmlns:q='urn:q'><n id='1'>\n 2</n></o>")]);
    assert_eq!(
        RunQuery { path: "o.xml".into(), expression: "//n".into() }.run(&mut session).items[0].text,
        "<n id=\"1\"> 2</n>"
    );
}
