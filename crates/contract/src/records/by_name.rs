//! Finds fields by a name in a document, which every element and attribute costs once.

use hashbrown::HashTable;
use xmlproof_xml::NameKey;

use super::FieldId;

#[derive(Debug, Default)]
pub(crate) struct ByName(HashTable<(NameKey, String, Vec<FieldId>)>);

impl ByName {
    #[inline(always)]
    pub fn get(&self, name: &str) -> &[FieldId] {
        let key = NameKey::new(name);
        let found = self.0.find(key.hash(name, 0), |(other, text, _)| key.matches(name, *other, || text));
        found.map_or(&[], |(.., fields)| fields)
    }

    /// Whether `field` is here, and no other field has its name.
    pub fn is_alone(&self, field: FieldId) -> bool {
        self.0.iter().any(|(.., fields)| *fields == [field])
    }

    pub fn add(&mut self, name: &str, field: FieldId) {
        let key = NameKey::new(name);
        let entry = self.0.entry(key.hash(name, 0), |(_, text, _)| text == name, |(key, text, _)| key.hash(text, 0));
        entry.or_insert_with(|| (key, name.into(), Vec::new())).into_mut().2.push(field);
    }
}
