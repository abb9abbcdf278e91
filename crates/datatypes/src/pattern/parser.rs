//! Reads the text of a pattern into a [`RegexPart`], and words what is wrong with it.

use regex_syntax::hir::Look;
use xmlproof_diagnostics::limits;
use xmlproof_diagnostics::wording::quote;

use super::{Class, ClassItem, NamedSet, PatternError, RegexPart};
use crate::Version;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect<'a> {
    Schema(Version),
    XPath { flags: &'a str },
}

type Parsed<T> = Result<T, PatternError>;

/// The tree of `source`, and its slips.
pub(super) fn parse(source: &str, dialect: Dialect<'_>) -> Parsed<(RegexPart, Vec<PatternError>)> {
    let mut parser = Parser { source, at: 0, dialect, depth: 0, captures: 0, closed: Vec::new(), slips: Vec::new() };
    if parser.has_flag('q') {
        return Ok((
            RegexPart::Sequence(source.chars().map(|character| parser.literal(character)).collect()),
            Vec::new(),
        ));
    }
    let tree = parser.choice()?;
    let start = parser.at;
    if parser.eat(")") {
        return Err(parser.error(start, "closes no group", r"write `\)` for the character itself"));
    }
    Ok((tree, parser.slips))
}

struct Parser<'a> {
    source: &'a str,
    at: usize,
    dialect: Dialect<'a>,
    depth: usize,
    captures: u32,
    /// The numbers of the groups that have ended.
    closed: Vec<u32>,
    slips: Vec<PatternError>,
}

impl<'a> Parser<'a> {
    fn choice(&mut self) -> Parsed<RegexPart> {
        let mut branches = vec![self.branch()?];
        while self.eat("|") {
            branches.push(self.branch()?);
        }
        Ok(if branches.len() == 1 { branches.remove(0) } else { RegexPart::Choice(branches) })
    }

    fn branch(&mut self) -> Parsed<RegexPart> {
        let mut pieces = Vec::new();
        self.skip_layout();
        while !self.rest().is_empty() && !self.rest().starts_with(['|', ')']) {
            let atom = self.atom()?;
            self.skip_layout();
            pieces.push(self.quantified(atom)?);
            self.skip_layout();
        }
        Ok(if pieces.len() == 1 { pieces.remove(0) } else { RegexPart::Sequence(pieces) })
    }

    fn atom(&mut self) -> Parsed<RegexPart> {
        let (start, in_xpath) = (self.at, self.in_xpath());
        let by_line = self.has_flag('m');
        Ok(match self.next().unwrap_or_default() {
            '(' => self.nested(start, |parser| parser.group(start))?,
            '[' => RegexPart::Class(self.class(start)?),
            '.' if self.has_flag('s') => RegexPart::Class(Class { negated: true, ..Class::default() }),
            '.' => {
                let line_ends = ['\n', '\r'].map(|end| ClassItem::Range(end, end));
                RegexPart::Class(Class { negated: true, ..Class::of(line_ends) })
            }
            '\\' if in_xpath && self.rest().starts_with(|next| matches!(next, '1'..='9')) => {
                self.back_reference(start)?
            }
            '\\' => match self.escape(start)? {
                ClassItem::Range(first, last) if first == last => self.literal(first),
                item => RegexPart::Class(Class::of([item])),
            },
            '^' if in_xpath => RegexPart::Anchor(if by_line { Look::StartLF } else { Look::Start }),
            '$' if in_xpath => RegexPart::Anchor(if by_line { Look::EndLF } else { Look::End }),
            mark @ ('?' | '*' | '+' | '{') => {
                let help = format!(r"write `\{mark}` for the character itself; a quantifier cannot follow another");
                return Err(self.error(start, "has nothing to repeat", &help));
            }
            ']' => return Err(self.error(start, "closes no class", r"write `\]` for the character itself")),
            '}' => {
                self.slip(start, "closes no quantifier", r"write `\}` for the character itself");
                RegexPart::Char('}')
            }
            character => self.literal(character),
        })
    }

    fn group(&mut self, start: usize) -> Parsed<RegexPart> {
        let captures = self.in_xpath() && !self.eat("?:");
        if self.eat("?") {
            let help = "patterns have no flags, look-around or special groups; plain `(…)` groups without capturing";
            return Err(self.error(start, "starts a kind of group that XML Schema does not have", help));
        }
        self.captures += u32::from(captures);
        let (index, node) = (self.captures, self.choice()?);
        if !self.eat(")") {
            return Err(self.error(
                start,
                "is a group that is never closed",
                r"add `)`, or write `\(` for the character",
            ));
        }
        self.closed.extend(captures.then_some(index));
        Ok(if captures { RegexPart::Capture(index, node.into()) } else { node })
    }

    /// After its first digit, further ones count only while there is such a group.
    fn back_reference(&mut self, start: usize) -> Parsed<RegexPart> {
        let mut group = 0;
        while let Some(digit) = self.rest().chars().next().and_then(|next| next.to_digit(10))
            && (group == 0 || group * 10 + digit <= self.captures)
        {
            (group, self.at) = (group * 10 + digit, self.at + 1);
        }
        let known = u8::try_from(group).ok().filter(|_| self.closed.contains(&group));
        known
            .map(RegexPart::BackReference)
            .ok_or_else(|| self.error(start, "refers to no group before it", "groups count from 1 to 255"))
    }

