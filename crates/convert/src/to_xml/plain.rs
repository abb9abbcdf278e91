//! JSON to XML by fixed rules: members become elements in the order written, and array items become `<value>`.

use std::borrow::Cow;

use hashbrown::HashSet;
use smallvec::SmallVec;
use xmlproof_diagnostics::Setting;
use xmlproof_diagnostics::wording::count;
use xmlproof_json::{Items, Kind, Member, Members, Value};

use super::gaps::ItemRules;
use super::pen::DraftWriter;
use crate::codes::{RAGGED_ARRAY, UNWRITABLE_MEMBER};
use crate::names::{ITEM, Role, XSI_NAMESPACE, is_ordinary};
use crate::{Arrays, Null, Refusal, ToXmlOptions};

/// The rules, and what they remember from one item of a streamed array to the next.
#[derive(Clone)]
pub struct Plain {
    arrays: Arrays,
    null: Null,
    allow_ragged: bool,
    root: Option<String>,
    /// For each run of directly nested arrays that is open: the length of the first inner array at each level.
    lengths: Vec<usize>,
}

/// How the further items of an array in an outline are written.
pub struct PlainItems {
    rules: Plain,
    name: String,
    level: usize,
}

impl PlainItems {
    pub fn write<'a>(&mut self, pen: &mut DraftWriter<'a>, item: Value<'a>) -> Result<(), Refusal> {
        self.rules.tree(pen, &self.name, None, item, Some(self.level))
    }
}

/// An array or object whose contents are being written.
enum Frame<'a> {
    Members(Members<'a>),
    Items {
        array: Value<'a>,
        items: Items<'a>,
        /// The key whose element each item repeats. Without one, the items are `<value>` inside an element to close.
        repeated: Option<Value<'a>>,
        /// Where in [`Plain::lengths`] the length of these items belongs, if they are arrays.
        level: usize,
        is_outermost: bool,
    },
}

impl Plain {
    pub fn new(options: &ToXmlOptions) -> Self {
        let ToXmlOptions { arrays, null, allow_ragged, .. } = *options;
        Self { arrays, null, allow_ragged, root: options.root.clone(), lengths: Vec::new() }
    }

