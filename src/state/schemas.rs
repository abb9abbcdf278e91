//! Which schema judges which input, as far as the user has said. Only an action of the user's changes it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xmlproof_protocol::survey::Choices;
use xmlproof_protocol::{Kind, SchemaChoice};

use super::{File, View, Workspace};

const PREFERENCES_KEPT: usize = 32;

/// What the user has said about schemas.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// For each input that has one, the schema that was picked for it.
    pub picked: BTreeMap<String, String>,
    /// The documents that Sample made, which Infer must not learn from.
    pub samples: Vec<String>,
}

impl View {
    /// Takes along all that it says of the file at `old`.
    pub(super) fn rename_file(&mut self, old: &str, new: &str) {
        let Options { picked, samples } = &mut self.options.schemas;
        if let Some(schema) = picked.remove(old) {
            picked.insert(new.to_owned(), schema);
        }
        let rules = &mut self.options.rules;
        if let Some(phase) = rules.phases.remove(old) {
            rules.phases.insert(new.to_owned(), phase);
        }
        let paths = self.shown.values_mut().chain(picked.values_mut()).chain(samples).chain(&mut self.preferred);
        let paths = paths.chain(&mut rules.off);
        paths.filter(|path| *path == old).for_each(|path| new.clone_into(path));
    }
}

impl Workspace {
    /// What the worker picks the schema of the shown document by.
    pub fn schema_choice(&self) -> SchemaChoice {
        SchemaChoice { document: self.shown(Kind::Document).map(str::to_owned), ..self.choice_for(Kind::Document) }
    }

    /// What the worker picks the schema of the input in the editor for `kind` by, which it reads for itself.
    pub fn choice_for(&self, kind: Kind) -> SchemaChoice {
        let (options, picked) = (&self.view.options.validate, &self.view.options.schemas.picked);
        // Looking at a schema does not outweigh having picked another.
        let (chosen, opened): (Vec<_>, Vec<_>) =
            self.view.preferred.iter().cloned().partition(|path| picked.values().any(|schema| schema == path));
        SchemaChoice {
            entry: self.shown(kind).and_then(|input| self.picked(input)).map(str::to_owned),
            preferred: [chosen, opened].concat(),
            document: None,
            shown: self.shown(Kind::Schema).map(str::to_owned),
            is_opened: self.opened(Kind::Schema).is_some(),
            version: options.version,
            payload: options.payload,
            rules: self.shown(Kind::Rules).map(|_| self.view.options.rules.clone()),
        }
    }

    /// The choice of just the schema `entry`.
    pub fn choice_of(&self, entry: &str) -> SchemaChoice {
        SchemaChoice { entry: Some(entry.to_owned()), ..self.choice_for(Kind::Schema) }
    }

    /// What the worker picks the schema of each document by.
    pub fn choices(&self) -> Choices {
        let inputs = self.view.options.schemas.picked.keys();
        Choices {
            common: SchemaChoice { entry: None, ..self.choice_for(Kind::Document) },
            picked: inputs.filter_map(|input| Some((input.clone(), self.picked(input)?.to_owned()))).collect(),
        }
    }

    /// The schema that was picked for `input`, while that is there.
    pub fn picked(&self, input: &str) -> Option<&str> {
        self.view.options.schemas.picked.get(input).map(String::as_str).filter(|path| self.files.get(path).is_some())
    }

    /// Has `schema` judge `input`, and the other inputs for which it is one of several. `None` lets the files decide.
    pub fn pick(&mut self, input: &str, schema: Option<&str>) {
        let picked = &mut self.view.options.schemas.picked;
        match schema {
            Some(schema) => {
                picked.insert(input.to_owned(), schema.to_owned());
                self.prefer(schema);
            }
            None => drop(picked.remove(input)),
        }
    }

    /// [`Self::pick`] for the input in the editor for `kind`. The XSD editor then shows the schema that judges it.
    pub fn pick_for(&mut self, kind: Kind, schema: Option<&str>) {
        let input = self.shown(kind).unwrap_or(kind.default_path()).to_owned();
        self.pick(&input, schema);
        if kind == Kind::Document {
            self.view.shown.remove(&Kind::Schema);
        }
    }

    /// Lets the schema at `path` win where several could be meant.
    pub(super) fn prefer(&mut self, path: &str) {
        self.view.preferred.retain(|other| other != path);
        self.view.preferred.insert(0, path.to_owned());
        self.view.preferred.truncate(PREFERENCES_KEPT);
    }

    /// Adds a document that was made from `schema`.
    pub fn add_sample(&mut self, text: &str, schema: &str) {
        let path = self.files.free_path("sample.xml");
        self.create(&path, File::new(Kind::Document, text));
        self.view.options.schemas.picked.insert(path.clone(), schema.to_owned());
        self.view.options.schemas.samples.push(path);
    }

    /// Adds schemas that import each other, in a folder of their own, and has the first judge `documents`.
    pub fn add_inferred(&mut self, schemas: &[(String, String)], documents: &[String]) {
        let folder = self.files.free_path("inferred");
        for (name, text) in schemas.iter().rev() {
            self.create(&format!("{folder}/{name}"), File::new(Kind::Schema, text));
        }
        let entry = self.shown(Kind::Schema).map(str::to_owned);
        documents.iter().for_each(|document| self.pick(document, entry.as_deref()));
    }

    /// Brings up to date the view of version 1, which had one pick for every input.
    pub(super) fn upgrade_pick(&mut self) {
        let Some(entry) = self.view.options.validate.entry.take() else { return };
        let inputs = self.files.filtered(|_, file| matches!(file.kind, Kind::Document | Kind::Json | Kind::Rows));
        inputs.iter().for_each(|(input, _)| self.pick(input, Some(&entry)));
    }
}
