//! A simple type, and the three ways to make one that need no checking (XSD 1.1 Datatypes, 4.1).
//!
//! Restriction is in `restrict`, and checking values is in `check`.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use crate::check::Shortcut;
use crate::lexical::Syntax;
use crate::value::value_space;
use crate::{Atomic, Bound, Builtin, Data, ExplicitTimezone, Facet, FacetKind, Facets, Scope, Version, Whitespace};

/// What kind of simple type it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variety {
    /// `xs:anySimpleType`, which has no variety.
    Any,
    /// Its values are indivisible.
    Atomic,
    /// Its values are lists of items.
    List,
    /// Its values are those of its members.
    Union,
}

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Atomic(Syntax),
    List(Arc<Datatype>),
    Union(Arc<Members>),
}

#[derive(Debug)]
pub(crate) struct Members {
    declared: Vec<Arc<Datatype>>,
    /// What to try in turn: the members, with unrestricted unions replaced by their own, and each only once.
    pub candidates: Vec<Arc<Datatype>>,
}

/// A simple type: which texts are valid, and which values they stand for. It never changes, and threads may share it.
#[derive(Debug)]
pub struct Datatype {
    pub(crate) version: Version,
    pub(crate) builtin: Builtin,
    /// The primitive type that holds its values.
    pub(crate) space: Builtin,
    pub(crate) shape: Shape,
    pub(crate) facets: Facets,
    /// How many atomic types one value may be tried against.
    pub(crate) attempts: u64,
    pub(crate) has_assertions: bool,
    pub(crate) shortcut: OnceLock<Shortcut>,
    pub(crate) example: OnceLock<Option<String>>,
    accepts_everything: bool,
    has_identifiers: bool,
    needs_scope: bool,
}

impl Datatype {
    /// A built-in type.
    pub fn builtin(builtin: Builtin, version: Version) -> Arc<Self> {
        const COUNT: usize = Builtin::ALL.len();
        static BUILT: [[OnceLock<Arc<Datatype>>; COUNT]; 2] = [const { [const { OnceLock::new() }; COUNT] }; 2];
        let build = || {
            let shape = match builtin.item() {
                Some(item) => Shape::List(Self::builtin(item, version)),
                None if builtin == Builtin::Error => Self::union([]).shape.clone(),
                None => Shape::Atomic(Syntax::of(builtin)),
            };
            Self::new(version, builtin, shape, builtin_facets(builtin))
        };
        BUILT[version as usize][builtin as usize].get_or_init(build).clone()
    }

    /// A list of `item`s. The caller checks that `item` may be one: see [`Self::contains_list`].
    pub fn list(item: Arc<Self>) -> Arc<Self> {
        let facets = Facets { whitespace: Facet::builtin(Whitespace::Collapse, true), ..Facets::default() };
        Self::new(item.version, Builtin::AnySimpleType, Shape::List(item), facets)
    }

    /// A union, whose members are tried in this order.
    pub fn union(members: impl IntoIterator<Item = Arc<Self>>) -> Arc<Self> {
        let declared: Vec<_> = members.into_iter().collect();
        let mut seen = hashbrown::HashSet::new();
        let candidates = (declared.iter())
            .flat_map(|member| match &member.shape {
                Shape::Union(inner) if !member.has_shared_facets() => &inner.candidates[..],
                _ => std::slice::from_ref(member),
            })
            .filter(|candidate| seen.insert(Arc::as_ptr(candidate)))
            .cloned()
            .collect();
        let version = declared.first().map_or(Version::V1_1, |member| member.version);
        let shape = Shape::Union(Members { declared, candidates }.into());
        Self::new(version, Builtin::AnySimpleType, shape, Facets::default())
    }

    pub(crate) fn new(version: Version, builtin: Builtin, shape: Shape, facets: Facets) -> Arc<Self> {
        let parts = match &shape {
            Shape::Atomic(_) => &[][..],
            Shape::List(item) => std::slice::from_ref(item),
            Shape::Union(members) => &members.candidates,
        };
        let has_assertions = !facets.assertions.is_empty() || parts.iter().any(|part| part.has_assertions);
        let mut datatype = Self {
            attempts: parts.iter().map(|part| part.attempts).fold(1, u64::saturating_add),
            has_assertions,
            has_identifiers: is_identifier(builtin) || parts.iter().any(|part| part.has_identifiers),
            needs_scope: has_assertions
                || matches!(builtin, Builtin::QName | Builtin::Notation)
                || parts.iter().any(|part| part.needs_scope),
            accepts_everything: false,
            shortcut: OnceLock::new(),
            example: OnceLock::new(),
            space: value_space(builtin),
            version,
            builtin,
            shape,
            facets,
        };
        if datatype.has_shared_facets() {
            // The facets of a list or union read the text again for its key and its value.
            datatype.attempts = datatype.attempts.saturating_mul(3);
        } else if let Shape::Atomic(syntax) = datatype.shape {
            datatype.accepts_everything = syntax.is_free(version) && datatype.facets.lengths() == (0..=u64::MAX);
        }
        Arc::new(datatype)
    }

    /// The version whose rules it follows.
    pub fn version(&self) -> Version {
        self.version
    }

