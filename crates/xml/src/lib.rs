//! Reads, writes and formats XML.
//!
//! A [`Reader`] takes a document in chunks and pushes events with exact ranges to a [`Handler`]. It checks every
//! well-formedness rule of XML 1.0 with namespaces, goes on after a mistake, and never opens an external entity.
//!
//! ```
//! use xmlproof_diagnostics::Diagnostic;
//! use xmlproof_xml::{Context, EndTag, Handler, StartTag, Text};
//!
//! #[derive(Default)]
//! struct Paths(Vec<String>);
//!
//! impl Handler for Paths {
//!     fn start(&mut self, _: &StartTag, context: &Context) {
//!         self.0.push(context.path());
//!     }
//!     fn end(&mut self, _: &EndTag, _: &Context) {}
//!     fn text(&mut self, _: &Text, _: &Context) {}
//!     fn error(&mut self, diagnostic: Diagnostic) {
//!         panic!("{diagnostic}");
//!     }
//! }
//!
//! let mut paths = Paths::default();
//! xmlproof_xml::read("order.xml", "<order><id>7</id></order>", &mut paths);
//! assert_eq!(paths.0, ["/order", "/order/id"]);
//! ```

mod ahead;
mod append;
mod chars;
pub mod codes;
mod context;
mod dtd;
mod encoding;
mod escape;
mod event;
mod format;
mod handler;
mod name_key;
mod namespaces;
mod open;
mod other_formats;
mod parser;
mod reader;
mod scan;
mod source;
mod syntax;
mod unread;
mod writer;

pub use ahead::{Ahead, Rest};
pub use append::{move_text, push_line_break, push_short};
pub use chars::{
    FURTHER_NAME_CHARS, NAME_START_CHARS, is_blank, is_char, is_name, is_name_char, is_name_start_char, is_ncname,
    is_nmtoken, is_qname, is_space, split_qname,
};
pub use context::{Context, OpenElement};
pub use escape::{Unwritable, check_writable, escape_attribute, escape_text};
pub use event::{Attribute, EndTag, Markup, Name, StartTag, Text};
pub use format::{ContentGuide, FormatOptions, Formatter, Layout, Vocabulary, format};
pub use handler::{Handler, WellFormed};
pub use name_key::NameKey;
pub use namespaces::{Binding, XML_NAMESPACE, XMLNS_NAMESPACE};
pub use parser::TagReader;
pub use reader::{Reader, check, read};
pub use source::{Source, Transcoder, decode};
pub use unread::{Literal, Unread};
pub use writer::{DECLARATION, Writer};
