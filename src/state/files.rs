//! The files of a workspace. A [`Files`] is a snapshot that is cheap to clone and to compare.

use std::rc::Rc;

use xmlproof_protocol::Kind;

use super::{File, Text};

/// Files, sorted by path. Paths are relative, with `/` between folders.
#[derive(Clone, Debug, Default)]
pub struct Files(Rc<Vec<(Rc<str>, File)>>);

impl PartialEq for Files {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Files {
    /// The file at `path`.
    pub fn get(&self, path: &str) -> Option<&File> {
        Some(&self.0[self.find(path).ok()?].1)
    }

    fn find(&self, path: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(other, _)| (**other).cmp(path))
    }

    /// The text of the file at `path`, unless it is missing or streamed.
    pub fn text(&self, path: &str) -> Option<&Text> {
        self.get(path)?.text()
    }

    /// Every file, in the order of their paths.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &File)> {
        self.0.iter().map(|(path, file)| (&**path, file))
    }

    /// The paths of the files of one kind.
    pub fn paths(&self, kind: Kind) -> impl Iterator<Item = &str> {
        self.iter().filter(move |(_, file)| file.kind == kind).map(|(path, _)| path)
    }

    /// The paths of the files that are read from the user's disk, and so are neither saved nor shared.
    pub fn streamed(&self) -> impl Iterator<Item = &str> {
        self.iter().filter(|(_, file)| file.is_streamed()).map(|(path, _)| path)
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds those of `others` whose paths are free.
    pub fn fill_from(&mut self, others: &Self) {
        for (path, file) in others.iter() {
            if self.get(path).is_none() {
                self.insert(path, file.clone());
            }
        }
    }

    /// The same files inside `folder`, which is empty for the top.
    pub fn moved_into(&self, folder: &str) -> Self {
        let moved = |(path, file): (&str, &File)| (format!("{folder}/{path}").into(), file.clone());
        if folder.is_empty() { self.clone() } else { Self(Rc::new(self.iter().map(moved).collect())) }
    }

    /// Adds or replaces a file.
    pub fn insert(&mut self, path: &str, file: File) {
        match self.find(path) {
            Ok(index) => Rc::make_mut(&mut self.0)[index].1 = file,
            Err(index) => Rc::make_mut(&mut self.0).insert(index, (path.into(), file)),
        }
    }

    /// Removes a file.
    pub fn remove(&mut self, path: &str) -> Option<File> {
        let index = self.find(path).ok()?;
        Some(Rc::make_mut(&mut self.0).remove(index).1)
    }

    /// The files that `keep` accepts.
    pub fn filtered(&self, keep: impl Fn(&str, &File) -> bool) -> Self {
        Self(Rc::new(self.0.iter().filter(|(path, file)| keep(path, file)).cloned().collect()))
    }

    /// What turns `earlier` into these files: each path with its new file, or with `None` when it is gone.
    pub fn changes_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = (&'a str, Option<&'a File>)> {
        let removed = earlier.iter().filter(|(path, _)| self.get(path).is_none()).map(|(path, _)| (path, None));
        let written = self.iter().filter(|(path, file)| earlier.get(path) != Some(file));
        removed.chain(written.map(|(path, file)| (path, Some(file))))
    }

    /// `path` if it is free, or else the first free one of `name-2.ext`, `name-3.ext` and so on.
    pub fn free_path(&self, path: &str) -> String {
        let name = file_name(path);
        let (stem, extension) = path.split_at(path.len() - name.len() + name.find('.').unwrap_or(name.len()));
        let (mut free, mut number) = (path.to_owned(), 1);
        while self.iter().any(|(taken, _)| is_within(taken, &free)) {
            number += 1;
            free = format!("{stem}-{number}{extension}");
        }
        free
    }
}

/// The last part of `path`.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Whether `path` is `place`, or lies in the folder `place`.
pub fn is_within(path: &str, place: &str) -> bool {
    path.strip_prefix(place).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
