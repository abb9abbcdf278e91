//! What a failed assertion can say for itself.

use xmlproof_datatypes::Builtin;

use crate::fixture::{compile, now, order, value};

fn explain(text: &str) -> Vec<String> {
    let ((tree, order), expression) = (order(), compile(text).unwrap());
    let operands = expression.explain(Some((&tree, order)), None, now());
    operands.iter().map(|operand| format!("{} is {}", operand.source, operand.values.join("|"))).collect()
}

#[test]
fn both_sides_of_a_false_comparison_are_given() {
    assert_eq!(explain("@count  lt count( line ) (: why :)"), ["@count is 3", "count( line ) is 3"]);
}

#[test]
fn the_false_part_is_found_and_literals_are_left_out() {
    assert_eq!(explain("@id = 'o1' and (if (note) then line/@n = (7, -8) else true())"), ["line/@n is 1|2|3"]);
    assert_eq!(explain("every $line in line satisfies $line/price lt 10"), ["$line/price is 12"]);
}

#[test]
fn what_holds_needs_no_explanation() {
    assert!(explain("@count = 3").is_empty());
}

#[test]
fn a_facet_has_a_value_but_no_context_item() {
    let holds = |text| compile(text).unwrap().holds(None, Some(&value(Builtin::NmTokens, "a b")), now());
    assert_eq!(holds("count($value) = 2 and $value[. = 'b']"), Ok(true));
    for needs_focus in [". = 'a'", "position() = 1", "last() = 1", "string-length() = 3", "a"] {
        assert_eq!(holds(needs_focus).unwrap_err().code, "XPDY0002");
    }
}
