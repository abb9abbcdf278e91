//! What a file of the workspace is for.

use serde::{Deserialize, Serialize};

/// The part that a file plays. Each kind has one editor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// An XML Schema document, or a WSDL.
    Schema,
    /// A Schematron file, or a file that one reads.
    Rules,
    /// An XML document.
    Document,
    /// A data contract in YAML.
    Contract,
    /// JSON to convert.
    Json,
    /// Rows to route: JSON Lines, a JSON array or CSV.
    Rows,
    /// An `xmlproof.toml`.
    Project,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 7] =
        [Self::Schema, Self::Rules, Self::Document, Self::Contract, Self::Json, Self::Rows, Self::Project];

    /// The kind that the extension of `path` names, if it names one.
    pub fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "xsd" | "wsdl" => Some(Self::Schema),
            "sch" => Some(Self::Rules),
            "xml" => Some(Self::Document),
            "yaml" | "yml" => Some(Self::Contract),
            "json" => Some(Self::Json),
            "jsonl" | "ndjson" | "csv" | "tsv" => Some(Self::Rows),
            "toml" if path.rsplit('/').next() == Some(Self::Project.default_path()) => Some(Self::Project),
            _ => None,
        }
    }

    /// Whether documents are checked against it. Such files join the library, and a link may name them.
    pub const fn judges_documents(self) -> bool {
        matches!(self, Self::Schema | Self::Rules)
    }

    /// The name of its editor.
    pub const fn label(self) -> &'static str {
        match self {
            Self::Schema => "XSD",
            Self::Rules => "Rules",
            Self::Document => "XML",
            Self::Contract => "Contract",
            Self::Json => "JSON",
            Self::Rows => "Rows",
            Self::Project => "Project",
        }
    }

    /// The path of a file that is started by typing.
    pub const fn default_path(self) -> &'static str {
        match self {
            Self::Schema => "schema.xsd",
            Self::Rules => "rules.sch",
            Self::Document => "document.xml",
            Self::Contract => "contract.odcs.yaml",
            Self::Json => "data.json",
            Self::Rows => "rows.jsonl",
            Self::Project => "xmlproof.toml",
        }
    }
}
