//! Writes well-formed XML, element by element.

use crate::append::{move_text, push_line_break, push_short};
use crate::escape::{Unwritable, check_writable, escape_attribute, escape_text};
use crate::scan::is_plain_text;

/// The XML declaration of a document in UTF-8.
pub const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;

/// Builds a document in a buffer, which the caller may drain as it grows.
///
/// Names are written as given. Once an element has text, nothing more in it is indented.
///
/// ```
/// let mut writer = xmlproof_xml::Writer::indented(2);
/// writer.start("order");
/// writer.attribute("id", "7")?;
/// writer.start("note");
/// writer.text("salt & stone")?;
/// assert_eq!(writer.finish(), "<order id=\"7\">\n  <note>salt &amp; stone</note>\n</order>\n");
/// # Ok::<(), xmlproof_xml::Unwritable>(())
/// ```
#[derive(Debug, Default)]
pub struct Writer {
    output: String,
    indent: Option<usize>,
    /// The names of the open elements, end to end, and where each starts.
    names: String,
    name_starts: Vec<usize>,
    /// The depth of the outermost open element in which added white space would be content.
    inline_depth: Option<usize>,
    is_in_start_tag: bool,
    has_begun: bool,
}

impl Writer {
    /// A writer that adds no white space.
    pub fn compact() -> Self {
        Self::default()
    }

    /// A writer that puts each element on its own line, `spaces` further in than its parent.
    pub fn indented(spaces: usize) -> Self {
        Self { indent: Some(spaces), ..Self::default() }
    }

    /// Writes the XML declaration, which must come first.
    pub fn declaration(&mut self) {
        self.begin_node();
        self.output.push_str(DECLARATION);
    }

    /// Opens an element.
    pub fn start(&mut self, name: &str) {
        self.begin_node();
        self.output.push('<');
        push_short(&mut self.output, name);
        self.name_starts.push(self.names.len());
        push_short(&mut self.names, name);
        self.is_in_start_tag = true;
    }

    /// Writes a whole element that has only text. After an error nothing of it is written.
    pub fn leaf(&mut self, name: &str, text: &str) -> Result<(), Unwritable> {
        if text.is_empty() || !is_plain_text(text.as_bytes()) {
            return self.unusual_leaf(name, text);
        }
        self.begin_node();
        let output = &mut self.output;
        output.push('<');
        push_short(output, name);
        output.push('>');
        push_short(output, text);
        output.push_str("</");
        push_short(output, name);
        output.push('>');
        Ok(())
    }

    #[inline(never)]
    fn unusual_leaf(&mut self, name: &str, text: &str) -> Result<(), Unwritable> {
        check_writable(text)?;
        self.start(name);
        self.text(text)?;
        self.end();
        Ok(())
    }

    /// Adds an attribute or a namespace declaration to the element just opened.
    pub fn attribute(&mut self, name: &str, value: &str) -> Result<(), Unwritable> {
        debug_assert!(self.is_in_start_tag, "attributes come before content");
        check_writable(value)?;
        self.output.push(' ');
        self.output.push_str(name);
        self.output.push_str("=\"");
        escape_attribute(&mut self.output, value);
        self.output.push('"');
        Ok(())
    }

    /// Adds text to the open element.
    pub fn text(&mut self, text: &str) -> Result<(), Unwritable> {
        if text.is_empty() {
            return Ok(());
        }
        let is_plain = is_plain_text(text.as_bytes());
        if !is_plain {
            check_writable(text)?;
        }
        self.keep_inline();
        self.close_start_tag();
        if is_plain {
            push_short(&mut self.output, text);
        } else {
            escape_text(&mut self.output, text);
        }
        Ok(())
    }

    /// Adds a comment. Hyphens that would end it early are set apart by a space.
    pub fn comment(&mut self, text: &str) -> Result<(), Unwritable> {
        check_writable(text)?;
        self.begin_node();
        self.output.extend(["<!-- ", &text.replace("--", "- -").replace("--", "- -"), " -->"]);
        Ok(())
    }

    /// Adds no white space inside the open element from here on, as mixed content needs.
    #[inline]
    pub fn keep_inline(&mut self) {
        self.inline_depth.get_or_insert(self.depth());
    }

    /// Closes the open element, as `<a/>` if it is empty.
    pub fn end(&mut self) {
        let Some(name_start) = self.name_starts.pop() else { return };
        if std::mem::take(&mut self.is_in_start_tag) {
            self.output.push_str("/>");
        } else {
            self.break_line();
            self.output.push_str("</");
            push_short(&mut self.output, &self.names[name_start..]);
            self.output.push('>');
        }
        self.names.truncate(name_start);
        self.inline_depth.take_if(|depth| *depth > self.name_starts.len());
    }

    /// How many elements are open.
    #[inline]
    pub fn depth(&self) -> usize {
        self.name_starts.len()
    }

    /// What has been written since the buffer was last cleared.
    pub fn buffer(&self) -> &str {
        &self.output
    }

    /// Forgets what has been written, once the caller has passed it on.
    pub fn clear_buffer(&mut self) {
        self.output.clear();
    }

    /// A writer with an empty buffer that goes on from where this one is.
    pub fn continuation(&self) -> Self {
        Self { output: String::new(), names: self.names.clone(), name_starts: self.name_starts.clone(), ..*self }
    }

    /// Moves the buffer's text to the end of `output`, without a copy if that is empty.
    pub fn move_buffer(&mut self, output: &mut String) {
        move_text(output, &mut self.output);
    }

    /// Closes every open element and returns the buffer. Indented output ends with a line end.
    pub fn finish(mut self) -> String {
        while self.depth() > 0 {
            self.end();
        }
        self.break_line();
        self.output
    }

    #[inline(always)]
    fn begin_node(&mut self) {
        self.close_start_tag();
        if std::mem::replace(&mut self.has_begun, true) {
            self.break_line();
        }
    }

    #[inline(always)]
    fn close_start_tag(&mut self) {
        if std::mem::take(&mut self.is_in_start_tag) {
            self.output.push('>');
        }
    }

    #[inline(always)]
    fn break_line(&mut self) {
        if let (Some(indent), None) = (self.indent, self.inline_depth) {
            push_line_break(&mut self.output, indent * self.name_starts.len());
        }
    }
}