    fn quantified(&mut self, node: RegexPart) -> Parsed<RegexPart> {
        let start = self.at;
        let (min, max) = match self.next() {
            Some('?') => (0, Some(1)),
            Some('*') => (0, None),
            Some('+') => (1, None),
            Some('{') => self.counts().ok_or_else(|| {
                self.error(start, "is not a quantifier", r"write `{2}`, `{2,}` or `{2,5}`, or `\{` for the character")
            })?,
            _ => {
                self.at = start;
                return Ok(node);
            }
        };
        if max.is_some_and(|max| max < min) {
            return Err(self.error(start, "has its counts the wrong way round", "put the smaller count first"));
        }
        let greedy = !self.eat("?");
        if !greedy && !self.in_xpath() {
            let help = "drop the last `?`: a pattern matches the whole value, so it would change nothing";
            return Err(self.error(start, "is a lazy quantifier, which XML Schema does not have", help));
        }
        Ok(RegexPart::Repeat { node: node.into(), min, max, greedy })
    }

    fn counts(&mut self) -> Option<(u32, Option<u32>)> {
        let min = self.number();
        let max = if self.eat(",") { self.number() } else { min };
        self.eat("}").then_some((min?, max))
    }

    fn number(&mut self) -> Option<u32> {
        let digits = &self.rest()[..self.rest().bytes().take_while(u8::is_ascii_digit).count()];
        self.at += digits.len();
        // No value is long enough to tell a larger count from this one.
        (!digits.is_empty()).then(|| digits.parse().unwrap_or(u32::MAX))
    }

    /// Reads on from the `[` at `start`.
    fn class(&mut self, start: usize) -> Parsed<Class> {
        let mut class = Class { negated: self.eat("^"), ..Class::default() };
        while !ends_class_items(self.rest()) {
            let item = self.class_item(class.items.is_empty())?;
            class.items.push(item);
            self.add_other_cases(item, &mut class.items);
        }
        if self.eat("-[") {
            let inner = self.at - 1;
            class.subtracted = Some(self.nested(inner, |parser| parser.class(inner))?.into());
        }
        if !self.eat("]") {
            let help = r"add `]` (a subtraction must come last), or write `\[` for the character";
            return Err(self.error(start, "is a class that is never closed", help));
        }
        if class.items.is_empty() {
            return Err(self.error(start, "is a class without characters", r"write `\]` for the character itself"));
        }
        Ok(class)
    }

    fn class_item(&mut self, is_first: bool) -> Parsed<ClassItem> {
        const ESCAPE_IT: &str = r"write `\-` for the character itself";
        let start = self.at;
        let (item, is_hyphen) = self.class_character()?;
        let (first, after) = match (item, self.rest().strip_prefix('-')) {
            (ClassItem::Range(first, last), Some(after)) if first == last => (first, after),
            _ => (char::MIN, ""),
        };
        if ends_class_items(after) || after.starts_with('[') {
            let at_edge = is_first || ends_class_items(self.rest());
            if is_hyphen && !at_edge && self.dialect == Dialect::Schema(Version::V1_0) {
                self.slip(start, "is in the middle of a class, and XSD 1.0 allows it only first or last", ESCAPE_IT);
            }
            return Ok(item);
        }
        self.eat("-");
        match self.class_character()? {
            (ClassItem::Range(last, same), ends_with_hyphen) if last == same && first <= last => {
                if is_hyphen || ends_with_hyphen {
                    self.slip(start, "is a range from or to a bare hyphen", ESCAPE_IT);
                }
                Ok(ClassItem::Range(first, last))
            }
            (ClassItem::Range(..), _) => Err(self.error(start, "is a range that runs backwards", ESCAPE_IT)),
            _ => Err(self.error(start, "is a range that does not end with a single character", ESCAPE_IT)),
        }
    }

    /// One character or escape, and whether it is a bare hyphen.
    fn class_character(&mut self) -> Parsed<(ClassItem, bool)> {
        let start = self.at;
        match self.next().unwrap_or_default() {
            '\\' => Ok((self.escape(start)?, false)),
            '[' => Err(self.error(start, "cannot stand bare inside a class", r"write `\[` for the character itself")),
            character => Ok((ClassItem::Range(character, character), character == '-')),
        }
    }

