//! A first look at a large object, which leaves out all but the first items of its long arrays.
//!
//! A member after a long array can change what must be written before it. So a converter that can read its input twice
//! works from the outline, and is given the items that were left out, a *gap* for each array, as a [`Stream`](crate::Stream).

use encoding_rs::{Decoder, DecoderResult, UTF_8};
use xmlproof_diagnostics::{Diagnostic, Locator, Position, Range, limits};

use crate::token::skip_plain;
use crate::{Parser, Source, Tree, Value};

/// Of a longer array, the outline keeps the items that start within so many bytes.
const KEPT_BYTES: usize = 128 * 1024;

/// The items that the outline lacks at the end of one array.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    /// Where the array starts in the outline's text, and where it ends there.
    array: usize,
    cut: Position,
    /// The offset in the input of the comma before the first of the items, and the place of the `]` after the last.
    pub start: u64,
    end: Position,
}

/// Makes an [`Outline`] from JSON in chunks. It only matches brackets, and checks nothing.
pub struct Outliner {
    decoder: Decoder,
    chunk: String,
    /// Where `chunk` starts in the input.
    origin: Position,
    text: String,
    gaps: Vec<Gap>,
    depth: usize,
    /// The outermost open array: its depth, its start in `text`, and whether an item of it has been other than `null`.
    array: Option<(usize, usize, bool)>,
    is_in_gap: bool,
    is_in_string: bool,
    is_escaped: bool,
    has_begun: bool,
    /// The input is no single object with a long array.
    is_useless: bool,
    is_cut_short: bool,
}

impl Default for Outliner {
    fn default() -> Self {
        let (chunk, text, gaps, depth, array) = Default::default();
        let (is_in_gap, is_in_string, is_escaped, has_begun, is_useless, is_cut_short) = Default::default();
        let (decoder, origin) = (UTF_8.new_decoder(), Position::START);
        Self {
            decoder,
            chunk,
            origin,
            text,
            gaps,
            depth,
            array,
            is_in_gap,
            is_in_string,
            is_escaped,
            has_begun,
            is_useless,
            is_cut_short,
        }
    }
}

impl Outliner {
    /// Takes the next bytes. Returns whether any more are of use.
    pub fn feed(&mut self, bytes: &[u8]) -> bool {
        if self.is_useless || self.is_cut_short {
            return false;
        }
        let mut chunk = std::mem::take(&mut self.chunk);
        chunk.reserve(self.decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or_default());
        let (decoded, _) = self.decoder.decode_to_string_without_replacement(bytes, &mut chunk, false);
        self.is_cut_short = decoded != DecoderResult::InputEmpty;
        // A CR may be half of a line end, so it waits for the next chunk.
        let ready = chunk.strip_suffix('\r').unwrap_or(&chunk).len();
        self.scan(&chunk[..ready]);
        chunk.drain(..ready);
        self.chunk = chunk;
        self.is_useless |= self.text.len() > limits::VALUE_BYTES;
        !self.is_useless && !self.is_cut_short
    }

    fn scan(&mut self, chunk: &str) {
        let (bytes, locator, base) =
            (chunk.as_bytes(), Locator::window(chunk.as_bytes(), self.origin), self.origin.offset);
        // All before `copied` is in the text or in a gap.
        let (mut at, mut copied) = (0, 0);
        while let Some(found) = self.next_mark(bytes, at) {
            at = found + 1;
            let in_text = self.text.len() + found - copied;
            let is_item_level = self.array.is_some_and(|(depth, ..)| depth == self.depth);
            match (bytes[found], &mut self.array) {
                (b'{', _) if self.depth == 0 && !self.has_begun => (self.depth, self.has_begun) = (1, true),
                _ if self.depth == 0 => return self.is_useless = true,
                (b'[', None) => (self.depth, self.array) = (self.depth + 1, Some((self.depth + 1, in_text, false))),
                (b'[' | b'{', _) => self.depth += 1,
                (b']' | b'}', _) => {
                    if let Some(gap) = self.gaps.last_mut().filter(|_| is_item_level && self.is_in_gap) {
                        (gap.end, copied, self.is_in_gap) = (locator.position(base + found as u64), found, false);
                    }
                    self.array.take_if(|_| is_item_level);
                    self.depth -= 1;
                    self.is_useless |= self.depth == 0 && self.gaps.is_empty();
                }
                (b',', Some((_, array, has_value))) if is_item_level && !self.is_in_gap => {
                    self.text.push_str(&chunk[std::mem::replace(&mut copied, found)..found]);
                    // A null may be left out of the result, and the gap must follow something that is there.
                    *has_value |= !self.text.trim_ascii_end().ends_with("null");
                    if *has_value && in_text - *array > KEPT_BYTES {
                        let (cut, start) =
                            (Position { offset: in_text as u64, ..Position::START }, base + found as u64);
                        self.gaps.push(Gap { array: *array, cut, start, end: locator.position(start) });
                        self.is_in_gap = true;
                    }
                }
                _ => {}
            }
        }
        if !self.is_in_gap {
            self.text.push_str(&chunk[copied..]);
        }
        self.origin = locator.position(base + bytes.len() as u64);
    }

