//! The built-in simple types, and how they derive from one another (XSD 1.1 Datatypes, 3).

use std::fmt;

/// A version of XML Schema.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Version {
    /// XML Schema 1.0, second edition.
    #[default]
    V1_0,
    /// XML Schema 1.1.
    V1_1,
}

impl Version {
    /// `1.0` or `1.1`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::V1_0 => "1.0",
            Self::V1_1 => "1.1",
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

macro_rules! builtins {
    ($($variant:ident = $name:literal < $base:ident, $example:literal;)*) => {
        /// A built-in simple type.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Builtin {
            $(#[doc = concat!("`xs:", $name, "`")] $variant,)*
        }

        impl Builtin {
            /// Every built-in simple type, bases before the types derived from them. `builtin as usize` is its index.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];
        }

        /// The name, base and example of each type, in the order of [`Builtin::ALL`].
        const FACTS: &[(&str, Builtin, &str)] = &[$(($name, Builtin::$base, $example)),*];
    };
}

builtins! {
    AnySimpleType = "anySimpleType" < AnySimpleType, "text";
    AnyAtomicType = "anyAtomicType" < AnySimpleType, "text";
    String = "string" < AnyAtomicType, "text";
    Boolean = "boolean" < AnyAtomicType, "true";
    Decimal = "decimal" < AnyAtomicType, "12.5";
    Float = "float" < AnyAtomicType, "1.5";
    Double = "double" < AnyAtomicType, "1.5";
    Duration = "duration" < AnyAtomicType, "P1DT2H30M";
    DateTime = "dateTime" < AnyAtomicType, "2026-01-31T09:30:00";
    Time = "time" < AnyAtomicType, "09:30:00";
    Date = "date" < AnyAtomicType, "2026-01-31";
    GYearMonth = "gYearMonth" < AnyAtomicType, "2026-01";
    GYear = "gYear" < AnyAtomicType, "2026";
    GMonthDay = "gMonthDay" < AnyAtomicType, "--01-31";
    GDay = "gDay" < AnyAtomicType, "---31";
    GMonth = "gMonth" < AnyAtomicType, "--01";
    HexBinary = "hexBinary" < AnyAtomicType, "0FB7";
    Base64Binary = "base64Binary" < AnyAtomicType, "dGV4dA==";
    AnyUri = "anyURI" < AnyAtomicType, "https://example.com/";
    QName = "QName" < AnyAtomicType, "name";
    Notation = "NOTATION" < AnyAtomicType, "name";
    NormalizedString = "normalizedString" < String, "text";
    Token = "token" < NormalizedString, "text";
    Language = "language" < Token, "en-GB";
    NmToken = "NMTOKEN" < Token, "token";
    Name = "Name" < Token, "name";
    NcName = "NCName" < Name, "name";
    Id = "ID" < NcName, "id1";
    IdRef = "IDREF" < NcName, "id1";
    Entity = "ENTITY" < NcName, "name";
    Integer = "integer" < Decimal, "1";
    NonPositiveInteger = "nonPositiveInteger" < Integer, "-1";
    NegativeInteger = "negativeInteger" < NonPositiveInteger, "-1";
    Long = "long" < Integer, "1";
    Int = "int" < Long, "1";
    Short = "short" < Int, "1";
    Byte = "byte" < Short, "1";
    NonNegativeInteger = "nonNegativeInteger" < Integer, "1";
    UnsignedLong = "unsignedLong" < NonNegativeInteger, "1";
    UnsignedInt = "unsignedInt" < UnsignedLong, "1";
    UnsignedShort = "unsignedShort" < UnsignedInt, "1";
    UnsignedByte = "unsignedByte" < UnsignedShort, "1";
    PositiveInteger = "positiveInteger" < NonNegativeInteger, "1";
    YearMonthDuration = "yearMonthDuration" < Duration, "P1Y6M";
    DayTimeDuration = "dayTimeDuration" < Duration, "P1DT2H30M";
    DateTimeStamp = "dateTimeStamp" < DateTime, "2026-01-31T09:30:00Z";
    NmTokens = "NMTOKENS" < AnySimpleType, "one two";
    IdRefs = "IDREFS" < AnySimpleType, "id1";
    Entities = "ENTITIES" < AnySimpleType, "name";
    Error = "error" < AnySimpleType, "";
}

impl Builtin {
    /// Its local name in the XML Schema namespace.
    pub const fn name(self) -> &'static str {
        FACTS[self as usize].0
    }

    /// The type with this local name, in either version: see [`Self::since`].
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|builtin| builtin.name() == name)
    }

    /// The type that it restricts in XSD 1.1, where the primitives restrict `xs:anyAtomicType`.
    pub const fn base(self) -> Option<Self> {
        match self {
            Self::AnySimpleType => None,
            _ => Some(FACTS[self as usize].1),
        }
    }

    /// The primitive that it derives from. The lists, `xs:error` and the two `any` types are their own.
    pub const fn primitive(self) -> Self {
        let mut builtin = self;
        while !matches!(FACTS[builtin as usize].1, Self::AnySimpleType | Self::AnyAtomicType) {
            builtin = FACTS[builtin as usize].1;
        }
        builtin
    }

    /// Whether it is `ancestor` or derives from it.
    pub fn derives_from(self, ancestor: Self) -> bool {
        std::iter::successors(Some(self), |builtin| builtin.base()).any(|builtin| builtin == ancestor)
    }

    /// The first version that has it.
    pub const fn since(self) -> Version {
        match self {
            Self::AnyAtomicType
            | Self::YearMonthDuration
            | Self::DayTimeDuration
            | Self::DateTimeStamp
            | Self::Error => Version::V1_1,
            _ => Version::V1_0,
        }
    }

    /// A valid value. `xs:error` has none, and gives the empty string.
    pub const fn example(self) -> &'static str {
        FACTS[self as usize].2
    }

    /// The type of the items, for the three list types.
    pub const fn item(self) -> Option<Self> {
        match self {
            Self::NmTokens => Some(Self::NmToken),
            Self::IdRefs => Some(Self::IdRef),
            Self::Entities => Some(Self::Entity),
            _ => None,
        }
    }

    /// The smallest and largest value of an integer type, where it has them.
    pub const fn integer_range(self) -> (Option<i128>, Option<i128>) {
        const fn signed(bits: u32) -> (Option<i128>, Option<i128>) {
            (Some(-(1 << (bits - 1))), Some((1 << (bits - 1)) - 1))
        }
        const fn unsigned(bits: u32) -> (Option<i128>, Option<i128>) {
            (Some(0), Some((1 << bits) - 1))
        }
        match self {
            Self::NonPositiveInteger => (None, Some(0)),
            Self::NegativeInteger => (None, Some(-1)),
            Self::NonNegativeInteger => (Some(0), None),
            Self::PositiveInteger => (Some(1), None),
            Self::Long => signed(64),
            Self::Int => signed(32),
            Self::Short => signed(16),
            Self::Byte => signed(8),
            Self::UnsignedLong => unsigned(64),
            Self::UnsignedInt => unsigned(32),
            Self::UnsignedShort => unsigned(16),
            Self::UnsignedByte => unsigned(8),
            _ => (None, None),
        }
    }
}

/// Writes `xs:` and the name.
impl fmt::Display for Builtin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "xs:{}", self.name())
    }
}
