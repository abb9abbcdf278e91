//! The four tabs. Only the open one is mounted, so only its jobs run and it has the page's one verdict.

mod contract;
mod convert;
mod rows;
mod validate;

pub use contract::ContractTab;
pub use convert::ConvertTab;
pub use rows::RowsTab;
pub use validate::ValidateTab;
