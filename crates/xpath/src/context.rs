//! What the place of an expression in its schema gives to it (XSD 1.1 Structures, 3.13.6.2).

/// The names that an expression may use. Its types are only the built-in ones.
pub trait StaticContext {
    /// The namespace that `prefix` is bound to. It is never asked for the empty prefix, or for `xml`.
    fn namespace(&self, prefix: &str) -> Option<&str>;

    /// The namespace of element and type names without a prefix (`xpathDefaultNamespace`), or the empty string.
    fn default_element_namespace(&self) -> &str {
        ""
    }

    /// Whether `$value` is in scope, as it is in assertions but not in type alternatives.
    fn has_value(&self) -> bool;

    /// What `static-base-uri()` gives: the schema document's location.
    fn base_uri(&self) -> Option<&str> {
        None
    }
}
