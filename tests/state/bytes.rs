use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use xmlproof_page::state::{File, Stored, Workspace, link};
use xmlproof_protocol::Kind;

fn edited(saved: &str, from: &str, to: &str) -> String {
    let file = File::new(Kind::Rows, saved);
    String::from_utf8(file.with_text(file.text().unwrap().replace(from, to).into()).bytes().unwrap().to_vec()).unwrap()
}

#[test]
fn an_edit_leaves_the_mark_and_the_ends_of_other_lines_alone() {
    let saved = "\u{FEFF}id,xml\r\n1,\"<a>\n</a>\"\r\n2,<b/>\r\n";
    assert_eq!(edited(saved, "<a>", "<c>"), saved.replace("<a>", "<c>"));
    assert_eq!(edited(saved, "2,<b/>", "2,<b/>\n3,"), format!("{saved}3,\r\n"));
}

#[test]
fn another_encoding_is_kept_until_the_text_changes() {
    let text = "<?xml version='1.0' encoding = 'ISO-8859-1'?><é/>";
    let latin1: Vec<u8> = text.chars().map(|character| character as u8).collect();
    let file = File::decoded(Kind::Document, Some(text), Some(latin1.clone().into())).unwrap();
    let changed = file.with_text(text.replace('é', "€").into());
    assert_eq!(&*changed.bytes().unwrap(), "<?xml version='1.0' encoding = 'UTF-8'?><€/>".as_bytes());
    assert_eq!(*changed.with_text(text.into()).bytes().unwrap(), latin1);
}

#[test]
fn only_a_declaration_is_made_to_say_utf_8() {
    let saved = |text: &str| String::from_utf8(File::new(Kind::Document, text).bytes().unwrap().to_vec()).unwrap();
    for start in ["<?xml\t", "\u{FEFF}<?xml\r\n"] {
        let text = format!("{start}version='1.0' encoding='ISO-8859-1'?><é/>");
        assert_eq!(saved(&text), text.replace("ISO-8859-1", "UTF-8"));
    }
    for text in ["<?xml-model encoding='x'?><a/>", "<?xml version='1.0'?><a encoding='x'/>"] {
        assert_eq!(saved(text), text);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn bytes_survive_saving_and_sharing(text in "\u{FEFF}?[aé\r\n]{0,12}", bytes: Vec<u8>) {
        let mut workspace = Workspace::default();
        workspace.files.insert("text.csv", File::new(Kind::Rows, &text));
        workspace.files.insert("broken.xml", File::decoded(Kind::Document, None, Some(bytes.clone().into())).unwrap());
        let saved = Stored::change(&workspace, &Workspace::default(), 0.0).into_workspace().unwrap();
        for copy in [saved, link::decode(&link::encode(&workspace, link::USUAL).unwrap()).unwrap()] {
            prop_assert_eq!(&*copy.files.get("text.csv").unwrap().bytes().unwrap(), text.as_bytes());
            prop_assert_eq!(&*copy.files.get("broken.xml").unwrap().bytes().unwrap(), &bytes[..]);
        }
    }

    #[test]
    fn the_bytes_after_an_edit_read_as_the_edited_text(saved in "[a\r\n]{0,12}", text in "[ab\n]{0,12}") {
        let bytes = File::new(Kind::Rows, &saved).with_text(text.as_str().into()).bytes().unwrap();
        let reread = File::new(Kind::Rows, std::str::from_utf8(&bytes).unwrap());
        prop_assert_eq!(&**reread.text().unwrap(), text);
    }
}
