//! The JavaScript API of the npm package.

mod contract;
mod convert;
mod disk;
mod format;
mod generate;
mod js;
mod output;
mod rows;
mod rules;
mod table;
mod validate;
