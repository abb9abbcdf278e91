//! The language of schema documents, as tables: which attributes and children each construct takes.
//!
//! Loading checks schema documents against these tables, and completion offers what they list.

use crate::components::Space;

/// The values that an attribute of a schema element takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// Any text, kept as written.
    Text,
    /// A URI.
    Uri,
    /// `true` or `false`.
    Boolean,
    /// A name without a prefix.
    Name,
    /// A name that is unique in its file.
    Id,
    /// The name of a definition.
    Reference(Space),
    /// A list of such names.
    References(Space),
    /// A whole number from 0.
    Count,
    /// A whole number from 0, or `unbounded`.
    MaxCount,
    /// One of these words.
    Keyword(&'static [&'static str]),
    /// `#all`, or a list of these words.
    Keywords(&'static [&'static str]),
    /// `##any`, `##other`, or a [`Self::NamespaceList`].
    Namespaces,
    /// A list of URIs, `##targetNamespace` and `##local`.
    NamespaceList,
    /// A list of qualified names and of these words.
    NameList(&'static [&'static str]),
}

/// An attribute that a construct takes.
#[derive(Clone, Copy, Debug)]
pub struct AttributeRule {
    /// Its name.
    pub name: &'static str,
    /// Its values.
    pub kind: ValueKind,
    /// Whether it must be present.
    pub is_required: bool,
    /// Whether only XSD 1.1 has it.
    pub is_1_1: bool,
}

/// A place among a construct's children. Slots are filled in order.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// What may stand here.
    pub options: &'static [Construct],
    /// Whether something must.
    pub is_required: bool,
    /// Whether several may.
    pub repeats: bool,
    /// Whether filling it rules out the later slots.
    pub is_last: bool,
}

const fn optional(name: &'static str, kind: ValueKind) -> AttributeRule {
    AttributeRule { name, kind, is_required: false, is_1_1: false }
}

const fn required(name: &'static str, kind: ValueKind) -> AttributeRule {
    AttributeRule { is_required: true, ..optional(name, kind) }
}

const fn new_in_1_1(name: &'static str, kind: ValueKind) -> AttributeRule {
    AttributeRule { is_1_1: true, ..optional(name, kind) }
}

const fn maybe(options: &'static [Construct]) -> Slot {
    Slot { options, is_required: false, repeats: false, is_last: false }
}

const fn one(options: &'static [Construct]) -> Slot {
    Slot { is_required: true, ..maybe(options) }
}

const fn many(options: &'static [Construct]) -> Slot {
    Slot { repeats: true, ..maybe(options) }
}

macro_rules! constructs {
    ($($construct:ident $tag:literal [$($attribute:expr),*] [$($slot:expr),*];)*) => {
        /// An element of a schema document, told apart by where it stands.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Construct {
            $(#[doc = concat!("`xs:", $tag, "`")] $construct,)*
        }

        impl Construct {
            /// Its local name.
            pub const fn tag(self) -> &'static str {
                match self { $(Self::$construct => $tag,)* }
            }

            /// The unqualified attributes that it takes.
            pub const fn attributes(self) -> &'static [AttributeRule] {
                match self { $(Self::$construct => const { &[$($attribute),*] },)* }
            }

            /// The children that it takes.
            pub const fn slots(self) -> &'static [Slot] {
                match self { $(Self::$construct => const { &[$($slot),*] },)* }
            }
        }
    };
}

use Construct::*;
use ValueKind::{Boolean, Count, Id, Keyword, Keywords, MaxCount, Name, NameList, Reference, References, Text, Uri};

const FORMS: ValueKind = Keyword(&["qualified", "unqualified"]);
const METHODS: ValueKind = Keywords(&["extension", "restriction"]);
const BLOCKS: ValueKind = Keywords(&["extension", "restriction", "substitution"]);
const FINALS: ValueKind = Keywords(&["restriction", "list", "union", "extension"]);

