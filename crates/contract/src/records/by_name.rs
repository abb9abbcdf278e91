//! Finds fields by a name in a document, which every element and attribute costs once.

use hashbrown::HashTable;
use smallvec::SmallVec;
use xmlproof_xml::NameKey;

use super::FieldId;

/// Up to so many names, a look at each is quicker than a hash.
const FEW_NAMES: usize = 12;

#[derive(Debug)]
struct Named {
    key: NameKey,
    fields: SmallVec<[FieldId; 1]>,
    name: Box<str>,
}

#[derive(Debug, Default)]
pub(crate) struct ByName {
    names: Vec<Named>,
    /// Positions in `names`.
    index: HashTable<usize>,
}

impl ByName {
    #[inline(always)]
    pub fn get(&self, name: &str) -> &[FieldId] {
        let key = NameKey::new(name);
        let is_it = |known: &&Named| key.matches(name, known.key, || &known.name);
        let found = if self.names.len() <= FEW_NAMES {
            self.names.iter().find(is_it)
        } else {
            self.index.find(key.hash(name, 0), |&at| is_it(&&self.names[at])).map(|&at| &self.names[at])
        };
        found.map_or(&[], |known| &known.fields)
    }

    /// The fields whose name no other field has.
    pub fn unshared(&self) -> impl Iterator<Item = FieldId> {
        self.names.iter().filter(|known| known.fields.len() == 1).map(|known| known.fields[0])
    }

    pub fn add(&mut self, name: &str, field: FieldId) {
        let (key, names) = (NameKey::new(name), &mut self.names);
        let hash_of = |&at: &usize| names[at].key.hash(&names[at].name, 0);
        let at =
            *self.index.entry(key.hash(name, 0), |&at| *names[at].name == *name, hash_of).or_insert(names.len()).get();
        if at == names.len() {
            names.push(Named { key, fields: SmallVec::new(), name: name.into() });
        }
        names[at].fields.push(field);
    }
}
