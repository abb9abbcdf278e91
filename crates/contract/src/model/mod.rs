//! A contract, and typed views of its parts.
//!
//! The text is the truth: a view reads the YAML tree in place, so unknown keys survive and every part has its place.

mod property;
mod rule;
mod threshold;
mod types;
pub(crate) mod variables;

use xmlproof_diagnostics::{Diagnostic, Diagnostics};

pub(crate) use property::{LogicalType, NUMBER_FORMATS, Property, XmlNode, custom};
pub use rule::DIMENSIONS;
pub(crate) use rule::Rule;
pub(crate) use threshold::{Operator, Threshold};
pub(crate) use types::Types;

use crate::codes::CONTRACT_UNKNOWN_KEY;
use crate::lint::{self, Breach, Version};
use crate::yaml::{self, Node, Places, Source};

/// An ODCS data contract that is fit to test or export.
#[derive(Clone, Debug)]
pub struct Contract {
    pub(crate) source: Source,
    pub(crate) tree: Node,
    warnings: Vec<Diagnostic>,
}

impl Contract {
    /// Reads the YAML or JSON `text` of `file`, which must be valid in the version that it declares or in the latest.
    ///
    /// A key that ODCS lacks is only a warning here, unless it looks like a slip that would hide a rule.
    pub fn read(file: &str, text: &str) -> Result<Self, Diagnostics> {
        let mut contract = Self::parse(file, text)?;
        let forgive = |diagnostic: Diagnostic| {
            if diagnostic.is(CONTRACT_UNKNOWN_KEY) { lint::as_warning(diagnostic) } else { diagnostic }
        };
        let under = |version| {
            let found = contract.problems(version);
            let is_complete = found.has_room();
            let found: Vec<_> =
                found.kept.into_iter().map(|one| if is_complete { forgive(one) } else { one }).collect();
            if found.iter().any(Diagnostic::is_error) { Err(found) } else { Ok(found) }
        };
        contract.warnings = under(contract.version()).or_else(|errors| under(Version::V3_2).map_err(|_| errors))?;
        Ok(contract)
    }

    /// [`Self::read`] with other `rules` than the standard's.
    pub fn read_with(file: &str, text: &str, rules: impl FnOnce(&Node) -> Vec<Breach>) -> Result<Self, Diagnostics> {
        let contract = Self::parse(file, text)?;
        let errors = lint::place_breaches(&contract, rules(&contract.tree));
        if errors.is_empty() { Ok(contract) } else { Err(errors.into()) }
    }

    /// Reads YAML without asking whether it is a contract.
    pub(crate) fn parse(file: &str, text: &str) -> Result<Self, Box<Diagnostic>> {
        let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
        let source = Source::new(file, text);
        let tree = yaml::read(text, &source.places())?;
        Ok(Self { source, tree, warnings: Vec::new() })
    }

    /// The version of ODCS whose rules apply.
    pub fn version(&self) -> Version {
        Version::of(&self.tree)
    }

    /// What [`Self::read`] let pass.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    pub(crate) fn problems(&self, version: Version) -> Diagnostics {
        lint::against(version, &self.tree, &self.places())
    }

    pub(crate) fn places(&self) -> Places<'_> {
        self.source.places()
    }
}

/// The schemas in the tree of a contract.
pub(crate) fn schemas(tree: &Node) -> impl Iterator<Item = Property<'_>> {
    tree.items_of("schema").iter().map(Property)
}
