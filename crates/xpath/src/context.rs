//! What the place of an expression gives to it: its version of XPath, and the names that it may use.

/// A version of XPath.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// XPath 1.0's conversions, with the syntax and functions of 3.1.
    Version1,
    /// XPath 2.0 as XSD 1.1 has it (Structures, 3.13.6.2).
    Assertion,
    /// XPath 3.1.
    Version3,
}

/// A function that the [`Host`](crate::embed::Host) runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HostFunction {
    /// The host's number for it.
    pub id: u32,
    /// Whether its result depends on which tree the context node is in.
    pub reads_root: bool,
    /// Whether equal arguments can give different results in one document.
    pub is_volatile: bool,
}

/// The names that an expression may use. Its types are only the built-in ones.
pub trait StaticContext {
    /// The namespace that `prefix` is bound to. It is never asked for the empty prefix, or for `xml`.
    fn namespace(&self, prefix: &str) -> Option<&str>;

    /// The namespace of element and type names without a prefix (`xpathDefaultNamespace`), or the empty string.
    fn default_element_namespace(&self) -> &str {
        ""
    }

    /// Whether `$value` is in scope, as it is in assertions but not in type alternatives.
    fn has_value(&self) -> bool {
        false
    }

    /// The version of XPath.
    fn dialect(&self) -> Dialect {
        Dialect::Assertion
    }

    /// Every prefix with its namespace, for casting computed text to `xs:QName`.
    fn prefixes(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    /// The host's number for a variable.
    fn global(&self, _namespace: &str, _local: &str) -> Option<u32> {
        None
    }

    /// The local names of the host's variables, to suggest one.
    fn global_names(&self) -> Vec<&str> {
        Vec::new()
    }

    /// A function of the host's. It hides a built-in one.
    fn function(&self, _namespace: &str, _local: &str, _arity: usize) -> Option<HostFunction> {
        None
    }

    /// Whether XSLT's `current()` may be called.
    fn has_current(&self) -> bool {
        false
    }

    /// What `static-base-uri()` gives: the schema document's location.
    fn base_uri(&self) -> Option<&str> {
        None
    }
}
