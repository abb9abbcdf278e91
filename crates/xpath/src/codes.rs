//! The kinds of problem that a query reports.

xmlproof_diagnostics::codes! {
    QUERY_FAILED = "query-failed" (prevents_check): "A query has a mistake or raised an error. Its `rule` is XPath's code, such as `XPTY0004`.",
}
