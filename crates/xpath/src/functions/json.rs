//! `parse-json` (Functions and Operators, 17.5.1), whose options decide what becomes of each escape in a string.

use std::fmt::Write;

use xmlproof_datatypes::Builtin;
use xmlproof_diagnostics::limits;

use super::maps::{MAP, duplicate_key, duplicates, option};
use super::{Call, Function, OPTIONAL_STRING, callback, function, maybe, one_of};
use crate::DynamicError;
use crate::error::XPathResult;
use crate::evaluate::Evaluator;
use crate::value::{Atom, Item, Map, Sequence};

pub(super) const ALL: &[Function] = &[function("parse-json", &[OPTIONAL_STRING, MAP], parse).last_optional()];

const ESCAPES: [(char, char); 8] =
    [('"', '"'), ('\\', '\\'), ('/', '/'), ('b', '\u{8}'), ('f', '\u{C}'), ('n', '\n'), ('r', '\r'), ('t', '\t')];

struct Parser<'p, 'a> {
    evaluator: &'p mut Evaluator<'a>,
    rest: &'p str,
    duplicates: &'static str,
    keeps_escapes: bool,
    /// Says what stands for a character that XML cannot hold.
    fallback: Option<Item<'a>>,
}

fn parse<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    let Some(text) = call.atom(0).cloned() else { return maybe(None) };
    option(call, "liberal", one_of(Builtin::Boolean))?;
    let keeps_escapes =
        matches!(option(call, "escape", one_of(Builtin::Boolean))?, Some(Item::Atom(Atom::Boolean(true))));
    let (fallback, duplicates) =
        (option(call, "fallback", callback(1))?, duplicates(call, &["reject", "use-first", "use-last"])?);
    if fallback.as_ref().is_some_and(|fallback| keeps_escapes || fallback.arity() != Some(1)) {
        return Err(DynamicError::new(
            "FOJS0005",
            "`fallback` must take one argument, and cannot be used with `escape`",
        ));
    }
    let text = text.text();
    let rest = text.strip_prefix('\u{FEFF}').unwrap_or(&text);
    let mut parser = Parser { evaluator: call.evaluator, rest, duplicates, keeps_escapes, fallback };
    let value = parser.value(0)?;
    if parser.rest.trim_ascii().is_empty() { Ok(value) } else { Err(parser.expected("the end")) }
}

