//! The kinds of problem that making a sample or inferring a schema can have.

xmlproof_diagnostics::codes! {
    NO_SAMPLE = "no-sample": "No valid document could be made from the schema.",
    NAMESPACE_NOT_INFERRED = "namespace-not-inferred": "One schema file describes one namespace, and the documents use more.",
}
