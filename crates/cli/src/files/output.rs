//! Where a result goes: a stream that is written as it comes, or a file that is replaced only when complete.

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use anstream::AutoStream;
use same_file::Handle;

use super::staged::Staged;
use super::{Input, cannot};

const BUFFER_BYTES: usize = 64 * 1024;

/// A buffered output. A file keeps its old contents unless [`Output::commit`] is called.
pub struct Output {
    name: String,
    writer: BufWriter<File>,
    /// Takes the place of `writer` on a terminal. A Windows console needs its text as UTF-16, and colour turned on.
    terminal: Option<AutoStream<io::Stdout>>,
    staged: Option<Staged>,
}

impl Output {
    pub(super) fn open(path: Option<&Path>) -> io::Result<Self> {
        let name = path.map_or("standard output".into(), |path| path.display().to_string());
        let opened = match path {
            None => standard_output().map(|file| (file, None)),
            Some(path) if is_stream(path) => OpenOptions::new().append(true).open(path).map(|file| (file, None)),
            Some(path) => Staged::create(path).map(|(file, staged)| (file, Some(staged))),
        };
        let (file, staged) = opened.map_err(|error| cannot("write", &name, error))?;
        let terminal = (path.is_none() && file.is_terminal()).then(|| AutoStream::always(io::stdout()));
        Ok(Self { name, writer: BufWriter::with_capacity(BUFFER_BYTES, file), terminal, staged })
    }

    /// Its name in messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether a person is likely to be reading it, so that colour is welcome.
    pub fn is_terminal(&self) -> bool {
        self.writer.get_ref().is_terminal()
    }

    /// Writes what is buffered, and puts a file in its place.
    pub fn commit(self) -> io::Result<()> {
        self.finish()?.commit()
    }

    /// The first half of [`Self::commit`]. Outputs that belong together are all finished before any is put in place.
    pub fn finish(mut self) -> io::Result<Finished> {
        self.flush()?;
        if let Some(staged) = &self.staged {
            staged.sync(self.writer.get_ref()).map_err(|error| cannot("write", &self.name, error))?;
        }
        Ok(Finished { name: self.name, staged: self.staged })
    }

    /// The file that [`Self::commit`] replaces.
    pub(super) fn destination(&self) -> Option<&Path> {
        self.staged.as_ref().map(Staged::destination)
    }

    /// The input that writing here would destroy or feed without end, under whatever name.
    pub(super) fn overwrites<'a>(&self, inputs: &'a [Input]) -> Option<&'a Input> {
        let target = match self.destination() {
            Some(path) => Handle::from_path(path),
            None => self.writer.get_ref().try_clone().and_then(Handle::from_file),
        };
        let target = target.ok().filter(|target| target.as_file().metadata().is_ok_and(|about| about.is_file()))?;
        inputs.iter().find(|input| input.is(&target))
    }
}

/// An output that is wholly written, but has not yet replaced its file.
pub struct Finished {
    name: String,
    staged: Option<Staged>,
}

impl Finished {
    /// Puts the file in its place.
    pub fn commit(self) -> io::Result<()> {
        self.staged.map_or(Ok(()), Staged::commit).map_err(|error| cannot("write", &self.name, error))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.terminal.as_mut().map_or_else(|| self.writer.write(bytes), |terminal| terminal.write(bytes));
        written.map_err(|error| cannot("write", &self.name, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        let flushed = self.terminal.as_mut().map_or_else(|| self.writer.flush(), Write::flush);
        flushed.map_err(|error| cannot("write", &self.name, error))
    }
}

/// Whether `path` is a device, a pipe or an open descriptor: something to write into, never to replace.
fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|descriptor| path.starts_with(descriptor))
        || path.metadata().is_ok_and(|about| !about.is_file())
}

/// Standard output as a file, which skips the search for line ends that `io::Stdout` makes in all it writes.
fn standard_output() -> io::Result<File> {
    #[cfg(unix)]
    let owned = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let owned = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    owned.map(File::from)
}
