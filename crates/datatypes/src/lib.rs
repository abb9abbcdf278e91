//! The simple types of XML Schema 1.0 and 1.1 (Part 2, Datatypes).

#![allow(dead_code)]

mod builtin;
mod value;

pub use builtin::{Builtin, Version};
pub use value::{Atomic, Data, DateKind, DateTime, Decimal, Duration, QName, Rounding, Value};
