//! The grammar of each kind of token, with its mistakes and the best guess at what was meant.
//!
//! Nothing here changes the parser's state or calls the handler, so a token that the end of a window cuts short can
//! simply be read again.

pub mod cursor;
pub mod declaration;
pub mod markup;
pub mod problem;
pub mod reference;
pub mod tag;
pub mod text;
