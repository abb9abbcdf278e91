//! Large input is read below each limit, and refused by name above it.

use xmlproof_diagnostics::{LIMIT_EXCEEDED, limits};
use xmlproof_xml::{Reader, WellFormed, check};

#[track_caller]
fn assert_refused(document: String, limit: &str) {
    let found = check("", document).kept;
    assert!(matches!(&found[..], [only] if only.is(LIMIT_EXCEEDED) && only.message.contains(limit)), "{found:?}");
}

#[test]
fn nesting() {
    let nested = |depth| "<a>".repeat(depth) + &"</a>".repeat(depth);
    assert!(check("", nested(limits::NESTING)).is_valid());
    assert_refused(nested(limits::NESTING + 1), "10000");
    assert_refused(nested(100 * limits::NESTING), "10000");
}

#[test]
fn entity_expansion_in_text_attributes_and_defaults() {
    let laughs = |levels: usize, root: &str| {
        let entities: String =
            (1..=levels).map(|n| format!("<!ENTITY e{n} '{}'>", format!("&e{};", n - 1).repeat(10))).collect();
        format!("<!DOCTYPE a [<!ENTITY e0 '{}'>{entities}<!ENTITY e '&e{levels};'>]>{root}", "x".repeat(900))
    };
    for root in ["<a>&e;</a>", "<a b='&e;'/>"] {
        assert!(check("", laughs(4, root)).is_valid());
        assert_refused(laughs(12, root), "10 MB");
    }
    assert_refused(
        format!("<!DOCTYPE a [<!ATTLIST b c CDATA '{}'>]><a>{}</a>", "x".repeat(100_000), "<b/>".repeat(999)),
        "10 MB",
    );
}

#[test]
fn a_long_chain_of_entities_needs_no_stack() {
    let chain: String = (0..20_000).map(|n| format!("<!ENTITY e{n} '&e{};'>", n + 1)).collect();
    assert!(check("", format!("<!DOCTYPE a [{chain}<!ENTITY e20000 'x'>]><a b='&e0;'>&e0;</a>")).is_valid());
}

#[test]
fn very_many_attributes_and_declarations() {
    let attributes: String = (0..100_000).map(|n| format!(" xmlns:p{n}='u{n}' p{n}:a=''")).collect();
    let found = check("", format!("<r><a{attributes} p7:a=''/></r>")).kept;
    assert!(matches!(&found[..], [only] if only.code == "duplicate-attribute"), "{found:?}");
}

#[test]
fn one_value() {
    let (mut reader, mut handler) = (Reader::new(""), WellFormed::default());
    reader.feed_text("<a><!--", &mut handler);
    let chunk = "x".repeat(100_000);
    for _ in 0..=limits::VALUE_BYTES / chunk.len() {
        reader.feed_text(&chunk, &mut handler);
    }
    assert!(reader.is_done());
    assert!(matches!(&handler.0.kept[..], [only] if only.is(LIMIT_EXCEEDED) && only.message.contains("256 MB")));
}

#[test]
fn errors_beyond_those_kept_are_counted() {
    let found = check("", format!("<r>{}</r>", "<a>&</a>".repeat(3000)));
    assert_eq!((found.kept.len(), found.error_count), (limits::DIAGNOSTICS_KEPT, 3000));
}