    /// Writes a whole document.
    pub fn document<'a>(&mut self, pen: &mut DraftWriter<'a>, value: Value<'a>) -> Result<(), Refusal> {
        match self.root_member(value) {
            Some(Member { key, value }) => self.tree(pen, &key.text(), Some(key), value, None),
            None => self.tree(pen, &self.root_name(), None, value, None),
        }
    }

    /// The only member of `value`, if it can be the root element.
    fn root_member<'a>(&self, value: Value<'a>) -> Option<Member<'a>> {
        let only = value.only_member()?;
        let (key, would_repeat) = (only.key.text(), self.arrays == Arrays::Repeat && only.value.kind() == Kind::Array);
        let is_wanted = self.root.as_ref().is_none_or(|root| *root == key);
        (Role::of_member(only) == Role::Element && is_wanted && !would_repeat).then_some(only)
    }

    fn root_name(&self) -> String {
        self.root.clone().unwrap_or(ITEM.into())
    }

    /// Starts the root element of a streamed array.
    pub fn open(&mut self, pen: &mut DraftWriter) {
        self.start(pen, &self.root_name(), None);
    }

    /// Writes one item of a streamed array.
    pub fn item<'a>(&mut self, pen: &mut DraftWriter<'a>, item: Value<'a>) -> Result<(), Refusal> {
        self.tree(pen, ITEM, None, item, Some(0))
    }

    /// Writes `value` as the element `name`, with all inside it. `level` is given when it is an item of an array.
    pub fn tree<'a>(
        &mut self,
        pen: &mut DraftWriter<'a>,
        name: &str,
        key: Option<Value<'a>>,
        value: Value<'a>,
        level: Option<usize>,
    ) -> Result<(), Refusal> {
        let mut outer = SmallVec::<[Frame; 8]>::new();
        let mut current = self.element(pen, name, key, value, level)?;
        while let Some(mut frame) = current {
            current = match self.next_inner(pen, &mut frame)? {
                None => outer.pop(),
                inner => {
                    outer.push(frame);
                    inner
                }
            };
        }
        Ok(())
    }

    /// Writes on in `frame` up to its next array or object, or to its end.
    fn next_inner<'a>(
        &mut self,
        pen: &mut DraftWriter<'a>,
        frame: &mut Frame<'a>,
    ) -> Result<Option<Frame<'a>>, Refusal> {
        match frame {
            Frame::Members(members) => {
                for member in members {
                    if let Some(name) = leaf_name(pen, member) {
                        pen.leaf(name, member.value)?;
                    } else if let inner @ Some(_) = self.member(pen, member)? {
                        return Ok(inner);
                    }
                }
                pen.end();
            }
            Frame::Items { array, items, repeated, level, is_outermost } => {
                let name = repeated.map_or(Cow::Borrowed(ITEM), Value::text);
                for item in items {
                    if repeated.is_none() && is_leaf(pen, item) {
                        pen.leaf(ITEM, item)?;
                    } else if let inner @ Some(_) = self.element(pen, &name, *repeated, item, Some(*level))? {
                        return Ok(inner);
                    }
                }
                if *is_outermost {
                    if let Some((gap, _)) = pen.gaps.around(*array).filter(|(_, own)| own.indices() == array.indices())
                    {
                        let items = PlainItems { rules: self.clone(), name: name.into(), level: *level };
                        pen.gaps.cut(gap, pen.draft, ItemRules::Plain(items));
                    }
                    self.lengths.truncate(*level);
                }
                if repeated.is_none() {
                    pen.end();
                }
            }
        }
        Ok(None)
    }

    #[inline]
    fn member<'a>(
        &mut self,
        pen: &mut DraftWriter<'a>,
        member @ Member { key, value }: Member<'a>,
    ) -> Result<Option<Frame<'a>>, Refusal> {
        let name = key.text();
        match Role::of_member(member) {
            Role::Declaration | Role::Attribute => Ok(None),
            Role::Text => pen.text(value).map(|()| None),
            Role::Element if self.arrays == Arrays::Repeat && value.kind() == Kind::Array => {
                let level = self.lengths.len();
                Ok(Some(Frame::Items {
                    array: value,
                    items: value.items(),
                    repeated: Some(key),
                    level,
                    is_outermost: true,
                }))
            }
            Role::Element => self.element(pen, &name, Some(key), value, None),
        }
    }

    /// Writes the whole element of a scalar. For an array or object, starts it and returns what is left to write.
    #[inline]
    fn element<'a>(
        &mut self,
        pen: &mut DraftWriter<'a>,
        name: &str,
        key: Option<Value<'a>>,
        value: Value<'a>,
        level: Option<usize>,
    ) -> Result<Option<Frame<'a>>, Refusal> {
        pen.mark(key.filter(|_| level.is_none()).unwrap_or(value));
        match value.kind() {
            Kind::Null if self.null == Null::Omit && pen.draft.writer.depth() > 0 => return Ok(None),
            Kind::Object => return self.object(pen, name, key, value).map(|()| Some(Frame::Members(value.members()))),
            _ => self.start(pen, name, key),
        }
        match value.kind() {
            Kind::Array => return self.array(pen, value, level).map(Some),
            Kind::Null if self.null == Null::Nil => pen.nil(),
            _ => pen.text(value)?,
        }
        pen.end();
        Ok(None)
    }

    #[inline]
    fn start(&self, pen: &mut DraftWriter, name: &str, key: Option<Value>) {
        let name = pen.name(name, key);
        pen.start(&name);
        if self.null == Null::Nil && pen.draft.writer.depth() == 1 {
            pen.prefix(XSI_NAMESPACE, "xsi");
        }
    }

    fn array<'a>(&mut self, pen: &DraftWriter, array: Value<'a>, level: Option<usize>) -> Result<Frame<'a>, Refusal> {
        if let Some(level) = level.filter(|_| !self.allow_ragged) {
            let length = array.items().count();
            match self.lengths.get(level) {
                None => self.lengths.push(length),
                Some(&first) if first == length => {}
                Some(&first) => {
                    let length = count(length as u64, "item");
                    let message =
                        |path: &str| format!("{path} has {length}, but the first array at its level has {first}");
                    let help = "give nested arrays equal lengths, or allow ragged arrays";
                    return Err(pen
                        .source
                        .error(RAGGED_ARRAY, array, message)
                        .with_help(help)
                        .with_setting(Setting::AllowRagged)
                        .into());
                }
            }
        }
        let inner = level.map_or(self.lengths.len(), |level| level + 1);
        Ok(Frame::Items { array, items: array.items(), repeated: None, level: inner, is_outermost: level.is_none() })
    }

    /// Starts the element of an object. Declarations and attributes go into the tag wherever their members stand.
    fn object<'a>(
        &self,
        pen: &mut DraftWriter<'a>,
        name: &str,
        key: Option<Value>,
        object: Value<'a>,
    ) -> Result<(), Refusal> {
        let (mut attributes, mut has_text) = (Vec::new(), false);
        for member in object.members().filter(|member| matches!(member.key.initial(), b'@' | b'#' | b'\\')) {
            match Role::of_member(member) {
                Role::Declaration => pen.declare(member)?,
                Role::Attribute if self.null == Null::Empty || member.value.kind() != Kind::Null => {
                    attributes.push(member)
                }
                Role::Text => has_text |= !member.value.text().is_empty(),
                Role::Attribute | Role::Element => {}
            }
        }
        self.start(pen, name, key);
        if has_text || attributes.iter().any(|&member| preserves_space(member)) {
            pen.draft.writer.keep_inline();
        }
        if attributes.is_empty() { Ok(()) } else { write_attributes(pen, &attributes) }
    }
}

