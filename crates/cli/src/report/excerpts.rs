//! The excerpts of every file that some diagnostics name.

use std::collections::BTreeMap;
use std::path::Path;

use xmlproof::diagnostics::{Location, Range};
use xmlproof::validate::{Excerpt, excerpts};

use crate::files::Input;

pub struct Excerpts<'a>(BTreeMap<&'a str, BTreeMap<Range, Excerpt>>);

impl<'a> Excerpts<'a> {
    /// Reads each file from `held`, or else from disk. What cannot be read gets no excerpt.
    pub fn find(locations: impl Iterator<Item = &'a Location>, held: &[(&str, &[u8])]) -> Self {
        let mut wanted: BTreeMap<&str, Vec<Range>> = BTreeMap::new();
        for location in locations {
            wanted.entry(&location.file).or_default().push(location.range);
        }
        let search = |(file, ranges)| match held.iter().find(|(name, _)| *name == file) {
            Some(&(_, bytes)) => Some((file, excerpts(bytes, ranges).ok()?)),
            // Opening a pipe again would wait for ever.
            None if Path::new(file).is_file() => {
                Some((file, excerpts(Input::file(Path::new(file).into()).open().ok()?, ranges).ok()?))
            }
            None => None,
        };
        Self(wanted.into_iter().filter_map(search).collect())
    }

    pub fn at(&self, location: &Location) -> Option<&Excerpt> {
        self.0.get(&*location.file)?.get(&location.range)
    }
}
