//! The kinds of problem that conversion reports.

xmlproof_diagnostics::codes! {
    RAGGED_ARRAY = "ragged-array": "Inner arrays at one level differ in length.",
    UNWRITABLE_CHARACTER = "unwritable-character": "A JSON string holds a character that XML cannot hold.",
    KEY_ESCAPED = "key-escaped": "A JSON key is no XML name, so it is written with `_xHHHH_` escapes.",
    UNWRITABLE_MEMBER = "unwritable-member": "An `@` or `#text` member cannot be written as an attribute or as text.",
    NOT_AN_EVENT = "not-an-event": "An event must be an object with a `value`, and its `metadata` an object.",
    UNKNOWN_ROOT = "unknown-root": "The JSON does not say which element of the schema is its root.",
    NO_SUCH_ROOT = "no-such-root": "The root element that was asked for is not in the schema.",
    UNKNOWN_KEY = "unknown-key": "The schema has no element or attribute for a JSON key.",
    WRONG_SHAPE = "wrong-shape": "A JSON array stands where the schema has nothing that repeats.",
    ORDER_LOST = "order-lost": "Elements of different names alternate, and JSON groups them by name.",
    MIXED_CONTENT = "mixed-content": "Text and elements alternate, and JSON joins the text into one string.",
}
