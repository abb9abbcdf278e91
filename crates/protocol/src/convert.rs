//! Jobs of the Convert tab.

use serde::{Deserialize, Serialize};
use xmlproof_diagnostics::Diagnostic;

use crate::{Download, Job, Kind, SchemaChoice};

/// Which way to convert.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    /// JSON to XML.
    #[default]
    ToXml,
    /// XML to JSON.
    ToJson,
    /// Many XML documents to one table.
    ToTable,
}

impl Direction {
    /// The kind of file that it converts.
    pub const fn input(self) -> Kind {
        match self {
            Self::ToXml => Kind::Json,
            Self::ToJson | Self::ToTable => Kind::Document,
        }
    }
}

/// How `null` is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Null {
    /// As an empty element.
    #[default]
    Empty,
    /// Not at all.
    Omit,
    /// With `xsi:nil`.
    Nil,
}

/// What the user chose. It is saved and shared, and each default is that of the command.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    /// Which way to convert.
    pub direction: Direction,
    /// Whether to keep to the fixed rules although a schema is open.
    pub ignore_schema: bool,
    /// Spaces for each level, if not the direction's default.
    pub indent: Option<u8>,
    /// The root element; empty to let the JSON or the schema decide.
    pub root: String,
    /// Whether array items repeat their member's element, rather than being `<value>`.
    pub repeat_arrays: bool,
    /// Whether `<value>` elements are read as array items.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub value_items: bool,
    /// How `null` is written.
    pub null: Null,
    /// Whether nested arrays may differ in length.
    pub allow_ragged: bool,
    /// Whether the XML is given in base64.
    pub file_output: bool,
    /// Whether input and output are events.
    pub event: bool,
    /// The element that is a row of a table, if the user picked one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<String>,
    /// Whether a table is JSON Lines rather than CSV.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub json_lines: bool,
}

/// Converts one file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Convert {
    /// The file.
    pub path: String,
    /// How.
    pub settings: Settings,
    /// The schema to follow or to check against.
    pub schema: SchemaChoice,
}

/// What part the workspace's schema played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SchemaRole {
    /// None: there is no schema, or the user set it aside and the output is no XML to check.
    Unused,
    /// It has errors, so the fixed rules were used.
    Broken,
    /// It has no root element for this input, so the fixed rules were used.
    Unfit,
    /// Several could be meant and none was picked, so the fixed rules were used.
    Undecided,
    /// It directed the conversion, and the errors are its verdict.
    Followed,
    /// The user set it aside, and it found this many errors in the output.
    Checked(u64),
}

/// The result of [`Convert`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Converted {
    /// The output, unless an error stopped it. Only its start if there is a `download`.
    pub text: Option<String>,
    /// All of an output that is too long for an editor.
    pub download: Option<Download>,
    /// Errors and warnings in the input.
    pub diagnostics: Vec<Diagnostic>,
    /// All errors in the input, also those past the limit on diagnostics.
    pub error_count: u64,
    /// What the schema found in the output, for [`SchemaRole::Checked`].
    pub output_diagnostics: Vec<Diagnostic>,
    /// The entry schema.
    pub entry: Option<String>,
    /// What part it played.
    pub role: SchemaRole,
    /// For JSON made from XML: the settings that bring the document back.
    pub way_back: Option<Settings>,
}

impl Job for Convert {
    const NAME: &'static str = "convert";
    type Output = Converted;

    fn reads(&self, path: &str, kind: Kind) -> bool {
        path == self.path || self.schema.reads(path, kind)
    }
}
