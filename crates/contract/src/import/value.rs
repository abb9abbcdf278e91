//! A simple type in the terms of a contract: its two types, its options and its allowed values.

use hashbrown::HashSet;
use regex_syntax::hir::{Class, Hir, HirKind};
use xmlproof_datatypes::pattern::Pattern;
use xmlproof_datatypes::{Atomic, Builtin, Data, Datatype, Decimal, FacetKind, Facets, Literal, Variety, Whitespace};
use xmlproof_xml::is_space;
use xmlproof_xsd::components::{self, Components, TypeId, ValueConstraint};

use super::custom_property;
use super::losses::{Kind, Note};
use crate::model::{LogicalType, NUMBER_FORMATS, custom, variables};
use crate::pattern::Matcher;
use crate::records::{Datum, Scalar, implied_whitespace};
use crate::yaml::Node;

#[derive(Clone)]
pub(super) struct Value {
    pub physical_type: String,
    pub logical_type: LogicalType,
    pub options: Node,
    pub custom: Vec<Node>,
    pub allowed: Option<Vec<Node>>,
    /// Rules for the patterns of base types, as `pattern` holds only one.
    pub rules: Vec<Node>,
    pub notes: Vec<Note>,
    whitespace: Whitespace,
    /// Whether a valid value might fail the options once it is trimmed.
    minds_trimming: bool,
}

impl Value {
    pub fn of(components: &Components, id: TypeId) -> Self {
        let mut value = Self {
            physical_type: "string".into(),
            logical_type: LogicalType::String,
            options: Node::map([]),
            custom: Vec::new(),
            allowed: None,
            rules: Vec::new(),
            notes: Vec::new(),
            whitespace: Whitespace::Preserve,
            minds_trimming: false,
        };
        let Some(simple) = components[id].simple() else { return value };
        let (datatype, builtin) = (&simple.datatype, simple.datatype.nearest_builtin());
        let (physical_type, loss) = match datatype.variety() {
            Variety::List => ("list".into(), Some(Kind::List)),
            Variety::Union if builtin != Builtin::Error => (member_names(components, id).join("|"), Some(Kind::Union)),
            _ => (builtin.name().into(), None),
        };
        value.physical_type = physical_type;
        if let Some(kind) = loss {
            value.notes.push((kind, components[id].origin));
            return value;
        }
        (value.logical_type, value.whitespace) = (LogicalType::of(builtin), datatype.whitespace());
        let mut restriction = Restriction { components, value, builtin, facets: datatype.facets() };
        restriction.lengths();
        restriction.patterns();
        restriction.bounds();
        restriction.digits();
        restriction.enumeration();
        restriction.value
    }

    /// Applies the default or fixed value of one element or attribute of the type `id`.
    pub fn constrain(&mut self, components: &Components, id: TypeId, constraint: &ValueConstraint, is_attribute: bool) {
        let Some(datatype) = components[id].simple().map(|simple| &simple.datatype) else { return };
        let text = self.whitespace.normalize(&constraint.text);
        if constraint.is_fixed {
            match literal(datatype.nearest_builtin(), &text).filter(|_| is_atomic(datatype)) {
                Some(fixed) => self.allowed = Some(vec![fixed]),
                None => self.notes.push((Kind::Facet, Some(constraint.origin))),
            }
        }
        if !is_attribute && !text.is_empty() {
            self.custom.push(custom_property(custom::DEFAULT, text.into_owned()));
        }
    }

    /// How to treat whitespace, if what a test does by itself could fail a valid value.
    pub fn whitespace_property(&self, is_attribute: bool) -> Option<Node> {
        let allowed = || self.allowed.iter().flatten().filter_map(Node::as_str);
        let is_needed = match self.whitespace {
            _ if self.logical_type != LogicalType::String => false,
            Whitespace::Preserve => {
                !is_attribute && (self.minds_trimming || allowed().any(|text| text.trim_ascii() != text))
            }
            rule => {
                implied_whitespace(&self.physical_type) != Some(rule)
                    && (self.allowed.is_some() || !self.options.entries().is_empty())
            }
        };
        is_needed.then(|| custom_property(custom::WHITE_SPACE, self.whitespace.name()))
    }
}

fn is_atomic(datatype: &Datatype) -> bool {
    matches!(datatype.variety(), Variety::Atomic | Variety::Any)
}

/// The distinct built-in types of the members of a union, those declared inline first.
fn member_names(components: &Components, union: TypeId) -> Vec<&'static str> {
    let (mut pending, mut seen, mut names) = (vec![union], HashSet::new(), Vec::new());
    while let Some(id) = pending.pop() {
        let Some(simple) = components[id].simple().filter(|_| seen.insert(id)) else { continue };
        let name = match &simple.variety {
            components::Variety::Union(members) => {
                let (named, inline): (Vec<_>, Vec<_>) =
                    members.iter().rev().partition(|&&member| components[member].name.is_some());
                pending.extend::<Vec<TypeId>>([named, inline].concat());
                continue;
            }
            components::Variety::List(_) => "list",
            components::Variety::Atomic => simple.datatype.nearest_builtin().name(),
        };
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// A value as a contract lists it, unless a contract would then refuse other spellings of the same value.
fn literal(builtin: Builtin, text: &str) -> Option<Node> {
    let has_timezone = || text.ends_with('Z') || text.contains(':');
    match builtin.primitive() {
        Builtin::Decimal | Builtin::Float | Builtin::Double => Decimal::parse_scientific(text).map(Node::number),
        Builtin::Boolean => Some(matches!(Scalar::Boolean.read(text), Datum::Bool(true)).into()),
        Builtin::QName | Builtin::Notation | Builtin::HexBinary | Builtin::Base64Binary | Builtin::Duration => None,
        Builtin::GYear | Builtin::GYearMonth | Builtin::GMonth | Builtin::GMonthDay | Builtin::GDay
            if has_timezone() =>
        {
            None
        }
        _ if variables::has_reference(text) => None,
        _ => Some(text.to_owned().into()),
    }
}

fn admits_whitespace(pattern: &Hir) -> bool {
    match pattern.kind() {
        HirKind::Literal(literal) => literal.0.iter().any(|&byte| is_space(byte.into())),
        HirKind::Class(Class::Unicode(class)) => class.iter().any(|range| range.start() <= ' '),
        kind => kind.subs().iter().any(admits_whitespace),
    }
}

/// The facets of an atomic type, on their way into a [`Value`].
struct Restriction<'a> {
    components: &'a Components,
    builtin: Builtin,
    facets: &'a Facets,
    value: Value,
}

