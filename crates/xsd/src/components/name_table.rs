//! A map from the names in a document's tags, made for the lookup that every element and attribute costs.

use xmlproof_xml::NameKey;

use super::{NameId, Names, NamespaceId};

/// Open addressing, at most half full. Documents only look names up, so they cannot crowd it.
#[derive(Debug)]
pub(crate) struct NameTable<T> {
    slots: Vec<Option<(NameKey, NamespaceId, NameId, T)>>,
    count: usize,
}

impl<T> Default for NameTable<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), count: 0 }
    }
}

impl<T> NameTable<T> {
    #[inline(always)]
    fn home(&self, key: NameKey, namespace: NamespaceId, local: &str) -> usize {
        key.hash(local, namespace.0) as usize & self.slots.len().wrapping_sub(1)
    }

    #[inline(always)]
    pub fn get(&self, names: &Names, namespace: NamespaceId, local: &str) -> Option<(NameId, &T)> {
        let key = NameKey::new(local);
        let mut index = self.home(key, namespace, local);
        loop {
            let (other, other_namespace, name, value) = self.slots.get(index)?.as_ref()?;
            if *other_namespace == namespace && key.matches(local, *other, || names.local(*name)) {
                return Some((*name, value));
            }
            index = (index + 1) & (self.slots.len() - 1);
        }
    }

    /// Adds a name that it does not hold yet.
    pub fn insert(&mut self, names: &Names, name: NameId, value: T) {
        if 2 * self.count >= self.slots.len() {
            let slots = std::iter::repeat_with(|| None).take(8.max(4 * self.count)).collect();
            for (.., name, value) in std::mem::replace(self, Self { slots, count: 0 }).slots.into_iter().flatten() {
                self.insert(names, name, value);
            }
        }
        let (key, namespace) = (NameKey::new(names.local(name)), names.namespace(name));
        let mut index = self.home(key, namespace, names.local(name));
        while self.slots[index].is_some() {
            index = (index + 1) & (self.slots.len() - 1);
        }
        self.slots[index] = Some((key, namespace, name, value));
        self.count += 1;
    }
}
