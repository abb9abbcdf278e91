//! Writes XML from the text of a contract, which may hold characters that XML cannot.

use std::borrow::Cow;

use xmlproof_xml::{Writer, is_char};

/// An indented document in which each character that XML cannot hold becomes U+FFFD.
pub(crate) struct XmlOut(Writer);

impl XmlOut {
    pub fn new() -> Self {
        let mut writer = Writer::indented(2);
        writer.declaration();
        Self(writer)
    }

    /// Opens an element with those of `attributes` that have a value.
    pub fn start(&mut self, name: &str, attributes: &[(&str, Option<&str>)]) {
        self.0.start(name);
        for (name, value) in attributes.iter().filter_map(|(name, value)| Some((name, (*value)?))) {
            self.0.attribute(name, &writable(value)).expect("only writable characters are left");
        }
    }

    pub fn end(&mut self) {
        self.0.end();
    }

    /// Writes a whole element without children.
    pub fn leaf(&mut self, name: &str, attributes: &[(&str, Option<&str>)], text: &str) {
        self.start(name, attributes);
        if !text.is_empty() {
            self.0.text(&writable(text)).expect("only writable characters are left");
        }
        self.end();
    }

    pub fn finish(self) -> String {
        self.0.finish()
    }
}

fn writable(text: &str) -> Cow<'_, str> {
    if text.chars().all(is_char) {
        text.into()
    } else {
        text.replace(|character| !is_char(character), "\u{FFFD}").into()
    }
}
