//! Where schema files come from. The compiler itself opens nothing.

use std::io;

use hashbrown::HashMap;
use xmlproof_xml::Source;

use super::location::normalised;

/// Gives the compiler the files that it asks for.
pub trait Resolver {
    /// The content of the file at `path`: an entry as it was given, or a `schemaLocation` resolved against one.
    fn read(&self, path: &str) -> io::Result<Source<'_>>;

    /// The paths of the schema files beside `entry`, among which an import is sought whose location is a URL or absent.
    fn siblings(&self, entry: &str) -> Vec<String>;

    /// The path that a catalog gives for a location or a namespace. There is none by default.
    fn catalog_path(&self, _identifier: &str) -> Option<String> {
        None
    }
}

/// Files in memory. All of them count as siblings.
#[derive(Clone, Debug, Default)]
pub struct Files<'a>(HashMap<String, Source<'a>>);

impl<'a> Files<'a> {
    /// Adds or replaces a file.
    pub fn insert(&mut self, path: &str, content: impl Into<Source<'a>>) {
        self.0.insert(normalised(path), content.into());
    }
}

impl<'a, P: AsRef<str>, S: Into<Source<'a>>> FromIterator<(P, S)> for Files<'a> {
    fn from_iter<I: IntoIterator<Item = (P, S)>>(files: I) -> Self {
        Self(files.into_iter().map(|(path, content)| (normalised(path.as_ref()), content.into())).collect())
    }
}

impl Resolver for Files<'_> {
    fn read(&self, path: &str) -> io::Result<Source<'_>> {
        self.0
            .get(&normalised(path))
            .map(Source::borrowed)
            .ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "no such file"))
    }

    fn siblings(&self, _: &str) -> Vec<String> {
        self.0.keys().cloned().collect()
    }
}
