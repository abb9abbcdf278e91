//! The choices that a user has. They deserialize from the names that JavaScript uses, such as `allowRagged`.

use serde::Deserialize;
use xmlproof_xsd::Schema;

/// How JSON becomes XML. With a schema, `arrays`, `null` and `allow_ragged` do not apply: the schema decides.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct ToXmlOptions {
    /// The schema that directs the conversion, and that the result is validated against.
    #[serde(skip)]
    pub schema: Option<Schema>,
    /// Whether to give the XML itself or its base64.
    pub output_type: OutputType,
    /// Whether input and output are events, `{"value": …, "metadata": {…}}`, of which only `value` is converted.
    pub event: bool,
    /// Whether the input is JSON Lines even if it has just one line. Several lines are recognised without this.
    pub lines: bool,
    /// The root element, in place of the one that the JSON or the schema implies.
    pub root: Option<String>,
    /// Spaces for each level. With 0 the root element is one line.
    pub indent: usize,
    /// How a member's array is written.
    pub arrays: Arrays,
    /// How `null` is written.
    pub null: Null,
    /// Whether inner arrays at one level may differ in length.
    pub allow_ragged: bool,
}

impl Default for ToXmlOptions {
    fn default() -> Self {
        Self {
            schema: None,
            output_type: OutputType::String,
            event: false,
            lines: false,
            root: None,
            indent: 4,
            arrays: Arrays::Wrap,
            null: Null::Empty,
            allow_ragged: false,
        }
    }
}

/// How XML becomes JSON.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct ToJsonOptions {
    /// The schema that tells arrays, numbers and booleans, and that the document is validated against.
    #[serde(skip)]
    pub schema: Option<Schema>,
    /// Spaces for each level. With 0 the JSON is one line.
    pub indent: usize,
    /// With [`Arrays::Wrap`] and no schema, `<value>` elements are read as array items. By default they are ordinary.
    pub arrays: Arrays,
}

impl Default for ToJsonOptions {
    fn default() -> Self {
        Self { schema: None, indent: 2, arrays: Arrays::Repeat }
    }
}

/// The form that the XML is handed over in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OutputType {
    /// The XML text.
    String,
    /// The base64 of its UTF-8 bytes, for connectors that take files.
    File,
}

/// How `"tags": ["a", "b"]` is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Arrays {
    /// `<tags><value>a</value><value>b</value></tags>`
    Wrap,
    /// `<tags>a</tags><tags>b</tags>`
    Repeat,
}

/// How `"note": null` is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Null {
    /// `<note/>`
    Empty,
    /// Not at all.
    Omit,
    /// `<note xsi:nil="true"/>`
    Nil,
}
