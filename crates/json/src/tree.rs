//! A parsed JSON value: a flat list of its parts in the order written, each with its range in the text.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use crate::string::{self, LoneSurrogate};

/// A longer path keeps its two ends.
const LONGEST_PATH: usize = 32;

/// The six kinds of JSON value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `null`
    Null,
    /// `true` or `false`
    Boolean,
    /// `1.50`
    Number,
    /// `"text"`
    String,
    /// `[…]`
    Array,
    /// `{…}`
    Object,
}

impl Kind {
    /// Its name in a sentence: "an array".
    pub fn noun(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Boolean => "a boolean",
            Self::Number => "a number",
            Self::String => "a string",
            Self::Array => "an array",
            Self::Object => "an object",
        }
    }
}

/// A value, or the key before one. The limit on one value keeps offsets within 32 bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueEntry {
    pub kind: Kind,
    pub is_escaped: bool,
    pub start: u32,
    pub end: u32,
    /// The index past this node and all inside it.
    pub next: u32,
}

/// One parsed value.
#[derive(Clone, Copy, Debug)]
pub struct Tree<'a> {
    pub(crate) text: &'a str,
    pub(crate) nodes: &'a [ValueEntry],
    /// Where `text` starts in its source.
    pub(crate) start: usize,
    /// If it is an item of a streamed array: the steps of the path to that array, and its index there.
    pub(crate) item: Option<(&'a str, u64)>,
}

impl Tree<'_> {
    /// The outermost value.
    pub fn root(&self) -> Value<'_> {
        Value { tree: self, index: 0 }
    }

    /// The value or key that starts at this index in the text.
    pub fn value_at(&self, start: usize) -> Value<'_> {
        Value { tree: self, index: self.nodes.partition_point(|node| self.start + (node.start as usize) < start) }
    }
}

/// A value or a key in a [`Tree`].
#[derive(Clone, Copy, Debug)]
pub struct Value<'a> {
    tree: &'a Tree<'a>,
    index: usize,
}

/// A member of an object.
#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    /// Its key, which is a string.
    pub key: Value<'a>,
    /// Its value.
    pub value: Value<'a>,
}

impl<'a> Value<'a> {
    #[inline(always)]
    fn node(self) -> &'a ValueEntry {
        &self.tree.nodes[self.index]
    }

    /// What kind of value it is.
    #[inline(always)]
    pub fn kind(self) -> Kind {
        self.node().kind
    }

    /// Whether it is neither an array nor an object.
    #[inline(always)]
    pub fn is_scalar(self) -> bool {
        !matches!(self.kind(), Kind::Array | Kind::Object)
    }

    /// Its bytes in the text.
    pub fn indices(self) -> Range<usize> {
        self.tree.start + self.node().start as usize..self.tree.start + self.node().end as usize
    }

    /// Exactly as it is written.
    #[inline(always)]
    pub fn spelling(self) -> &'a str {
        &self.tree.text[self.node().start as usize..self.node().end as usize]
    }

    /// The characters of a string; nothing for null; the spelling of anything else. Escapes are undone in `scratch`.
    #[inline(always)]
    pub fn text_in<'b>(self, scratch: &'b mut String) -> Result<&'b str, LoneSurrogate>
    where
        'a: 'b,
    {
        if !self.node().is_escaped {
            return Ok(self.unquoted());
        }
        scratch.clear();
        string::unescape(self.unquoted(), scratch)?;
        Ok(scratch)
    }

    /// Like [`Self::text_in`], for keys and messages. A string that is no Unicode text keeps its escapes.
    #[inline(always)]
    pub fn text(self) -> Cow<'a, str> {
        if self.node().is_escaped { self.unescaped() } else { self.unquoted().into() }
    }

    fn unescaped(self) -> Cow<'a, str> {
        let mut text = String::new();
        string::unescape(self.unquoted(), &mut text).map_or(self.unquoted().into(), |()| text.into())
    }

    /// The first byte of a key as written, which tells most keys from `@` and `#` ones at little cost.
    #[inline(always)]
    pub fn initial(self) -> u8 {
        self.tree.text.as_bytes()[self.node().start as usize + 1]
    }

    /// As it is written, less the quotes of a string. Null has no text.
    #[inline(always)]
    pub fn unquoted(self) -> &'a str {
        let ValueEntry { kind, start, end, .. } = *self.node();
        match kind {
            Kind::String => &self.tree.text[start as usize + 1..end as usize - 1],
            Kind::Null => "",
            _ => self.spelling(),
        }
    }

    /// The items of an array. Other values have none.
    #[inline(always)]
    pub fn items(self) -> Items<'a> {
        self.inside(Kind::Array)
    }

    /// The members of an object, in the order written. Other values have none.
    #[inline(always)]
    pub fn members(self) -> Members<'a> {
        Members(self.inside(Kind::Object))
    }

    /// The member of an object that has just one.
    pub fn only_member(self) -> Option<Member<'a>> {
        let mut members = self.members();
        members.next().filter(|_| members.next().is_none())
    }

    /// The values of the members named `key`. JSON allows more than one.
    pub fn values_of(self, key: &str) -> impl Iterator<Item = Value<'a>> {
        self.members().filter(move |member| member.key.text() == key).map(|member| member.value)
    }

    #[inline(always)]
    fn inside(self, kind: Kind) -> Items<'a> {
        let end = if self.kind() == kind { self.node().next as usize } else { 0 };
        Items { next: Value { index: self.index + 1, ..self }, end }
    }

    /// The way to it from the root, as in `$.orders[1]["first name"]`. A key has the path of its value.
    pub fn path(self) -> String {
        let mut steps: Vec<String> = self.tree.item.iter().map(|(array, item)| format!("{array}[{item}]")).collect();
        let holds_self = |value: &Value| self.index < value.node().next as usize;
        let mut outer = self.tree.root();
        while outer.index < self.index {
            if let Some(member) = outer.members().find(|member| holds_self(&member.value)) {
                steps.push(key_step(&member.key.text()));
                outer = member.value;
            } else if let Some((number, item)) = outer.items().enumerate().find(|(_, item)| holds_self(item)) {
                steps.push(format!("[{number}]"));
                outer = item;
            }
        }
        if steps.len() > LONGEST_PATH {
            steps.splice(LONGEST_PATH / 2..steps.len() - LONGEST_PATH / 2, ["…".into()]);
        }
        format!("${}", steps.concat())
    }
}

fn key_step(key: &str) -> String {
    const LONGEST_KEY: usize = 80;
    let kept = &key[..key.floor_char_boundary(LONGEST_KEY)];
    let is_plain = |character: char| character.is_alphanumeric() || character == '_';
    let mut step = String::new();
    if kept == key && key.starts_with(|first: char| !first.is_numeric()) && key.chars().all(is_plain) {
        let _ = write!(step, ".{key}");
    } else {
        step.push('[');
        string::push_quoted(&mut step, kept);
        step.push_str(if kept == key { "]" } else { "…]" });
    }
    step
}

/// The items of an array.
#[derive(Clone, Debug)]
pub struct Items<'a> {
    next: Value<'a>,
    end: usize,
}

impl<'a> Iterator for Items<'a> {
    type Item = Value<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Value<'a>> {
        let item = Some(self.next).filter(|item| item.index < self.end)?;
        self.next.index = item.node().next as usize;
        Some(item)
    }
}

/// The members of an object.
#[derive(Clone, Debug)]
pub struct Members<'a>(Items<'a>);

impl<'a> Iterator for Members<'a> {
    type Item = Member<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Member<'a>> {
        Some(Member { key: self.0.next()?, value: self.0.next()? })
    }
}
