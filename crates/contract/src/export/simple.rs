//! The simple type of a property. Each facet is tried on the XSD engine first, so none that it would refuse is written.

use std::cmp::Ordering;
use std::sync::Arc;

use xmlproof_datatypes::{Builtin, Datatype, Decimal, FacetKind, FacetSource, Rounding, Version};
use xmlproof_diagnostics::Span;
use xmlproof_diagnostics::wording::quote;
use xmlproof_xml::check_writable;

use super::Exporter;
use crate::model::{LogicalType, Property, custom};
use crate::pattern::to_xsd;
use crate::records::{Datum, Scalar};
use crate::xml_out::XmlOut;
use crate::yaml::{Node, Value};

pub(super) enum SimpleType {
    List,
    Union(Vec<Builtin>),
    Atomic(Builtin, Vec<(FacetKind, String)>),
}

impl SimpleType {
    /// Its name, if it is a built-in type as it is.
    pub fn name(&self) -> Option<String> {
        if let Self::Atomic(builtin, facets) = self { facets.is_empty().then(|| builtin.to_string()) } else { None }
    }

    pub fn write(&self, xml: &mut XmlOut, name: Option<&str>) {
        xml.start("xs:simpleType", &[("name", name)]);
        match self {
            Self::List => xml.leaf("xs:list", &[("itemType", Some("xs:string"))], ""),
            Self::Union(members) => {
                let members: Vec<_> = members.iter().map(Builtin::to_string).collect();
                xml.leaf("xs:union", &[("memberTypes", Some(&members.join(" ")))], "");
            }
            Self::Atomic(builtin, facets) => {
                xml.start("xs:restriction", &[("base", Some(&builtin.to_string()))]);
                facets
                    .iter()
                    .for_each(|(kind, value)| xml.leaf(&format!("xs:{}", kind.name()), &[("value", Some(value))], ""));
                xml.end();
            }
        }
        xml.end();
    }
}

/// A built-in type that every validator lets a schema use as it is. One that only XSD 1.1 has gives way to its base.
fn usable(name: &str) -> Option<Builtin> {
    let builtin = std::iter::successors(Builtin::from_name(name), |builtin| builtin.base())
        .find(|builtin| builtin.since() == Version::V1_0)?;
    (builtin != Builtin::Notation).then_some(builtin)
}

fn datatype(builtin: Builtin) -> Arc<Datatype> {
    Datatype::builtin(builtin, Version::V1_0)
}

pub(super) fn is_uri(text: &str) -> bool {
    !text.contains(char::is_whitespace)
        && check_writable(text).is_ok()
        && datatype(Builtin::AnyUri).check(text, &()).is_ok()
}

/// A facet that the contract asks for.
type Wanted = (FacetKind, String, Span);

impl Exporter<'_> {
    /// The type that `property` describes; for none, a string.
    pub(super) fn simple_type(&mut self, property: Option<Property<'_>>) -> SimpleType {
        let Some(property) = property else { return SimpleType::Atomic(Builtin::String, Vec::new()) };
        let (physical, logical) = (property.physical_type(), property.logical_type());
        if physical == "list" {
            return SimpleType::List;
        }
        if physical.contains('|') {
            let member =
                |name| usable(name).filter(|builtin| *builtin != Builtin::AnySimpleType).unwrap_or(Builtin::String);
            return SimpleType::Union(physical.split('|').map(member).collect());
        }
        let is_iso = |format: &str| {
            let letters = format.replace(['\'', '[', ']'], "").to_ascii_lowercase();
            let start =
                ["yyyy-mm-ddthh:mm:ss", "yyyy-mm-dd", "hh:mm:ss"].into_iter().find_map(|iso| letters.strip_prefix(iso));
            start.is_some_and(|rest| rest.chars().all(|one| ".sxz".contains(one)))
        };
        if property.date_format().is_some_and(|format| !is_iso(format)) {
            self.warn(
                property.span(),
                format!("XSD has no dates of this format, so {} is a string", quote(property.name())),
            );
            return SimpleType::Atomic(Builtin::String, Vec::new());
        }
        let plain = match logical {
            LogicalType::Integer => Builtin::Integer,
            LogicalType::Number => Builtin::Decimal,
            LogicalType::Boolean => Builtin::Boolean,
            LogicalType::Date => Builtin::Date,
            LogicalType::Time => Builtin::Time,
            LogicalType::Timestamp => Builtin::DateTime,
            _ => Builtin::String,
        };
        let stated = usable(physical).filter(|builtin| LogicalType::of(*builtin) == logical);
        let builtin = stated.or(property.number_format()).unwrap_or(plain);
        let mut facets = self.enumeration(property, builtin);
        for (kind, value, span) in self.other_facets(property, builtin) {
            facets.push((kind, value));
            // The values of an enumeration are judged against the base alone, so only the first takes part.
            let others = facets.iter().skip_while(|(kind, _)| *kind == FacetKind::Enumeration);
            if let Some(why) = refusal(builtin, others) {
                facets.pop();
                self.warn(span, format!("`{}` is left out: {why}", kind.name()));
            }
        }
        SimpleType::Atomic(builtin, facets)
    }

    fn enumeration(&mut self, property: Property<'_>, builtin: Builtin) -> Vec<(FacetKind, String)> {
        let of_rule = || {
            let strict = property.rules().filter(|rule| rule.metric() == Some("invalidValues"));
            strict
                .filter_map(|rule| rule.argument("validValues"))
                .map(|list| (list.items().iter().collect(), list.span))
                .next()
        };
        let Some((values, span)) = property.enumeration().or_else(of_rule) else { return Vec::new() };
        let texts: Vec<_> = values.into_iter().filter_map(|value| spelling(value, builtin)).collect();
        if builtin == Builtin::Boolean {
            // XSD allows no enumeration of truth values, but a pattern says the same.
            let has = |wanted| {
                texts.iter().any(|text| matches!(Scalar::Boolean.read(text), Datum::Bool(truth) if truth == wanted))
            };
            let pattern = if has(true) { "true|1" } else { "false|0" };
            return if has(true) == has(false) { Vec::new() } else { vec![(FacetKind::Pattern, pattern.into())] };
        }
        let facets = texts.into_iter().map(|text| (FacetKind::Enumeration, text));
        let (kept, refused): (Vec<_>, Vec<_>) =
            facets.partition(|facet| refusal(builtin, [facet].into_iter()).is_none());
        if let Some((_, value)) = refused.first() {
            self.warn(span, format!("{} cannot be listed as a value of {builtin}, so it is left out", quote(value)));
        }
        kept
    }

    fn other_facets(&mut self, property: Property<'_>, builtin: Builtin) -> Vec<Wanted> {
        let mut wanted = Vec::new();
        if let (Some(entry), Some(pattern)) = (property.option("pattern"), property.option_text("pattern")) {
            match to_xsd(pattern) {
                Ok(_) if builtin == Builtin::Boolean => {}
                Ok(pattern) => wanted.push((FacetKind::Pattern, pattern, entry.key_span)),
                Err(why) => self.warn(entry.key_span, format!("`pattern` is left out: {why}")),
            }
        }
        for kind in [FacetKind::MinLength, FacetKind::MaxLength] {
            if let (Some(entry), Some(characters)) = (property.option(kind.name()), property.option_count(kind.name()))
            {
                // XSD counts the octets of a binary value.
                let length = match (builtin, kind) {
                    (Builtin::HexBinary, FacetKind::MinLength) => characters.div_ceil(2),
                    (Builtin::HexBinary, _) => characters / 2,
                    _ => characters,
                };
                wanted.push((kind, length.to_string(), entry.key_span));
            }
        }
        wanted.extend([true, false].into_iter().filter_map(|is_lower| bound(property, builtin, is_lower)));
        let digits = [(custom::PRECISION, FacetKind::TotalDigits), (custom::SCALE, FacetKind::FractionDigits)];
        for (name, kind) in digits.into_iter().filter(|_| builtin.primitive() == Builtin::Decimal) {
            wanted.extend(property.custom(name).and_then(|node| Some((kind, node.as_str()?.to_owned(), node.span))));
        }
        wanted
    }
}

