use xmlproof_diagnostics::{Diagnostic, Fix, LIMIT_EXCEEDED, Location, Locator};
use xmlproof_page::state::{File, Problems, Tab, Workspace};
use xmlproof_protocol::Kind;
use xmlproof_protocol::validate::SchemaArguments;

pub fn workspace(files: &[(&str, &str)]) -> Workspace {
    let mut workspace = Workspace::default();
    for (path, text) in files {
        workspace.files.insert(path, File::new(Kind::of(path).unwrap(), text));
    }
    workspace
}

#[test]
fn typing_in_an_empty_editor_starts_a_file() {
    let mut workspace = Workspace::default();
    workspace.edit(Kind::Schema, "schema.xsd", "<".into());
    workspace.edit(Kind::Schema, "schema.xsd", "<x".into());
    assert_eq!(workspace.files.paths(Kind::Schema).collect::<Vec<_>>(), ["schema.xsd"]);
    assert_eq!(&**workspace.files.text("schema.xsd").unwrap(), "<x");
}

#[test]
fn creating_a_file_never_overwrites_one() {
    let mut workspace = workspace(&[("v1.0/a.odcs.yaml", "mine")]);
    workspace.create("v1.0/a.odcs.yaml", File::new(Kind::Contract, "new"));
    assert_eq!(workspace.shown(Kind::Contract), Some("v1.0/a-2.odcs.yaml"));
    assert_eq!(&**workspace.files.text("v1.0/a.odcs.yaml").unwrap(), "mine");
}

#[test]
fn only_changed_files_are_changes() {
    let before = workspace(&[("a.xml", "<a/>"), ("b.xml", "<b/>"), ("c.xml", "<c/>")]);
    let mut after = before.clone();
    after.files.remove("a.xml");
    after.set_text("c.xml", "<d/>".into());
    let changes: Vec<_> = after.files.changes_since(&before.files).map(|(path, file)| (path, file.is_some())).collect();
    assert_eq!(changes, [("a.xml", false), ("c.xml", true)]);
}

#[test]
fn crlf_is_edited_as_lf_and_given_back() {
    let file = File::new(Kind::Document, "<a>\r\n</a>\r\n");
    assert_eq!(&**file.text().unwrap(), "<a>\n</a>\n");
    assert_eq!(&*file.bytes().unwrap(), b"<a>\r\n</a>\r\n");
}

#[test]
fn a_byte_order_mark_is_no_part_of_the_text() {
    assert_eq!(&**File::new(Kind::Document, "\u{FEFF}<a/>").text().unwrap(), "<a/>");
}

#[test]
fn showing_a_file_goes_to_a_tab_that_can_edit_it() {
    let mut workspace = workspace(&[("a.json", "{}"), ("a.xsd", "")]);
    workspace.view.options.validate.diagram = true;
    workspace.show("a.json");
    assert_eq!(workspace.view.tab, Tab::Convert);
    workspace.view.tab = Tab::Validate;
    workspace.show("a.xsd");
    assert!(!workspace.view.options.validate.diagram);
}

#[test]
fn a_fix_applies_only_to_the_text_that_was_checked() {
    let mut workspace = workspace(&[("a.xml", "<é>shiped</é>")]);
    let range = Locator::new("<é>shiped</é>").range((4..10).into());
    let diagnostic = Diagnostic::error(LIMIT_EXCEEDED, "", Location::new("a.xml", range));
    let (problems, fix) = (Problems::new(&workspace.files, [&diagnostic]), Fix::replace("", range, "shipped"));
    for _ in 0..2 {
        problems.fix(&mut workspace, &diagnostic, &fix);
        assert_eq!(&**workspace.files.text("a.xml").unwrap(), "<é>shipped</é>");
    }
    assert_eq!(problems.in_file("a.xml", &workspace.files), None);
}

#[test]
fn file_names_stay_file_names_in_a_command() {
    let workspace = workspace(&[("-it's $(here).xml", "")]);
    assert_eq!(
        String::from(
            workspace
                .view
                .options
                .validate
                .command(&workspace, &SchemaArguments { schemas: vec!["a b.xsd".into()], ..Default::default() })
        ),
        r"xmlproof validate --schema 'a b.xsd' './-it'\''s $(here).xml'"
    );
}
