//! What has been made from a workspace's files, each thing once however many documents and threads ask for it.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use hashbrown::HashMap;

use crate::at_hand::SchemaFile;
use crate::catalog::Catalog;
use crate::compiled::{Compiled, Recipe};

/// How many compiled schemas are kept.
const SCHEMAS_KEPT: usize = 64;

type Slot = Arc<OnceLock<Arc<Compiled>>>;

/// Compiled schemas, catalogs and schema headers.
#[derive(Default)]
pub struct Cache(Mutex<Kept>);

#[derive(Default)]
pub(crate) struct Kept {
    /// The most recently used come last.
    schemas: Vec<(Recipe, Slot)>,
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
        kept.catalogs.retain(|_, catalog| !catalog.paths.iter().any(|read| read == path));
        kept.schema_files.remove(path);
        kept.schemas_at_hand.take_if(|_| is_schema);
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The place of the schema that `recipe` gives. Filling it does not hold up those who want another.
    pub(crate) fn slot(&self, recipe: &Recipe) -> Slot {
        let schemas = &mut self.lock().schemas;
        let known = schemas.iter().rposition(|(kept, _)| kept == recipe).map(|index| schemas.remove(index));
        let (recipe, slot) = known.unwrap_or_else(|| (recipe.clone(), Slot::default()));
        schemas.drain(..schemas.len().saturating_sub(SCHEMAS_KEPT - 1));
        schemas.push((recipe, slot.clone()));
        slot
    }
}
