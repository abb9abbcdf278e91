//! The kinds of problem that routing reports, besides those in a row's XML or JSON.

xmlproof_diagnostics::codes! {
    FIELD_MISSING = "field-missing": "A row has no text in the selected field.",
    FIELD_AMBIGUOUS = "field-ambiguous": "A row or a CSV header has the selected field twice.",
    FIELD_UNKNOWN = "field-unknown": "No row has the selected field.",
    FIELD_ENCODED = "field-encoded": "The selected field holds XML in base64, or with backslash escapes.",
    ITEMS_UNCHECKED = "items-unchecked": "The selected field is in one item of an array, and other items hold XML too.",
    ROWS_UNKNOWN = "rows-unknown": "The JSON has no array at the path given for the rows, or several arrays could be the rows.",
    ROW_ENCODING = "row-encoding": "A row's bytes are not text in the encoding of the input.",
    CSV_SYNTAX = "csv-syntax": "A CSV row has an unclosed quote, a quote escaped with a backslash, or more cells than the header.",
    ARRAY_SYNTAX = "array-syntax": "An array of rows is never closed.",
}
