use crate::support::{findings, judge, test, with_properties};

#[track_caller]
fn matches(pattern: &str, good: &[&str], bad: &[&str]) {
    judge(&format!("logicalType: string, logicalTypeOptions: {{pattern: '{pattern}'}}"), good, "field_regex", bad);
}

#[test]
fn a_pattern_matches_anywhere_unless_it_is_anchored() {
    matches("b+", &["abc"], &["ac"]);
    matches("^a|c$", &["ab", "bc"], &["cba"]);
}

#[test]
fn shorthand_classes_know_only_ascii_as_in_re2() {
    matches(r"^\d\w\s\S$", &["1_ é"], &["١a b", "1é b"]);
    matches(r"^[\d-x]+$", &["1-x"], &["a"]);
    matches(r"\bid\b", &["an id", "éid"], &["grid"]);
}

#[test]
fn characters_that_are_special_only_in_other_dialects_are_plain() {
    matches(r"^[[a&&~~]+$", &["[a&amp;~"], &["b"]);
    matches(r"^a{b}\<\Q.*\E$", &["a{b}&lt;.*"], &["a{b}&lt;xx"]);
    matches("^[]+]?[[:alpha:]]$", &["]a", "+a", "a"], &["1"]);
}

#[test]
fn unicode_classes_and_case_folding_work() {
    matches(r"^\p{Lu}\p{Greek}$", &["Éλ"], &["éλ", "Ea"]);
    matches("(?i)^é$", &["É"], &["e"]);
}

#[test]
fn a_huge_pattern_is_refused_and_names_the_limit() {
    let report = test(
        &with_properties(r"{name: v, logicalType: string, logicalTypeOptions: {pattern: '(\pL{999}){999}'}}"),
        "<r v=''/>",
    );
    assert_eq!(findings(&report), ["error field_regex v"]);
    assert!(report.checks[1].reason.as_ref().unwrap().contains("past the limit"));
}
