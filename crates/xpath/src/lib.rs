//! XPath 3.1, and the tree that it runs on: one engine for XSD assertions, Schematron rules and queries.
//!
//! - An [`Expression`] is an XSD 1.1 test, in XPath 2.0 over typed nodes.
//! - A [`Query`] is one expression over a document.
//! - [`embed`] is for a language whose many expressions share variables and functions.
//!
//! Decimals are exact. Nothing here reads a file, and every evaluation has a budget.
//!
//! ```
//! let query = xmlproof_xpath::Query::new("sum(//@price ! xs:decimal(.))");
//! let answers = query.run("order.xml", "<order><line price='1.10'/><line price='2.20'/></order>").unwrap();
//! assert_eq!(answers[0].text, "3.3");
//! ```

mod arithmetic;
mod cast;
pub mod codes;
mod compare;
mod context;
mod error;
mod evaluate;
mod explain;
mod expression;
mod functions;
mod named_paths;
mod optimize;
mod parse;
mod pattern;
mod program;
mod query;
mod sequence_type;
mod stack;
mod syntax;
mod tree;
mod value;

pub use context::{Dialect, StaticContext};
pub use error::{CompileError, DynamicError};
pub use explain::Operand;
pub use expression::Expression;
pub use functions::function_names;
pub use named_paths::PathStep;
pub use query::{Answer, Query};
pub use stack::set_stack_probe;
pub use tree::{Content, Node, NodeId, NodeKind, Tree, too_large};

/// What a language such as Schematron needs to hold XPath expressions.
pub mod embed {
    pub use crate::context::HostFunction;
    pub use crate::error::XPathResult;
    pub use crate::evaluate::{Evaluator, Focus, Host, Store};
    pub use crate::explain::Explanation;
    pub use crate::functions::{DecimalFormat, Segment, format_number, is_supported, version_1_string};
    pub use crate::pattern::Pattern;
    pub use crate::program::{Compiled, Frame, Program};
    pub use crate::sequence_type::SequenceType;
    pub use crate::tree::Ranks;
    pub use crate::value::{Array, Atom, Closure, Item, Map, Sequence};
}

/// The present moment in UTC, for `current-dateTime()`.
pub fn now() -> xmlproof_datatypes::DateTime {
    let seconds = web_time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    xmlproof_datatypes::DateTime::from_unix_seconds(seconds as i64).unwrap_or(evaluate::EPOCH)
}

/// The namespace of the built-in types.
pub const SCHEMA_NAMESPACE: &str = "http://www.w3.org/2001/XMLSchema";
/// The namespace of the functions that are written without a prefix.
pub const FUNCTION_NAMESPACE: &str = "http://www.w3.org/2005/xpath-functions";
/// The prefixes that a query has without declaring them.
pub const STANDARD_PREFIXES: [(&str, &str); 6] = [
    ("xs", SCHEMA_NAMESPACE),
    ("xsi", "http://www.w3.org/2001/XMLSchema-instance"),
    ("fn", FUNCTION_NAMESPACE),
    ("map", "http://www.w3.org/2005/xpath-functions/map"),
    ("array", "http://www.w3.org/2005/xpath-functions/array"),
    ("math", "http://www.w3.org/2005/xpath-functions/math"),
];
