//! The simple types of XML Schema 1.0 and 1.1 (Part 2, Datatypes): their values, facets and patterns.
//!
//! A [`Datatype`] is built once and shared. [`Datatype::check`] then decides in place whether a text is valid, and
//! [`Datatype::explain`] words a [`Violation`] only if somebody will read it.
//!
//! ```
//! use xmlproof_datatypes::{Builtin, Datatype, FacetKind, FacetSource, Version};
//!
//! let decimal = Datatype::builtin(Builtin::Decimal, Version::V1_0);
//! let (price, problems) = Datatype::restrict(&decimal, &[FacetSource::new(FacetKind::FractionDigits, "2")], true);
//! assert!(problems.is_empty() && price.check(" 12.50 ", &()).is_ok());
//!
//! let violation = price.check("12,50", &()).unwrap_err();
//! let explanation = price.explain(&violation, "12,50", "<price>");
//! assert_eq!(explanation.message, "`12,50` is not a valid xs:decimal for <price>");
//! assert_eq!(explanation.replacement.as_deref(), Some("12.50"));
//! ```

mod builtin;
mod check;
pub mod codes;
mod datatype;
mod example;
mod explain;
mod facet;
mod lexical;
pub mod pattern;
mod repair;
mod restrict;
mod scope;
mod uri;
mod value;
mod whitespace;

pub use builtin::{Builtin, Version};
pub use check::Violation;
pub use datatype::{Datatype, Variety};
pub use explain::Explanation;
pub use facet::{Bound, Enumeration, ExplicitTimezone, Facet, FacetKind, FacetProblem, FacetSource, Facets, Literal};
pub use scope::Scope;
pub use value::{Atomic, Data, DateKind, DateTime, Decimal, Duration, QName, Rounding, Value};
pub use whitespace::{Whitespace, words};
