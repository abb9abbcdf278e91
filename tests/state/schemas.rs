use xmlproof_diagnostics::{Location, Range};
use xmlproof_page::state::overview::Overview;
use xmlproof_protocol::Kind;
use xmlproof_protocol::survey::{Cause, Mark};
use xmlproof_protocol::validate::Outcome;

use crate::saving::reloaded;
use crate::workspace::workspace;

#[test]
fn a_pick_is_for_one_input_and_outweighs_a_look_at_a_rival() {
    let mut workspace = workspace(&[("a.xml", ""), ("b.xml", ""), ("r.csv", ""), ("v1.xsd", ""), ("v2.xsd", "")]);
    workspace.pick_for(Kind::Document, Some("v2.xsd"));
    workspace.open("v1.xsd");
    workspace.edit(Kind::Schema, "v1.xsd", "<".into());
    let workspace = reloaded(&workspace);
    let choices = workspace.choices();
    assert_eq!((choices.of("a.xml").entry.as_deref(), choices.of("b.xml").entry), (Some("v2.xsd"), None));
    assert_eq!(choices.common.preferred, ["v2.xsd", "v1.xsd"]);
    assert_eq!(workspace.choice_for(Kind::Rows).entry, None);
}

#[test]
fn another_document_brings_its_own_schema_into_view() {
    let mut workspace = workspace(&[("a.xml", ""), ("b.xml", ""), ("v1.xsd", "")]);
    workspace.open("v1.xsd");
    workspace.open("a.xml");
    assert!(workspace.schema_choice().is_opened);
    workspace.open("b.xml");
    assert!(!workspace.schema_choice().is_opened);
}

fn mark(path: &str, outcome: Outcome, keys: &[&str]) -> Mark {
    let cause = |&key: &&str| Cause {
        key: key.into(),
        count: 2,
        message: key.into(),
        location: Location::new(path, Range::default()),
    };
    Mark { path: path.into(), outcome, error_count: 0, unchecked_count: 0, causes: keys.iter().map(cause).collect() }
}

#[test]
fn the_overview_is_green_only_when_every_document_is() {
    let mut workspace = workspace(&[("a.xml", ""), ("b.xml", ""), ("c.xml", "")]);
    let valid = || [mark("b.xml", Outcome::Valid, &[])];
    assert_eq!(Overview::new(&workspace.files, valid(), 0).verdict().1, "Valid");
    assert_eq!(Overview::new(&workspace.files, valid(), 1).verdict().2, "2 documents: 1 valid, 1 not checked");

    let failing = [mark("a.xml", Outcome::Invalid, &["rare", "usual"]), mark("c.xml", Outcome::Invalid, &["usual"])];
    let overview = Overview::new(&workspace.files, valid().into_iter().chain(failing), 0);
    let groups: Vec<_> =
        overview.groups().into_iter().map(|group| (group.message, group.count, group.places.len())).collect();
    assert_eq!(groups, [("usual".into(), 4, 2), ("rare".into(), 2, 1)]);
    for next in ["c.xml", "a.xml"] {
        overview.show_next_failing(&mut workspace);
        assert_eq!(workspace.shown(Kind::Document), Some(next));
    }
}
