//! The JavaScript API for compiling schemas and validating documents.