impl Restriction<'_> {
    /// Notes the loss of the facet at `origin`, unless a built-in type brought it.
    fn lose(&mut self, kind: Kind, origin: Option<u32>) {
        self.value.notes.extend(origin.map(|origin| (kind, self.components.facet_origin(origin))));
    }

    fn lengths(&mut self) {
        let characters_per_unit = match self.builtin.primitive() {
            Builtin::String | Builtin::AnyUri => 1,
            Builtin::HexBinary => 2,
            Builtin::Base64Binary => {
                let stated = [self.facets.length, self.facets.min_length, self.facets.max_length];
                return stated.into_iter().flatten().for_each(|facet| self.lose(Kind::Facet, facet.origin));
            }
            _ => return,
        };
        for (key, facet) in [("minLength", self.facets.min_length), ("maxLength", self.facets.max_length)] {
            self.value
                .options
                .set(key, self.facets.length.or(facet).map(|facet| facet.value.saturating_mul(characters_per_unit)));
        }
        self.value.minds_trimming |= *self.facets.lengths().start() > 0;
    }

    fn patterns(&mut self) {
        let mut texts = Vec::new();
        for step in self.facets.patterns.iter().rev() {
            let Some(origin) = step.first().and_then(|pattern| pattern.origin) else { continue };
            if self.value.logical_type != LogicalType::String {
                self.lose(Kind::Facet, Some(origin));
                continue;
            }
            let portable = Pattern::to_portable(step.iter().map(|pattern| &pattern.value));
            let matcher = Matcher::new(&portable.text).ok().filter(|_| !variables::has_reference(&portable.text));
            if matcher.is_none() || !portable.exact {
                self.lose(Kind::Pattern, Some(origin));
            }
            if let Some(matcher) = matcher.filter(|_| !texts.contains(&portable.text)) {
                self.value.minds_trimming |= admits_whitespace(&matcher.hir);
                texts.push(portable.text);
            }
        }
        let mut texts = texts.into_iter();
        self.value.options.set("pattern", texts.next());
        self.value.rules.extend(texts.map(|pattern| {
            Node::map([
                ("metric", "invalidValues".into()),
                ("arguments", Node::map([("pattern", pattern.into())])),
                ("mustBe", 0.into()),
            ])
        }));
    }

    fn bounds(&mut self) {
        for bound in self.facets.bounds() {
            let key = match bound.kind {
                FacetKind::MinInclusive => "minimum",
                FacetKind::MinExclusive => "exclusiveMinimum",
                // The `format` says it, and many readers of YAML cannot hold the number.
                FacetKind::MaxInclusive if self.builtin == Builtin::UnsignedLong && bound.origin.is_none() => continue,
                FacetKind::MaxInclusive => "maximum",
                _ => "exclusiveMaximum",
            };
            match self.value.logical_type {
                LogicalType::String => self.lose(Kind::Facet, bound.origin),
                _ => self.value.options.set(key, literal(self.builtin, &bound.text)),
            }
        }
        let format = NUMBER_FORMATS.iter().find(|(_, builtin)| *builtin == self.builtin);
        self.value.options.set("format", format.map(|(name, _)| *name));
        self.lose(Kind::Facet, self.facets.explicit_timezone.and_then(|facet| facet.origin));
        self.facets.assertions.iter().for_each(|assertion| self.lose(Kind::Assertion, assertion.origin));
    }

    fn digits(&mut self) {
        for (name, facet) in
            [(custom::PRECISION, self.facets.total_digits), (custom::SCALE, self.facets.fraction_digits)]
        {
            self.value
                .custom
                .extend(facet.filter(|facet| facet.origin.is_some()).map(|facet| custom_property(name, facet.value)));
        }
    }

    fn enumeration(&mut self) {
        let Some(listed) =
            self.facets.enumeration.as_ref().map(|enumeration| &enumeration.values).filter(|values| !values.is_empty())
        else {
            return;
        };
        let spelt = |listed: &Literal| match listed.value.items() {
            // No prefix can stand for no namespace, so such a name has one spelling.
            [Atomic { data: Data::QName(name), .. }] if name.namespace.is_empty() => Some(name.local.clone().into()),
            _ => literal(self.builtin, &listed.text),
        };
        let Some(mut values) = listed.iter().map(|listed| spelt(&listed.value)).collect::<Option<Vec<_>>>() else {
            return self.lose(Kind::Facet, listed[0].origin);
        };
        let mut seen = HashSet::new();
        values.retain(|value| seen.insert(value.as_str().map(str::to_owned)));
        self.value.allowed = Some(values);
    }
}