    /// What kind of type it is.
    pub fn variety(&self) -> Variety {
        match self.shape {
            Shape::Atomic(_) if self.builtin == Builtin::AnySimpleType => Variety::Any,
            Shape::Atomic(_) => Variety::Atomic,
            Shape::List(_) => Variety::List,
            Shape::Union(_) => Variety::Union,
        }
    }

    /// The nearest built-in type that it is or restricts: `xs:anySimpleType` for a schema's own lists and unions.
    pub fn nearest_builtin(&self) -> Builtin {
        self.builtin
    }

    /// The type of its items, if it is a list.
    pub fn item_type(&self) -> Option<&Arc<Self>> {
        if let Shape::List(item) = &self.shape { Some(item) } else { None }
    }

    /// Its members as declared, if it is a union.
    pub fn members(&self) -> &[Arc<Self>] {
        if let Shape::Union(members) = &self.shape { &members.declared } else { &[] }
    }

    /// The members that a value is tried against, in order: unrestricted unions among them are replaced by theirs.
    pub fn flattened_members(&self) -> &[Arc<Self>] {
        if let Shape::Union(members) = &self.shape { &members.candidates } else { &[] }
    }

    /// Whether it is a list, or a union with a list among its members at any depth.
    pub fn contains_list(&self) -> bool {
        self.item_type().is_some() || self.flattened_members().iter().any(|member| member.contains_list())
    }

    /// The facets in force.
    pub fn facets(&self) -> &Facets {
        &self.facets
    }

    /// Its `whiteSpace` facet. A union leaves that to its members: see [`Self::normalize`].
    pub fn whitespace(&self) -> Whitespace {
        *self.facets.whitespace
    }

    /// `text` with its whitespace normalised, in a union as the member that takes it would.
    pub fn normalize<'a>(&self, text: &'a str, scope: &dyn Scope) -> Cow<'a, str> {
        self.member_for(text, scope).map_or(self, |member| member).whitespace().normalize(text)
    }

    /// Whether every text is valid, so that a validator need not even collect it.
    #[inline]
    pub fn accepts_everything(&self) -> bool {
        self.accepts_everything
    }

    /// Whether a value can hold an `xs:ID`, `xs:IDREF` or `xs:ENTITY`: see [`Self::check_identifiers`].
    #[inline]
    pub fn has_identifiers(&self) -> bool {
        self.has_identifiers
    }

    /// Whether checking a value may ask its [`Scope`] anything.
    #[inline]
    pub fn needs_scope(&self) -> bool {
        self.needs_scope
    }

    /// Whether a restriction of it may give the facet `kind`.
    pub fn allows_facet(&self, kind: FacetKind) -> bool {
        use FacetKind as Kind;
        let is_length = matches!(kind, Kind::Length | Kind::MinLength | Kind::MaxLength);
        let is_digits = matches!(kind, Kind::TotalDigits | Kind::FractionDigits);
        let suits = match (&self.shape, kind) {
            (Shape::Atomic(_), _) if self.builtin <= Builtin::AnyAtomicType => false,
            (_, Kind::Pattern | Kind::Assertion) => true,
            (_, Kind::Enumeration) => self.builtin != Builtin::Boolean,
            (Shape::Union(_), _) => false,
            (_, Kind::WhiteSpace) => true,
            (Shape::List(_), _) => is_length,
            (Shape::Atomic(syntax), _) => match syntax {
                Syntax::Boolean => false,
                Syntax::Decimal | Syntax::Integer => !is_length && kind != Kind::ExplicitTimezone,
                Syntax::Date(_) => !is_length && !is_digits,
                Syntax::Float | Syntax::Double | Syntax::Duration => {
                    !is_length && !is_digits && kind != Kind::ExplicitTimezone
                }
                _ => is_length,
            },
        };
        suits && kind.since() <= self.version
    }

    /// Whether it has any of the facets that all varieties share: patterns, an enumeration or assertions.
    #[inline]
    pub(crate) fn has_shared_facets(&self) -> bool {
        !self.facets.patterns.is_empty() || self.facets.enumeration.is_some() || !self.facets.assertions.is_empty()
    }
}

pub(crate) fn is_identifier(builtin: Builtin) -> bool {
    matches!(builtin, Builtin::Id | Builtin::IdRef | Builtin::Entity)
}

fn builtin_facets(builtin: Builtin) -> Facets {
    let whitespace = match builtin {
        Builtin::AnySimpleType | Builtin::AnyAtomicType | Builtin::String | Builtin::Error => Whitespace::Preserve,
        Builtin::NormalizedString => Whitespace::Replace,
        _ => Whitespace::Collapse,
    };
    let bound = |kind, limit: i128| {
        let value = Atomic::new(builtin, Data::Decimal(limit.into()));
        Arc::new(Facet::builtin(Bound { kind, text: limit.to_string(), value }, false))
    };
    let (least, most) = builtin.integer_range();
    Facets {
        whitespace: Facet::builtin(whitespace, value_space(builtin) != Builtin::String),
        min_length: builtin.item().map(|_| Facet::builtin(1, false)),
        fraction_digits: builtin.derives_from(Builtin::Integer).then(|| Facet::builtin(0, true)),
        lower: least.map(|least| bound(FacetKind::MinInclusive, least)),
        upper: most.map(|most| bound(FacetKind::MaxInclusive, most)),
        explicit_timezone: (builtin == Builtin::DateTimeStamp)
            .then(|| Facet::builtin(ExplicitTimezone::Required, true)),
        ..Facets::default()
    }
}
