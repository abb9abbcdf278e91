use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use xmlproof_diagnostics::limits::SHARE_LINK_BYTES;
use xmlproof_page::state::examples::EXAMPLES;
use xmlproof_page::state::link::{LinkError, USUAL, decode, encode};
use xmlproof_page::state::{File, Tab};
use xmlproof_protocol::Kind;
use xmlproof_protocol::validate::XsdVersion;

use crate::workspace::workspace;

fn link_of(json: &str) -> String {
    format!("v1.{}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(json.as_bytes(), 1)))
}

#[test]
fn a_link_of_version_1_still_opens() {
    let opened = decode(include_str!("link-v1.txt").trim()).unwrap();
    assert_eq!((opened.name(), opened.view.tab), ("Frozen", Tab::Convert));
    assert_eq!(opened.view.options.validate.version, XsdVersion::V1_1);
    assert_eq!(opened.shown(Kind::Document), Some("b/é.xml"));
    assert_eq!(opened.shown_file(Kind::Document), Some(&File::new(Kind::Document, "<b>\r\n😀</b>")));
}

#[test]
fn a_link_of_version_2_still_opens() {
    let mut opened = decode(include_str!("link-v2.txt").trim()).unwrap();
    assert_eq!(&*opened.files.get("a.xml").unwrap().bytes().unwrap(), b"<a>\xE9</a>\r\n");
    let findings = opened.view.missing.clone().unwrap().findings.unwrap();
    assert_eq!(findings.in_file("a.xml", &opened.files).unwrap().diagnostics[0].to_string(), "a.xml:1:4: no number");
    assert!(opened.supply(&[&workspace(&[("other.xsd", "<schema/>\r\n")]).files]));
    assert_eq!((opened.picked("a.xml"), opened.schema_choice().payload), (Some("a.xsd"), true));
}

#[test]
fn the_one_pick_of_version_1_holds_for_every_input() {
    let file = |path, kind| format!(r#"{{"path":"{path}","kind":"{kind}","text":"","crlf":false}}"#);
    let files = [file("a.xsd", "schema"), file("a.xml", "document"), file("a.csv", "rows")].join(",");
    let opened =
        decode(&link_of(&format!(r#"{{"view":{{"options":{{"validate":{{"entry":"a.xsd"}}}}}},"files":[{files}]}}"#)))
            .unwrap();
    assert_eq!([opened.picked("a.xml"), opened.picked("a.csv")], [Some("a.xsd"); 2]);
}

#[test]
fn every_example_travels_whole() {
    for workspace in EXAMPLES.iter().map(|example| example.workspace()) {
        assert_eq!(decode(&encode(&workspace, USUAL).unwrap()), Ok(workspace));
    }
}

#[test]
fn a_link_cut_anywhere_is_damaged() {
    let link = encode(&workspace(&[("a.xml", "<a/>")]), USUAL).unwrap();
    for length in 0..link.len() {
        assert_eq!(decode(&link[..length]), Err(LinkError::Damaged), "{length}");
    }
}

#[test]
fn a_later_version_is_not_called_damaged() {
    assert_eq!(decode("v4.whatever"), Err(LinkError::Newer));
}

#[test]
fn a_link_unpacks_up_to_the_limit_and_no_further() {
    let padded = |length: usize| link_of(&format!(r#"{{"view":{{}},"files":[]}}{}"#, " ".repeat(length)));
    assert!(decode(&padded(SHARE_LINK_BYTES - 100)).is_ok());
    assert_eq!(decode(&padded(SHARE_LINK_BYTES)), Err(LinkError::TooLarge));
}

#[test]
fn paths_in_a_link_stay_inside_the_workspace() {
    let opened =
        decode(&link_of(r#"{"view":{},"files":[{"path":"/../x\\a.xml","kind":"document","text":"","crlf":false}]}"#));
    assert_eq!(opened.unwrap().shown(Kind::Document), Some("x/a.xml"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_changed_character_never_gives_other_files(text in "\\PC{0,60}", place: prop::sample::Index, typo in "[A-Za-z0-9_%-]") {
        let shared = workspace(&[("a.xml", &text)]);
        let mut link = encode(&shared, USUAL).unwrap();
        prop_assert_eq!(&decode(&link).unwrap(), &shared);
        let place = place.index(link.len());
        link.replace_range(place..=place, &typo);
        prop_assert!(decode(&link).ok().is_none_or(|opened| opened == shared));
    }
}
