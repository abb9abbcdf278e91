use xmlproof_page::state::link::{USUAL, decode, encode};
use xmlproof_page::state::rules::is_schematron;
use xmlproof_page::state::{Stored, Workspace};
use xmlproof_protocol::Kind;
use xmlproof_protocol::validate::SchemaArguments;

use crate::workspace::workspace;

fn assert_is_frozen(opened: &Workspace) {
    let (options, rules) = (&opened.view.options, opened.schema_choice().rules.unwrap());
    assert_eq!((opened.in_view(Kind::Rules), &*options.validate.query), (Some("b.sch"), "//a"));
    assert_eq!((rules.off, &*rules.phases["b.sch"]), (vec!["a.sch".to_owned()], "sums"));
    assert_eq!(opened.files.get("codes.xml").unwrap().kind, Kind::Rules);
}

#[test]
fn a_link_and_a_saved_workspace_of_version_3_still_open() {
    assert_is_frozen(&decode(include_str!("link-v3.txt").trim()).unwrap());
    assert_is_frozen(&serde_json::from_str::<Stored>(include_str!("saved-v3.json")).unwrap().into_workspace().unwrap());
}

#[test]
fn only_a_link_with_rules_needs_version_3() {
    let version = |path| encode(&workspace(&[(path, "")]), USUAL).unwrap()[..3].to_owned();
    assert_eq!([version("a.xsd"), version("a.sch")], ["v2.", "v3."]);
}

#[test]
fn a_renamed_set_keeps_its_switch_and_phase() {
    let mut workspace = workspace(&[("r/a.sch", "")]);
    workspace.switch_rules("r/a.sch", false);
    workspace.choose_phase("r/a.sch", Some("sums".into()));
    workspace.rename("r", "s").unwrap();
    let rules = workspace.view.options.rules;
    assert_eq!((rules.off, &*rules.phases["s/a.sch"]), (vec!["s/a.sch".to_owned()], "sums"));
}

#[test]
fn sets_in_different_phases_take_a_command_each() {
    let workspace = workspace(&[("a.xml", "")]);
    let rules = vec![("a.sch".into(), None), ("b.sch".into(), Some("#ALL".into())), ("c.sch".into(), None)];
    let arguments = SchemaArguments { schemas: vec!["a.xsd".into()], rules, ..SchemaArguments::default() };
    assert_eq!(
        String::from(workspace.view.options.validate.command(&workspace, &arguments)),
        "xmlproof validate --schema a.xsd --rules a.sch --rules c.sch a.xml && xmlproof validate --rules b.sch --phase '#ALL' a.xml"
    );
}

#[test]
fn schematron_is_known_by_its_root_and_not_by_a_mention() {
    let uri = "http://purl.oclc.org/dsdl/schematron";
    assert!(is_schematron(&format!("\u{FEFF}<?xml version='1.0'?>\n<!-- <a> -->\n<s:schema\nxmlns:s = '{uri}'/>")));
    assert!(!is_schematron(&format!("<schema xmlns='http://www.w3.org/2001/XMLSchema' xmlns:s='{uri}'/>")));
    assert!(!is_schematron(&format!("<pattern xmlns='{uri}'/>")));
}
