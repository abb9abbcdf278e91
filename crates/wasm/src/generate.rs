//! The JavaScript API for sample documents and inferred schemas.
