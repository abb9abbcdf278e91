//! Checks documents against a schema, or for syntax alone.
