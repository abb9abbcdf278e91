//! Data contracts: import from and export to XSD, lint and test.

pub use xmlproof_contract::{
    Breach, Category, Check, Contract, DIMENSIONS, Document, Entry, Example, Exported, ImportOptions, Imported,
    Importer, Input, Lint, Log, Loss, Node, Note, Offender, Outcome, Preview, Report, SqlAnswer, SqlAnswers, SqlJob,
    Stamp, Step, Test, TestOptions, Value, Version, codes, import, lint, lint_with, root_names, shorten,
};
