//! The two ways an expression fails: when it is compiled, and when it is evaluated.

use std::fmt;
use std::ops::Range;

/// A mistake in the text of an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompileError {
    /// XPath's name for the mistake, such as `XPST0017`.
    pub code: &'static str,
    /// One plain sentence, in lower case and without a full stop.
    pub message: String,
    /// The bytes of the expression that are at fault.
    pub range: Range<usize>,
    /// What was probably meant: a replacement for `range`.
    pub suggestion: Option<String>,
}

impl CompileError {
    pub(crate) fn new(code: &'static str, message: String, range: Range<usize>) -> Box<Self> {
        Box::new(Self { code, message, range, suggestion: None })
    }

    pub(crate) fn syntax(message: String, range: Range<usize>) -> Box<Self> {
        Self::new("XPST0003", message, range)
    }

    pub(crate) fn suggesting(mut self: Box<Self>, suggestion: Option<String>) -> Box<Self> {
        self.suggestion = suggestion;
        self
    }

    /// Whether the expression is past a stated limit, rather than wrong.
    pub fn is_limit(&self) -> bool {
        self.code == LIMIT
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for CompileError {}

/// Why an evaluation has no result. XSD counts that as false, unless [`Self::is_limit`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DynamicError {
    /// XPath's name for the failure, such as `FOAR0001`.
    pub code: &'static str,
    /// One plain sentence, in lower case and without a full stop.
    pub message: String,
}

/// The code that XPath 3.0 gives to "an implementation-dependent limit has been exceeded".
pub(crate) const LIMIT: &str = "XPDY0130";

/// The result of evaluating. The error is boxed to keep the usual path small.
pub type XPathResult<T> = Result<T, Box<DynamicError>>;

impl DynamicError {
    /// A failure with XPath's or XSLT's `code`.
    #[cold]
    pub fn new(code: &'static str, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { code, message: message.into() })
    }

    /// A failure at a stated limit, or at something unsupported.
    pub fn limit(message: impl Into<String>) -> Box<Self> {
        Self::new(LIMIT, message)
    }

    pub(crate) fn wrong_type(message: impl Into<String>) -> Box<Self> {
        Self::new("XPTY0004", message)
    }

    /// Whether the evaluation was given up, at a stated limit or at something unsupported, so that nothing is known of its result.
    pub fn is_limit(&self) -> bool {
        self.code == LIMIT
    }
}

impl fmt::Display for DynamicError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for DynamicError {}
