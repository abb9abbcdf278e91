//! The xmlproof page.
//!
//! [`state`] is plain Rust and knows no browser. [`engine`] talks to the workers. [`hooks`] own time and effects, and
//! [`components`] and [`tabs`] draw. The engine itself is not linked, so the page paints at once and never waits for it.

mod app;
pub mod assist;
pub mod browser;
pub mod components;
pub mod engine;
pub mod hooks;
mod shell;
pub mod state;
pub mod tabs;

pub use app::App;
