//! A schema, a property or the items of an array: ODCS describes the three with the same keys.

use xmlproof_datatypes::Builtin;
use xmlproof_diagnostics::Span;

use super::Rule;
use crate::yaml::{Entry, Node};

/// The custom properties that say how a property is written in XML. `docs/contracts.md` explains each.
pub(crate) mod custom {
    pub const NODE: &str = "xmlNode";
    pub const NAMESPACE: &str = "xmlNamespace";
    pub const RECORDS: &str = "xmlRecords";
    pub const MATCH: &str = "xmlMatch";
    pub const WHITE_SPACE: &str = "xmlWhiteSpace";
    pub const DEFAULT: &str = "xmlDefault";
    pub const TYPES: &str = "xmlTypes";
    pub const TYPE: &str = "xmlType";
    pub const ELEMENTS: &str = "xmlElements";
    pub const PRECISION: &str = "precision";
    pub const SCALE: &str = "scale";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LogicalType {
    String,
    Integer,
    Number,
    Boolean,
    Date,
    Time,
    Timestamp,
    Object,
    Array,
    Map,
}

impl LogicalType {
    const ALL: [Self; 10] = [
        Self::String,
        Self::Integer,
        Self::Number,
        Self::Boolean,
        Self::Date,
        Self::Time,
        Self::Timestamp,
        Self::Object,
        Self::Array,
        Self::Map,
    ];

    pub fn name(self) -> &'static str {
        ["string", "integer", "number", "boolean", "date", "time", "timestamp", "object", "array", "map"][self as usize]
    }

    /// The type that stands for `builtin` in a contract.
    pub fn of(builtin: Builtin) -> Self {
        match builtin.primitive() {
            Builtin::Decimal if builtin.derives_from(Builtin::Integer) => Self::Integer,
            Builtin::Decimal | Builtin::Float | Builtin::Double => Self::Number,
            Builtin::Boolean => Self::Boolean,
            Builtin::Date => Self::Date,
            Builtin::Time => Self::Time,
            Builtin::DateTime => Self::Timestamp,
            _ => Self::String,
        }
    }

    pub fn is_scalar(self) -> bool {
        !matches!(self, Self::Object | Self::Array | Self::Map)
    }

    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Integer | Self::Number)
    }

    pub fn is_temporal(self) -> bool {
        matches!(self, Self::Date | Self::Time | Self::Timestamp)
    }
}

/// The values of `logicalTypeOptions.format` for numbers, and the XSD types that they stand for.
pub(crate) const NUMBER_FORMATS: [(&str, Builtin); 10] = [
    ("i8", Builtin::Byte),
    ("i16", Builtin::Short),
    ("i32", Builtin::Int),
    ("i64", Builtin::Long),
    ("u8", Builtin::UnsignedByte),
    ("u16", Builtin::UnsignedShort),
    ("u32", Builtin::UnsignedInt),
    ("u64", Builtin::UnsignedLong),
    ("f32", Builtin::Float),
    ("f64", Builtin::Double),
];

/// The kind of XML node that holds a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum XmlNode {
    Element,
    Attribute,
    Text,
}

/// One end of a range of values.
pub(crate) struct Bound<'a> {
    pub value: &'a Node,
    pub is_exclusive: bool,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(crate) struct Property<'a>(pub &'a Node);

