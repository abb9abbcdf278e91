//! The kinds of problem that reading JSON reports.

xmlproof_diagnostics::codes! {
    JSON_SYNTAX = "json-syntax": "The text is not JSON.",
    JSON_ENCODING = "json-encoding": "The JSON is neither UTF-8 nor UTF-16 with a byte order mark.",
}
