//! Data contracts for XML, in the Open Data Contract Standard (ODCS 3.0 to 3.2).
//!
//! [`import`] makes a contract from an XSD and [`Contract::export`] an XSD from a contract. [`lint`] checks a contract
//! itself, and a [`Test`] checks documents against it in one streaming pass.
//!
//! ```
//! use xmlproof_contract::{Contract, Outcome, Stamp, Test, TestOptions};
//!
//! let yaml = "
//! apiVersion: v3.2.0
//! kind: DataContract
//! id: orders
//! version: 1.0.0
//! schema:
//! - name: order
//!   properties:
//!   - { name: quantity, logicalType: integer, logicalTypeOptions: { minimum: 1 } }
//! ";
//! let contract = Contract::read("orders.odcs.yaml", yaml).unwrap();
//! let options = TestOptions { brings_documents: true, ..TestOptions::default() };
//! let mut test = Test::new(&contract, &options, Stamp::now());
//! test.run_over(&[("order.xml", "<order><quantity>0</quantity></order>".into())]);
//! let report = test.finish(Stamp::now());
//! assert_eq!(report.result(), Outcome::Failed);
//! assert_eq!(report.checks[1].offenders[0].to_string(), "order.xml:1:18: `0`");
//! ```

mod checks;
pub mod codes;
mod export;
mod import;
mod lint;
mod model;
mod pattern;
mod records;
mod report;
mod run;
mod sql;
mod table;
mod xml_out;
mod yaml;

pub use export::Exported;
pub use import::{Example, ImportOptions, Imported, Importer, Loss, import, root_names};
pub use lint::{Breach, Lint, Version, lint, lint_with};
pub use model::{Contract, DIMENSIONS};
pub use report::{Category, Check, Log, Note, Offender, Outcome, Report, Stamp, shorten};
pub use run::{Document, Input, Preview, Step, Test, TestOptions};
pub use sql::{SqlAnswer, SqlAnswers, SqlJob};
pub use table::{Survey, Table, TableCell, TableDocument, TableFormat, TableOptions, TableWriter, to_table};
pub use yaml::{Entry, Node, Value};
