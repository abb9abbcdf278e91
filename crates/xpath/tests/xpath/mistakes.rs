//! Mistakes in an expression name their place, and what was probably meant.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::fixture::{compile, outcome};

fn check(text: &str, at_fault: &str, message: &str, suggestion: Option<&str>) {
    let error = compile(text).unwrap_err();
    assert_eq!((&text[error.range], &*error.message, error.suggestion.as_deref()), (at_fault, message, suggestion));
}

#[test]
fn unknown_names_offer_a_near_miss() {
    check("'é' = fn:uppercase(a)", "fn:uppercase", "there is no function `fn:uppercase`", Some("fn:upper-case"));
    check("$valeu > 1", "valeu", "there is no variable `valeu`", Some("value"));
    check("a cast as xs:datetime", "xs:datetime", "there is no built-in type `xs:datetime`", Some("xs:dateTime"));
    check("a castable as double", "double", "there is no built-in type `double`", Some("xs:double"));
    check("date(a)", "date", "there is no function `date`", Some("xs:date"));
    check("xsd:int(a)", "xsd", "the prefix `xsd` is not declared", Some("xs"));
    check("decendant::a", "decendant", "there is no axis `decendant`", Some("descendant"));
}

#[test]
fn calls_have_their_number_of_arguments() {
    check("count(a, b)", "count", "`count` takes 1 argument, not 2", None);
    check("substring(a)", "substring", "`substring` takes 2 to 3 arguments, not 1", None);
    check("concat(a)", "concat", "`concat` takes at least 2 arguments, not 1", None);
}

#[test]
fn syntax_errors_say_what_was_expected() {
    check("a AND b", "AND", "expected an operator or the end of the expression, but found `AND`", Some("and"));
    check("if (a) then b", "", "expected `else`, but found the end of the expression", None);
    check("a == 1", "=", "expected a value or a path, but found `=`", None);
    check("a && b", "&", "`&` has no meaning in XPath 2.0", None);
    check("a = 'b", "'b", "this string is never closed", None);
}

const CASES: [&str; 4] = [
    include_str!("cases/operators.txt"),
    include_str!("cases/paths.txt"),
    include_str!("cases/types.txt"),
    include_str!("cases/functions.txt"),
];

const EXTREMES: [&str; 14] = [
    "()",
    "''",
    "'😀'",
    "0",
    "-1",
    "1e308",
    "(0e0 div 0)",
    "(-1e0 div 0)",
    "99999999999999999999999999999999999999999",
    "namespace::*[1]",
    "note/text()[1]",
    "@id",
    "xs:date('-999999999999999999-01-01+14:00')",
    "xs:dayTimeDuration('P99999999999999999999999999999999999999D')",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// Puts an extreme value in place of an operand of some case, or of any of its characters.
    #[test]
    fn any_text_gives_a_result_or_an_error_inside_it(case: Index, place: Index, extreme: Index, at_operand: bool) {
        let cases: Vec<_> = CASES.iter().flat_map(|cases| cases.lines()).filter_map(|line| line.split_once(" =>")).collect();
        let (text, _) = *case.get(&cases);
        let mut pieces: Vec<_> = text.split_inclusive(|last| !at_operand || "(), ".contains(last)).collect();
        let place = place.index(pieces.len());
        let delimiter = &pieces[place][pieces[place].trim_end_matches(['(', ')', ',', ' ']).len()..];
        let replacement = format!("{}{delimiter}", extreme.get(&EXTREMES));
        pieces[place] = &replacement;
        let text = pieces.concat();
        match compile(&text) {
            Err(error) => prop_assert!(text.get(error.range).is_some()),
            Ok(_) => prop_assert!(!outcome(&text).starts_with("XPST")),
        }
    }
}
