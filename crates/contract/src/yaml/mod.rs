//! YAML as a tree that knows where each key and value is written.
//!
//! Numbers keep their spelling, so nothing is rounded on the way through. The same tree holds what import writes
//! and the free-form parts of a report.

mod json;
mod places;
mod read;
mod write;

use std::borrow::Cow;

use serde::ser::{Serialize, Serializer};
use xmlproof_diagnostics::Span;

pub(crate) use places::{Places, Source};
pub(crate) use read::read;

/// A YAML value and its place. A value that was built rather than read has an empty place.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// The value.
    pub value: Value,
    /// Where it is written. For a mapping or list that is its first key or item, as a whole block marks too much.
    pub span: Span,
}

/// What a [`Node`] holds.
#[derive(Clone, Debug, Default)]
pub enum Value {
    /// `null`, `~` or nothing.
    #[default]
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number, spelled as XML Schema spells decimals and doubles.
    Number(String),
    /// A string.
    Text(Cow<'static, str>),
    /// A string whose `${NAME}` references a test has filled. Whatever writes the node shows it as it was written.
    Expanded {
        /// With its references.
        written: Box<str>,
        /// With their values.
        filled: Box<str>,
    },
    /// A sequence.
    List(Vec<Node>),
    /// A mapping, in the order written. Its keys differ.
    Map(Vec<Entry>),
}

/// One key of a mapping, with its value.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The key.
    pub key: Cow<'static, str>,
    /// Where the key is written.
    pub key_span: Span,
    /// The value.
    pub node: Node,
}

impl Node {
    /// A mapping of `entries`, without those that are null.
    pub(crate) fn map<const N: usize>(entries: [(&'static str, Node); N]) -> Self {
        let mut map = Self::from(Value::Map(Vec::new()));
        entries.into_iter().for_each(|(key, node)| map.set(key, node));
        map
    }

    pub(crate) fn list(items: impl IntoIterator<Item = impl Into<Node>>) -> Self {
        Value::List(items.into_iter().map(Into::into).collect()).into()
    }

    pub(crate) fn number(number: impl ToString) -> Self {
        Value::Number(number.to_string()).into()
    }

    /// Adds an entry to a mapping, unless `node` is null.
    pub(crate) fn set(&mut self, key: &'static str, node: impl Into<Node>) {
        let node = node.into();
        if !node.is_null() {
            self.push(key.into(), node);
        }
    }

    /// Adds an entry to a mapping.
    pub(crate) fn push(&mut self, key: Cow<'static, str>, node: Node) {
        if let Value::Map(entries) = &mut self.value {
            entries.push(Entry { key, key_span: Span::default(), node });
        }
    }

    /// Null in place of an empty list or mapping.
    pub(crate) fn unless_empty(self) -> Self {
        if self.is_scalar() || !self.items().is_empty() || !self.entries().is_empty() { self } else { Self::default() }
    }

    /// The entries of a mapping; none for anything else.
    pub fn entries(&self) -> &[Entry] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    /// The items of a list; none for anything else.
    pub fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// The value of `key` in a mapping.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.node)
    }

    pub(crate) fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.key == key)
    }

    /// A string, a number or a truth value as text.
    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            Value::Expanded { filled, .. } => Some(filled),
            Value::Number(spelling) => Some(spelling),
            Value::Bool(truth) => Some(if *truth { "true" } else { "false" }),
            Value::Null | Value::List(_) | Value::Map(_) => None,
        }
    }

    /// [`Self::as_str`] for a report, which never has the values of variables.
    pub(crate) fn shown(&self) -> &str {
        if let Value::Expanded { written, .. } = &self.value { written } else { self.as_str().unwrap_or_default() }
    }

    /// A truth value. YAML 1.1's `yes`, `no`, `on` and `off` count, as other contract tools read that version.
    pub(crate) fn as_bool(&self) -> Option<bool> {
        match &self.value {
            Value::Bool(truth) => Some(*truth),
            Value::Text(text) if matches!(&**text, "yes" | "Yes" | "YES" | "on" | "On" | "ON") => Some(true),
            Value::Text(text) if matches!(&**text, "no" | "No" | "NO" | "off" | "Off" | "OFF") => Some(false),
            _ => None,
        }
    }

    pub(crate) fn as_f64(&self) -> Option<f64> {
        if let Value::Number(spelling) = &self.value { spelling.parse().ok() } else { None }
    }

    /// A whole number that is not negative. One beyond 64 bits is the largest that fits.
    pub(crate) fn as_count(&self) -> Option<u64> {
        let number = self.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0)?;
        Some(self.as_str()?.parse().unwrap_or(number as u64))
    }

    /// This node and all that are inside it.
    pub(crate) fn descendants(&self) -> impl Iterator<Item = &Node> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.items().iter().chain(node.entries().iter().map(|entry| &entry.node)).rev());
            Some(node)
        })
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub(crate) fn is_text(&self) -> bool {
        matches!(self.value, Value::Text(_) | Value::Expanded { .. })
    }

    pub(crate) fn is_scalar(&self) -> bool {
        !matches!(self.value, Value::List(_) | Value::Map(_))
    }

    /// The text of `key`.
    pub(crate) fn text_of(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    /// The text of `key`, as a report shows it.
    pub(crate) fn shown_of(&self, key: &str) -> Option<&str> {
        self.get(key).filter(|node| node.as_str().is_some()).map(Self::shown)
    }

    /// The items of `key`.
    pub(crate) fn items_of(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], Self::items)
    }
}

impl From<Value> for Node {
    fn from(value: Value) -> Self {
        Self { value, span: Span::default() }
    }
}

impl From<&'static str> for Node {
    fn from(text: &'static str) -> Self {
        Value::Text(text.into()).into()
    }
}

impl From<String> for Node {
    fn from(text: String) -> Self {
        Value::Text(text.into()).into()
    }
}

impl From<bool> for Node {
    fn from(truth: bool) -> Self {
        Value::Bool(truth).into()
    }
}

impl From<u64> for Node {
    fn from(count: u64) -> Self {
        Self::number(count)
    }
}

impl<T: Into<Node>> From<Option<T>> for Node {
    fn from(value: Option<T>) -> Self {
        value.map(Into::into).unwrap_or_default()
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Null => serializer.serialize_none(),
            Value::Bool(truth) => serializer.serialize_bool(*truth),
            Value::Number(spelling) => match (spelling.parse(), self.as_f64()) {
                (Ok(whole), _) => serializer.serialize_i64(whole),
                (_, Some(number)) if number.is_finite() => serializer.serialize_f64(number),
                _ => serializer.serialize_str(spelling),
            },
            Value::Text(_) | Value::Expanded { .. } => serializer.serialize_str(self.shown()),
            Value::List(items) => serializer.collect_seq(items),
            Value::Map(entries) => serializer.collect_map(entries.iter().map(|entry| (&entry.key, &entry.node))),
        }
    }
}
