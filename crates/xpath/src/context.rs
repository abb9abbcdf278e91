//! What the place of an expression in its schema gives to it (XSD 1.1 Structures, 3.13.6.2).

use std::sync::Arc;

use xmlproof_datatypes::Datatype;

/// The names that an expression may use.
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

    /// A type that the schema defines. XSD 1.1 itself puts only the built-in types in scope.
    fn schema_type(&self, _namespace: &str, _local: &str) -> Option<SchemaType> {
        None
    }
}

/// A type that a schema defines.
#[derive(Clone, Debug)]
pub struct SchemaType {
    /// Its values, if it is a simple type.
    pub datatype: Option<Arc<Datatype>>,
    /// The number that [`Tree::annotate`](crate::Tree::annotate) is given for it, then those of the types derived
    /// from it.
    pub ids: Vec<u32>,
}
