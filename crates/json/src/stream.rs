//! Cuts JSON that arrives in chunks into pieces that fit in memory.
//!
//! A long top-level array comes item by item, and so do JSON Lines, which count as the array of their lines.
//! After an [`Outline`], only the items that it lacks come. Any other value comes whole. The pieces do not depend on where the chunks are cut.

use encoding_rs::{Decoder, DecoderResult, UTF_8};
use xmlproof_diagnostics::{Diagnostic, Position};

use crate::codes::JSON_ENCODING;
use crate::error::{Expected, SyntaxError};
use crate::token::skip_space;
use crate::{Outline, Parser, Source, Value};

/// An error that stops a stream.
type Refusal = Box<Diagnostic>;

/// An array that ends within so many bytes is held whole, so it may still turn out to be the first of several lines.
const LOOKAHEAD_BYTES: usize = 256 * 1024;
/// An unfinished token longer than this is scanned again only when it has doubled.
const LONG_TOKEN_BYTES: usize = 64 * 1024;

/// Takes the pieces of a [`Stream`]. An error stops the stream.
pub trait Consumer {
    /// The input is this one value.
    fn whole(&mut self, source: &Source, value: Value) -> Result<(), Refusal>;
    /// The input is a long array or, if `is_lines`, JSON Lines. It starts at the index `at`.
    fn open(&mut self, source: &Source, at: usize, is_lines: bool) -> Result<(), Refusal>;
    /// The items that follow are those of the next gap in the outline.
    fn open_gap(&mut self);
    /// The next item or line.
    fn item(&mut self, source: &Source, item: Value) -> Result<(), Refusal>;
    /// There are no more items, and the input has ended.
    fn close(&mut self) -> Result<(), Refusal>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// Reading the first value, which with what follows it tells the layout.
    Undecided,
    OpeningLines,
    Lines,
    /// After the `[` of a top-level array.
    FirstItem,
    Item,
    AfterItem,
    AfterArray,
    /// In text that the outline has.
    BeforeGap,
    Done,
}

/// Why the stream cannot go on for now, or at all.
enum Stop {
    Syntax(SyntaxError),
    Refused(Refusal),
}

/// JSON in chunks of UTF-8, or of UTF-16 with a byte order mark.
pub struct Stream {
    file: String,
    decoder: Decoder,
    /// What is decoded and not yet consumed.
    text: String,
    origin: Position,
    /// How long `text` must be before another attempt is worth its cost.
    retry_length: usize,
    cursor: Cursor,
}

struct Cursor {
    state: State,
    parser: Parser,
    /// Where the value that `parser` has in hand starts.
    at: usize,
    items: u64,
    /// The steps of the path to the array whose items are being read.
    array_path: String,
    /// With an outline, the gaps still to come, the last first: each with its offset, `array_path` and first index.
    gaps: Option<Vec<(u64, String, u64)>>,
}

impl Stream {
    /// With `is_lines`, even one line is read as JSON Lines.
    pub fn new(file: &str, is_lines: bool) -> Self {
        let state = if is_lines { State::OpeningLines } else { State::Undecided };
        let cursor =
            Cursor { state, parser: Parser::default(), at: 0, items: 0, array_path: String::new(), gaps: None };
        let (decoder, origin) = (UTF_8.new_decoder(), Position::START);
        Self { file: file.into(), decoder, text: String::new(), origin, retry_length: 0, cursor }
    }

    /// Has it give only the items that `outline` lacks. It must not have been fed.
    pub fn fill_gaps_of(&mut self, outline: &Outline) {
        let tree = outline.tree();
        let arrays = tree.as_ref().map(|tree| outline.arrays(tree)).unwrap_or_default();
        let gaps = outline.gaps.iter().enumerate().rev().map(|(index, gap)| {
            let (path, kept) =
                arrays.get(index).map(|array| (array.path().split_off(1), array.items().count())).unwrap_or_default();
            (gap.start, path, kept as u64)
        });
        (self.cursor.state, self.cursor.gaps) = (State::BeforeGap, Some(gaps.collect()));
    }

    /// Hands `consumer` the pieces that `bytes` complete.
    pub fn feed(&mut self, bytes: &[u8], is_last: bool, consumer: &mut dyn Consumer) -> Result<(), Refusal> {
        self.text.reserve(self.decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or_default());
        let (decoded, _) = self.decoder.decode_to_string_without_replacement(bytes, &mut self.text, is_last);
        let is_decoded = decoded == DecoderResult::InputEmpty;
        if self.text.len() < self.retry_length && is_decoded && !is_last {
            return Ok(());
        }
        let source = Source::new(&self.file, &self.text, self.origin);
        let is_whole = is_last && is_decoded;
        match self.cursor.advance(&source, is_whole, consumer) {
            Ok(()) => return Ok(()),
            Err(Stop::Syntax(error)) if !is_whole && error.is_at_end_of(self.text.as_bytes()) => {}
            Err(Stop::Syntax(error)) => return Err(error.describe(&source).into()),
            Err(Stop::Refused(diagnostic)) => return Err(diagnostic),
        }
        if !is_decoded {
            let message = format!("the bytes here are not {}", self.decoder.encoding().name());
            let location = source.location(self.text.len()..self.text.len());
            return Err(Diagnostic::error(JSON_ENCODING, message, location).with_help("save the file as UTF-8").into());
        }
        self.origin = source.position(self.cursor.at);
        self.text.drain(..std::mem::take(&mut self.cursor.at));
        let unfinished = self.text.len() - self.cursor.parser.progress();
        self.retry_length = self.text.len() + if unfinished > LONG_TOKEN_BYTES { unfinished } else { 0 };
        Ok(())
    }
}

