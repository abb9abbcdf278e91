//! Mistakes in an expression name their place, and what was probably meant.

use proptest::prelude::*;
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

const FRAGMENTS: &str = "( ) [ ] , / // @ $value . .. * - + = lt | is to div idiv mod and line price @n 1 0 2.5 1e308 'é' \
    '' cast instance of as xs:int xs:date ? text() preceding:: namespace:: following:: substring( sum( max( round( \
    replace( tokenize( deep-equal( base-uri( remove( (: :) current-date() xs:dayTimeDuration('P1D')";

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gives_a_result_or_an_error_inside_it(
        fragments in prop::collection::vec(prop::sample::select(FRAGMENTS.split(' ').collect::<Vec<_>>()), 0..6)
    ) {
        let text = fragments.join(" ");
        let closed = format!("{text}{}", ")".repeat(text.matches('(').count().saturating_sub(text.matches(')').count())));
        match compile(&closed) {
            Err(error) => prop_assert!(closed.get(error.range).is_some()),
            Ok(_) => prop_assert!(!outcome(&closed).starts_with("XPST")),
        }
    }
}
