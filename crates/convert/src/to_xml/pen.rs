//! Writes JSON keys and values as XML names and text, so that the result is always well-formed.
//!
//! What to write is decided elsewhere: by fixed rules in `plain`, or by a schema in `guided`.

use std::borrow::Cow;

use hashbrown::HashSet;
use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Diagnostic, Diagnostics, Severity, limits};
use xmlproof_json::{LoneSurrogate, MAX_INDENT, MAX_INDENTED_DEPTH, Member, Source, Value};
use xmlproof_xml::{Unwritable, Writer, check_writable};

use super::gaps::Gaps;
use super::namespaces::Namespaces;
use crate::Refusal;
use crate::codes::{KEY_ESCAPED, UNWRITABLE_CHARACTER, UNWRITABLE_MEMBER};
use crate::names::{self, XSI_NAMESPACE};

const MARKS_OF_AN_ITEM: usize = 40;

/// An XML document in the making. It outlives the pieces of JSON that are written into it.
pub struct Draft {
    pub writer: Writer,
    pub namespaces: Namespaces,
    /// The depth from which no white space is added.
    inline_depth: usize,
    scratch: String,
}

impl Draft {
    pub fn new(indent: usize) -> Self {
        let mut writer = Writer::indented(indent.min(MAX_INDENT));
        writer.declaration();
        let inline_depth = if indent == 0 { 1 } else { MAX_INDENTED_DEPTH };
        Self { writer, namespaces: Namespaces::new(), inline_depth, scratch: String::new() }
    }

    /// A draft without text that goes on from where this one is.
    pub fn continuation(&self) -> Self {
        Self {
            writer: self.writer.continuation(),
            namespaces: self.namespaces.clone(),
            scratch: String::new(),
            ..*self
        }
    }
}

/// What has gone wrong so far, over all pieces and documents.
#[derive(Clone, Default)]
pub struct Findings {
    pub diagnostics: Diagnostics,
    escaped_keys: HashSet<String>,
}

/// Writes one piece of JSON into a [`Draft`].
pub struct DraftWriter<'a> {
    pub draft: &'a mut Draft,
    pub findings: &'a mut Findings,
    pub source: &'a Source<'a>,
    /// If wanted: which key or value each stretch of the writer's buffer came from, by where the stretch starts.
    pub marks: Option<Vec<(usize, Value<'a>)>>,
    /// Where the items that an outline lacks are to go. It has none unless an outline is being written.
    pub gaps: Gaps<'a>,
}

impl<'a> DraftWriter<'a> {
    pub fn new(draft: &'a mut Draft, findings: &'a mut Findings, source: &'a Source<'a>, keeps_marks: bool) -> Self {
        Self {
            draft,
            findings,
            source,
            marks: keeps_marks.then(|| Vec::with_capacity(MARKS_OF_AN_ITEM)),
            gaps: Gaps::default(),
        }
    }

    /// Says that what is written next comes from `origin`.
    #[inline]
    pub fn mark(&mut self, origin: Value<'a>) {
        if let Some(marks) = &mut self.marks {
            marks.push((self.draft.writer.buffer().len(), origin));
        }
    }

    /// Takes an `@xmlns` member as a declaration on the element that starts next.
    pub fn declare(&mut self, member: Member<'a>) -> Result<(), Refusal> {
        let (key, depth) = (member.key.text(), self.draft.writer.depth() + 1);
        let prefix = key.strip_prefix("@xmlns:").unwrap_or_default();
        let uri = scalar(self.source, member.value, &mut self.draft.scratch)?;
        check_writable(uri).map_err(|error| unwritable(self.source, member.value, error))?;
        if let Some(objection) = self.draft.namespaces.objection(prefix, uri, depth) {
            let message = |path: &str| format!("{path} cannot declare a namespace: {objection}");
            return Err(self.source.error(UNWRITABLE_MEMBER, member.key, message).into());
        }
        self.draft.namespaces.bind_given(prefix, uri, depth);
        Ok(())
    }