    /// Reads on from the backslash at `start`.
    fn escape(&mut self, start: usize) -> Parsed<ClassItem> {
        let Some(letter) = self.next() else {
            return Err(self.error(start, "ends the pattern", r"write `\\` for the character itself"));
        };
        let single = |character| Ok(ClassItem::Range(character, character));
        let set = match letter {
            'n' => return single('\n'),
            'r' => return single('\r'),
            't' => return single('\t'),
            's' | 'S' => NamedSet::Space,
            'i' | 'I' => NamedSet::NameStart,
            'c' | 'C' => NamedSet::Name,
            'd' | 'D' => NamedSet::Category("Nd"),
            'w' | 'W' => NamedSet::Word,
            'p' | 'P' => match self.property(start)? {
                Some(set) => set,
                None => return Ok(ClassItem::Range(char::MIN, char::MAX)),
            },
            _ if r"\|.-^?*+{}()[]".contains(letter) || (letter == '$' && self.in_xpath()) => return single(letter),
            _ if letter.is_ascii_punctuation() || letter == ' ' => {
                self.slip(start, "is not an escape in XML Schema", &format!("write `{letter}` without the backslash"));
                return single(letter);
            }
            _ => return Err(self.error(start, "is not an escape in XML Schema", foreign_escape_help(letter))),
        };
        Ok(if letter.is_ascii_uppercase() { ClassItem::NotIn(set) } else { ClassItem::In(set) })
    }

    /// The set named in braces. `None` is an unknown block, which XSD 1.1 takes to match any character.
    fn property(&mut self, start: usize) -> Parsed<Option<NamedSet>> {
        const HELP: &str = r"name a category, as in `\p{Lu}`, or a block, as in `\p{IsBasicLatin}`";
        let Some((name, _)) = self.rest().strip_prefix('{').and_then(|rest| rest.split_once('}')) else {
            return Err(self.error(start, "lacks a name in braces", HELP));
        };
        self.at += name.len() + 2;
        let is_block_name =
            |name: &&str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let block = name.strip_prefix("Is").filter(is_block_name);
        match block.map_or_else(|| NamedSet::category(name), NamedSet::block) {
            None if block.is_none() || self.dialect != Dialect::Schema(Version::V1_1) => {
                Err(self.error(start, "names no Unicode category or block", HELP))
            }
            set => Ok(set),
        }
    }

    fn literal(&self, character: char) -> RegexPart {
        if !self.has_flag('i') {
            return RegexPart::Char(character);
        }
        let mut items = vec![ClassItem::Range(character, character)];
        self.add_other_cases(items[0], &mut items);
        RegexPart::Class(Class::of(items))
    }

    /// Under XPath's `i` flag, characters and ranges also match in their other case; escapes do not.
    fn add_other_cases(&self, item: ClassItem, items: &mut Vec<ClassItem>) {
        /// No later character has a case.
        const LAST_CASED: char = '\u{1E943}';
        let (true, ClassItem::Range(first, last)) = (self.has_flag('i'), item) else { return };
        for character in first..=last.min(LAST_CASED) {
            let lower = Some(character.to_lowercase()).filter(|lower| lower.len() == 1).into_iter().flatten();
            let upper = Some(character.to_uppercase()).filter(|upper| upper.len() == 1).into_iter().flatten();
            let others = lower.chain(upper).filter(|other| !(first..=last).contains(other));
            items.extend(others.map(|other| ClassItem::Range(other, other)));
        }
    }

    fn nested<T>(&mut self, start: usize, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == limits::PATTERN_NESTING {
            let problem = format!("nests deeper than the limit of {} levels", limits::PATTERN_NESTING);
            return Err(PatternError { is_limit: true, ..self.error(start, &problem, "remove needless groups") });
        }
        self.depth += 1;
        let inner = read(self);
        self.depth -= 1;
        inner
    }

    fn in_xpath(&self) -> bool {
        matches!(self.dialect, Dialect::XPath { .. })
    }

    fn has_flag(&self, flag: char) -> bool {
        matches!(self.dialect, Dialect::XPath { flags } if flags.contains(flag))
    }

    /// Under XPath's `x` flag, whitespace outside classes means nothing.
    fn skip_layout(&mut self) {
        if self.has_flag('x') {
            self.at = self.source.len() - self.rest().trim_ascii_start().len();
        }
    }

    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn next(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|character| self.at += character.len_utf8())
    }

    #[inline]
    fn eat(&mut self, expected: &str) -> bool {
        let found = self.rest().starts_with(expected);
        self.at += if found { expected.len() } else { 0 };
        found
    }

    /// Says `problem` of the text from `start` to here.
    fn error(&self, start: usize, problem: &str, help: &str) -> PatternError {
        let message = format!("{} {problem}", quote(&self.source[start..self.at]));
        PatternError { message, help: Some(help.into()), range: start..self.at, is_limit: false }
    }

    fn slip(&mut self, start: usize, problem: &str, help: &str) {
        self.slips.push(self.error(start, problem, help));
    }
}

fn ends_class_items(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with(']') || rest.starts_with("-[")
}

/// What to do about an escape from another dialect.
fn foreign_escape_help(letter: char) -> &'static str {
    match letter {
        'u' | 'x' | '0' => "write the character itself, or an XML character reference such as `&#xE9;`",
        '1'..='9' => "back-references are not supported",
        'A' | 'Z' | 'z' | 'b' | 'B' => "a pattern always matches the whole value, so it needs no anchors",
        _ => r"the escapes are `\n`, `\r`, `\t`, `\d`, `\s`, `\w`, `\i`, `\c` and `\p{…}`; write `\\` for a backslash",
    }
}
