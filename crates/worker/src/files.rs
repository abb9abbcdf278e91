//! The worker's copy of the workspace: small files as text, large ones as streams that are read piece by piece.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::rc::Rc;

use xmlproof::Source;
use xmlproof::diagnostics::limits::VALUE_BYTES;
use xmlproof::diagnostics::wording::quote;
use xmlproof::diagnostics::{Diagnostic, Location, Range, UNREADABLE_FILE};
use xmlproof::workspace::{Cache, DocumentOutline, ElementName, Workspace};
use xmlproof_protocol::Kind;

use crate::{Host, Stream};

/// Each read of a stream is a round trip to the browser, so reads are large.
const STREAM_CHUNK_BYTES: usize = 4 << 20;
const HEAD_BYTES: usize = 64 << 10;

/// What a file holds.
#[derive(Clone, Debug)]
pub enum Content {
    /// Decoded text with LF line ends. An encoding in its XML declaration no longer applies.
    Text(Rc<str>),
    /// The bytes of a file on the user's disk.
    Stream(Rc<dyn Stream>),
}

/// A file of the workspace.
#[derive(Clone, Debug)]
pub struct File {
    /// What it is for.
    pub kind: Kind,
    /// What it holds.
    pub content: Content,
    /// Different for every content of every file in a session: the key for anything derived from it.
    pub revision: u64,
}

impl File {
    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        match &self.content {
            Content::Text(text) => text.len() as u64,
            Content::Stream(stream) => stream.size(),
        }
    }
}

/// The files, by path.
pub struct SessionFiles {
    by_path: BTreeMap<String, File>,
    revisions: u64,
    cache: Cache,
    host: Rc<dyn Host>,
    /// The paths that the engine has asked for, while that is being noted.
    reads: RefCell<Option<Vec<String>>>,
}

impl SessionFiles {
    pub(crate) fn new(host: Rc<dyn Host>) -> Self {
        Self { by_path: BTreeMap::new(), revisions: 0, cache: Cache::default(), host, reads: RefCell::default() }
    }

    /// The result of `work`, and the paths that the engine asked for during it.
    pub(crate) fn noting_reads<T>(&self, work: impl FnOnce() -> T) -> (T, Vec<String>) {
        self.reads.replace(Some(Vec::new()));
        (work(), self.reads.take().unwrap_or_default())
    }

    pub(crate) fn note_read(&self, path: &str) {
        self.reads.borrow_mut().iter_mut().for_each(|reads| reads.push(path.into()));
    }

    /// Where the files come from, and where downloads go.
    pub fn host(&self) -> &dyn Host {
        &*self.host
    }

    /// Adds or replaces a file.
    pub fn put(&mut self, path: String, kind: Kind, content: Content) {
        self.remove(&path);
        self.cache.forget(&path, kind == Kind::Schema);
        self.revisions += 1;
        self.by_path.insert(path, File { kind, content, revision: self.revisions });
    }

    /// Forgets a file.
    pub fn remove(&mut self, path: &str) {
        if let Some(file) = self.by_path.remove(path) {
            self.cache.forget(path, file.kind == Kind::Schema);
        }
    }