    /// `text` as an element or attribute name. It keeps a prefix only if that is declared. `key` is where it is from.
    #[inline]
    pub fn name<'t>(&mut self, text: &'t str, key: Option<Value>) -> Cow<'t, str> {
        if names::is_ordinary(text) { text.into() } else { self.unusual_name(text, key) }
    }

    fn unusual_name<'t>(&mut self, text: &'t str, key: Option<Value>) -> Cow<'t, str> {
        let Cow::Owned(escaped) = names::escape(text) else { return text.into() };
        let prefixed = text.split_once(':').filter(|(prefix, local)| !prefix.is_empty() && !local.is_empty());
        let name = match prefixed {
            Some((prefix, local)) if self.draft.namespaces.uri(prefix).is_some() => match names::escape(local) {
                Cow::Borrowed(_) => return text.into(),
                Cow::Owned(local) => format!("{prefix}:{local}"),
            },
            _ => escaped,
        };
        let warned = &mut self.findings.escaped_keys;
        if let Some(key) = key.filter(|_| warned.len() < limits::DIAGNOSTICS_KEPT && !warned.contains(text)) {
            warned.insert(text.into());
            let message =
                |_: &str| format!("the key {} is written {} to make it an XML name", quote(text), quote(&name));
            let help = prefixed.filter(|_| xmlproof_xml::is_qname(text) && !name.contains(':'));
            let help = help.map(|(prefix, _)| format!("to keep the prefix, declare it with \"@xmlns:{prefix}\""));
            let warning =
                Diagnostic { severity: Severity::Warning, help, ..self.source.error(KEY_ESCAPED, key, message) };
            self.findings.diagnostics.push(warning);
        }
        name.into()
    }

    /// Opens an element, with the declarations made for it.
    #[inline]
    pub fn start(&mut self, name: &str) {
        self.draft.writer.start(name);
        if self.draft.writer.depth() == self.draft.inline_depth {
            self.draft.writer.keep_inline();
        }
        self.write_declarations();
    }

    #[inline]
    fn write_declarations(&mut self) {
        for binding in self.draft.namespaces.take_unwritten() {
            // Every URI was checked when it was declared, or was read from a schema.
            let _ = self.draft.writer.attribute(&binding.attribute(), &binding.uri);
        }
    }

    /// Closes the open element.
    #[inline]
    pub fn end(&mut self) {
        self.draft.namespaces.leave(self.draft.writer.depth());
        self.draft.writer.end();
    }

    /// A prefix for `uri`. If there is none, `wish` is declared on the element that has just started.
    pub fn prefix(&mut self, uri: &str, wish: &str) -> String {
        let prefix = self.draft.namespaces.require(uri, || wish, self.draft.writer.depth());
        self.write_declarations();
        prefix
    }

    /// Marks the element that has just started as nil.
    pub fn nil(&mut self) {
        let name = self.prefix(XSI_NAMESPACE, "xsi") + ":nil";
        self.own_attribute(&name, "true");
    }

    /// Adds an attribute whose value is not the user's, and so is known to be writable.
    pub fn own_attribute(&mut self, name: &str, value: &str) {
        let _ = self.draft.writer.attribute(name, value);
    }

    /// [`Self::attribute`] with another spelling of `value`.
    pub fn attribute_spelled(&mut self, name: &str, value: Value<'a>, spelling: &str) -> Result<(), Refusal> {
        self.mark(value);
        self.draft.writer.attribute(name, spelling).map_err(|error| unwritable(self.source, value, error))
    }

    /// [`Self::text`] with another spelling of `value`.
    pub fn text_spelled(&mut self, value: Value<'a>, spelling: &str) -> Result<(), Refusal> {
        self.mark(value);
        self.draft.writer.text(spelling).map_err(|error| unwritable(self.source, value, error))
    }

    /// Adds the attribute `name` to the element that has just started.
    pub fn attribute(&mut self, name: &str, value: Value<'a>) -> Result<(), Refusal> {
        self.mark(value);
        let text = scalar(self.source, value, &mut self.draft.scratch)?;
        self.draft.writer.attribute(name, text).map_err(|error| unwritable(self.source, value, error))
    }

    /// Writes a whole element whose text is the scalar `value`. Its `name` must need no escape and no declaration.
    #[inline(always)]
    pub fn leaf(&mut self, name: &str, value: Value<'a>) -> Result<(), Refusal> {
        let text = scalar(self.source, value, &mut self.draft.scratch)?;
        self.draft.writer.leaf(name, text).map_err(|error| unwritable(self.source, value, error))
    }

    /// [`Self::leaf`] with the mark of its value.
    #[inline(always)]
    pub fn marked_leaf(&mut self, name: &str, value: Value<'a>) -> Result<(), Refusal> {
        let before = self.draft.writer.buffer().len();
        self.leaf(name, value)?;
        let written = &self.draft.writer.buffer().as_bytes()[before..];
        // As with `start` and `text`, the value's stretch begins where the name in the start tag ends.
        let name_start = before + written.iter().position(|&byte| byte != b'>' && byte > b' ').unwrap_or(0) + 1;
        self.marks.iter_mut().for_each(|marks| marks.push((name_start + name.len(), value)));
        Ok(())
    }

    /// Adds text to the open element.
    #[inline]
    pub fn text(&mut self, value: Value<'a>) -> Result<(), Refusal> {
        self.mark(value);
        let text = scalar(self.source, value, &mut self.draft.scratch)?;
        self.draft.writer.text(text).map_err(|error| unwritable(self.source, value, error))
    }
}

/// The text of a string, number, boolean or null.
#[inline(always)]
pub fn scalar<'t>(source: &Source, value: Value<'t>, scratch: &'t mut String) -> Result<&'t str, Refusal> {
    if !value.is_scalar() {
        return Err(no_text(source, value));
    }
    value.text_in(scratch).map_err(|error| half_a_character(source, value, error))
}

#[cold]
fn no_text(source: &Source, value: Value) -> Refusal {
    let message = |path: &str| format!("{path} is {}, but only text can stand here", value.kind().noun());
    source.error(UNWRITABLE_MEMBER, value, message).into()
}

#[cold]
fn half_a_character(source: &Source, value: Value, LoneSurrogate(unit): LoneSurrogate) -> Refusal {
    let message = |path: &str| format!("{path} holds \\u{unit:04x}, which is only half of a character");
    source.error(UNWRITABLE_CHARACTER, value, message).into()
}

#[cold]
fn unwritable(source: &Source, value: Value, Unwritable { character, .. }: Unwritable) -> Refusal {
    let message = |path: &str| format!("{path} holds U+{:04X}, a character that XML cannot hold", u32::from(character));
    source.error(UNWRITABLE_CHARACTER, value, message).with_help("remove it, or encode the value in base64").into()
}