impl Cursor {
    /// Goes as far as the text allows. Running out of text is a syntax error at its end.
    fn advance(&mut self, source: &Source, is_whole: bool, consumer: &mut dyn Consumer) -> Result<(), Stop> {
        let bytes = source.text.as_bytes();
        loop {
            let next = skip_space(bytes, self.at);
            let unexpected = |expected| Err(SyntaxError::new(next, expected).into());
            self.state = match (self.state, bytes.get(next)) {
                (State::Done, _) => return Ok(()),
                (State::Undecided, _) => self.decide(source, next, is_whole, consumer)?,
                (State::BeforeGap, _) => self.skip_to_gap(source, is_whole, consumer)?,
                (State::OpeningLines, Some(_)) => consumer.open(source, next, true).map(|()| State::Lines)?,
                (State::OpeningLines, None) if is_whole => consumer.open(source, 0, true).map(|()| State::Lines)?,
                (State::Lines | State::AfterArray, None) if is_whole => consumer.close().map(|()| State::Done)?,
                (State::OpeningLines | State::FirstItem, None) => return unexpected(Expected::Value),
                (State::Lines, _) => self.item(source, is_whole, consumer).map(|()| State::Lines)?,
                (State::FirstItem | State::AfterItem, Some(b']')) => {
                    self.at = next + 1;
                    if self.gaps.is_some() { State::BeforeGap } else { State::AfterArray }
                }
                (State::FirstItem | State::Item, _) => {
                    self.item(source, is_whole, consumer).map(|()| State::AfterItem)?
                }
                (State::AfterItem, Some(b',')) => match skip_space(bytes, next + 1) {
                    end if end == bytes.len() => return Err(SyntaxError::new(end, Expected::Value).into()),
                    item if bytes[item] == b']' => return unexpected(Expected::NoTrailingComma),
                    item => {
                        self.at = item;
                        State::Item
                    }
                },
                (State::AfterItem, _) => return unexpected(Expected::CommaOrBracket),
                (State::AfterArray, _) => return unexpected(Expected::EndOfLongArray),
            };
        }
    }

    /// Tells one value from an array and from JSON Lines. The first value starts at `start`.
    fn decide(&mut self, source: &Source, start: usize, is_whole: bool, to: &mut dyn Consumer) -> Result<State, Stop> {
        let bytes = source.text.as_bytes();
        let is_array = bytes.get(start) == Some(&b'[');
        let horizon = if is_array { source.text.floor_char_boundary(start + LOOKAHEAD_BYTES) } else { bytes.len() };
        let seen = &source.text[..horizon];
        match self.parser.resume(seen, is_whole) {
            Err(error) if horizon < bytes.len() && error.is_at_end_of(seen.as_bytes()) => {}
            Err(error) => return Err(error.into()),
            Ok(end) => match skip_space(bytes, end) {
                next if next < bytes.len() && bytes[end..next].iter().any(|byte| matches!(byte, b'\n' | b'\r')) => {
                    return Ok(State::OpeningLines);
                }
                next if next < bytes.len() || !is_whole => return Err(SyntaxError::new(next, Expected::End).into()),
                _ => return Ok(to.whole(source, self.parser.tree(seen, 0, None).root()).map(|()| State::Done)?),
            },
        }
        to.open(source, start, false)?;
        self.parser.restart();
        self.at = start + 1;
        Ok(State::FirstItem)
    }

    fn skip_to_gap(&mut self, source: &Source, is_whole: bool, consumer: &mut dyn Consumer) -> Result<State, Stop> {
        let (base, length) = (source.position(0).offset, source.text.len());
        let reached = self.gaps.as_mut().and_then(|gaps| gaps.pop_if(|(start, ..)| *start < base + length as u64));
        let Some((start, path, index)) = reached else {
            self.at = source.text.strip_suffix('\r').map_or(length, str::len);
            return if is_whole {
                Ok(consumer.close().map(|()| State::Done)?)
            } else {
                Err(SyntaxError::new(length, Expected::Value).into())
            };
        };
        // A file that has changed since its outline was made gives a syntax error.
        let at = source.text.ceil_char_boundary(start.saturating_sub(base) as usize);
        (self.at, self.array_path, self.items) = (at, path, index);
        consumer.open_gap();
        Ok(State::AfterItem)
    }

    fn item(&mut self, source: &Source, is_whole: bool, consumer: &mut dyn Consumer) -> Result<(), Stop> {
        let text = &source.text[self.at..];
        let length = self.parser.resume(text, is_whole).map_err(|error| error.after(self.at))?;
        consumer.item(source, self.parser.tree(text, self.at, Some((&self.array_path, self.items))).root())?;
        self.parser.restart();
        self.at += length;
        self.items += 1;
        Ok(())
    }
}

impl From<SyntaxError> for Stop {
    fn from(error: SyntaxError) -> Self {
        Self::Syntax(error)
    }
}

impl From<Refusal> for Stop {
    fn from(diagnostic: Refusal) -> Self {
        Self::Refused(diagnostic)
    }
}
