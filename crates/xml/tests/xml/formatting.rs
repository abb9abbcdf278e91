//! What the formatter changes, and what it leaves.

use xmlproof_diagnostics::limits::FORMAT_LOOKAHEAD_BYTES;
use xmlproof_diagnostics::{Diagnostics, LIMIT_EXCEEDED};
use xmlproof_xml::{Formatter, Layout, Source, format};

fn indented<'a>(source: impl Into<Source<'a>>) -> String {
    format("", source, Layout::Indented(2)).unwrap()
}

fn streamed(document: &str) -> Result<String, Diagnostics> {
    let mut formatter = Formatter::new("", Layout::Indented(2));
    let start: String = document.as_bytes().chunks(100_000).map(|chunk| formatter.feed(chunk).to_owned()).collect();
    Ok(start + &formatter.finish()?)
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
