//! The page's state, through its public API and without a browser.

mod bytes;
mod links;
mod named;
mod projects;
mod rules;
mod saving;
mod schemas;
mod workspace;
