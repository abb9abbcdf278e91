//! What jobs need from the place where they run: a browser, or a test.

use std::fmt::Debug;
use std::io;

use xmlproof::contract::Stamp;
use xmlproof_protocol::Download;

/// The surroundings of a [`Session`](crate::Session).
pub trait Host {
    /// Hears what share of a streamed file has been read, from 0 to 1.
    fn progress(&self, share: f64);

    /// The present.
    fn now(&self) -> Stamp;

    /// A place for an output that may be too long to hold.
    fn download(&self) -> Box<dyn DownloadWriter>;
}

/// A [`Download`] in the making.
pub trait DownloadWriter {
    /// Adds the next bytes.
    fn write(&mut self, bytes: &[u8]);

    /// All that was written.
    fn finish(self: Box<Self>) -> Download;
}

impl DownloadWriter for Vec<u8> {
    fn write(&mut self, bytes: &[u8]) {
        self.extend(bytes);
    }

    fn finish(self: Box<Self>) -> Download {
        Download::Bytes(*self)
    }
}

/// The bytes of a file that is read piece by piece.
pub trait Stream: Debug {
    /// How many there are.
    fn size(&self) -> u64;

    /// Fills `buffer` with those from `offset` on, as far as there are any, and returns their number.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize>;
}

impl Stream for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        io::Read::read(&mut self.get(offset as usize..).unwrap_or_default(), buffer)
    }
}
