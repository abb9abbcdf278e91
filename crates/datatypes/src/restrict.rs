//! Derives a type by restriction, and checks every constraint on its facets (XSD 1.1 Datatypes, 4.3).
//!
//! A faulty facet is reported and left out, so one mistake gives one problem and the type stays usable.

use std::cmp::Ordering;
use std::sync::Arc;

use xmlproof_diagnostics::wording::{all_of, quote};
use xmlproof_diagnostics::{LIMIT_EXCEEDED, limits};

use crate::check::KeyBuffer;
use crate::codes::{INVALID_FACET, INVALID_PATTERN, SUSPICIOUS_PATTERN};
use crate::datatype::Shape;
use crate::pattern::{Pattern, PatternError, RegexPart};
use crate::whitespace::trim;
use crate::{
    Atomic, Bound, Builtin, Datatype, Enumeration, ExplicitTimezone, Facet, FacetKind, FacetProblem, FacetSource,
    Facets, Literal, Variety, Violation, Whitespace,
};

impl Datatype {
    /// The restriction of `base` by the facets of one `xs:restriction`, and what is wrong with them.
    ///
    /// Unless `strict`, the slips that common validators accept, such as `\/` in a pattern, are only warnings.
    pub fn restrict(base: &Arc<Self>, sources: &[FacetSource<'_>], strict: bool) -> (Arc<Self>, Vec<FacetProblem>) {
        let Some(first) = sources.first() else { return (base.clone(), Vec::new()) };
        let mut step = Step {
            base,
            strict,
            facets: base.facets.clone(),
            given: Vec::new(),
            patterns: Vec::new(),
            enumeration: Enumeration::default(),
            problems: Vec::new(),
        };
        for source in sources {
            if let Err(problem) = step.add(source) {
                step.problems.push(*problem);
            }
        }
        let (facets, mut problems) = step.finish();
        let derived = Self::new(base.version, base.builtin, base.shape.clone(), facets);
        if derived.attempts > limits::UNION_ATTEMPTS {
            let message =
                format!("these nested unions are past the limit of {} attempts a value", limits::UNION_ATTEMPTS);
            problems.push(FacetProblem { code: LIMIT_EXCEEDED, ..*problem(first, "cos-st-restricts", message) });
            return (Self::builtin(Builtin::AnySimpleType, base.version), problems);
        }
        (derived, problems)
    }
}

type Checked<T = ()> = Result<T, Box<FacetProblem>>;

/// One step of a derivation, while its facets are added.
struct Step<'a> {
    base: &'a Datatype,
    strict: bool,
    facets: Facets,
    /// The facets so far that may be given only once.
    given: Vec<FacetKind>,
    patterns: Vec<Facet<Pattern>>,
    enumeration: Enumeration,
    problems: Vec<FacetProblem>,
}

