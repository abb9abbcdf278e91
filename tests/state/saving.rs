use xmlproof_page::state::{Stored, Tab, Workspace};
use xmlproof_protocol::Kind;
use xmlproof_protocol::validate::XsdVersion;

use crate::workspace::workspace;

pub fn reloaded(workspace: &Workspace) -> Workspace {
    let json = serde_json::to_string(&Stored::change(workspace, &Workspace::default(), 0.0)).unwrap();
    serde_json::from_str::<Stored>(&json).unwrap().into_workspace().unwrap()
}

fn text<'a>(workspace: &'a Workspace, path: &str) -> &'a str {
    workspace.files.text(path).unwrap()
}

#[test]
fn a_workspace_that_version_2_saved_still_opens() {
    let mut opened = serde_json::from_str::<Stored>(include_str!("saved-v2.json")).unwrap().into_workspace().unwrap();
    opened.restore(1);
    let bytes = ["a.xml", "b.csv"].map(|path| opened.files.get(path).unwrap().bytes().unwrap().to_vec());
    assert_eq!((opened.name(), bytes), ("Frozen", [b"<a>\xE9</a>\r\n".into(), "\u{FEFF}a\r\nb\n".into()]));
}

#[test]
fn a_saved_change_leaves_another_tabs_edits_options_and_place_alone() {
    let start = workspace(&[("a.xml", "a"), ("b.xml", "b"), ("c.xml", "c")]);
    assert_eq!(reloaded(&start), start);

    let (mut first, mut second) = (start.clone(), start.clone());
    first.set_text("a.xml", "first".into());
    first.delete("c.xml");
    (first.view.tab, first.view.options.validate.version) = (Tab::Rows, XsdVersion::V1_1);
    second.set_text("b.xml", "second".into());
    second.view.options.validate.diagram = true;
    assert!(Stored::change(&first, &start, 0.0).apply(&mut second));

    assert_eq!(second.files, workspace(&[("a.xml", "first"), ("b.xml", "second")]).files);
    assert_eq!(second.trash, first.trash);
    let options = &second.view.options.validate;
    assert_eq!((second.view.tab, options.version, options.diagram), (Tab::Validate, XsdVersion::V1_1, true));
}

#[test]
fn all_that_was_deleted_or_replaced_comes_back_after_a_reload() {
    let start = workspace(&[("a.xml", "a"), ("d/b.xml", "b"), ("d/c.xml", "c"), ("e.xml", &"e".repeat(300))]);
    let mut changed = start.clone();
    let ids = [
        changed.delete("d"),
        changed.add(&workspace(&[("a.xml", "other")]).files),
        changed.edit(Kind::Document, "e.xml", "pasted".into()),
    ];
    let mut changed = reloaded(&changed);
    assert_eq!(changed.trash.items().iter().map(|item| item.place()).collect::<Vec<_>>(), ["d", "a.xml", "e.xml"]);
    ids.into_iter().for_each(|id| changed.restore(id.unwrap()));
    assert_eq!(changed.files, start.files);
}

#[test]
fn restoring_keeps_what_it_replaces() {
    let mut changed = workspace(&[("a.xml", "first")]);
    let id = changed.delete("a.xml").unwrap();
    changed.edit(Kind::Document, "a.xml", "second".into());
    for _ in 0..2 {
        changed.restore(id);
        assert_eq!(text(&changed, "a.xml"), "first");
    }
    changed.restore(changed.trash.items()[0].id);
    assert_eq!(text(&changed, "a.xml"), "second");
}

#[test]
fn typing_fills_no_trash() {
    let before = "line\n".repeat(100);
    let mut changed = workspace(&[("a.xml", &before)]);
    assert_eq!(changed.edit(Kind::Document, "a.xml", before.replacen("line", "typed", 1).into()), None);
}
