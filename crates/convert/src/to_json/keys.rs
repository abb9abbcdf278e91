//! The JSON key for each name of a document. An escape is undone only if converting back would make it again.

use hashbrown::HashMap;
use xmlproof_xml::{Context, Name, split_qname};
use xmlproof_xsd::components::NameId;

use super::outline::{Key, Outline};
use crate::names::{self, Role};

/// The key of an element.
#[derive(Clone, Copy)]
pub struct ElementKey {
    pub key: Key,
    /// If `key` starts with `@` or is `#text`, and so means an element only before an array or object: the name as written.
    pub for_scalar: Option<Key>,
}

#[derive(Default)]
pub struct Keys {
    elements: HashMap<Box<[u8]>, ElementKey>,
    short: HashMap<NameId, Key>,
    attributes: HashMap<String, Key>,
}

impl Keys {
    /// `short_name` is given when the local name is enough.
    #[inline(always)]
    pub fn element(
        &mut self,
        outline: &mut Outline,
        name: &Name,
        short_name: Option<NameId>,
        context: &Context,
    ) -> ElementKey {
        if let Some(short_name) = short_name {
            let key = *self.short.entry(short_name).or_insert_with(|| outline.key(name.local, Role::Element));
            return ElementKey { key, for_scalar: None };
        }
        let key = self.elements.get(name.qualified.as_bytes()).copied();
        key.unwrap_or_else(|| self.new_element(outline, name.qualified, context))
    }

    #[cold]
    fn new_element(&mut self, outline: &mut Outline, name: &str, context: &Context) -> ElementKey {
        let text = unescape(name, context);
        let for_scalar = (Role::of(&text) != Role::Element).then(|| outline.key(name, Role::Element));
        let key = ElementKey { key: outline.key(&text, Role::Element), for_scalar };
        self.elements.insert(name.as_bytes().into(), key);
        key
    }

    pub fn attribute(&mut self, outline: &mut Outline, name: &str, context: &Context) -> Key {
        *self.attributes.entry_ref(name).or_insert_with(|| {
            let key = Some(format!("@{}", unescape(name, context))).filter(|key| Role::of(key) == Role::Attribute);
            outline.key(&key.unwrap_or_else(|| format!("@{name}")), Role::Attribute)
        })
    }
}

/// `name` without its escapes, unless that would read as a name with a declared prefix, or as a prefix alone.
fn unescape(name: &str, context: &Context) -> String {
    let (prefix, local) = split_qname(name);
    let key = names::unescape(local);
    let is_declared = |(prefix, _): (&str, &str)| !prefix.is_empty() && context.resolve_prefix(prefix).is_some();
    match prefix {
        "" if !key.split_once(':').is_some_and(is_declared) => key.into(),
        _ if prefix.is_empty() || key.is_empty() => name.into(),
        _ => format!("{prefix}:{key}"),
    }
}