/// Why `builtin` cannot be restricted by `facets`, if so.
fn refusal<'a>(builtin: Builtin, facets: impl Iterator<Item = &'a (FacetKind, String)>) -> Option<String> {
    let sources: Vec<_> = facets.map(|(kind, value)| FacetSource::new(*kind, value)).collect();
    if let Some(unwritable) = sources.iter().find_map(|source| check_writable(source.value).err()) {
        return Some(unwritable.to_string());
    }
    if builtin == Builtin::AnySimpleType {
        return Some("xs:anySimpleType takes no facets".into());
    }
    Datatype::restrict(&datatype(builtin), &sources, true).1.into_iter().next().map(|problem| problem.message)
}

/// `value` as a literal of `builtin`. YAML numbers may have an exponent or a spare `.0`, which decimals and integers may not.
fn spelling(value: &Node, builtin: Builtin) -> Option<String> {
    let exact = matches!(value.value, Value::Number(_)) && builtin.primitive() == Builtin::Decimal;
    let text = value.as_str()?;
    Some(Decimal::parse_scientific(text).filter(|_| exact).map_or_else(|| text.into(), |number| number.to_string()))
}

/// The tighter of the inclusive and the exclusive bound of one side, unless `builtin` implies it.
fn bound(property: Property<'_>, builtin: Builtin, is_lower: bool) -> Option<Wanted> {
    let scalar = Scalar::of(property).filter(|scalar| *scalar != Scalar::String)?;
    let keys = if is_lower { ["minimum", "exclusiveMinimum"] } else { ["maximum", "exclusiveMaximum"] };
    let outwards = if is_lower { Ordering::Less } else { Ordering::Greater };
    let read = |value: &Node| scalar.read_constant(value.as_str()?);
    let tighter = property.bounds(keys).into_iter().flatten().reduce(|inclusive, exclusive| {
        let order = read(exclusive.value)
            .zip(read(inclusive.value))
            .and_then(|(exclusive, inclusive)| exclusive.compare(&inclusive));
        if order == Some(outwards) { inclusive } else { exclusive }
    })?;
    let (mut text, mut is_exclusive) = (spelling(tighter.value, builtin)?, tighter.is_exclusive);
    match read(tighter.value) {
        Some(Datum::Decimal(number)) if scalar == Scalar::Integer => {
            is_exclusive &= number.is_integer();
            let whole = number.round(0, if is_lower { Rounding::Ceiling } else { Rounding::Floor });
            let own = if is_lower { builtin.integer_range().0 } else { builtin.integer_range().1 };
            if own
                .map(|own| whole.cmp(&own.into()))
                .is_some_and(|order| order == outwards || (order.is_eq() && !is_exclusive))
            {
                return None;
            }
            text = whole.to_string();
        }
        Some(Datum::Moment(moment)) if datatype(builtin).check(&text, &()).is_err() => text = moment.to_string(),
        _ => {}
    }
    let kind = match (is_lower, is_exclusive) {
        (true, false) => FacetKind::MinInclusive,
        (true, true) => FacetKind::MinExclusive,
        (false, false) => FacetKind::MaxInclusive,
        (false, true) => FacetKind::MaxExclusive,
    };
    Some((kind, text, tighter.span))
}
