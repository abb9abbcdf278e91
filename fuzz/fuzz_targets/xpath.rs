//! An expression compiles or is refused, and evaluates to a result or an error.

#![no_main]

use xmlproof_datatypes::{Builtin, Datatype, DateTime, Version};
use xmlproof_xpath::{Content, Expression, StaticContext, Tree};

struct Assertion;

impl StaticContext for Assertion {
    fn namespace(&self, prefix: &str) -> Option<&str> {
        (prefix == "xs").then_some(xmlproof_xsd::components::XSD_NAMESPACE)
    }

    fn has_value(&self) -> bool {
        true
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(expression) = Expression::compile(text, &Assertion) else { return };
    let mut tree = Tree::default();
    let root = tree.start_element("", "a");
    tree.attribute("", "n", "2", None);
    tree.start_element("", "b");
    tree.end_element(Content::Empty, false);
    tree.end_element(Content::Empty, false);
    let value = Datatype::builtin(Builtin::Decimal, Version::V1_1).parse("1.5", &()).unwrap();
    let now = DateTime::from_unix_seconds(0).unwrap();
    if expression.holds(Some((&tree, root)), Some(&value), now) == Ok(false) {
        expression.explain(Some((&tree, root)), Some(&value), now);
    }
});