impl Step<'_> {
    fn add(&mut self, source: &FacetSource<'_>) -> Checked {
        self.check_placement(source)?;
        match source.kind {
            FacetKind::Length => self.facets.length = Some(self.count(source)?),
            FacetKind::MinLength => self.facets.min_length = Some(self.count(source)?),
            FacetKind::MaxLength => self.facets.max_length = Some(self.count(source)?),
            FacetKind::TotalDigits => self.facets.total_digits = Some(self.count(source)?),
            FacetKind::FractionDigits => self.facets.fraction_digits = Some(self.count(source)?),
            FacetKind::MinInclusive | FacetKind::MinExclusive => self.facets.lower = Some(self.bound(source)?.into()),
            FacetKind::MaxInclusive | FacetKind::MaxExclusive => self.facets.upper = Some(self.bound(source)?.into()),
            FacetKind::WhiteSpace => self.facets.whitespace = self.whitespace(source)?,
            FacetKind::ExplicitTimezone => self.facets.explicit_timezone = Some(self.timezone(source)?),
            FacetKind::Assertion => self.facets.assertions.push(Facet::given(source.value.into(), source)),
            FacetKind::Pattern => self.add_pattern(source)?,
            FacetKind::Enumeration => self.add_value(source)?,
        }
        Ok(())
    }

    fn finish(mut self) -> (Facets, Vec<FacetProblem>) {
        if !self.patterns.is_empty() {
            self.facets.patterns.push(self.patterns.into());
        }
        if !self.enumeration.values.is_empty() {
            self.facets.enumeration = Some(self.enumeration.into());
        }
        (self.facets, self.problems)
    }

    fn check_placement(&mut self, source: &FacetSource<'_>) -> Checked {
        let (kind, name) = (source.kind, source.kind.name());
        if !self.base.allows_facet(kind) {
            let target = match self.base.variety() {
                _ if kind.since() > self.base.version => format!("any type in XSD {}", self.base.version),
                Variety::List => "a list".into(),
                Variety::Union => "a union".into(),
                _ => self.base.builtin.to_string(),
            };
            let allowed = FacetKind::ALL.iter().filter(|&&kind| self.base.allows_facet(kind));
            let help = match all_of(allowed.map(|kind| quote(kind.name()))) {
                none if none.is_empty() => "restrict a more specific type, such as xs:string".into(),
                some => format!("this type takes {some}"),
            };
            return Err(helped(
                problem(source, "cos-applicable-facets", format!("`{name}` does not apply to {target}")),
                help,
            ));
        }
        let rival = match kind {
            FacetKind::MinInclusive => FacetKind::MinExclusive,
            FacetKind::MinExclusive => FacetKind::MinInclusive,
            FacetKind::MaxInclusive => FacetKind::MaxExclusive,
            FacetKind::MaxExclusive => FacetKind::MaxInclusive,
            _ if kind.is_repeatable() => return Ok(()),
            _ => kind,
        };
        if self.given.contains(&kind) {
            return Err(problem(
                source,
                "src-single-facet-value",
                format!("`{name}` is given twice in one restriction"),
            ));
        }
        if self.given.contains(&rival) {
            let rule = if name.starts_with("min") { "minInclusive-minExclusive" } else { "maxInclusive-maxExclusive" };
            return Err(problem(
                source,
                rule,
                format!("one restriction cannot have both `{}` and `{name}`", rival.name()),
            ));
        }
        self.given.push(kind);
        Ok(())
    }

    fn count(&mut self, source: &FacetSource<'_>) -> Checked<Facet<u64>> {
        use FacetKind::{FractionDigits, Length, MaxLength, MinLength, TotalDigits};
        /// Pairs of facets, the first of which may not exceed the second.
        const ORDERED: [(FacetKind, FacetKind, &str); 4] = [
            (MinLength, MaxLength, "minLength-less-than-equal-to-maxLength"),
            (MinLength, Length, "length-minLength-maxLength"),
            (Length, MaxLength, "length-minLength-maxLength"),
            (FractionDigits, TotalDigits, "fractionDigits-totalDigits"),
        ];
        let kind = source.kind;
        let counter = if kind == TotalDigits { Builtin::PositiveInteger } else { Builtin::NonNegativeInteger };
        let counter = Datatype::builtin(counter, self.base.version);
        counter.check(source.value, &()).map_err(|violation| invalid_value(&counter, violation, source))?;
        // No value is long enough to tell a larger count from the largest `u64`.
        let count = trim(source.value).trim_start_matches('-').parse().unwrap_or(u64::MAX);
        if let Some(inherited) = self.base.facets.count(kind) {
            let narrows = match kind {
                Length => false,
                MinLength => count > *inherited,
                _ => count < *inherited,
            };
            check_inherited(source, inherited.fixed, &inherited.to_string(), count == *inherited, narrows)?;
        }
        for (smaller, larger, rule) in ORDERED.into_iter().filter(|pair| pair.0 == kind || pair.1 == kind) {
            let other_kind = if smaller == kind { larger } else { smaller };
            let Some(other) = self.facets.count(other_kind) else { continue };
            if (kind == smaller && count > *other) || (kind == larger && count < *other) {
                return Err(contradiction(source, rule, other_kind, &other.to_string()));
            }
            // Beside `length`, a type may only inherit its `minLength` and `maxLength`.
            let (limit_kind, limit) = if kind == Length { (other_kind, *other) } else { (kind, count) };
            if (smaller == Length || larger == Length)
                && self.base.facets.count(limit_kind).is_none_or(|old| *old != limit)
            {
                let message = format!("`{}` does not belong on a type that has `length`", limit_kind.name());
                let needless = helped(problem(source, rule, message), "keep only `length`".into());
                if self.strict || self.base.facets.length.is_none() {
                    return Err(needless);
                }
                // libxml2 accepts a limit that merely agrees with an inherited length.
                self.problems.push(FacetProblem { is_warning: true, ..*needless });
            }
        }
        Ok(inheriting(Facet::given(count, source), self.base.facets.count(kind).is_some_and(|old| old.fixed)))
    }

    fn bound(&self, source: &FacetSource<'_>) -> Checked<Facet<Bound>> {
        let base = self.base;
        let Shape::Atomic(syntax) = base.shape else { unreachable!("only atomic types allow bounds") };
        let text = trim(source.value);
        let scanned = syntax.scan(base.builtin, text, base.version, &());
        let data = scanned.map_err(|fault| invalid_value(base, fault.into(), source))?.to_data();
        let bound = Bound { kind: source.kind, text: text.into(), value: Atomic::new(base.builtin, data) };
        let (inherited, opposite) = match bound.is_lower() {
            true => (&base.facets.lower, &self.facets.upper),
            false => (&base.facets.upper, &self.facets.lower),
        };
        let inherited = inherited.as_ref().filter(|inherited| inherited.kind == bound.kind);
        let is_restated = inherited.is_some_and(|inherited| inherited.value.value.equals(&bound.value));
        if let Some(inherited) = inherited {
            check_inherited(source, inherited.fixed, &inherited.text, is_restated, true)?;
        }
        // An exclusive bound may be restated, although its own value lies outside the base type.
        if !is_restated {
            base.check(text, &()).map_err(|violation| invalid_value(base, violation, source))?;
        }
        if let Some(opposite) = opposite {
            let (lower, upper) = if bound.is_lower() { (&bound, &opposite.value) } else { (&opposite.value, &bound) };
            let (rule, may_meet) = match (lower.is_inclusive(), upper.is_inclusive()) {
                (true, true) => ("minInclusive-less-than-equal-to-maxInclusive", true),
                (false, false) => ("minExclusive-less-than-equal-to-maxExclusive", true),
                (true, false) => ("minInclusive-less-than-maxExclusive", false),
                (false, true) => ("minExclusive-less-than-maxInclusive", false),
            };
            let order = lower.value.compare(&upper.value, base.version);
            if order == Some(Ordering::Greater) || (order == Some(Ordering::Equal) && !may_meet) {
                return Err(contradiction(source, rule, opposite.kind, &opposite.text));
            }
        }
        Ok(inheriting(Facet::given(bound, source), inherited.is_some_and(|inherited| inherited.fixed)))
    }

    fn whitespace(&self, source: &FacetSource<'_>) -> Checked<Facet<Whitespace>> {
        let rule = Whitespace::from_name(trim(source.value));
        let rule = rule.ok_or_else(|| unknown_keyword(source, "`preserve`, `replace` or `collapse`"))?;
        let inherited = self.base.facets.whitespace;
        check_inherited(source, inherited.fixed, inherited.name(), rule == *inherited, rule > *inherited)?;
        Ok(inheriting(Facet::given(rule, source), inherited.fixed))
    }

    fn timezone(&self, source: &FacetSource<'_>) -> Checked<Facet<ExplicitTimezone>> {
        let rule = ExplicitTimezone::from_name(trim(source.value));
        let rule = rule.ok_or_else(|| unknown_keyword(source, "`required`, `prohibited` or `optional`"))?;
        let inherited = self.base.facets.explicit_timezone.unwrap_or(Facet::builtin(ExplicitTimezone::Optional, false));
        let narrows = *inherited == ExplicitTimezone::Optional;
        check_inherited(source, inherited.fixed, inherited.name(), rule == *inherited, narrows)?;
        Ok(inheriting(Facet::given(rule, source), inherited.fixed))
    }

    fn add_value(&mut self, source: &FacetSource<'_>) -> Checked {
        let (base, FacetSource { value: text, scope, .. }) = (self.base, *source);
        let mut key = crate::whitespace::Scratch::new();
        let value = base.collect(text, scope, |visit| {
            base.read(text, scope, &mut |atomic, value| {
                key.put_value(atomic.space, value);
                visit(atomic, value);
            })
        });
        let value = value.map_err(|violation| invalid_value(base, violation, source))?;
        self.enumeration.keys.insert(key[..].into());
        let literal = Literal { text: base.normalize(text, scope).into(), value };
        self.enumeration.values.push(Facet::given(literal, source));
        Ok(())
    }

    fn add_pattern(&mut self, source: &FacetSource<'_>) -> Checked {
        let report = |error: &PatternError| FacetProblem {
            code: if error.is_limit { LIMIT_EXCEEDED } else { INVALID_PATTERN },
            help: error.help.clone(),
            ..*problem(source, "src-pattern-value", format!("in the pattern {}, {error}", quote(source.value)))
        };
        let pattern = Pattern::parse(source.value, self.base.version).map_err(|error| report(&error))?;
        if let Some(slip) = pattern.slips().first() {
            self.problems.push(FacetProblem { is_warning: !self.strict, ..report(slip) });
        }
        if let RegexPart::Sequence(pieces) = pattern.tree()
            && let [RegexPart::Char('^'), .., RegexPart::Char('$')] = pieces[..]
            && source.value.starts_with('^')
        {
            let message = format!("in the pattern {}, `^` and `$` are ordinary characters", quote(source.value));
            let help = "remove them: a pattern always matches the whole value".into();
            let anchors = helped(problem(source, "src-pattern-value", message), help);
            self.problems.push(FacetProblem { code: SUSPICIOUS_PATTERN, is_warning: true, ..*anchors });
        }
        self.patterns.push(Facet::given(pattern, source));
        Ok(())
    }
}