    /// The next bracket or comma outside strings. At the top, it is the next byte that is no white space.
    #[inline(always)]
    fn next_mark(&mut self, bytes: &[u8], mut at: usize) -> Option<usize> {
        loop {
            while self.is_in_string {
                if self.is_escaped {
                    bytes.get(at)?;
                    (at, self.is_escaped) = (at + 1, false);
                }
                at = skip_plain(bytes, at);
                let byte = *bytes.get(at)?;
                (at, self.is_in_string, self.is_escaped) = (at + 1, byte != b'"', byte == b'\\');
            }
            match *bytes.get(at)? {
                byte if self.depth == 0 && !byte.is_ascii_whitespace() => return Some(at),
                b'[' | b']' | b'{' | b'}' => return Some(at),
                b',' if !self.is_in_gap => return Some(at),
                byte => (at, self.is_in_string) = (at + 1, byte == b'"'),
            }
        }
    }

    /// The outline, if the input is one object that has a long array.
    pub fn finish(self, file: &str) -> Option<Outline> {
        let Self { text, mut gaps, is_useless: false, .. } = self else { return None };
        let (source, mut parser) = (Source::new(file, &text, Position::START), Parser::default());
        gaps.iter_mut().for_each(|gap| gap.cut = source.position(gap.cut.offset as usize));
        let error = parser.parse(&text).err().map(|error| error.describe(&source));
        // What seems to be an array after a mistake may be none.
        gaps.retain(|gap| error.as_ref().is_none_or(|error| gap.cut.offset <= error.location.range.start.offset));
        let mut outline = Outline { file: file.into(), text, parser, gaps, error: None };
        outline.error = error.map(|error| outline.relocated(error));
        (!outline.gaps.is_empty()).then_some(outline)
    }
}

/// A JSON object without most items of its long arrays.
pub struct Outline {
    file: String,
    text: String,
    parser: Parser,
    pub(crate) gaps: Vec<Gap>,
    /// The first syntax error outside the gaps. One in a gap before it may be its cause.
    pub error: Option<Diagnostic>,
}

impl Outline {
    /// Its text. Places in it are not yet those of the input: see [`Self::relocated`].
    pub fn source(&self) -> Source<'_> {
        Source::new(&self.file, &self.text, Position::START)
    }

    /// Its value, unless it has an error.
    pub fn tree(&self) -> Option<Tree<'_>> {
        self.error.is_none().then(|| self.parser.tree(&self.text, 0, None))
    }

    /// The arrays in [`Self::tree`] that end with a gap, in the order written.
    pub fn arrays<'a>(&self, tree: &'a Tree) -> Vec<Value<'a>> {
        self.gaps.iter().map(|gap| tree.value_at(gap.array)).collect()
    }

    /// A diagnostic about [`Self::source`], with its places in the input.
    pub fn relocated(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let related = diagnostic.related.iter_mut().map(|related| &mut related.location);
        let own = [&mut diagnostic.location].into_iter().chain(related).filter(|location| *location.file == self.file);
        let edits = diagnostic.fixes.iter_mut().flat_map(|fix| &mut fix.edits).map(|edit| &mut edit.range);
        for range in own.map(|location| &mut location.range).chain(edits) {
            let end = self.place_in_input(range.end, |gap| gap.cut.offset < range.end.offset);
            let start = self.place_in_input(range.start, |gap| gap.cut.offset <= range.start.offset);
            *range = Range { start, end: end.max(start) };
        }
        diagnostic
    }

    fn place_in_input(&self, place: Position, is_before: impl Fn(&&Gap) -> bool) -> Position {
        let Some(Gap { cut, end, .. }) = self.gaps.iter().rfind(is_before) else { return place };
        Position {
            offset: place.offset - cut.offset + end.offset,
            line: place.line - cut.line + end.line,
            column: if place.line == cut.line { place.column - cut.column + end.column } else { place.column },
        }
    }
}
