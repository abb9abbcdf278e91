//! Jobs of schema-aware editing. Their offsets and spans count UTF-16 units, as the editor does; locations do not.

use serde::{Deserialize, Serialize};

use crate::hints::{Completions, Hover, Outline, OutlineView};
use crate::{Job, Kind, SchemaChoice};

/// A place in an XML document, an XSD or a rule file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cursor {
    /// The schema to ask.
    pub choice: SchemaChoice,
    /// The file.
    pub path: String,
    /// The place in it.
    pub offset: usize,
}

/// Lists what may be written at the cursor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Complete(pub Cursor);

impl Job for Complete {
    const NAME: &'static str = "complete";
    type Output = Option<Completions>;
}

/// Says what the text at the cursor means, and where that is declared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Describe(pub Cursor);

impl Job for Describe {
    const NAME: &'static str = "describe";
    type Output = Option<Hover>;
}

/// Works out the part of the chosen schema that the diagram has in view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draw(pub SchemaChoice, pub OutlineView);

impl Job for Draw {
    const NAME: &'static str = "draw";
    type Output = Option<Outline>;

    fn reads(&self, path: &str, kind: Kind) -> bool {
        self.0.reads(path, kind)
    }
}