const ID: AttributeRule = optional("id", Id);
const NAME: AttributeRule = required("name", Name);
const LOCAL_NAME: AttributeRule = optional("name", Name);
const TYPE: AttributeRule = optional("type", Reference(Space::Type));
const BASE: AttributeRule = required("base", Reference(Space::Type));
const LOCATION: AttributeRule = required("schemaLocation", Uri);
const MIN: AttributeRule = optional("minOccurs", Count);
const MAX: AttributeRule = optional("maxOccurs", MaxCount);
const DEFAULT: AttributeRule = optional("default", Text);
const FIXED: AttributeRule = optional("fixed", Text);
const FORM: AttributeRule = optional("form", FORMS);
const MIXED: AttributeRule = optional("mixed", Boolean);
const ABSTRACT: AttributeRule = optional("abstract", Boolean);
const NILLABLE: AttributeRule = optional("nillable", Boolean);
const INHERITABLE: AttributeRule = new_in_1_1("inheritable", Boolean);
const LOCAL_NAMESPACE: AttributeRule = new_in_1_1("targetNamespace", Uri);
const DEFAULTS_APPLY: AttributeRule = new_in_1_1("defaultAttributesApply", Boolean);
const XPATH_NAMESPACE: AttributeRule = new_in_1_1("xpathDefaultNamespace", Uri);
const NAMESPACE: AttributeRule = optional("namespace", ValueKind::Namespaces);
const NOT_NAMESPACE: AttributeRule = new_in_1_1("notNamespace", ValueKind::NamespaceList);
const PROCESS: AttributeRule = optional("processContents", Keyword(&["strict", "lax", "skip"]));
const CONSTRAINT_REF: AttributeRule = new_in_1_1("ref", Reference(Space::Constraint));
const VALUE: AttributeRule = required("value", Text);
const FIXED_FACET: AttributeRule = optional("fixed", Boolean);

const NOTE: Slot = maybe(&[Annotation]);
const INLINE_SIMPLE: Slot = maybe(&[LocalSimpleType]);
const INLINE_TYPE: Slot = maybe(&[LocalSimpleType, LocalComplexType]);
const CONSTRAINTS: Slot = many(&[Key, KeyRef, Unique]);
const DERIVED_CONTENT: Slot = Slot { is_last: true, ..maybe(&[SimpleContent, ComplexContent]) };
const OPEN: Slot = maybe(&[OpenContent]);
const PARTICLE: Slot = maybe(&[Sequence, Choice, All, GroupRef]);
const ATTRIBUTES: Slot = many(&[LocalAttribute, AttributeGroupRef]);
const ANY_ATTRIBUTE: Slot = maybe(&[AnyAttribute]);
const ASSERTS: Slot = many(&[Assert]);
const NESTED: Slot = many(&[LocalElement, Sequence, Choice, GroupRef, Any]);
const IN_ALL: Slot = many(&[LocalElement, Any, GroupRef]);
const FIELDS: Slot = Slot { repeats: true, ..one(&[Field]) };
const DEFINITIONS: Slot = many(&[
    TopElement,
    TopComplexType,
    TopSimpleType,
    TopAttribute,
    NamedGroup,
    NamedAttributeGroup,
    Notation,
    Annotation,
]);
const FACETS: Slot = many(&[
    Enumeration,
    Pattern,
    Length,
    MinLength,
    MaxLength,
    MinInclusive,
    MaxInclusive,
    MinExclusive,
    MaxExclusive,
    TotalDigits,
    FractionDigits,
    WhiteSpace,
    ExplicitTimezone,
    Assertion,
]);

