//! XPath 2.0 for XML Schema 1.1: assertions, the assertion facet and type alternatives.
//!
//! An [`Expression`] is compiled once, and evaluated over a [`Tree`] of typed nodes, a simple value, or both.
//! Decimals are exact. Nothing here reads a file or a clock, and every evaluation has a budget.
//!
//! ```
//! use xmlproof_datatypes::DateTime;
//! use xmlproof_xpath::{Content, Expression, StaticContext, Tree};
//!
//! struct NoPrefixes;
//! impl StaticContext for NoPrefixes {
//!     fn namespace(&self, _: &str) -> Option<&str> { None }
//!     fn has_value(&self) -> bool { true }
//! }
//!
//! let mut tree = Tree::default();
//! let order = tree.start_element("", "order");
//! tree.attribute("", "lines", "0", None);
//! tree.end_element(Content::Empty, false);
//!
//! let now = DateTime::from_unix_seconds(1_800_000_000).unwrap();
//! let expression = Expression::compile("@lines = count(line)", &NoPrefixes).unwrap();
//! assert_eq!(expression.holds(Some((&tree, order)), None, now), Ok(true));
//! ```

mod arithmetic;
mod atom;
mod axes;
mod cast;
mod compare;
mod context;
mod error;
mod evaluate;
mod expression;
mod functions;
mod named_paths;
mod parse;
mod sequence_type;
mod syntax;
mod tree;

pub use context::StaticContext;
pub use error::{CompileError, DynamicError};
pub use expression::{Expression, Operand};
pub use named_paths::PathStep;
pub use tree::{Content, NodeId, Tree};
