//! What well-formed documents mean.

use xmlproof_diagnostics::{Diagnostic, Span};
use xmlproof_xml::{Context, EndTag, Handler, StartTag, Text};

use crate::log::Log;

#[test]
fn line_ends_and_attribute_white_space_are_normalised_unless_escaped() {
    assert_eq!(Log::content_of("<a b='1\r\n2\t3&#10;'>x\r\ny\rz&#13;</a>"), "<a b=1 2 3\n>x\ny\nz\r</>");
}

#[test]
fn declarations_hold_for_their_element_only_and_never_for_plain_attributes() {
    assert_eq!(
        Log::content_of("<a xmlns='u' xmlns:p='v'><p:b xmlns:p='w' p:x='' y=''/><p:b/><c xmlns=''/><c/></a>"),
        "<{u}a><{w}b {w}x= y=></><{v}b></><c></><{u}c></></>"
    );
}

#[test]
fn the_internal_subset_gives_entities_defaults_and_token_types() {
    let document = r#"<!DOCTYPE a [
        <!ENTITY % later "<!ENTITY name 'Ada'>"> %later;
        <!ENTITY hello "<p:b>hi &name;</p:b>">
        <!ATTLIST a xmlns:p CDATA #FIXED "u" list NMTOKENS #IMPLIED unit CDATA "kg">
    ]><a list="  x   y ">&hello;</a>"#;
    assert_eq!(Log::content_of(document), "<a list=x y unit=kg><{u}b>hi Ada</></>");
}

#[test]
fn what_an_external_entity_or_dtd_would_give_is_an_error() {
    for doctype in ["<!DOCTYPE a [<!ENTITY e SYSTEM 'e.txt'>]>", "<!DOCTYPE a SYSTEM 'a.dtd'>"] {
        assert_eq!(Log::of(format!("{doctype}<a>&e;</a>")).only_diagnostic().code, "external-entity");
        assert_eq!(Log::content_of(format!("{doctype}<a/>")), "<a></>");
    }
}

#[test]
fn xml_1_1_has_its_own_characters_line_ends_and_undeclarations() {
    let body = "<a xmlns:p='u'><b xmlns:p=''>&#1;\u{85}\r\u{85}\u{2028}</b></a>";
    assert_eq!(Log::content_of(format!("<?xml version='1.1'?>{body}")), "<a><b>\u{1}\n\n\n</></>");
    assert_eq!(Log::of(body).diagnostics.len(), 2);
    assert_eq!(Log::of("<?xml version='1.1'?><a>\u{80}</a>").only_diagnostic().code, "forbidden-character");
}

#[test]
fn long_text_comes_in_the_same_pieces_however_it_is_cut() {
    let text = "é]]\r\n&amp;".repeat(30_000) + &"]\r\n".repeat(50_000);
    let document = format!("<a>{text}</a>");
    let whole = Log::of(document.as_str());
    assert_eq!(whole.content, format!("<a>{}</>", text.replace("\r\n", "\n").replace("&amp;", "&")));
    assert!(whole.events.len() > 6);
    assert!(Log::of_chunks(document.as_bytes().chunks(1000)) == whole);
}

#[test]
fn the_context_answers_for_elements_whose_window_is_gone() {
    #[derive(Default)]
    struct Asker {
        answers: Vec<String>,
        releases: usize,
    }

    impl Handler for Asker {
        fn start(&mut self, tag: &StartTag, context: &Context) {
            if tag.name.local == "last" {
                assert_eq!((context.prefix_for(""), context.attribute_prefix_for("")), (None, Some("")));
                let root = context.parent().unwrap();
                let declared: Vec<_> = context.declarations().map(|binding| binding.prefix).collect();
                self.answers = vec![
                    format!("{} {}:{}", root.name(), root.name_range().start.line, root.name_range().end.column),
                    format!("{} at line {}", context.path(), context.range(tag.span).start.line),
                    format!("{:?} {:?} {declared:?}", context.prefix_for("u"), context.attribute_prefix_for("v")),
                    format!("{:?} {}", context.source(Span::new(0, 1)), context.is_unparsed_entity("logo")),
                ];
            }
        }
        fn end(&mut self, _: &EndTag, _: &Context) {}
        fn text(&mut self, _: &Text, _: &Context) {}
        fn error(&mut self, diagnostic: Diagnostic) {
            panic!("{diagnostic}");
        }
        fn release(&mut self, _: &Context) {
            self.releases += 1;
        }
    }

    let doctype = "<!DOCTYPE r [<!ENTITY logo SYSTEM 'l.gif' NDATA gif>]>";
    let document = format!("{doctype}\n<p:rö xmlns:p='u'>{}<last xmlns='v'/></p:rö>", "<i/>\r\n".repeat(50_000));
    let mut asker = Asker::default();
    xmlproof_xml::read("", document, &mut asker);
    assert_eq!(asker.answers, ["p:rö 2:6", "/p:rö/last at line 50002", r#"Some("p") None [""]"#, "None true"]);
    assert!(asker.releases > 1);
}