constructs! {
    Schema "schema"
        [optional("targetNamespace", Uri), optional("elementFormDefault", FORMS), optional("attributeFormDefault", FORMS),
         optional("version", Text), optional("blockDefault", BLOCKS), optional("finalDefault", FINALS),
         new_in_1_1("defaultAttributes", Reference(Space::AttributeGroup)), XPATH_NAMESPACE, ID]
        [many(&[Include, Import, Redefine, Override, Annotation]), maybe(&[DefaultOpenContent]), DEFINITIONS];
    Include "include" [LOCATION, ID] [NOTE];
    Import "import" [optional("namespace", Uri), optional("schemaLocation", Uri), ID] [NOTE];
    Redefine "redefine" [LOCATION, ID] [many(&[TopSimpleType, TopComplexType, NamedGroup, NamedAttributeGroup, Annotation])];
    Override "override" [LOCATION, ID] [DEFINITIONS];
    Annotation "annotation" [ID] [many(&[Documentation, Appinfo])];
    Documentation "documentation" [optional("source", Uri)] [];
    Appinfo "appinfo" [optional("source", Uri)] [];
    Notation "notation" [NAME, optional("public", Text), optional("system", Uri), ID] [NOTE];

    TopElement "element"
        [NAME, TYPE, optional("substitutionGroup", References(Space::Element)), DEFAULT, FIXED, NILLABLE, ABSTRACT,
         optional("final", METHODS), optional("block", BLOCKS), ID]
        [NOTE, INLINE_TYPE, many(&[Alternative]), CONSTRAINTS];
    LocalElement "element"
        [LOCAL_NAME, optional("ref", Reference(Space::Element)), TYPE, MIN, MAX, DEFAULT, FIXED, NILLABLE,
         optional("block", BLOCKS), FORM, LOCAL_NAMESPACE, ID]
        [NOTE, INLINE_TYPE, many(&[Alternative]), CONSTRAINTS];
    Alternative "alternative" [optional("test", Text), TYPE, XPATH_NAMESPACE, ID] [NOTE, INLINE_TYPE];
    Key "key" [LOCAL_NAME, CONSTRAINT_REF, ID] [NOTE, one(&[Selector]), FIELDS];
    Unique "unique" [LOCAL_NAME, CONSTRAINT_REF, ID] [NOTE, one(&[Selector]), FIELDS];
    KeyRef "keyref"
        [LOCAL_NAME, optional("refer", Reference(Space::Constraint)), CONSTRAINT_REF, ID] [NOTE, one(&[Selector]), FIELDS];
    Selector "selector" [required("xpath", Text), XPATH_NAMESPACE, ID] [NOTE];
    Field "field" [required("xpath", Text), XPATH_NAMESPACE, ID] [NOTE];

    TopAttribute "attribute" [NAME, TYPE, DEFAULT, FIXED, INHERITABLE, ID] [NOTE, INLINE_SIMPLE];
    LocalAttribute "attribute"
        [LOCAL_NAME, optional("ref", Reference(Space::Attribute)), TYPE,
         optional("use", Keyword(&["required", "optional", "prohibited"])), DEFAULT, FIXED, FORM, LOCAL_NAMESPACE, INHERITABLE, ID]
        [NOTE, INLINE_SIMPLE];
    NamedAttributeGroup "attributeGroup" [NAME, ID] [NOTE, ATTRIBUTES, ANY_ATTRIBUTE];
    AttributeGroupRef "attributeGroup" [required("ref", Reference(Space::AttributeGroup)), ID] [NOTE];
    AnyAttribute "anyAttribute"
        [NAMESPACE, PROCESS, NOT_NAMESPACE, new_in_1_1("notQName", NameList(&["##defined"])), ID] [NOTE];

    TopComplexType "complexType"
        [NAME, MIXED, ABSTRACT, optional("final", METHODS), optional("block", METHODS), DEFAULTS_APPLY, ID]
        [NOTE, DERIVED_CONTENT, OPEN, PARTICLE, ATTRIBUTES, ANY_ATTRIBUTE, ASSERTS];
    LocalComplexType "complexType"
        [MIXED, DEFAULTS_APPLY, ID] [NOTE, DERIVED_CONTENT, OPEN, PARTICLE, ATTRIBUTES, ANY_ATTRIBUTE, ASSERTS];
    SimpleContent "simpleContent" [ID] [NOTE, one(&[TextExtension, TextRestriction])];
    TextExtension "extension" [BASE, ID] [NOTE, ATTRIBUTES, ANY_ATTRIBUTE, ASSERTS];
    TextRestriction "restriction" [BASE, ID] [NOTE, INLINE_SIMPLE, FACETS, ATTRIBUTES, ANY_ATTRIBUTE, ASSERTS];
    ComplexContent "complexContent" [MIXED, ID] [NOTE, one(&[ComplexExtension, ComplexRestriction])];
    ComplexExtension "extension" [BASE, ID] [NOTE, OPEN, PARTICLE, ATTRIBUTES, ANY_ATTRIBUTE, ASSERTS];
    ComplexRestriction "restriction" [BASE, ID] [NOTE, OPEN, PARTICLE, ATTRIBUTES, ANY_ATTRIBUTE, ASSERTS];
    Assert "assert" [required("test", Text), XPATH_NAMESPACE, ID] [NOTE];
    OpenContent "openContent" [optional("mode", Keyword(&["interleave", "suffix", "none"])), ID] [NOTE, maybe(&[OpenAny])];
    DefaultOpenContent "defaultOpenContent"
        [optional("mode", Keyword(&["interleave", "suffix"])), optional("appliesToEmpty", Boolean), ID] [NOTE, one(&[OpenAny])];
    OpenAny "any"
        [NAMESPACE, PROCESS, NOT_NAMESPACE, new_in_1_1("notQName", NameList(&["##defined", "##definedSibling"])), ID] [NOTE];

    NamedGroup "group" [NAME, ID] [NOTE, one(&[GroupSequence, GroupChoice, GroupAll])];
    GroupSequence "sequence" [ID] [NOTE, NESTED];
    GroupChoice "choice" [ID] [NOTE, NESTED];
    GroupAll "all" [ID] [NOTE, IN_ALL];
    GroupRef "group" [required("ref", Reference(Space::Group)), MIN, MAX, ID] [NOTE];
    Sequence "sequence" [MIN, MAX, ID] [NOTE, NESTED];
    Choice "choice" [MIN, MAX, ID] [NOTE, NESTED];
    All "all" [MIN, MAX, ID] [NOTE, IN_ALL];
    Any "any"
        [NAMESPACE, PROCESS, MIN, MAX, NOT_NAMESPACE, new_in_1_1("notQName", NameList(&["##defined", "##definedSibling"])), ID]
        [NOTE];

    TopSimpleType "simpleType" [NAME, optional("final", FINALS), ID] [NOTE, one(&[SimpleRestriction, List, Union])];
    LocalSimpleType "simpleType" [ID] [NOTE, one(&[SimpleRestriction, List, Union])];
    SimpleRestriction "restriction" [optional("base", Reference(Space::Type)), ID] [NOTE, INLINE_SIMPLE, FACETS];
    List "list" [optional("itemType", Reference(Space::Type)), ID] [NOTE, INLINE_SIMPLE];
    Union "union" [optional("memberTypes", References(Space::Type)), ID] [NOTE, many(&[LocalSimpleType])];
    Enumeration "enumeration" [VALUE, ID] [NOTE];
    Pattern "pattern" [VALUE, ID] [NOTE];
    Length "length" [VALUE, FIXED_FACET, ID] [NOTE];
    MinLength "minLength" [VALUE, FIXED_FACET, ID] [NOTE];
    MaxLength "maxLength" [VALUE, FIXED_FACET, ID] [NOTE];
    MinInclusive "minInclusive" [VALUE, FIXED_FACET, ID] [NOTE];
    MaxInclusive "maxInclusive" [VALUE, FIXED_FACET, ID] [NOTE];
    MinExclusive "minExclusive" [VALUE, FIXED_FACET, ID] [NOTE];
    MaxExclusive "maxExclusive" [VALUE, FIXED_FACET, ID] [NOTE];
    TotalDigits "totalDigits" [VALUE, FIXED_FACET, ID] [NOTE];
    FractionDigits "fractionDigits" [VALUE, FIXED_FACET, ID] [NOTE];
    WhiteSpace "whiteSpace" [VALUE, FIXED_FACET, ID] [NOTE];
    ExplicitTimezone "explicitTimezone" [VALUE, FIXED_FACET, ID] [NOTE];
    Assertion "assertion" [required("test", Text), XPATH_NAMESPACE, ID] [NOTE];
}

impl Construct {
    /// Everything that may stand in it, in some slot.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.slots().iter().flat_map(|slot| slot.options.iter().copied())
    }

    /// The construct that a child with this local name is.
    pub fn child(self, tag: &str) -> Option<Self> {
        self.children().find(|child| child.tag() == tag)
    }

    /// Whether only XSD 1.1 allows it in `parent`.
    pub fn needs_1_1(self, parent: Self) -> bool {
        matches!(
            self,
            Override | OpenContent | DefaultOpenContent | Assert | Alternative | Assertion | ExplicitTimezone
        ) || matches!((parent, self), (All | GroupAll, Any | GroupRef))
    }

    /// Whether its content is free-form.
    pub fn is_prose(self) -> bool {
        matches!(self, Documentation | Appinfo)
    }

    /// The kind of name that it defines, if it is a top-level definition.
    pub fn defines(self) -> Option<Space> {
        match self {
            TopElement => Some(Space::Element),
            TopAttribute => Some(Space::Attribute),
            TopSimpleType | TopComplexType => Some(Space::Type),
            NamedGroup => Some(Space::Group),
            NamedAttributeGroup => Some(Space::AttributeGroup),
            Notation => Some(Space::Notation),
            _ => None,
        }
    }
}
