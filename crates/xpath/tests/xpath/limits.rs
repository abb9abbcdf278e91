//! Expressions and documents that are deep, long or endless.

use xmlproof_diagnostics::limits;
use xmlproof_xpath::{Content, Tree};

use crate::fixture::{compile, now, outcome};

#[test]
fn nesting_is_limited() {
    let nested = |depth| format!("{}1{}", "-abs(".repeat(depth), ")".repeat(depth));
    assert_eq!(outcome(&nested(limits::XPATH_NESTING - 1)), "-1");
    assert!(compile(&nested(limits::XPATH_NESTING)).unwrap_err().is_limit());
    assert!(compile(&"(".repeat(100_000)).unwrap_err().is_limit());
    assert!(compile(&format!("for {}$a in 1 return 1", "$a in 1, ".repeat(1000))).unwrap_err().is_limit());
}

#[test]
fn long_chains_do_not_nest() {
    let chain = |link: &str, last| outcome(&format!("{}{last}", link.repeat(20_000)));
    assert_eq!(chain("1 + ", "1"), "20001");
    assert_eq!(chain("0 or ", "1"), "true");
    assert_eq!(chain("if (0) then 0 else ", "7"), "7");
    assert_eq!(chain("./", "@id"), "o1");
    assert_eq!(chain("- ", "1"), "1");
}

#[test]
fn endless_work_is_given_up_with_its_own_error() {
    let doubling = |step: &str| format!("for $a in 22222222{} return $a", format!(", $a in {step}").repeat(50));
    for text in [
        "count(1 to 1000000000000)".into(),
        "(1 to 1000000000000) castable as xs:int".into(),
        doubling("concat($a, $a)"),
        doubling("$a * $a"),
        "string-join(for $n in 1 to 20000 return '', string-join(for $n in 1 to 20000 return 'long', ''))".into(),
    ] {
        assert!(compile(&text).unwrap().holds(None, None, now()).unwrap_err().is_limit(), "{text}");
    }
    assert_eq!(outcome("$value = 1 to 1000000000000"), "true");
}

#[test]
fn what_is_not_supported_is_given_up_rather_than_false() {
    for text in [
        "compare('a', 'b', 'http://www.w3.org/2013/collation/UCA') = -1",
        "'1234567890123456789-01-01' castable as xs:date",
        "exists(xs:gYear('1234567890123456789'))",
        "exists(xs:date('999999999999999999-12-31') + xs:dayTimeDuration('P1D'))",
    ] {
        assert!(compile(text).unwrap().holds(None, None, now()).unwrap_err().is_limit(), "{text}");
    }
}

#[test]
fn deep_documents_are_walked_without_recursion() {
    let mut tree = Tree::new();
    let elements: Vec<_> = (0..limits::NESTING).map(|_| tree.start_element("", "a")).collect();
    tree.text("core");
    elements.iter().for_each(|_| tree.end_element(Content::Mixed, false));
    let expression = compile("deep-equal(., .) and . = 'core' and count(.//text()/ancestor::a) = count(.//a) + 1");
    assert_eq!(expression.unwrap().holds(Some((&tree, elements[0])), None, now()), Ok(true));
}

#[test]
fn usual_checks_of_many_siblings_stay_within_the_budget() {
    let mut tree = Tree::new();
    let list = tree.start_element("", "list");
    for number in 0..50_000 {
        tree.start_element("", "a");
        tree.text(&format!("{number:05}"));
        tree.end_element(Content::Untyped, false);
    }
    tree.end_element(Content::ElementOnly, false);
    let sorted_and_unique = "count(distinct-values(a)) = count(a) and not(a[. ge following-sibling::a[1]])";
    assert_eq!(compile(sorted_and_unique).unwrap().holds(Some((&tree, list)), None, now()), Ok(true));
}
