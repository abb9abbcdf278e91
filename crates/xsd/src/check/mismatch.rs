//! The ways in which a restriction can allow more than its base, and the rules for one particle against another.

use crate::components::{
    Components, Derivations, ElementId, NameId, Occurs, Origin, Process, Symbol, Term, WildcardId,
};

/// Why a restriction fails. It is worded only if it is reported, since matching particles tries many pairs.
#[derive(Clone, Debug)]
pub(super) struct Mismatch {
    pub cause: Cause,
    /// The place in the restriction, and that in the base.
    pub origins: [Option<Origin>; 2],
}

#[derive(Clone, Debug)]
pub(super) enum Cause {
    NoCounterpart(Term),
    LeftOut(Term),
    Counts(Term, Occurs, Occurs),
    Element(NameId, &'static str),
    Attribute(NameId, &'static str),
    /// These children are allowed, as a start or as the whole content, but not by the base.
    Children(Vec<Symbol>, bool),
    Other(&'static str),
}

pub(super) type Verdict = Result<(), Mismatch>;

pub(super) fn mismatch(cause: Cause, own: Option<Origin>, base: Option<Origin>) -> Verdict {
    Err(Mismatch { cause, origins: [own, base] })
}

impl Cause {
    pub fn describe(&self, components: &Components) -> String {
        match self {
            Self::NoCounterpart(term) => {
                format!("{} has no counterpart at this place in the base", components.term_phrase(*term))
            }
            Self::LeftOut(term) => format!("it leaves out {}, which the base requires", components.term_phrase(*term)),
            Self::Counts(term, own, base) => {
                format!("{} may occur {own}, but in the base {base}", components.term_phrase(*term))
            }
            Self::Element(name, reason) => format!("{} {reason}", components.tag(*name)),
            Self::Attribute(name, reason) => format!("the attribute {} {reason}", components.quoted(*name)),
            Self::Children(children, _) if children.is_empty() => "it may be empty, but the base may not".into(),
            Self::Children(children, is_whole) => {
                let tag =
                    |child: &Symbol| child.name.map_or("(an undeclared element)".into(), |name| components.tag(name));
                let shown: Vec<_> = children[children.len().saturating_sub(6)..].iter().map(tag).collect();
                let (gap, end) =
                    (if shown.len() < children.len() { "… " } else { "" }, if *is_whole { " and no more" } else { "" });
                format!("it allows the children {gap}{}{end}, but the base does not", shown.join(" "))
            }
            Self::Other(reason) => (*reason).into(),
        }
    }
}

/// Whether one element declaration allows no more than another of the same name (3.4.6.4 and 1.0's NameAndTypeOK).
pub(super) fn element_restricts(components: &Components, own: ElementId, base: ElementId) -> Verdict {
    if own == base {
        return Ok(());
    }
    let (own, base) = (&components[own], &components[base]);
    let keeps_fixed = |fixed| {
        own.value.as_deref().is_some_and(|value| {
            value.is_fixed && components.is_same_value((own.type_id, value), (base.type_id, fixed))
        })
    };
    let (fewer, more) = if components.is_1_1() { (base, own) } else { (own, base) };
    let reason = if own.is_nillable && !base.is_nillable {
        "is nillable, but not in the base"
    } else if base.value.as_deref().is_some_and(|value| value.is_fixed && !keeps_fixed(value)) {
        "must keep the fixed value that it has in the base"
    } else if !fewer.constraints.iter().all(|constraint| more.constraints.contains(constraint)) {
        "has other identity constraints than in the base"
    } else if !own.block.contains(base.block) {
        "must block all that it blocks in the base"
    } else if !components.derives(own.type_id, base.type_id, Derivations::EXTENSION) {
        "has a type that does not restrict its type in the base"
    } else if !components.has_same_alternatives(own, base) {
        "has other type alternatives than in the base"
    } else {
        return Ok(());
    };
    mismatch(Cause::Element(own.name, reason), Some(own.origin), Some(base.origin))
}

/// Whether one wildcard checks what it admits as closely as another. Those of `xs:anyType` demand nothing.
pub(super) fn processing_restricts(components: &Components, own: WildcardId, base: WildcardId) -> Verdict {
    let (own, base) = (&components[own], &components[base]);
    if own.process >= base.origin.map_or(Process::Skip, |_| base.process) {
        return Ok(());
    }
    mismatch(Cause::Other("the wildcard's `processContents` is weaker than in the base"), own.origin, base.origin)
}

pub(super) fn wildcard_restricts(components: &Components, own: WildcardId, base: WildcardId) -> Verdict {
    if components[own].is_subset_of(&components[base], &components.names) {
        return processing_restricts(components, own, base);
    }
    mismatch(
        Cause::Other("the wildcard admits more than that of the base"),
        components[own].origin,
        components[base].origin,
    )
}
