//! What the formatter changes, and what it leaves.

use xmlproof_diagnostics::limits::FORMAT_LOOKAHEAD_BYTES;
use xmlproof_diagnostics::{Diagnostics, LIMIT_EXCEEDED};
use xmlproof_xml::{FormatOptions, Formatter, Layout, Source, format};

fn indented<'a>(source: impl Into<Source<'a>>) -> String {
    format("", source, Layout::Indented(2)).unwrap()
}

fn streamed(document: &str) -> Result<String, Diagnostics> {
    let mut formatter = Formatter::new("", Layout::Indented(2));
    document.as_bytes().chunks(100_000).for_each(|chunk| formatter.feed(chunk));
    formatter.finish()
}

fn minified(document: &str) -> String {
    format("", document, Layout::Minified).unwrap()
}

#[test]
fn children_comments_and_instructions_get_their_own_lines() {
    let document =
        "<?xml version='1.0'?><!DOCTYPE a [ ]><a  x = '1  2'\r\n y=\"'\" ><!--c--> <b><c /></b ><?p?></a><!--d-->";
    let lines = "<?xml version='1.0'?>\n<!DOCTYPE a [ ]>\n<a x='1  2' y=\"'\">\n  <!--c-->\n  <b>\n    <c/>\n  </b>\n  <?p?>\n</a>\n<!--d-->\n";
    assert_eq!(indented(document), lines);
    let minified = "<?xml version='1.0'?><!DOCTYPE a [ ]><a x='1  2' y=\"'\"><!--c--><b><c/></b><?p?></a><!--d-->\n";
    assert_eq!(format("", lines, Layout::Minified).unwrap(), minified);
}

#[test]
fn content_in_which_white_space_may_matter_stays_as_written() {
    for kept in [
        "<p><b><i/></b> <b/>late text</p>",
        "<p> </p>",
        "<p><!--no child element--></p>",
        "<p xml:space='preserve'> <b><i/></b></p>",
        "<p><b/><![CDATA[ ]]></p>",
        "<p><b/>&#32;<b/></p>",
        "<p><b/>&unknown;</p>",
    ] {
        let doctype = "<!DOCTYPE r SYSTEM 'r.dtd'>";
        assert_eq!(indented(format!("{doctype}<r>{kept}</r>")), format!("{doctype}\n<r>\n  {kept}\n</r>\n"));
    }
}

#[test]
fn the_output_is_utf8_with_line_feeds_and_says_so() {
    let latin1 = b"<?xml version='1.0' encoding='latin1'?>\r\n<a>\xE9\r\n</a>";
    assert_eq!(indented(&latin1[..]), "<?xml version='1.0' encoding='UTF-8'?>\n<a>é\n</a>\n");
}

#[test]
fn a_stream_is_refused_rather_than_changed_when_text_comes_too_late() {
    let child = format!("<p><b/>{}</p>", "x".repeat(10_000));
    let children = child.repeat(FORMAT_LOOKAHEAD_BYTES / child.len() + 50);
    let plain = format!("<r>{children}</r>");
    assert!(streamed(&plain).unwrap() == indented(plain.as_str()));
    let mixed = format!("<r>{children}text</r>\n");
    assert!(streamed(&mixed).unwrap_err().kept[0].is(LIMIT_EXCEEDED));
    assert!(indented(mixed.as_str()) == mixed);
}

#[test]
fn an_element_stays_as_written_if_any_of_its_name_holds_text() {
    let inline = "<p><b>H</b><sub>2</sub>\n<i>O</i></p>";
    for other in ["<p>plain</p>", "<p>a <b/></p>", "<p><![CDATA[a]]></p>"] {
        for (first, second) in [(inline, other), (other, inline)] {
            let document = format!("<r>{first}{second}</r>");
            assert_eq!(indented(document.as_str()), format!("<r>\n  {first}\n  {second}\n</r>\n"));
            assert_eq!(
                (streamed(&document).unwrap(), minified(&document)),
                (indented(document.as_str()), document + "\n")
            );
        }
    }
    assert_eq!(indented("<p><p>a</p></p>"), "<p><p>a</p></p>\n");
}

#[test]
fn a_long_stream_starts_again_while_it_can_and_is_refused_after_that() {
    let filler = format!("<f>{}</f>", "x".repeat(10_000)).repeat(FORMAT_LOOKAHEAD_BYTES / 10_000 + 50);
    let early = format!("<r><p><b/></p><p>a</p>{filler}</r>");
    assert!(streamed(&early).unwrap().starts_with("<r>\n  <p><b/></p>\n  <p>a</p>\n  <f>"));
    assert!(streamed(&format!("<r><p><b/></p>{filler}<p>a</p></r>")).unwrap_err().kept[0].is(LIMIT_EXCEEDED));
}

#[test]
fn minifying_keeps_a_space_that_has_no_line_break() {
    assert_eq!(minified("<r>\n <p><b>big</b> <i>dog</i> </p>\r\n</r> "), "<r><p><b>big</b> <i>dog</i> </p></r>\n");
    assert_eq!(minified(" <b>big</b> <i>dog</i>"), "<b>big</b> <i>dog</i>\n");
}

#[test]
fn a_blank_line_between_groups_and_a_comment_at_the_end_of_its_line_stay() {
    let document = "<r>\n\n<a/>  <!--one-->\r\n\r\n \r\n<!--two-->\n<b> <!--three-->\n<c/></b>\n\n</r><!--four-->\n";
    let expected = "<r>\n  <a/> <!--one-->\n\n  <!--two-->\n  <b> <!--three-->\n    <c/>\n  </b>\n</r> <!--four-->\n";
    assert_eq!([indented(document), indented(expected)], [expected; 2]);
}

#[test]
fn a_fragment_may_have_several_roots_and_undeclared_prefixes_but_no_text_around_them() {
    assert_eq!(indented("<w:a w:b='1'><w:c/></w:a><d/>"), "<w:a w:b='1'>\n  <w:c/>\n</w:a>\n<d/>\n");
    for broken in ["<a/><b/>text<c/>", "<a/><b>", "<w:a b=1/>"] {
        assert!(format("", broken, Layout::default()).is_err(), "{broken}");
    }
}

#[test]
fn a_signed_document_is_refused_unless_forced() {
    let signed =
        "<r><Signature xmlns='http://www.w3.org/2000/09/xmldsig#'><SignedInfo><a/></SignedInfo></Signature></r>";
    for document in [signed, "<ds:SignedInfo><a/></ds:SignedInfo>"] {
        assert_eq!(format("", document, Layout::Minified).unwrap_err().kept[0].code, "signed-document");
        assert!(format("", document, FormatOptions { force: true, ..Default::default() }).is_ok());
    }
    assert!(format("", "<Signature><SignedInfo/></Signature>", Layout::default()).is_ok());
}
