//! One mistake gives one diagnostic on the narrowest range, and its fix gives a well-formed document.

use crate::log::Log;

/// `marked` has the expected range between `«` and `»`. `repaired` is empty where no fix is offered.
#[track_caller]
fn check(marked: &str, code: &str, repaired: &str) {
    let text = marked.replace(['«', '»'], "");
    let log = Log::of(text.as_str());
    let (diagnostic, mut found) = (log.only_diagnostic(), text.clone());
    let range = diagnostic.location.range.span().indices();
    found.insert(range.end, '»');
    found.insert(range.start, '«');
    assert_eq!((found.as_str(), &*diagnostic.code), (marked, code), "{}", diagnostic.message);
    assert_eq!(diagnostic.fixes.first().and_then(|fix| fix.apply(&text)).unwrap_or_default(), repaired);
    if !repaired.is_empty() {
        Log::content_of(repaired);
    }
}

#[test]
fn unescaped_and_forbidden_characters() {
    check("<a>é «&» b</a>", "unescaped-character", "<a>é &amp; b</a>");
    check("<a href='?x=1«&»y=2'/>", "unescaped-character", "<a href='?x=1&amp;y=2'/>");
    check("<a>1 «<» 2</a>", "unescaped-character", "<a>1 &lt; 2</a>");
    check("<a test='x «<» 2'/>", "unescaped-character", "<a test='x &lt; 2'/>");
    check("<a>«]]>»</a>", "unescaped-character", "<a>]]&gt;</a>");
    check("<a>x«\u{C}»</a>", "forbidden-character", "<a>x</a>");
    check("<a>x«&#0;»</a>", "forbidden-character", "<a>x</a>");
}

#[test]
fn references() {
    check("<a>«&nbsp;»</a>", "undeclared-entity", "<a>&#160;</a>");
    check("<a>«&amp» b</a>", "malformed-reference", "<a>&amp; b</a>");
    check("<a>«&#xG;»</a>", "malformed-reference", "");
    check("<!DOCTYPE a [<!ENTITY e '&e;&e;'>]><a>«&e;»</a>", "invalid-entity", "");
    check("<!DOCTYPE a [<!ENTITY e '<b>'>]><a>«&e;»</a>", "unclosed-element", "");
}

#[test]
fn attributes() {
    check("<a b=«c»><d/></a>", "malformed-attribute", "<a b=\"c\"><d/></a>");
    check("<a b=«“c”»/>", "malformed-attribute", "<a b=\"c\"/>");
    check("<a b=«'c»><d e='f'/></a>", "malformed-attribute", "<a b='c'><d e='f'/></a>");
    check("<a b=«'c» d='e'/>", "malformed-attribute", "<a b='c' d='e'/>");
    check("<a b=«'c\"»>x</a>", "malformed-attribute", "<a b='c'>x</a>");
    check("<a b='c'«d»='e'/>", "malformed-attribute", "<a b='c' d='e'/>");
    check("<a «b»'c'/>", "malformed-attribute", "<a b='c'/>");
    check("<a «checked» b='c'/>", "malformed-attribute", "");
    check("<a b='1' «b»='2'/>", "duplicate-attribute", "<a b='1'/>");
    check("<a xmlns:p='u' xmlns:q='u' p:b='' «q:b»=''/>", "duplicate-attribute", "<a xmlns:p='u' xmlns:q='u' p:b=''/>");
}

#[test]
fn tags_and_names() {
    check("<r><«a»<b/></a></r>", "malformed-tag", "<r><a><b/></a></r>");
    check("<r><a>x</«a»\n</r>", "malformed-tag", "<r><a>x</a>\n</r>");
    check("<r><«1st»>x</1st></r>", "malformed-name", "");
    check("<r><«a$b»>x</a$b></r>", "malformed-name", "");
    check("<r><first «name»>x</first name></r>", "malformed-attribute", "");
    check("<r><« »a>x</a></r>", "malformed-tag", "<r><a>x</a></r>");
}

#[test]
fn end_tags() {
    check("<r><price>1</«prise»></r>", "mismatched-end-tag", "<r><price>1</price></r>");
    check("<r><a>1«</r>»", "unclosed-element", "<r><a>1</a></r>");
    check("<r><a>1<a>«</r>»", "unclosed-element", "");
    check("<r><a/>«</b>»<a/></r>", "mismatched-end-tag", "<r><a/><a/></r>");
    check("<r>x«</b>»</r>", "mismatched-end-tag", "<r>x</r>");
    check("<r><b><i>x«</b>»</i></r>", "unclosed-element", "");
    check("<r><a>1«»", "unclosed-element", "<r><a>1</a></r>");
}

#[test]
fn namespaces() {
    let declared = r#"<a xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:nil='true'/>"#;
    check("<a «xsi»:nil='true'/>", "undeclared-prefix", declared);
    check("<«p»:a><p:b/><p:c/></p:a>", "undeclared-prefix", "");
    check("<a «xmlns:xml»='u'/>", "invalid-namespace-declaration", "");
}

#[test]
fn the_prolog_and_what_stands_outside_the_root() {
    check("\n «<?xml» version='1.0'?><a/>", "malformed-declaration", "<?xml version='1.0'?><a/>");
    check("<?xml «encoding»='UTF-8'?><a/>", "malformed-declaration", "");
    check("<a/><«b»/><c/>", "outside-root", "");
    check("«{\"a\": 1,»\n\"b\": 2}", "outside-root", "");
    check("«»", "missing-root", "");
    check("<!DOCTYPE a [<!ENTITY e «x»><!ENTITY f 'y'>]><a>&e;&f;</a>", "malformed-doctype", "");
}

#[test]
fn comments_and_sections() {
    check("<a><!-- x «--» y --></a>", "malformed-markup", "<a><!-- x - -  y --></a>");
    check("<a>«<!--» x</a>", "malformed-markup", "");
    check("<a>«<![cdata[»x]]></a>", "malformed-markup", "<a><![CDATA[x]]></a>");
}

#[test]
fn reading_goes_on_after_a_mistake() {
    let log = Log::of("<r>\n<a>x & y</a>\n<b c=d>z</b>\n</r>");
    assert_eq!(log.diagnostics.iter().map(|it| it.location.range.start.line).collect::<Vec<_>>(), [2, 3]);
    assert_eq!(log.content, "<r>\n<a>x & y</>\n<b c=d>z</>\n</>");
}

#[test]
fn a_half_typed_tag_does_not_swallow_its_siblings() {
    assert_eq!(Log::of("<r><pri\n<b/></r>").content, "<r><pri></>\n<b></></>");
    assert_eq!(Log::of("<r><a b=\"").content, "<r><a b=></></>");
}
