//! What a value may depend on outside its own text.

use crate::Value;

/// The surroundings of a value. `()` has no prefixes, and accepts every notation and assertion.
pub trait Scope {
    /// The namespace bound to `prefix`, or the default namespace for the empty prefix. `xml` is never asked for.
    fn namespace(&self, _prefix: &str) -> Option<&str> {
        None
    }

    /// Whether the schema declares this notation. `namespace` is empty for none.
    fn has_notation(&self, _namespace: &str, _local: &str) -> bool {
        true
    }

    /// Whether the assertion facet that was given with this origin holds for `value`.
    fn assertion_holds(&self, _origin: u32, _value: &Value) -> bool {
        true
    }
}

impl Scope for () {}
