//! An input as a document that the workspace can read, twice if it must.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use indicatif::ProgressBar;
use xmlproof::Source;
use xmlproof::workspace::Document;

use crate::files::Input;
use crate::report::Head;

pub struct InputDocument<'a> {
    input: &'a Input,
    pub head: Head<'a>,
    progress: &'a ProgressBar,
    readings_left: u8,
    /// All of a pipe that is read twice, once it has been read.
    copy: Option<File>,
}

impl<'a> InputDocument<'a> {
    pub fn new(input: &'a Input, is_read_twice: bool, progress: &'a ProgressBar) -> Self {
        Self { input, head: Head::of(input), progress, readings_left: 1 + u8::from(is_read_twice), copy: None }
    }
}

impl Document for InputDocument<'_> {
    fn name(&self) -> &str {
        self.input.name()
    }

    fn read(&mut self, take: &mut dyn FnMut(Source) -> bool) -> io::Result<()> {
        self.readings_left -= 1;
        if let Some(copy) = self.copy.take() {
            return replay(copy, take);
        }
        if self.readings_left > 0 && !self.input.path().is_some_and(Path::is_file) {
            self.copy = Some(tempfile::tempfile()?);
        }
        let mut chunks = self.input.chunks()?;
        while let Some(chunk) = chunks.next_chunk()? {
            self.head.keep(chunk);
            self.copy.as_mut().map_or(Ok(()), |copy| copy.write_all(chunk))?;
            if self.readings_left == 0 {
                self.progress.inc(chunk.len() as u64);
            }
            // Whatever stops the first reading stops the second at the same place.
            if !take(chunk.into()) {
                break;
            }
        }
        Ok(())
    }
}

fn replay(mut copy: File, take: &mut dyn FnMut(Source) -> bool) -> io::Result<()> {
    copy.rewind()?;
    let mut buffer = vec![0; 64 * 1024];
    while let length @ 1.. = copy.read(&mut buffer)?
        && take(buffer[..length].into())
    {}
    Ok(())
}
