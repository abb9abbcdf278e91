//! The engine as one WebAssembly module.
//!
//! The modules at this level are the JavaScript API of the npm package. `worker` answers the page.

mod contract;
mod convert;
mod disk;
mod format;
mod generate;
mod js;
#[cfg(target_arch = "wasm32")]
mod memory;
mod output;
mod rows;
mod rules;
mod table;
mod validate;
mod worker;
