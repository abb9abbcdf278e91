//! One file: its text as editors count it, and what else it takes to give its bytes back.

use std::ops::{Deref, Range};
use std::rc::Rc;

use web_sys::Blob;
use xmlproof_protocol::Kind;

const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// Shared text that is compared by address first, because most comparisons find it unchanged.
#[derive(Clone, Debug, Default)]
pub struct Text(Rc<str>);

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<T: Into<Rc<str>>> From<T> for Text {
    fn from(text: T) -> Self {
        Self(text.into())
    }
}

/// What a file holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// Text with LF line ends, as editors count it.
    Text(Text),
    /// Bytes that are no text in their encoding. They cannot be edited.
    Bytes(Rc<[u8]>),
    /// A file on the user's disk that is too large to edit. Workers stream it, and it is neither saved nor shared.
    Blob(Blob),
}

/// How a text differs from the file that it came from.
#[derive(Clone, Debug, Default, PartialEq)]
struct Form {
    has_mark: bool,
    /// Whether a new line ends with CRLF.
    crlf: bool,
    /// The text with each line's own end, where they are not all the usual one.
    mixed: Option<Text>,
    /// A file that was not UTF-8: its text as it came, and its bytes. They count whenever the text is that again.
    original: Option<(Text, Rc<[u8]>)>,
}

/// A file of the workspace.
#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// What it is for.
    pub kind: Kind,
    /// What it holds.
    pub content: Content,
    form: Form,
}

impl File {
    /// A file that holds `saved`, whatever its line ends, and with or without a byte order mark.
    pub fn new(kind: Kind, saved: &str) -> Self {
        let has_mark = saved.starts_with(BYTE_ORDER_MARK);
        let saved = saved.strip_prefix(BYTE_ORDER_MARK).unwrap_or(saved);
        if !saved.contains('\r') {
            return Self { kind, content: Content::Text(saved.into()), form: Form { has_mark, ..Form::default() } };
        }
        let text = saved.replace("\r\n", "\n").replace('\r', "\n");
        let crlf = lines(saved).next().is_some_and(|(_, end)| end == "\r\n");
        let mixed = lines(saved).any(|(_, end)| !matches!(end, "" | "\r\n")).then(|| saved.into());
        Self { kind, content: Content::Text(text.into()), form: Form { has_mark, crlf, mixed, original: None } }
    }

    /// A file that cannot be edited.
    pub fn opaque(kind: Kind, content: Content) -> Self {
        Self { kind, content, form: Form::default() }
    }

    /// A file that was read as `text`, if it is text, from `bytes`, if they are anything but that text in UTF-8.
    pub fn decoded(kind: Kind, text: Option<&str>, bytes: Option<Rc<[u8]>>) -> Option<Self> {
        let Some(text) = text else { return Some(Self::opaque(kind, Content::Bytes(bytes?))) };
        let mut file = Self::new(kind, text);
        file.form.original = file.text().cloned().zip(bytes);
        Some(file)
    }

    /// The same file in another part.
    pub fn with_kind(&self, kind: Kind) -> Self {
        Self { kind, ..self.clone() }
    }

    /// The file after an edit. The lines that the edit left alone keep their ends.
    pub fn with_text(&self, text: Text) -> Self {
        let mixed = self.form.mixed.as_ref().map(|before| with_ends_of(before, &text, self.line_end()).into());
        Self { kind: self.kind, content: Content::Text(text), form: Form { mixed, ..self.form.clone() } }
    }

    /// Its text, if it can be edited.
    pub fn text(&self) -> Option<&Text> {
        match &self.content {
            Content::Text(text) => Some(text),
            Content::Bytes(_) | Content::Blob(_) => None,
        }
    }