impl<'a> Parser<'_, 'a> {
    fn expected(&self, what: &str) -> Box<DynamicError> {
        let found = xmlproof_diagnostics::wording::quote(self.rest);
        DynamicError::new("FOJS0001", format!("the text is not JSON: expected {what} at {found}"))
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_ascii_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> XPathResult<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    /// Whether a list that ends with `close` has a further entry.
    fn has_more(&mut self, is_first: bool, close: &str) -> XPathResult<bool> {
        if self.eat(close) {
            Ok(false)
        } else if is_first {
            Ok(true)
        } else {
            self.expect(",").map(|()| true)
        }
    }

    fn value(&mut self, depth: usize) -> XPathResult<Sequence<'a>> {
        self.evaluator.check_stack()?;
        if depth > limits::XPATH_VALUE_NESTING {
            return Err(DynamicError::limit(format!(
                "the JSON nests deeper than the limit of {} levels",
                limits::XPATH_VALUE_NESTING
            )));
        }
        if self.eat("[") {
            let mut members = Vec::new();
            while self.has_more(members.is_empty(), "]")? {
                members.push(self.value(depth + 1)?);
            }
            return self.evaluator.array(members);
        }
        if !self.eat("{") {
            return self.scalar().map(Sequence::from);
        }
        let mut map = Map::default();
        while self.has_more(map.entries.is_empty(), "}")? {
            let key = self.expect("\"").and_then(|()| self.string())?;
            let value = self.expect(":").and_then(|()| self.value(depth + 1))?;
            match (map.get(&key), self.duplicates) {
                (None, _) | (_, "use-last") => map.insert(key, value),
                (_, "reject") => return Err(duplicate_key(&key)),
                _ => {}
            }
        }
        self.evaluator.map(map)
    }

    fn scalar(&mut self) -> XPathResult<Option<Atom<'a>>> {
        let words = [("true", Some(Atom::Boolean(true))), ("false", Some(Atom::Boolean(false))), ("null", None)];
        if let Some((_, value)) = words.into_iter().find(|(word, _)| self.eat(word)) {
            return Ok(value);
        }
        if self.eat("\"") {
            return self.string().map(Some);
        }
        let (number, rest) =
            self.rest.split_at(self.rest.find(|next| !"+-.eE0123456789".contains(next)).unwrap_or(self.rest.len()));
        let starts_well = match number.strip_prefix('-').unwrap_or(number).as_bytes() {
            [b'0', b'0'..=b'9', ..] => false,
            digits => digits.first().is_some_and(u8::is_ascii_digit),
        };
        let has_fraction = number
            .split_once('.')
            .is_none_or(|(_, fraction)| fraction.starts_with(|first: char| first.is_ascii_digit()));
        let value =
            number.parse().ok().filter(|_| starts_well && has_fraction).ok_or_else(|| self.expected("a value"))?;
        self.rest = rest;
        Ok(Some(Atom::double(value)))
    }

    /// The UTF-16 unit of a `\uXXXX` that comes next.
    fn unit(&self) -> Option<u32> {
        let digits = self.rest.strip_prefix("\\u")?.get(..4).filter(|digits| !digits.starts_with('+'))?;
        u32::from_str_radix(digits, 16).ok()
    }

    /// The next code point of a string, which may be half of a surrogate pair. `None` at the closing quote.
    fn code_point(&mut self) -> XPathResult<Option<u32>> {
        if let Some(first) = self.unit() {
            self.rest = &self.rest[6..];
            let second =
                self.unit().filter(|second| (0xD800..0xDC00).contains(&first) && (0xDC00..0xE000).contains(second));
            self.rest = &self.rest[second.map_or(0, |_| 6)..];
            return Ok(Some(second.map_or(first, |second| 0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00))));
        }
        let mut characters = self.rest.chars();
        let character = match characters.next() {
            Some('"') => None,
            Some('\\') => {
                let letter = characters.next();
                Some(
                    ESCAPES
                        .iter()
                        .find(|(known, _)| Some(*known) == letter)
                        .ok_or_else(|| self.expected("an escape"))?
                        .1,
                )
            }
            Some(character @ ' '..) => Some(character),
            _ => return Err(self.expected("`\"`")),
        };
        self.rest = characters.as_str();
        Ok(character.map(u32::from))
    }

    fn string(&mut self) -> XPathResult<Atom<'a>> {
        let mut text = String::new();
        while let Some(code) = self.code_point()? {
            let character = char::from_u32(code).filter(|&character| xmlproof_xml::is_char(character));
            if let Some(character) = character.filter(|&one| !self.keeps_escapes || !one.is_control() && one != '\\') {
                text.push(character);
                continue;
            }
            let escape = match ESCAPES.iter().find(|(_, meant)| u32::from(*meant) == code) {
                Some((letter, _)) => format!("\\{letter}"),
                None => format!("\\u{code:04X}"),
            };
            match self.fallback.clone() {
                Some(fallback) => {
                    let replacement = self.evaluator.invoke(&fallback, vec![Atom::string(&escape).alone()])?;
                    _ = text
                        .write_str(&self.evaluator.convert(replacement, &super::STRING.sequence_type())?[0].text()?);
                }
                None => text.push_str(if self.keeps_escapes { &escape } else { "\u{FFFD}" }),
            }
        }
        self.evaluator.spend(1 + text.len() / 2)?;
        Ok(Atom::string(&text))
    }
}
