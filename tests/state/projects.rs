use xmlproof_page::state::examples::EXAMPLES;
use xmlproof_page::state::{Tab, Workspace, tree};
use xmlproof_protocol::Kind;

use crate::workspace::workspace;

fn paths(workspace: &Workspace) -> Vec<&str> {
    workspace.files.iter().map(|(path, _)| path).collect()
}

#[test]
fn renaming_a_folder_takes_its_files_and_choices_along() {
    let mut workspace = workspace(&[("xsd/a.xsd", ""), ("xsd/b.xsd", ""), ("xsd/d.xml", ""), ("xsd2/c.xsd", "")]);
    workspace.show("xsd/b.xsd");
    workspace.pick("xsd/d.xml", Some("xsd/a.xsd"));
    workspace.rename("xsd", "v1\\schemas/").unwrap();
    assert_eq!(paths(&workspace), ["v1/schemas/a.xsd", "v1/schemas/b.xsd", "v1/schemas/d.xml", "xsd2/c.xsd"]);
    let choice = workspace.schema_choice();
    assert_eq!((choice.entry.unwrap(), choice.shown.unwrap()), ("v1/schemas/a.xsd".into(), "v1/schemas/b.xsd".into()));
}

#[test]
fn a_taken_name_is_refused() {
    let mut workspace = workspace(&[("a.xml", "a"), ("docs/b.xml", "b")]);
    let before = workspace.clone();
    for name in ["docs/b.xml", "docs", "docs/b.xml/c.xml", " "] {
        assert!(workspace.rename("a.xml", name).is_err(), "{name}");
        assert!(workspace.start_file(name).is_err(), "{name}");
    }
    assert_eq!(workspace, before);
}

#[test]
fn a_new_extension_moves_a_file_to_its_editor() {
    let mut workspace = workspace(&[("a.xml", "{}")]);
    workspace.show("a.xml");
    workspace.rename("a.xml", "a.json").unwrap();
    assert_eq!(
        (workspace.view.tab, workspace.shown(Kind::Json), workspace.shown(Kind::Document)),
        (Tab::Convert, Some("a.json"), None)
    );
}

#[test]
fn only_an_untouched_example_is_disposable() {
    let mut example = EXAMPLES[0].workspace();
    example.view.tab = Tab::Rows;
    assert!(example.is_disposable());
    example.set_text("orders.xsd", "<mine/>".into());
    assert!(!example.is_disposable());
}

#[test]
fn the_tree_lists_files_before_folders_and_hides_what_is_closed() {
    let workspace = workspace(&[("a/b/c.xml", ""), ("a/z.xml", ""), ("a.b/d.xml", ""), ("z.xml", "")]);
    let rows =
        |toggled: &[_]| tree::rows(&workspace, None, toggled).into_iter().map(|row| row.path).collect::<Vec<_>>();
    assert_eq!(rows(&[]), ["z.xml", "a", "a/z.xml", "a/b", "a/b/c.xml", "a.b", "a.b/d.xml"]);
    assert_eq!(rows(&[("a".into(), false)]), ["z.xml", "a", "a.b", "a.b/d.xml"]);
}

#[test]
fn a_name_or_an_option_makes_an_example_the_users_own() {
    let changes: [fn(&mut Workspace); 3] = [
        |workspace| workspace.view.name = "Mine".into(),
        |workspace| workspace.view.options.rows.field = Some("xml".into()),
        |workspace| {
            workspace.start_file("new.xml").unwrap();
            workspace.delete("new.xml");
        },
    ];
    for change in changes {
        for mut workspace in [EXAMPLES[0].workspace(), Workspace::default()] {
            change(&mut workspace);
            assert!(!workspace.is_disposable());
        }
    }
}

#[test]
fn one_document_dropped_on_an_example_gets_a_workspace_of_its_own() {
    let own = EXAMPLES[0].workspace().make_way_for(&workspace(&[("invoice-7.xml", "<a/>")]).files).unwrap();
    assert_eq!((own.name(), paths(&own)), ("invoice-7", vec!["invoice-7.xml"]));
}

#[test]
fn a_folder_that_is_dropped_again_goes_where_it_went_before() {
    let folder = |name: &str, text| workspace(&[("a.xml", text)]).files.moved_into(name);
    let mut workspace = Workspace::default();
    workspace.take_in(&folder("shop", "1"));
    workspace.take_in(&folder("more", "1"));
    workspace.view.name = "Renamed".into();
    workspace.rename("more", "old/extra").unwrap();
    for name in ["shop", "more"] {
        assert!(workspace.take_in(&folder(name, "2")).is_some());
    }
    assert_eq!(paths(&workspace), ["a.xml", "old/extra/a.xml"]);
}
