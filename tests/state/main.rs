//! The page's state, through its public API and without a browser.

mod links;
mod projects;
mod workspace;