    /// The schemas among them.
    pub fn workspace(&self) -> Workspace<'_> {
        Workspace::new(self, &self.cache)
    }

    /// The file at `path`.
    pub fn get(&self, path: &str) -> Option<&File> {
        self.by_path.get(path)
    }

    /// The text of the file at `path`, unless it is missing or a stream.
    pub fn text(&self, path: &str) -> Option<Rc<str>> {
        match &self.get(path)?.content {
            Content::Text(text) => Some(text.clone()),
            Content::Stream(_) => None,
        }
    }

    /// Every file, in the order of their paths.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &File)> {
        self.by_path.iter().map(|(path, file)| (path.as_str(), file))
    }

    /// Every file of one kind.
    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = (&str, &File)> {
        self.iter().filter(move |(_, file)| file.kind == kind)
    }

    /// The bytes of the file at `path`. Reading a stream reports progress to the page.
    pub fn open(&self, path: &str) -> io::Result<Box<dyn BufRead>> {
        Ok(match &self.get(path).ok_or(io::ErrorKind::NotFound)?.content {
            Content::Text(text) => Box::new(Cursor::new(Rc::<[u8]>::from(text.clone()))),
            Content::Stream(stream) => {
                let capacity = (STREAM_CHUNK_BYTES as u64).min(stream.size() + 1) as usize;
                let reader = StreamReader { stream: stream.clone(), offset: 0, host: self.host.clone() };
                Box::new(BufReader::with_capacity(capacity, reader))
            }
        })
    }

    /// Hands the bytes of the file at `path` to `consume`, chunk by chunk.
    pub fn feed(&self, path: &str, mut consume: impl FnMut(&[u8])) -> io::Result<()> {
        self.feed_while(path, |chunk| {
            consume(chunk);
            true
        })
    }

    /// [`Self::feed`], for as long as `consume` answers `true`.
    pub fn feed_while(&self, path: &str, mut consume: impl FnMut(&[u8]) -> bool) -> io::Result<()> {
        let mut reader = self.open(path)?;
        while let chunk @ [_, ..] = reader.fill_buf()? {
            let length = chunk.len();
            if !consume(chunk) {
                break;
            }
            reader.consume(length);
        }
        Ok(())
    }

    /// Whether the file at `path` is missing, or holds nothing but white space.
    pub fn is_blank(&self, path: &str) -> bool {
        self.get(path).is_none() || self.text(path).is_some_and(|text| text.trim_start().is_empty())
    }

    /// All the bytes of the file at `path`.
    pub fn bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        self.first_bytes(path, VALUE_BYTES + 1).and_then(|bytes| match bytes.len() {
            ..=VALUE_BYTES => Ok(bytes),
            _ => Err(io::Error::other(format!("it is larger than the limit of {} MB", VALUE_BYTES / 1_000_000))),
        })
    }

    /// Enough of the start of the file at `path` to tell what it is.
    pub fn head(&self, path: &str) -> io::Result<Vec<u8>> {
        self.first_bytes(path, HEAD_BYTES)
    }

    /// The name of the root element of the file at `path`.
    pub fn root(&self, path: &str) -> Option<ElementName> {
        DocumentOutline::root_of(&self.start(path))
    }

    pub(crate) fn start(&self, path: &str) -> Source<'_> {
        match self.get(path).map(|file| &file.content) {
            Some(Content::Text(text)) => Source::from(&**text),
            _ => self.head(path).unwrap_or_default().into(),
        }
    }

    fn first_bytes(&self, path: &str, most: usize) -> io::Result<Vec<u8>> {
        match &self.get(path).ok_or(io::ErrorKind::NotFound)?.content {
            Content::Text(text) => Ok(text.as_bytes()[..most.min(text.len())].to_vec()),
            Content::Stream(stream) => {
                let mut bytes = vec![0; stream.size().min(most as u64) as usize];
                let length = stream.read_at(0, &mut bytes)?;
                bytes.truncate(length);
                Ok(bytes)
            }
        }
    }
}

/// Says why the file at `path` could not be read.
pub(crate) fn unreadable(path: &str, cause: &io::Error) -> Diagnostic {
    let message = format!("cannot read {}: {cause}", quote(path));
    Diagnostic::error(UNREADABLE_FILE, message, Location::new(path, Range::default()))
}

struct StreamReader {
    stream: Rc<dyn Stream>,
    offset: u64,
    host: Rc<dyn Host>,
}

impl Read for StreamReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.stream.read_at(self.offset, buffer)?;
        self.offset += length as u64;
        if self.offset < self.stream.size() {
            self.host.progress(self.offset as f64 / self.stream.size() as f64);
        }
        Ok(length)
    }
}
