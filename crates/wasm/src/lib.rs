//! The engine as one WebAssembly module.
//!
//! `api` is the JavaScript API of the npm package, and `worker` answers the page. With the feature `starter`, the module
//! has only what the page needs for its first verdict.

#[cfg(not(feature = "starter"))]
mod api;
mod clock;
#[cfg(target_arch = "wasm32")]
mod memory;
#[cfg(not(feature = "starter"))]
mod stack;
mod worker;