/// Checks a facet against the base type's facet of the same kind, whose value is `inherited`.
fn check_inherited(source: &FacetSource<'_>, fixed: bool, inherited: &str, is_same: bool, narrows: bool) -> Checked {
    let (name, value, inherited) = (source.kind.name(), quote(source.value), quote(inherited));
    let message = match (fixed, narrows) {
        _ if is_same => return Ok(()),
        (true, _) => format!("`{name}` cannot be {value}, because the base type fixes it at {inherited}"),
        (false, false) => format!("`{name}` {value} allows values that the base type's {inherited} does not"),
        (false, true) => return Ok(()),
    };
    Err(problem(source, source.kind.restriction_rule(), message))
}

/// A facet stays fixed when a derived type restates it.
fn inheriting<T>(facet: Facet<T>, was_fixed: bool) -> Facet<T> {
    Facet { fixed: facet.fixed || was_fixed, ..facet }
}

fn problem(source: &FacetSource<'_>, rule: &'static str, message: String) -> Box<FacetProblem> {
    FacetProblem { origin: source.origin, code: INVALID_FACET, rule, message, help: None, is_warning: false }.into()
}

fn helped(mut problem: Box<FacetProblem>, help: String) -> Box<FacetProblem> {
    problem.help = Some(help);
    problem
}

fn invalid_value(datatype: &Datatype, violation: Violation, source: &FacetSource<'_>) -> Box<FacetProblem> {
    let explanation = datatype.explain(&violation, source.value, &format!("the facet `{}`", source.kind.name()));
    FacetProblem { help: explanation.help, ..*problem(source, source.kind.restriction_rule(), explanation.message) }
        .into()
}

fn unknown_keyword(source: &FacetSource<'_>, expected: &str) -> Box<FacetProblem> {
    let message = format!("{} is not an allowed value for the facet `{}`", quote(source.value), source.kind.name());
    helped(problem(source, "cvc-enumeration-valid", message), format!("expected {expected}"))
}

fn contradiction(source: &FacetSource<'_>, rule: &'static str, other: FacetKind, limit: &str) -> Box<FacetProblem> {
    let (name, value) = (source.kind.name(), quote(source.value));
    problem(source, rule, format!("`{name}` {value} contradicts `{}` {}", other.name(), quote(limit)))
}
