//! Writes the pattern of a contract in XML Schema's dialect, which matches whole texts and has no anchors or flags.

use regex_syntax::ast::{self, AssertionKind, Ast, Flag, RepetitionKind, RepetitionRange};
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};
use xmlproof_datatypes::Version;
use xmlproof_datatypes::pattern::Pattern;
use xmlproof_xml::check_writable;

use super::{parse, respell};

/// The XSD pattern that matches the texts in which `pattern` is found, or why there is none.
pub(crate) fn to_xsd(pattern: &str) -> Result<String, String> {
    let source = respell(pattern);
    parse(&source)?;
    let tree = ast::parse::Parser::new().parse(&source).map_err(|error| error.kind().to_string())?;
    let xsd = Translator { source: &source, ignores_case: false }.whole(&tree)?;
    Pattern::parse(&xsd, Version::V1_0).map_err(|error| error.message)?;
    Ok(xsd)
}

struct Translator<'a> {
    source: &'a str,
    ignores_case: bool,
}

impl Translator<'_> {
    /// Translates a part that has nothing around it, so that its anchors only say which ends are open.
    fn whole(&mut self, tree: &Ast) -> Result<String, String> {
        let mut parts = match tree {
            Ast::Alternation(choice) if choice.asts.iter().any(has_anchor) => {
                return Ok(choice
                    .asts
                    .iter()
                    .map(|branch| self.whole(branch))
                    .collect::<Result<Vec<_>, _>>()?
                    .join("|"));
            }
            Ast::Group(group) if has_anchor(tree) => return self.within(group, Self::whole),
            Ast::Concat(sequence) => &sequence.asts[..],
            _ => std::slice::from_ref(tree),
        };
        while let [Ast::Flags(set), rest @ ..] = parts {
            self.set(&set.flags)?;
            parts = rest;
        }
        let is = |part: &&Ast, kinds: [AssertionKind; 2]| matches!(part, Ast::Assertion(anchor) if kinds.contains(&anchor.kind));
        let start = parts.first().filter(|part| is(part, [AssertionKind::StartLine, AssertionKind::StartText]));
        let end = parts.last().filter(|part| is(part, [AssertionKind::EndLine, AssertionKind::EndText]));
        let inside = match &parts[usize::from(start.is_some())..parts.len() - usize::from(end.is_some())] {
            [Ast::Group(group)] => self.within(group, Self::part)?,
            parts => self.parts(parts, "")?,
        };
        let open = |anchor: Option<&Ast>| if anchor.is_some() { "" } else { ".*" };
        Ok(if start.and(end).is_some() { inside } else { format!("{}({inside}){}", open(start), open(end)) })
    }

    fn parts(&mut self, parts: &[Ast], separator: &str) -> Result<String, String> {
        Ok(parts.iter().map(|part| self.part(part)).collect::<Result<Vec<_>, _>>()?.join(separator))
    }

    fn part(&mut self, tree: &Ast) -> Result<String, String> {
        Ok(match tree {
            Ast::Empty(_) => String::new(),
            Ast::Flags(set) => self.set(&set.flags).map(|()| String::new())?,
            Ast::Assertion(_) => return Err("XSD has no word boundaries, and no anchors inside a pattern".into()),
            Ast::Dot(_) => ".".into(),
            Ast::Concat(sequence) => self.parts(&sequence.asts, "")?,
            Ast::Alternation(choice) => self.parts(&choice.asts, "|")?,
            Ast::Group(group) => format!("({})", self.within(group, Self::part)?),
            Ast::Repetition(repeat) => {
                let inner = self.part(&repeat.ast)?;
                let inner = if let Ast::Repetition(_) = *repeat.ast { format!("({inner})") } else { inner };
                match repeat.op.kind {
                    RepetitionKind::ZeroOrOne => inner + "?",
                    RepetitionKind::ZeroOrMore => inner + "*",
                    RepetitionKind::OneOrMore => inner + "+",
                    RepetitionKind::Range(RepetitionRange::Exactly(count)) => format!("{inner}{{{count}}}"),
                    RepetitionKind::Range(RepetitionRange::AtLeast(least)) => format!("{inner}{{{least},}}"),
                    RepetitionKind::Range(RepetitionRange::Bounded(least, most)) => {
                        format!("{inner}{{{least},{most}}}")
                    }
                }
            }
            Ast::Literal(_) | Ast::ClassUnicode(_) | Ast::ClassPerl(_) | Ast::ClassBracketed(_) => {
                self.character(tree)?
            }
        })
    }

    /// Translates the inside of `group`, whose flags end with it.
    fn within(
        &mut self,
        group: &ast::Group,
        translate: fn(&mut Self, &Ast) -> Result<String, String>,
    ) -> Result<String, String> {
        let mut inner = Self { ..*self };
        group.flags().map_or(Ok(()), |flags| inner.set(flags))?;
        translate(&mut inner, &group.ast)
    }

    fn set(&mut self, flags: &ast::Flags) -> Result<(), String> {
        self.ignores_case = flags.flag_state(Flag::CaseInsensitive).unwrap_or(self.ignores_case);
        let changes_meaning =
            [Flag::MultiLine, Flag::DotMatchesNewLine].into_iter().any(|flag| flags.flag_state(flag) == Some(true));
        if changes_meaning { Err("XSD has no flags `m` and `s`".into()) } else { Ok(()) }
    }

    /// A part that matches one character: as it is written if XSD reads that alike, and else as a list of ranges.
    fn character(&self, tree: &Ast) -> Result<String, String> {
        let written = &self.source[tree.span().start.offset..tree.span().end.offset];
        let meant = parse(&format!("{}{written}", if self.ignores_case { "(?i)" } else { "" }))?;
        let as_xsd = Pattern::parse(written, Version::V1_0).ok().filter(|pattern| pattern.slips().is_empty());
        if check_writable(written).is_ok() && as_xsd.is_some_and(|pattern| pattern.to_hir() == meant) {
            return Ok(written.into());
        }
        let set = match meant.into_kind() {
            HirKind::Class(Class::Unicode(set)) => set,
            HirKind::Literal(bytes) => {
                ClassUnicode::new(String::from_utf8_lossy(&bytes.0).chars().map(|one| ClassUnicodeRange::new(one, one)))
            }
            _ => ClassUnicode::empty(),
        };
        let mut outside = set.clone();
        outside.negate();
        Ok(match (ranges(set), ranges(outside)) {
            (inside, _) if inside.is_empty() => r"[^\s\S]".into(),
            (_, outside) if outside.is_empty() => r"[\s\S]".into(),
            (inside, outside) if outside.len() < inside.len() => format!("[^{outside}]"),
            (inside, _) => format!("[{inside}]"),
        })
    }
}

fn has_anchor(tree: &Ast) -> bool {
    match tree {
        Ast::Assertion(_) => true,
        Ast::Group(group) => has_anchor(&group.ast),
        Ast::Concat(sequence) => sequence.asts.iter().any(has_anchor),
        Ast::Alternation(choice) => choice.asts.iter().any(has_anchor),
        _ => false,
    }
}

/// The characters of `set` that XML can hold, as the inside of a class.
fn ranges(mut set: ClassUnicode) -> String {
    let legal = [('\t', '\n'), ('\r', '\r'), (' ', '\u{FFFD}'), ('\u{10000}', char::MAX)];
    set.intersect(&ClassUnicode::new(legal.map(|(first, last)| ClassUnicodeRange::new(first, last))));
    let escaped = |character: char| match character {
        '\t' | '\n' | '\r' => character.escape_default().to_string(),
        '\\' | '^' | '-' | '[' | ']' => format!("\\{character}"),
        _ => character.into(),
    };
    let range = |range: &ClassUnicodeRange| match (range.start(), range.end()) {
        (first, last) if first == last => escaped(first),
        (first, last) => format!("{}-{}", escaped(first), escaped(last)),
    };
    set.iter().map(range).collect()
}