impl<'a> Property<'a> {
    pub fn name(self) -> &'a str {
        self.0.text_of("name").unwrap_or_default()
    }

    pub fn physical_name(self) -> &'a str {
        self.0.text_of("physicalName").filter(|name| !name.is_empty()).unwrap_or(self.name())
    }

    /// Its physical name as reports show it.
    pub fn label(self) -> &'a str {
        let physical = self.0.get("physicalName").filter(|name| name.as_str().is_some_and(|name| !name.is_empty()));
        physical.or(self.0.get("name")).map_or("", Node::shown)
    }

    /// Where its name is written.
    pub fn span(self) -> Span {
        self.0.get("name").unwrap_or(self.0).span
    }

    /// The type that it declares, or else the one that its keys imply.
    pub fn logical_type(self) -> LogicalType {
        let declared = LogicalType::ALL.into_iter().find(|kind| self.0.text_of("logicalType") == Some(kind.name()));
        match declared {
            // ODCS 3.0 has no `timestamp`: it says `date`, and leaves the rest to the physical type.
            Some(LogicalType::Date) if self.physical_type().to_ascii_lowercase().contains("time") => {
                LogicalType::Timestamp
            }
            Some(declared) => declared,
            None if self.0.get("items").is_some() => LogicalType::Array,
            None if self.0.get("properties").or(self.custom(custom::TYPE)).is_some() => LogicalType::Object,
            None => LogicalType::String,
        }
    }

    pub fn physical_type(self) -> &'a str {
        self.0.text_of("physicalType").unwrap_or_default()
    }

    /// Where `key` is written, if it is true.
    pub fn flag(self, key: &str) -> Option<Span> {
        self.0.entry(key).filter(|entry| entry.node.as_bool() == Some(true)).map(|entry| entry.key_span)
    }

    pub fn properties(self) -> impl Iterator<Item = Self> {
        self.0.items_of("properties").iter().map(Self)
    }

    pub fn items(self) -> Option<Self> {
        self.0.get("items").map(Self)
    }

    /// What describes one occurrence: its items if it is an array, and else itself.
    pub fn occurrence(self) -> Option<Self> {
        if self.logical_type() == LogicalType::Array { self.items() } else { Some(self) }
    }

    /// The `key` or `value` of a map.
    pub fn map_part(self, part: &str) -> Option<Self> {
        self.0.get("map")?.get(part).map(Self)
    }

    pub fn rules(self) -> impl Iterator<Item = Rule<'a>> {
        self.0.items_of("quality").iter().map(Rule)
    }

    /// An entry of `logicalTypeOptions`.
    pub fn option(self, key: &str) -> Option<&'a Entry> {
        self.0.get("logicalTypeOptions")?.entry(key).filter(|entry| !entry.node.is_null())
    }

    pub fn option_text(self, key: &str) -> Option<&'a str> {
        self.option(key)?.node.as_str()
    }

    pub fn option_count(self, key: &str) -> Option<u64> {
        self.option(key)?.node.as_count()
    }

    /// The XSD type that its `format` stands for.
    pub fn number_format(self) -> Option<Builtin> {
        let format = self.option_text("format").filter(|_| self.logical_type().is_numeric())?;
        NUMBER_FORMATS.iter().find(|(name, _)| *name == format).map(|(_, builtin)| *builtin)
    }

    /// The pattern of its dates or times, unless they are plain ISO 8601.
    pub fn date_format(self) -> Option<&'a str> {
        let is_iso = |format: &&str| {
            let letters = format.replace([' ', '-', '_'], "").to_ascii_lowercase();
            ["iso", "iso8601", "rfc3339", "date", "datetime", "time", "timestamp"].contains(&letters.as_str())
        };
        self.option_text("format").filter(|format| self.logical_type().is_temporal() && !is_iso(format))
    }

    /// The inclusive and the exclusive bound of one side. In ODCS 3.0 the second key is a switch on the first.
    pub fn bounds(self, [inclusive, exclusive]: [&str; 2]) -> [Option<Bound<'a>>; 2] {
        let bound = |entry: &'a Entry, is_exclusive| Bound { value: &entry.node, is_exclusive, span: entry.key_span };
        let switch = self.option(exclusive).and_then(|entry| entry.node.as_bool());
        [
            self.option(inclusive).map(|entry| bound(entry, switch == Some(true))),
            self.option(exclusive).filter(|_| switch.is_none()).map(|entry| bound(entry, true)),
        ]
    }

    /// The value of a custom property.
    pub fn custom(self, name: &str) -> Option<&'a Node> {
        self.0.items_of("customProperties").iter().find(|custom| custom.text_of("property") == Some(name))?.get("value")
    }

    pub fn custom_text(self, name: &str) -> Option<&'a str> {
        self.custom(name)?.as_str()
    }

    /// The allowed values, and where they are listed.
    pub fn enumeration(self) -> Option<(Vec<&'a Node>, Span)> {
        let listed = self.0.entry("enum").or(self.option("enum")).map(|entry| (&entry.node, entry.key_span));
        let (list, span) = listed.or(self.custom("enum").map(|list| (list, list.span)))?;
        let values = list.items().iter().map(|item| item.get("value").unwrap_or(item));
        let values: Vec<_> = values.filter(|value| value.as_str().is_some()).collect();
        (!values.is_empty()).then_some((values, span))
    }

    /// The kind of node that it says it is.
    pub fn xml_node(self) -> Option<XmlNode> {
        match self.custom_text(custom::NODE) {
            Some("text") => Some(XmlNode::Text),
            Some("attribute") => Some(XmlNode::Attribute),
            Some("element") => Some(XmlNode::Element),
            _ => self.physical_name().starts_with('@').then_some(XmlNode::Attribute),
        }
    }

    /// The local name of its element or attribute.
    pub fn xml_name(self) -> &'a str {
        let name = self.physical_name();
        name.strip_prefix('@').unwrap_or(name)
    }

    /// Whether its values must stay out of reports.
    pub fn is_sensitive(self) -> bool {
        let sensitive = ["pii", "personal", "personal_data", "confidential", "restricted", "sensitive", "secret"];
        let classification = self.0.text_of("classification").unwrap_or_default().trim();
        sensitive.iter().any(|word| classification.eq_ignore_ascii_case(word))
    }
}
