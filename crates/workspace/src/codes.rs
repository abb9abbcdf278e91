//! The reasons for which a document has no schema to be checked against.

xmlproof_diagnostics::codes! {
    NO_SCHEMA = "no-schema" (prevents_check): "No schema was given, named by the document or found for its root.",
    AMBIGUOUS_SCHEMA = "ambiguous-schema" (prevents_check): "Several different schemas at hand declare the document's root, and none was chosen.",
    UNUSABLE_HINT = "unusable-hint" (prevents_check): "An `xsi:schemaLocation` or `<?xml-model?>` names a URL, a missing file or a file that is no schema. An error if it is the root's only schema.",
    INVALID_CATALOG = "invalid-catalog" (prevents_check): "A file given as a catalog is no OASIS XML catalog, or an entry in it cannot be used.",
    INVALID_PROJECT_FILE = "invalid-project-file" (prevents_check): "`xmlproof.toml` has a mistake.",
}
