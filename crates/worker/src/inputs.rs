//! The schema for an input that is no XML document: for JSON by its members, and for rows by the XML in them.

use std::sync::Arc;

use xmlproof::workspace::{Choice, Compiled, DocumentOutline};
use xmlproof::{Schema, Source};
use xmlproof_protocol::{Kind, SchemaChoice};

use crate::Session;
use crate::rules::RuleSetInUse;

/// Among more schemas than this, only those that mention the first member of the JSON are compiled to try it.
const FEW_SCHEMAS: usize = 8;

/// The schema for an input.
pub(crate) enum Fit {
    /// The one that was picked, or the only one that fits.
    One(Arc<Compiled>),
    /// Several fit, and the user has preferred none of them.
    Several,
    /// No schema is for this input.
    None,
}

impl From<Choice> for Fit {
    fn from(chosen: Choice) -> Self {
        chosen.schema.map_or(if chosen.candidates.len() > 1 { Self::Several } else { Self::None }, Self::One)
    }
}

impl Session {
    /// The schema for the XML in some rows: that of their commonest root, so that one odd row changes nothing.
    ///
    /// The rule sets that apply to that root come with it.
    pub(crate) fn schema_for_rows(
        &self,
        choice: &SchemaChoice,
        path: &str,
        documents: &[String],
    ) -> (Fit, Vec<RuleSetInUse>) {
        let roots: Vec<_> = documents.iter().map(|xml| DocumentOutline::root_of(&xml.as_str().into())).collect();
        let count = |&index: &usize| roots.iter().filter(|root| root.is_some() && **root == roots[index]).count();
        let commonest = (0..roots.len()).rev().max_by_key(count).filter(|&index| roots[index].is_some());
        let Some(index) = commonest else { return (self.schema(choice).map_or(Fit::None, Fit::One), Vec::new()) };
        let document = &mut (path, Source::from(documents[index].as_str()));
        let (settings, chosen) = self.choose_for(choice, path, Some(document));
        let mut rules = self.rule_sets_for(choice, path, Some(document), &settings);
        rules.retain(|set| set.state.applies());
        (chosen.into(), rules)
    }

    /// The schema for the XML document of `choice`.
    pub(crate) fn schema_for_document(&self, choice: &SchemaChoice) -> Fit {
        self.choose(choice).1.into()
    }

    /// The schema for the JSON at `path`, where `fits` tells whether a schema has a root element for it.
    pub(crate) fn schema_for_json(&self, choice: &SchemaChoice, path: &str, fits: impl Fn(&Schema) -> bool) -> Fit {
        let ((settings, named), workspace) = (self.choose_for(choice, path, None), self.files.workspace());
        if let Some(only) = named.schema.or_else(|| workspace.only_schema(&settings)) {
            return Fit::One(only);
        }
        let schemas = self.files.of_kind(Kind::Schema).map(|(path, _)| path.to_owned());
        let mut entries = workspace.entries_among(schemas.collect(), &settings.catalogs);
        if entries.len() > FEW_SCHEMAS {
            let head = self.files.head(path).unwrap_or_default();
            let head = String::from_utf8_lossy(&head);
            let member = head.split('"').nth(1).and_then(|key| key.rsplit([':', '@']).next()).unwrap_or_default();
            let mentions = |text: &str| ['"', '\''].iter().any(|mark| text.contains(&format!("{member}{mark}")));
            entries.retain(|entry| self.files.text(entry).is_some_and(|text| mentions(&text)));
        }
        let compiled = entries.iter().filter_map(|entry| workspace.schema_with(entry, &settings));
        // What a broken schema lacks may be just what would make it fit.
        let (mut fitting, broken): (Vec<_>, Vec<_>) =
            compiled.partition(|compiled| compiled.compilation.schema.is_some());
        fitting.retain(|compiled| fits(&compiled.compilation.lenient));
        fitting.extend(broken.into_iter().filter(|compiled| {
            choice.preferred.first() == compiled.entries.first() || fits(&compiled.compilation.lenient)
        }));
        let preferred = choice.preferred.iter().find_map(|path| fitting.iter().find(|one| one.entries[0] == *path));
        match (preferred, fitting.as_slice()) {
            (Some(one), _) | (None, [one]) => Fit::One(one.clone()),
            (None, []) => Fit::None,
            (None, _) => Fit::Several,
        }
    }
}
