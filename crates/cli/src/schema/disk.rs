//! Schema files, catalogs and the project file as they lie on disk.

use std::io;
use std::path::{Path, PathBuf};

use xmlproof::Source;
use xmlproof::diagnostics::limits;
use xmlproof::validate::Resolver;
use xmlproof::workspace::is_schema_path;

use crate::files::{Folder, Input, Named, RunFiles};

/// The files that the user named, and the way to those that they name in turn.
pub struct Disk<'a> {
    files: &'a RunFiles,
    /// Each is read once, since it may be a pipe and a schema may be compiled more than once.
    named: Vec<(String, io::Result<Vec<u8>>)>,
}

impl<'a> Disk<'a> {
    pub fn new(files: &'a RunFiles) -> Self {
        Self { files, named: Vec::new() }
    }

    /// Reads the files that `arguments` name, and returns their names.
    pub fn add(&mut self, arguments: &[PathBuf], folder: Folder) -> Vec<String> {
        let read = |file: Named| match file {
            Ok(input) => (input.name().to_owned(), read_within_limit(&input)),
            Err((argument, error)) => (argument, Err(error)),
        };
        let first = self.named.len();
        self.named.extend(self.files.named(arguments, folder).into_iter().map(read));
        self.named[first..].iter().map(|(name, _)| name.clone()).collect()
    }

    /// The names and bytes of what was added, for [`crate::report::print_with`].
    pub fn held(&self) -> Vec<(&str, &[u8])> {
        self.named.iter().filter_map(|(name, bytes)| Some((name.as_str(), bytes.as_deref().ok()?))).collect()
    }
}

impl Resolver for Disk<'_> {
    fn read(&self, path: &str) -> io::Result<Source<'_>> {
        match self.named.iter().find(|(name, _)| Path::new(name) == Path::new(path)) {
            Some((_, Ok(bytes))) => Ok(bytes.as_slice().into()),
            Some((_, Err(error))) => Err(cause(error)),
            None => read_referenced(self.files, path),
        }
    }

    fn siblings(&self, entry: &str) -> Vec<String> {
        let folder = Path::new(entry).parent().unwrap_or(Path::new(""));
        let listing = folder.join(".").read_dir().into_iter().flatten().flatten();
        let paths = listing.filter_map(|file| folder.join(file.file_name()).into_os_string().into_string().ok());
        paths.filter(|path| is_schema_path(path)).collect()
    }
}

/// The files that rules name while rows are checked, on any thread.
pub struct LateFiles;

impl Resolver for LateFiles {
    fn read(&self, path: &str) -> io::Result<Source<'_>> {
        read_referenced(&RunFiles::default(), path)
    }

    fn siblings(&self, _: &str) -> Vec<String> {
        Vec::new()
    }
}

fn read_referenced(files: &RunFiles, path: &str) -> io::Result<Source<'static>> {
    files.referenced(path).and_then(|input| read_within_limit(&input)).map(Source::from).map_err(|error| cause(&error))
}

/// The bytes of `input`, or just enough of them for the compiler to see that they are past its limit.
fn read_within_limit(input: &Input) -> io::Result<Vec<u8>> {
    let (mut bytes, mut chunks) = (Vec::new(), input.chunks()?);
    while bytes.len() <= limits::FILE_SET_BYTES
        && let Some(chunk) = chunks.next_chunk()?
    {
        bytes.extend(chunk);
    }
    Ok(bytes)
}

/// `error` without the file's name, which the compiler's own message has.
fn cause(error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), error.to_string().rsplit(": ").next().unwrap_or_default())
}
