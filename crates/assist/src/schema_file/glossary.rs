//! One sentence on each word of the schema language.

use xmlproof_datatypes::{Builtin, Datatype, Version};
use xmlproof_protocol::hints::Description;
use xmlproof_xsd::vocabulary::Construct;

use crate::describe::{note, note_values, titled};

const ELEMENTS: &str = "\
all: Children that may come in any order.
alternative: Gives the element another type when a test on its attributes holds.
annotation: Holds notes for people and for programs.
any: Admits elements that this content does not name.
anyAttribute: Admits attributes that this type does not name.
appinfo: A note for programs.
assert: An XPath test that the element, with its attributes and children, must pass.
assertion: An XPath test that the value, `$value`, must pass.
attribute: Declares an attribute, or refers to a global one.
attributeGroup: Names a set of attributes, or refers to one.
choice: Exactly one of the children.
complexContent: Derives a type with children from another.
complexType: A type of element that has attributes or children.
defaultOpenContent: Admits further children in every complex type of this file.
documentation: A note for people. Completion and hover show it.
element: Declares an element, or refers to a global one.
enumeration: One of the values that are allowed.
explicitTimezone: Whether a date or time must, may or must not have a timezone.
extension: Adds attributes or children to a base type.
field: One of the values that identify a selected element.
fractionDigits: The most digits after the decimal point.
group: Names a model of children, or refers to one.
import: Makes the definitions of another namespace usable here.
include: Adds the definitions of another file of this namespace.
key: Values that must be present and must all differ.
keyref: Values that must be among those of a key.
length: The exact number of characters, octets or list items.
list: Values separated by spaces, all of one type.
maxExclusive: Values must be less than this.
maxInclusive: The largest value.
maxLength: The most characters, octets or list items.
minExclusive: Values must be greater than this.
minInclusive: The smallest value.
minLength: The fewest characters, octets or list items.
notation: Names a format for values of type xs:NOTATION.
openContent: Admits further children, among the others or after them.
override: Includes a file, and replaces some of its definitions.
pattern: A regular expression that the whole value must match.
redefine: Includes a file, and derives new versions of some of its definitions.
restriction: Allows only a part of what a base type allows.
schema: The root of a schema file.
selector: The elements that a key is about, as a path from this element.
sequence: Children that must come in this order.
simpleContent: Derives a type that has a value and attributes, but no children.
simpleType: A type of text, for an attribute or for an element without children.
totalDigits: The most digits in all.
union: A value of any one of several types.
unique: Values that must all differ where they are present.
whiteSpace: How spaces, tabs and line ends are normalised before the value is checked.";

const ATTRIBUTES: &str = "\
abstract: With `true`, a document must use a substitute or a derived type in its place.
appliesToEmpty: Whether types with empty content admit the further children too.
attributeFormDefault: Whether local attributes are in the target namespace. By default they are not.
base: The type to derive from.
block: What a document may not use in its place.
blockDefault: The `block` of every definition in this file that gives none.
default: The value of an empty element, or of a missing attribute.
defaultAttributes: An attribute group that every complex type of this file has.
defaultAttributesApply: With `false`, the type lacks the file's default attributes.
elementFormDefault: Whether local elements are in the target namespace. By default they are not.
final: How other definitions may not derive from it.
finalDefault: The `final` of every definition in this file that gives none.
fixed: The only value allowed. On a facet, whether derived types must keep it.
form: Whether the name is in the target namespace.
inheritable: Whether the type alternatives of descendants see the attribute.
itemType: The type of each item.
maxOccurs: How often it may occur. The default is 1.
memberTypes: The types that a value is tried against, in order.
minOccurs: How often it must occur. The default is 1.
mixed: Whether text may stand between the children.
mode: Where the further children may stand.
name: Its name, without a prefix.
namespace: The namespace to import, or the namespaces that a wildcard admits.
nillable: Whether the element may be left empty with xsi:nil.
notNamespace: The namespaces that the wildcard refuses.
notQName: The names that the wildcard refuses.
processContents: Whether what is admitted must be declared (strict), is checked if declared (lax), or is not checked (skip).
ref: The global definition to use here.
refer: The key whose values these must be among.
schemaLocation: The file, relative to this one.
substitutionGroup: The elements in whose place this one may stand.
targetNamespace: The namespace of the names that are defined.
test: An XPath 2.0 expression.
type: Its type. Without one, and without a type inside, anything is allowed.
use: Whether the attribute must be present. By default it is optional.
xpath: A path of child steps, such as `item`, `.//item` or `@id`.
xpathDefaultNamespace: The namespace of element names without a prefix in XPath.";

fn meaning(glossary: &'static str, word: &str) -> Option<&'static str> {
    glossary.lines().find_map(|line| line.strip_prefix(word)?.strip_prefix(": "))
}

pub(super) fn element(construct: Construct, spelling: &str) -> Option<Description> {
    meaning(ELEMENTS, construct.tag()).map(|meaning| titled(format!("<{spelling}>"), Some(meaning)))
}

pub(super) fn attribute(name: &str) -> Option<Description> {
    meaning(ATTRIBUTES, name).map(|meaning| titled(format!("@{name}"), Some(meaning)))
}

pub(super) fn builtin(builtin: Builtin) -> Description {
    let (datatype, mut description) = (Datatype::builtin(builtin, Version::V1_1), titled(builtin.to_string(), None));
    note(&mut description, "values", datatype.describe());
    if let Some(base) = builtin.base().filter(|_| builtin != builtin.primitive()) {
        note(&mut description, "restricts", base.to_string());
    }
    note_values(&mut description, &datatype);
    if builtin.since() == Version::V1_1 {
        note(&mut description, "since", "XSD 1.1");
    }
    description
}
