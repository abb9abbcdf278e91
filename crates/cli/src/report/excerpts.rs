//! Finds the text around each diagnostic by reading its file once more, never holding a whole file or a whole line.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use xmlproof::diagnostics::{Location, Range};
use xmlproof::xml::Transcoder;

use super::inert;

/// How many bytes are shown on either side of a range, and of the range itself.
const MARGIN: u64 = 100;
const LONGEST_RANGE: u64 = 240;
const CHUNK_BYTES: u64 = 64 * 1024;

/// The line of a range, or the part of a long line that holds it.
pub struct Excerpt {
    pub text: String,
    /// The range, up to the end of its first line.
    pub marked: std::ops::Range<usize>,
    pub starts_line: bool,
}

pub struct Excerpts<'a>(BTreeMap<(&'a str, Range), Excerpt>);

impl<'a> Excerpts<'a> {
    /// Reads each file from `held`, or else from disk. What cannot be read gets no excerpt.
    pub fn find(locations: impl Iterator<Item = &'a Location>, held: &[(&str, &[u8])]) -> Self {
        let mut wanted: BTreeMap<&str, BTreeSet<Range>> = BTreeMap::new();
        for location in locations {
            wanted.entry(&location.file).or_default().insert(location.range);
        }
        let mut found = BTreeMap::new();
        for (file, ranges) in wanted {
            let keep = |range, excerpt| drop(found.insert((file, range), excerpt));
            let _ = match held.iter().find(|(name, _)| *name == file) {
                Some(&(_, bytes)) => search(bytes, ranges, keep),
                // Opening a pipe again would wait for ever.
                None if Path::new(file).is_file() => File::open(file).and_then(|file| search(file, ranges, keep)),
                None => Ok(()),
            };
        }
        Self(found)
    }

    pub fn at(&self, location: &'a Location) -> Option<&Excerpt> {
        self.0.get(&(&*location.file, location.range))
    }
}

fn search(mut file: impl Read, ranges: BTreeSet<Range>, mut keep: impl FnMut(Range, Excerpt)) -> io::Result<()> {
    let (mut transcoder, mut chunk) = (Transcoder::default(), Vec::new());
    let (mut text, mut text_start) = (String::new(), 0);
    for range in ranges {
        let (from, to) = (range.start.offset.saturating_sub(MARGIN), range.start.offset + LONGEST_RANGE + MARGIN);
        while text_start + (text.len() as u64) < to {
            chunk.clear();
            if file.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk)? == 0 {
                break;
            }
            let passed = text.floor_char_boundary((from - text_start).min(text.len() as u64) as usize);
            text.drain(..passed);
            text_start += passed as u64;
            transcoder.decode(&chunk, &mut text);
        }
        if let Some(excerpt) = cut(&text, (range.start.offset - text_start) as usize, range) {
            keep(range, excerpt);
        }
    }
    Ok(())
}

/// The excerpt for `range`, which starts at index `start` of `text`.
fn cut(text: &str, start: usize, range: Range) -> Option<Excerpt> {
    let (before, rest) = text.split_at_checked(start)?;
    let before = &before[before.ceil_char_boundary(start.saturating_sub(MARGIN as usize))..];
    let before = before.rsplit(['\n', '\r']).next()?;
    let length = (range.end.offset - range.start.offset).min(LONGEST_RANGE) as usize;
    let rest = rest[..rest.floor_char_boundary(length + MARGIN as usize)].split(['\n', '\r']).next()?;
    let (marked, after) = rest.split_at(rest.floor_char_boundary(length));
    let starts_line = before.chars().count() as u64 + 1 == range.start.column;
    let [before, marked, after] = [before, marked, after].map(inert);
    let before = if starts_line { before } else { format!("…{before}") };
    Some(Excerpt { marked: before.len()..before.len() + marked.len(), text: before + &marked + &after, starts_line })
}
