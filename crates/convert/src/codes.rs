//! The kinds of problem that conversion reports.

xmlproof_diagnostics::codes! {
    RAGGED_ARRAY = "ragged-array": "Inner arrays at one level differ in length.",
    UNWRITABLE_CHARACTER = "unwritable-character": "A JSON string holds a character that XML cannot hold.",
    KEY_ESCAPED = "key-escaped": "A JSON key is no XML name, so it is written with `_xHHHH_` escapes.",
    UNWRITABLE_MEMBER = "unwritable-member": "A member cannot be written as an attribute, as a namespace declaration or as text.",
    NOT_AN_EVENT = "not-an-event": "An event must be an object with a `value`, and its `metadata` an object.",
    UNKNOWN_ROOT = "unknown-root": "The JSON does not say which element of the schema is its root.",
    NO_SUCH_ROOT = "no-such-root" (prevents_check): "The root element that was asked for is not in the schema.",
    UNKNOWN_KEY = "unknown-key": "The schema has no element or attribute for a JSON key.",
    AMBIGUOUS_KEY = "ambiguous-key": "A JSON key could be the element of several namespaces.",
    AMBIGUOUS_ARRAYS = "ambiguous-arrays": "Arrays that fill a repeated group differ in length, so it is unknown which items belong together.",
    WRONG_SHAPE = "wrong-shape": "A JSON array stands where the schema has nothing that repeats.",
    ORDER_LOST = "order-lost": "Elements of different names alternate, and JSON groups them by name.",
    MIXED_CONTENT = "mixed-content": "Text and elements alternate, and JSON joins the text into one string.",
    SPACE_DROPPED = "space-dropped": "White space between elements may be part of the text, and JSON does not keep it.",
    MARKUP_DROPPED = "markup-dropped": "JSON has no place for comments, processing instructions or the DOCTYPE.",
    VALUE_RESPELLED = "value-respelled": "The JSON has the value that the schema gives, which the document spells otherwise or leaves out.",
}
