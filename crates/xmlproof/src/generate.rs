//! Sample documents from a schema, and a schema from documents.
