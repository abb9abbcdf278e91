//! The regular expressions of XML Schema.

use proptest::prelude::*;
use regex_automata::meta::Regex;
use xmlproof_datatypes::pattern::{Pattern, xpath_hir};
use xmlproof_datatypes::{Datatype, FacetKind, FacetSource, Version};

use crate::{builtin, seeded};

fn pattern(source: &str) -> Pattern {
    Pattern::parse(source, Version::V1_1).unwrap()
}

#[test]
fn the_dialect_is_that_of_xml_schema() {
    for (source, matching, other) in [
        ("^a$", "^a$", "a"),
        ("a|ab", "ab", "abc"),
        ("[A-Z]{3}", "SEK", "SEK\n"),
        (".", "😀", "\r"),
        (r"\w+", "é1$", "a_b"),
        (r"\d", "٣", "a"),
        (r"\s", "\t", "\u{A0}"),
        (r"\i\c*", "é:1-", "1a"),
        ("[a-z-[aeiou-[e]]]+", "bez", "baz"),
        (r"[^\P{Lu}]\p{IsGreek}\p{Zl}", "Éλ\u{2028}", "éλ\u{2028}"),
        ("[+-]|[-a]x", "-x", "+x"),
        ("(a|)b{0}", "", "b"),
        (r"a{0}é\d{2}[a-c]?", "é1٣c", "é1c"),
        ("a{63}b+", &format!("{}bb", "a".repeat(63)), &format!("{}ba", "a".repeat(63))),
    ] {
        assert!(pattern(source).is_match(matching) && !pattern(source).is_match(other), "{source}");
    }
}

#[test]
fn mistakes_are_placed() {
    for (source, culprit) in [
        ("a+?", "+?"),
        ("(?:a)", "(?"),
        (r"a\bc", r"\b"),
        ("a{2,1}", "{2,1}"),
        ("a{,2}", "{,2}"),
        ("x[z-a]", "z-a"),
        ("a[]", "[]"),
        ("a(b", "(b"),
        (r"\p{Foo}", r"\p{Foo}"),
    ] {
        assert_eq!(&source[Pattern::parse(source, Version::V1_1).unwrap_err().range], culprit);
    }
}

#[test]
fn common_slips_are_errors_only_when_strict() {
    for strict in [false, true] {
        let (path, problems) =
            Datatype::restrict(&builtin("string"), &[FacetSource::new(FacetKind::Pattern, r"a\/b")], strict);
        assert_eq!(problems.iter().map(|problem| problem.is_warning).collect::<Vec<_>>(), [!strict]);
        assert!(path.check("a/b", &()).is_ok());
    }
    let slips = |version| Pattern::parse("[a-z-_]", version).unwrap().slips().len();
    assert_eq!([Version::V1_0, Version::V1_1].map(slips), [1, 0]);
}

#[test]
fn large_counts_work_and_absurd_ones_are_refused() {
    let letters = pattern(r"x+\p{L}{0,5000}");
    assert!(
        letters.is_match(&format!("x{}", "é".repeat(5000))) && !letters.is_match(&format!("x{}", "é".repeat(5001)))
    );
    assert!(pattern(".{1,99999999999}").is_match("abc"));
    assert!(!pattern("([a-z]+ ?)+").is_match(&format!("{}!", "a".repeat(100_000))));
    for absurd in ["((a{1000}){1000}){1000}".into(), "(".repeat(100_000)] {
        assert!(Pattern::parse(&absurd, Version::V1_1).unwrap_err().is_limit);
    }
}

#[test]
fn a_pattern_may_tell_hundreds_of_characters_apart() {
    let text: String = ('\u{4E00}'..).take(600).collect();
    assert!(pattern(&text).is_match(&text) && !pattern(&text).is_match(&text.replace('\u{5000}', "\u{5001}")));
}

#[test]
fn portable_patterns_keep_their_meaning_or_say_so() {
    for (source, portable, exact) in [
        ("[A-Z]{2}-x|$", r"^([A-Z]{2}-x|\$)$", true),
        (r"\d+.", r"^\p{Nd}+[^\n\r]$", true),
        ("[a-e-[c]]", "^[a-bd-e]$", true),
        ("(a{1,100}){2,50}", "^(a+){2,50}$", false),
    ] {
        let translated = Pattern::to_portable([&pattern(source)]);
        assert_eq!((translated.text.as_str(), translated.exact), (portable, exact));
    }
}

#[test]
fn xpath_adds_anchors_captures_and_flags() {
    let regex = |source, flags| Regex::builder().build_from_hir(&xpath_hir(source, flags).unwrap()).unwrap();
    assert_eq!(regex("^(a+?) [b-c]$", "imx").find("x\nAaB\ny").map(|found| found.range()), Some(2..5));
    assert_eq!(regex("(a)(?:b)(c)", "").captures_len(), 3);
    assert!(regex("a.b", "q").is_match("a.b") && !regex("a.b", "q").is_match("axb"));
    assert!(xpath_hir(r"(a)\2", "").is_err() && xpath_hir("a", "g").is_err());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn matching_agrees_with_the_portable_pattern(
        source in r"(\(([abé.]|\[\^?a-c(-\[b\])?\]|\\[sd]|\|){1,3}\)([?*+]|\{1,2\})?){1,3}",
        texts in proptest::collection::vec("[abcé1 \r]{0,4}", 20),
    ) {
        let ours = pattern(&source);
        let theirs = Regex::new(&Pattern::to_portable([&ours]).text).unwrap();
        for text in texts {
            prop_assert_eq!(ours.is_match(&text), theirs.is_match(&text), "{:?}", text);
        }
    }
}
