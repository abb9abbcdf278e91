//! What a worker remembers between jobs.

use std::any::{Any, TypeId};
use std::rc::Rc;

use hashbrown::HashMap;

use crate::{Host, SessionFiles};

/// The workspace's files, and whatever jobs keep to answer faster.
///
/// The page may replace a worker at any time, so a job must be able to rebuild all that it keeps here.
pub struct Session {
    /// The worker's copy of the workspace.
    pub files: SessionFiles,
    caches: HashMap<TypeId, Box<dyn Any>>,
}

impl Session {
    /// A session with no files.
    pub fn new(host: impl Host + 'static) -> Self {
        Self { files: SessionFiles::new(Rc::new(host)), caches: HashMap::new() }
    }

    /// Lends `work` the session's one value of type `T`, which lasts from job to job.
    pub fn with_cache<T: Any + Default, R>(&mut self, work: impl FnOnce(&mut T, &mut Self) -> R) -> R {
        let kept = self.caches.remove(&TypeId::of::<T>()).and_then(|cache| cache.downcast().ok());
        let mut cache: Box<T> = kept.unwrap_or_default();
        let result = work(&mut cache, self);
        self.caches.insert(TypeId::of::<T>(), cache);
        result
    }
}
