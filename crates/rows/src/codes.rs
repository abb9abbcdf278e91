//! The kinds of problem that routing reports, besides those in a row's XML or JSON.

xmlproof_diagnostics::codes! {
    FIELD_MISSING = "field-missing": "A row has no text in the selected field.",
    FIELD_AMBIGUOUS = "field-ambiguous": "A row or a CSV header has the selected field twice.",
    FIELD_UNKNOWN = "field-unknown": "No row has the selected field.",
    ROW_ENCODING = "row-encoding": "A row's bytes are not text in the encoding of the input.",
    CSV_SYNTAX = "csv-syntax": "A CSV row has an unclosed quote, or more cells than the header.",
    ARRAY_SYNTAX = "array-syntax": "An array of rows is never closed.",
}
