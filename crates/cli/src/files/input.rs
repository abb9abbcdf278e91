//! File arguments, and reading them whole or in chunks.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use same_file::Handle;

use super::cannot;

/// Large enough that system calls cost nothing, small enough to stay in the processor's cache.
const CHUNK_BYTES: usize = 128 * 1024;
/// Clearing a whole chunk's memory would take longer than checking a small file does.
const FIRST_CHUNK_BYTES: usize = 16 * 1024;

/// So much of a pipe is kept in memory for a second reading.
const HELD_BYTES: usize = 1 << 20;

/// A file to read, or standard input. It is opened only when it is read.
#[derive(Clone, Debug)]
pub struct Input {
    name: String,
    path: Option<PathBuf>,
}

impl Input {
    pub(super) fn standard() -> Self {
        Self { name: "<stdin>".into(), path: None }
    }

    /// The file at `path`.
    pub fn file(path: PathBuf) -> Self {
        Self { name: path.to_string_lossy().into_owned(), path: Some(path) }
    }

    /// Its name in messages: the path as given, or `<stdin>`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its path, unless it is standard input.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Whether it is a `.gz` file, which is unpacked as it is read.
    pub fn is_compressed(&self) -> bool {
        self.path().and_then(Path::extension).is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
    }

    /// Opens it for reading in chunks.
    pub fn chunks(&self) -> io::Result<Chunks<'_>> {
        Ok(Chunks { name: &self.name, reader: self.open()?, buffer: vec![0; FIRST_CHUNK_BYTES], was_filled: false })
    }

    /// Hands its chunks to `look` for as long as that answers `true`, and then opens it from its start.
    ///
    /// What was read of a pipe is kept in a temporary file.
    pub fn chunks_after_look_ahead(&self, mut look: impl FnMut(&[u8]) -> bool) -> io::Result<Chunks<'_>> {
        let mut chunks = self.chunks()?;
        let mut copy = (!self.path().is_some_and(Path::is_file)).then(|| tempfile::spooled_tempfile(HELD_BYTES));
        while let Some(chunk) = chunks.next_chunk()? {
            copy.as_mut().map_or(Ok(()), |copy| copy.write_all(chunk))?;
            if !look(chunk) {
                break;
            }
        }
        let Some(mut copy) = copy else { return self.chunks() };
        copy.rewind()?;
        Ok(Chunks { reader: Box::new(copy.chain(chunks.reader)), ..chunks })
    }

    /// All of its bytes.
    pub fn read(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open()?.read_to_end(&mut bytes).map_err(|error| cannot("read", &self.name, error))?;
        Ok(bytes)
    }

    /// Whether it is the regular file that `other` is open on.
    pub(super) fn is(&self, other: &Handle) -> bool {
        match &self.path {
            // Opening a named pipe to compare it would block.
            Some(path) => path.is_file() && Handle::from_path(path).is_ok_and(|handle| handle == *other),
            None => Handle::stdin().is_ok_and(|handle| handle == *other),
        }
    }

    /// Opens it.
    pub fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        let Some(path) = &self.path else { return Ok(Box::new(io::stdin())) };
        let file = File::open(path).map_err(|error| cannot("read", &self.name, error))?;
        Ok(if self.is_compressed() { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) })
    }
}

/// An open [`Input`]: `while let Some(chunk) = chunks.next_chunk()? { … }`.
pub struct Chunks<'a> {
    name: &'a str,
    reader: Box<dyn Read + Send>,
    buffer: Vec<u8>,
    was_filled: bool,
}

impl Chunks<'_> {
    /// The next bytes, as soon as there are any, or `None` at the end.
    pub fn next_chunk(&mut self) -> io::Result<Option<&[u8]>> {
        if self.was_filled && self.buffer.len() < CHUNK_BYTES {
            self.buffer = vec![0; CHUNK_BYTES];
        }
        loop {
            return match self.reader.read(&mut self.buffer) {
                Ok(0) => Ok(None),
                Ok(length) => {
                    self.was_filled = length == self.buffer.len();
                    Ok(Some(&self.buffer[..length]))
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => Err(cannot("read", self.name, error)),
            };
        }
    }
}
