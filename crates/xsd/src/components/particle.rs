//! Particles and model groups: a content model as the schema writes it (XSD 1.1 Structures, 3.8 and 3.9).

use super::{ElementId, GroupId, Origin, WildcardId};

/// How often something may occur.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Occurs {
    /// At least.
    pub min: u64,
    /// At most, or [`Self::UNBOUNDED`].
    pub max: u64,
}

impl Occurs {
    /// The `max` of `maxOccurs="unbounded"`.
    pub const UNBOUNDED: u64 = u64::MAX;
    /// Exactly once.
    pub const ONCE: Self = Self { min: 1, max: 1 };
    /// Any number of times.
    pub const ANY: Self = Self { min: 0, max: Self::UNBOUNDED };

    /// Whether every count that `self` allows is allowed by `other`.
    pub fn is_within(self, other: Self) -> bool {
        self.min >= other.min && self.max <= other.max
    }

    /// The counts of something that occurs `self` times inside something that occurs `other` times.
    pub fn times(self, other: Self) -> Self {
        Self { min: self.min.saturating_mul(other.min), max: self.max.saturating_mul(other.max) }
    }

    /// The counts of two things taken together.
    pub fn plus(self, other: Self) -> Self {
        Self { min: self.min.saturating_add(other.min), max: self.max.saturating_add(other.max) }
    }
}

impl std::fmt::Display for Occurs {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.min, self.max) {
            (1, 1) => write!(formatter, "exactly once"),
            (0, 1) => write!(formatter, "at most once"),
            (0, Self::UNBOUNDED) => write!(formatter, "any number of times"),
            (min, Self::UNBOUNDED) => write!(formatter, "{min} or more times"),
            (min, max) if min == max => write!(formatter, "exactly {min} times"),
            (min, max) => write!(formatter, "{min} to {max} times"),
        }
    }
}

/// What a particle stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    /// An element, or any member of its substitution group.
    Element(ElementId),
    /// Any element that a wildcard admits.
    Wildcard(WildcardId),
    /// A group of particles. A named group has one id wherever it is used.
    Group(GroupId),
}

/// A term and its counts. Particles with `maxOccurs="0"` are left out of the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Particle {
    /// How often it may occur.
    pub occurs: Occurs,
    /// What occurs.
    pub term: Term,
    /// Where it is written: for a reference, the reference. Nowhere for that of `xs:anyType`.
    pub origin: Option<Origin>,
}

/// How a group combines its particles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compositor {
    /// Each in turn.
    Sequence,
    /// One of them.
    Choice,
    /// Each, in any order.
    All,
}

/// An `xs:sequence`, `xs:choice` or `xs:all`. Groups never contain themselves, and their depth is within the limit.
#[derive(Clone, Debug)]
pub struct ModelGroup {
    /// How the particles combine.
    pub compositor: Compositor,
    /// The particles, as written.
    pub particles: Vec<Particle>,
    /// Whether one round of the group can match nothing.
    pub is_emptiable: bool,
    /// Levels of groups, counting this one.
    pub(crate) depth: usize,
    /// Particles at all levels.
    pub(crate) size: usize,
}
