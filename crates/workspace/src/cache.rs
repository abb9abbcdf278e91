//! What has been made from a workspace's files, each thing once however many documents and threads ask for it.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use hashbrown::HashMap;
use xmlproof_schematron::Compilation;
use xmlproof_xsd::normalised;

use crate::Rules;
use crate::at_hand::SchemaFile;
use crate::catalog::Catalog;
use crate::compiled::{Compiled, Recipe};

/// How many compiled schemas are kept, and as many rule sets.
const SCHEMAS_KEPT: usize = 64;

type Slot<T = Compiled> = Arc<OnceLock<Arc<T>>>;

/// Compiled schemas, catalogs and schema headers.
#[derive(Default)]
pub struct Cache(Mutex<Kept>);

#[derive(Default)]
pub(crate) struct Kept {
    /// The most recently used come last.
    schemas: Vec<(Recipe, Slot)>,
    rules: Vec<(Rules, Slot<Compilation>)>,
    pub catalogs: HashMap<Vec<String>, Arc<Catalog>>,
    /// `None` for a file that is missing or blank.
    pub schema_files: HashMap<String, Option<Arc<SchemaFile>>>,
    pub schemas_at_hand: Option<Arc<crate::at_hand::AtHand>>,
}

impl Cache {
    /// Drops what was made from the file at `path`, which has been added, changed or removed.
    ///
    /// `is_schema` says whether the resolver lists it among the siblings, or did so before.
    pub fn forget(&mut self, path: &str, is_schema: bool) {
        let kept = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        let is_stale = |compiled: &Arc<Compiled>| compiled.uses(path) || (is_schema && compiled.has_searched);
        kept.schemas.retain(|(_, slot)| !slot.get().is_some_and(is_stale));
        let has_file = |rules: &Arc<Compilation>| rules.files.iter().any(|file| normalised(file) == normalised(path));
        kept.rules.retain(|(_, slot)| !slot.get().is_some_and(has_file));
        kept.catalogs.retain(|_, catalog| !catalog.paths.iter().any(|read| read == path));
        kept.schema_files.remove(path);
        kept.schemas_at_hand.take_if(|_| is_schema);
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The place of the schema that `recipe` gives. Filling it does not hold up those who want another.
    pub(crate) fn slot(&self, recipe: &Recipe) -> Slot {
        recent_slot(&mut self.lock().schemas, recipe)
    }

    pub(crate) fn rules_slot(&self, rules: &Rules) -> Slot<Compilation> {
        recent_slot(&mut self.lock().rules, rules)
    }
}

fn recent_slot<K: Clone + PartialEq, T>(slots: &mut Vec<(K, Slot<T>)>, key: &K) -> Slot<T> {
    let known = slots.iter().rposition(|(kept, _)| kept == key).map(|index| slots.remove(index));
    let (key, slot) = known.unwrap_or_else(|| (key.clone(), Slot::default()));
    slots.drain(..slots.len().saturating_sub(SCHEMAS_KEPT - 1));
    slots.push((key, slot.clone()));
    slot
}