    /// Whether it is read from the user's disk, and so is neither saved nor shared.
    pub fn is_streamed(&self) -> bool {
        matches!(self.content, Content::Blob(_))
    }

    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        match &self.content {
            Content::Text(text) => text.len() as u64,
            Content::Bytes(bytes) => bytes.len() as u64,
            Content::Blob(blob) => blob.size() as u64,
        }
    }

    /// Its bytes, unless it is streamed. Those of an edited text are UTF-8, and declare no other encoding.
    pub fn bytes(&self) -> Option<Rc<[u8]>> {
        self.foreign_bytes().cloned().or_else(|| {
            let mut saved = self.saved_text()?;
            if let Some(label) =
                declared_encoding(&saved).filter(|label| !saved[label.clone()].eq_ignore_ascii_case("UTF-8"))
            {
                saved.replace_range(label, "UTF-8");
            }
            Some(saved.into_bytes().into())
        })
    }

    /// Whether its bytes are anything but its text.
    pub fn differs_from_text(&self) -> bool {
        self.text().is_some() && self.form != Form::default()
    }

    /// Its text with the byte order mark and the line ends that it came with.
    pub(super) fn saved_text(&self) -> Option<String> {
        let (text, mut saved) = (self.text()?, String::from_iter(self.form.has_mark.then_some(BYTE_ORDER_MARK)));
        match &self.form.mixed {
            Some(mixed) => saved += mixed,
            None if self.form.crlf => saved += &text.replace('\n', "\r\n"),
            None => saved += text,
        }
        Some(saved)
    }

    /// Its bytes, if they cannot be made from [`Self::saved_text`].
    pub(super) fn foreign_bytes(&self) -> Option<&Rc<[u8]>> {
        match (&self.content, &self.form.original) {
            (Content::Bytes(bytes), _) => Some(bytes),
            (Content::Text(text), Some((original, bytes))) if text == original => Some(bytes),
            _ => None,
        }
    }

    fn line_end(&self) -> &'static str {
        if self.form.crlf { "\r\n" } else { "\n" }
    }
}

/// Each line of `text` with its end, which is empty for the last.
fn lines(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let (line, after) = rest.map(|rest| rest.split_at(rest.find(['\r', '\n']).unwrap_or(rest.len())))?;
        let (end, after) = after.split_at(if after.starts_with("\r\n") { 2 } else { after.len().min(1) });
        rest = (!end.is_empty()).then_some(after);
        Some((line, end))
    })
}

/// `text` with the line ends of `before` around the place where the two differ, and with `usual` ones in it.
fn with_ends_of(before: &str, text: &str, usual: &str) -> String {
    let (old, new): (Vec<_>, Vec<_>) = (lines(before).collect(), text.split('\n').collect());
    let is_same = |&((old, _), new): &(&(&str, &str), &&str)| old == new;
    let head = old.iter().zip(&new).take_while(is_same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_same).count();
    let mut saved = String::with_capacity(before.len());
    for (index, line) in new.iter().enumerate() {
        let from_end = new.len() - index;
        // The end of the last line that changed is still the one that it had.
        let kept =
            if index < head { Some(index) } else { old.len().checked_sub(from_end).filter(|_| from_end <= tail + 1) };
        let end = kept.map(|index| old[index].1).filter(|end| !end.is_empty()).unwrap_or(usual);
        // A lone CR and an LF after it would read as one line end.
        let end = if line.is_empty() && saved.ends_with('\r') && end == "\n" { "\r" } else { end };
        saved.extend([*line, if from_end > 1 { end } else { "" }]);
    }
    saved
}

/// Where the XML declaration of `text` names an encoding.
fn declared_encoding(text: &str) -> Option<Range<usize>> {
    let after_name = text.trim_start_matches(BYTE_ORDER_MARK).strip_prefix("<?xml")?;
    let (declaration, _) = text.split_once("?>").filter(|_| after_name.starts_with([' ', '\t', '\r', '\n']))?;
    let (_, rest) = declaration.split_once("encoding")?.1.split_once(['"', '\''])?;
    let start = declaration.len() - rest.len();
    Some(start..start + rest.find(['"', '\''])?)
}
