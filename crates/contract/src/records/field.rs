//! One property as the collector needs it. An array and its items are one field, as in XML they are one name that repeats.

use xmlproof_datatypes::{Builtin, Datatype, Version, Whitespace};
use xmlproof_diagnostics::Span;

use super::by_name::ByName;
use super::{DateFormat, Datum, Layout, Scalar};
use crate::model::{LogicalType, Property, custom};

pub(crate) type FieldId = usize;

/// Where an element with the name of a schema is one of its records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Scope {
    #[default]
    Anywhere,
    /// Not inside a record of the same schema.
    Outermost,
    /// Not inside any record. The schema needs no records if another has some.
    Alternative,
    /// Only as the root of a document: it is no schema of the contract, but an element that a shared type lists.
    DocumentRoot,
}

/// A schema, which has no parent, or a property.
#[derive(Debug, Default)]
pub(crate) struct Field {
    /// Its `id` in the contract.
    pub id: Option<String>,
    /// Where the contract names it.
    pub span: Span,
    pub name: String,
    pub is_name_expanded: bool,
    pub physical_name: String,
    /// Its physical name as reports show it.
    pub label: String,
    /// Its name in SQL, where names that differ only in case would clash.
    pub column: String,
    /// The position of its schema in the layout.
    pub schema: usize,
    pub parent: Option<FieldId>,
    /// Its position among the children of its parent.
    pub slot: usize,
    pub children: Vec<FieldId>,
    /// The position of its shared type, until the properties of that are among its children.
    pub unexpanded: Option<usize>,
    pub is_array: bool,
    /// `None` for an object.
    pub scalar: Option<Scalar>,
    /// How its dates are written, if not in ISO 8601.
    pub date_format: Option<Box<DateFormat>>,
    /// Whether an integer may need more than 64 bits.
    pub is_wide: bool,
    pub is_sensitive: bool,
    /// Whether it is unique, or part of the primary key.
    pub is_identifying: bool,
    /// Whether a check needs the names in it that fill no field.
    pub keeps_undeclared: bool,
    /// Whether a nil element is read like any other, so that its attributes count.
    pub is_kept_when_nil: bool,
    /// Whether its children match by kind of node and by namespace too.
    pub is_exact: bool,
    /// For a schema.
    pub scope: Scope,
    /// `None` trims an element's text and leaves an attribute as it is.
    pub whitespace: Option<Whitespace>,
    /// What an empty element stands for.
    pub default: Option<String>,
    /// The namespace that its node must have, where that is asked for. For a schema it tells namesakes apart.
    pub namespace: Option<u32>,
    /// The children that elements, attributes and own text fill.
    pub elements: ByName,
    pub attributes: ByName,
    pub texts: Vec<FieldId>,
}

impl Field {
    pub(crate) fn called(name: &str) -> Self {
        let text = || name.to_owned();
        Self { name: text(), physical_name: text(), label: text(), column: text(), ..Self::default() }
    }

    pub(super) fn named(property: Property<'_>) -> Self {
        Self {
            id: property.0.text_of("id").map(str::to_owned),
            span: property.span(),
            name: property.name().into(),
            is_name_expanded: property.0.shown_of("name") != property.0.text_of("name"),
            label: property.label().into(),
            ..Self::called(property.physical_name())
        }
    }

    pub(super) fn of(property: Property<'_>) -> Self {
        let array = Self {
            is_array: property.logical_type() == LogicalType::Array,
            is_sensitive: property.is_sensitive(),
            is_identifying: property.flag("primaryKey").or(property.flag("unique")).is_some(),
            ..Self::named(property)
        };
        let Some(value) = property.occurrence() else { return Self { scalar: Some(Scalar::String), ..array } };
        let stated = value.custom_text(custom::WHITE_SPACE).and_then(Whitespace::from_name);
        // ODCS 3.0 lets items of any type have properties.
        let is_object = value.properties().next().is_some() || value.custom(custom::TYPE).is_some();
        let date_format = value.date_format().and_then(|pattern| DateFormat::new(pattern).ok());
        let scalar = date_format.as_ref().map(DateFormat::scalar).or(Scalar::of(value));
        Self {
            scalar: scalar.filter(|_| !is_object),
            date_format: date_format.map(Box::new),
            is_wide: matches!(value.option_text("format"), Some("u64" | "i128" | "u128")),
            is_sensitive: array.is_sensitive || value.is_sensitive(),
            whitespace: stated.or(implied_whitespace(value.physical_type())),
            default: value.custom_text(custom::DEFAULT).map(str::to_owned),
            ..array
        }
    }

    /// Its name as reports show it. Where variables went into that, it is its label.
    pub fn shown_name(&self) -> &str {
        if self.is_name_expanded { &self.label } else { &self.name }
    }

    /// Whether a node with its name and in this namespace fills it.
    #[inline(always)]
    pub fn takes_namespace(&self, namespace: u32) -> bool {
        // `xsi:type` is a word to the validator, and no value for a property called `type`.
        self.namespace.map_or(namespace != Layout::XSI, |wanted| wanted == namespace)
    }

    /// The value of `text`, after whitespace handling.
    #[inline]
    pub fn read(&self, text: &str) -> Datum {
        match (self.scalar, &self.date_format) {
            (None, _) => Datum::Object,
            (_, Some(format)) if !text.is_empty() => format.read(text).map_or(Datum::Unreadable, Datum::Moment),
            (Some(scalar), _) => scalar.read(text),
        }
    }

    /// A value that the contract states for comparison. A date is in the field's format, or else in ISO 8601.
    pub fn read_constant(&self, text: &str) -> Option<Datum> {
        let formatted = self.date_format.as_ref().and_then(|format| format.read(text));
        formatted.map(Datum::Moment).or_else(|| self.scalar?.read_constant(text))
    }
}

/// Types such as `token` collapse whitespace by their nature.
pub(crate) fn implied_whitespace(physical_type: &str) -> Option<Whitespace> {
    let builtin = Builtin::from_name(physical_type)?;
    Some(Datatype::builtin(builtin, Version::V1_1).whitespace()).filter(|rule| *rule == Whitespace::Collapse)
}
