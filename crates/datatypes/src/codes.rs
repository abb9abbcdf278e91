//! The kinds of problem that values and facets can have.

xmlproof_diagnostics::codes! {
    INVALID_VALUE = "invalid-value": "A value is not written as its type requires, such as `2026-02-30` for a date.",
    VALUE_NOT_ALLOWED = "value-not-allowed": "A value is not one of those that its type lists.",
    PATTERN_MISMATCH = "pattern-mismatch": "A value does not match its type's pattern.",
    VALUE_OUT_OF_RANGE = "value-out-of-range": "A value is below its type's minimum or above its maximum.",
    WRONG_LENGTH = "wrong-length": "A value has too few or too many characters, bytes or list items.",
    TOO_MANY_DIGITS = "too-many-digits": "A number has more digits, or more decimal places, than its type allows.",
    WRONG_TIMEZONE = "wrong-timezone": "A date or time lacks a required timezone, or has a prohibited one.",
    VALUE_FAILS_ASSERTION = "value-fails-assertion": "A value fails an assertion of its simple type.",
    INVALID_FACET = "invalid-facet": "A facet has a wrong value, does not suit its type, or contradicts another.",
    INVALID_PATTERN = "invalid-pattern": "A pattern is not a regular expression of XML Schema.",
    SUSPICIOUS_PATTERN = "suspicious-pattern": "A pattern is valid, but probably does not mean what was intended.",
}
