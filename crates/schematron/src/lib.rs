//! ISO Schematron (ISO/IEC 19757-3:2020), and the XSLT that rule sets embed.
//!
//! A [`RuleSet`] is compiled once from the `.sch` files as they are published, and can then [`check`] any number of
//! documents on any thread. Files come from a [`Resolver`]; nothing here opens one.
//!
//! ```
//! use xmlproof_schematron::{CheckOptions, RuleSet, check};
//! use xmlproof_xsd::Files;
//!
//! let files = Files::from_iter([(
//!     "order.sch",
//!     r#"<schema xmlns="http://purl.oclc.org/dsdl/schematron" queryBinding="xslt2">
//!          <pattern><rule context="order">
//!            <assert id="total" test="total = sum(line)">The total is the sum of the lines.</assert>
//!          </rule></pattern>
//!        </schema>"#,
//! )]);
//! let rules = RuleSet::compile("order.sch", &files, None).rules.unwrap();
//! let order = "<order><line>2</line><line>3</line><total>6</total></order>";
//! let outcome = check(&[&rules], "order.xml", &order.into(), &files, &CheckOptions::default());
//! assert_eq!(outcome.diagnostics.kept[0].to_string(), "order.xml:1:43: The total is the sum of the lines.");
//! ```

mod check;
pub mod codes;
mod compile;
mod documents;
mod model;
mod site;
mod xslt;

pub use check::{CheckOptions, Outcome, check};
pub use compile::Compilation;
pub use model::{KnownNames, RuleSet};
pub use xmlproof_xpath::too_large;
#[cfg(doc)]
use xmlproof_xsd::Resolver;