/// Whether a member is `xml:space="preserve"`, under which indentation would be text.
pub fn preserves_space(Member { key, value }: Member) -> bool {
    value.spelling().len() >= "preserve".len() && key.text() == "@xml:space" && value.text() == "preserve"
}

/// Whether the element of `value` is only its text, whatever the options are. Most are, and they take a fast path.
#[inline(always)]
fn is_leaf(pen: &DraftWriter, value: Value) -> bool {
    matches!(value.kind(), Kind::String | Kind::Number | Kind::Boolean) && pen.marks.is_none()
}

/// The key of a member that is a leaf, if that is its element's name as it stands.
#[inline(always)]
fn leaf_name<'a>(pen: &DraftWriter, Member { key, value }: Member<'a>) -> Option<&'a str> {
    // An escape has a backslash, so it is not ordinary.
    is_leaf(pen, value).then(|| key.unquoted()).filter(|name| is_ordinary(name))
}

/// Adds `@` members, by their own names, to the element that has just started.
pub fn write_attributes<'a>(pen: &mut DraftWriter<'a>, members: &[Member<'a>]) -> Result<(), Refusal> {
    for member in members {
        let key = member.key.text();
        if key.starts_with("@xsi:") && pen.draft.namespaces.uri("xsi").is_none() {
            pen.prefix(XSI_NAMESPACE, "xsi");
        }
        let name = pen.name(&key[1..], Some(member.key));
        pen.attribute(&name, member.value)?;
    }
    match members.len() {
        0 | 1 => Ok(()),
        _ => refuse_twins(pen, members),
    }
}

/// Two keys name one attribute if they are equal, or differ only in prefixes for one namespace.
fn refuse_twins(pen: &DraftWriter, members: &[Member]) -> Result<(), Refusal> {
    let keys: Vec<Cow<str>> = members.iter().map(|member| member.key.text()).collect();
    let expand = |name| {
        let prefixed = str::split_once(name, ':').filter(|(prefix, _)| !prefix.is_empty());
        prefixed.and_then(|(prefix, local)| Some((pen.draft.namespaces.uri(prefix)?, local))).unwrap_or(("", name))
    };
    let mut seen = HashSet::with_capacity(keys.len());
    let second = keys.iter().position(|key| !seen.insert(expand(&key[1..])));
    second.map_or(Ok(()), |second| Err(twin(pen, members[second].key)))
}

/// The error for the second key that names one attribute.
pub fn twin(pen: &DraftWriter, key: Value) -> Refusal {
    let message = |path: &str| format!("{path} is given twice, but an element has each attribute once");
    pen.source.error(UNWRITABLE_MEMBER, key, message).into()
}
