//! Puts the page's choice of schema to the workspace.

use std::io;
use std::sync::Arc;

use xmlproof::validate::Resolver;
use xmlproof::workspace::{self, Choice, Compiled, Document, Fallback, Project, Settings};
use xmlproof::{Diagnostics, Source};
use xmlproof_protocol::validate::is_settings_file;
use xmlproof_protocol::{Kind, SchemaChoice};

use crate::files::unreadable;
use crate::{Content, Session, SessionFiles};

impl Session {
    /// The schema for `choice`: that of its document, or else that of the shown schema file, or else the only one.
    ///
    /// It is the same `Arc` for as long as its files are unchanged.
    pub fn schema(&self, choice: &SchemaChoice) -> Option<Arc<Compiled>> {
        let (settings, chosen) = self.choose(choice);
        chosen.schema.or_else(|| self.shown_schema(choice, &settings))
    }

    /// The schema that goes with the XSD editor: the document's, unless the user has opened a file that it does not use.
    pub fn schema_in_view(&self, choice: &SchemaChoice) -> Option<Arc<Compiled>> {
        let (settings, chosen) = self.choose(choice);
        let opened = choice.shown.as_ref().filter(|_| choice.is_opened);
        let of_document = chosen.schema.filter(|schema| opened.is_none_or(|opened| schema.uses(opened)));
        of_document.or_else(|| self.shown_schema(choice, &settings))
    }

    /// What applies to the document of `choice`. Without a document, only a schema that is named does.
    pub(crate) fn choose(&self, choice: &SchemaChoice) -> (Settings, Choice) {
        let path = choice.document.as_deref().unwrap_or_default();
        let mut document = FileDocument { files: &self.files, path };
        self.choose_for(choice, path, (!self.files.is_blank(path)).then_some(&mut document))
    }

    /// What applies to `document`, which is the file at `path` or lies in it.
    pub(crate) fn choose_for(
        &self,
        choice: &SchemaChoice,
        path: &str,
        document: Option<&mut dyn Document>,
    ) -> (Settings, Choice) {
        let refusal = |reasons: Diagnostics| Choice { diagnostics: reasons.kept, ..Choice::default() };
        let (workspace, given) = (self.files.workspace(), self.given_settings(choice));
        let mut settings = match self.project_settings(path, &given) {
            Ok(settings) => settings,
            Err(mistakes) => return (given, refusal(mistakes)),
        };
        let chosen = match document {
            Some(document) => {
                workspace.choose(document, &settings).unwrap_or_else(|cause| refusal(unreadable(path, &cause).into()))
            }
            None => workspace.compile(&settings).map(Choice::from).unwrap_or_default(),
        };
        let is_tied = |path: &&String| chosen.schema.is_none() && chosen.candidates.contains(path);
        let Some(preferred) = choice.preferred.iter().find(is_tied) else { return (settings, chosen) };
        settings.schemas = vec![preferred.clone()];
        let schema = workspace.compile(&settings);
        (settings, Choice { schema, candidates: chosen.candidates, ..Choice::default() })
    }

    pub(crate) fn shown_schema(&self, choice: &SchemaChoice, settings: &Settings) -> Option<Arc<Compiled>> {
        match &choice.shown {
            Some(shown) => self.files.workspace().schema_with(shown, settings),
            None => self.files.workspace().only_schema(settings),
        }
    }

    fn given_settings(&self, choice: &SchemaChoice) -> Settings {
        Settings {
            schemas: choice.entry.iter().filter(|entry| !self.files.is_blank(entry)).cloned().collect(),
            version: choice.version,
            payload: choice.payload,
            fallback: Fallback::SchemasAtHand,
            ..Settings::default()
        }
    }

    /// Adds what the nearest project file says of `document`. Without one, every catalog in the workspace applies.
    fn project_settings(&self, document: &str, given: &Settings) -> Result<Settings, Diagnostics> {
        if let Some(project) = Project::nearest(document, &self.files)? {
            return Ok(project.settings_for(&[&document[project.folder().len()..]], given));
        }
        let catalogs = self.files.iter().map(|(path, _)| path).filter(|path| self.files.is_catalog(path));
        Ok(Settings { catalogs: catalogs.map(Into::into).collect(), ..given.clone() })
    }
}

impl SessionFiles {
    pub(crate) fn is_catalog(&self, path: &str) -> bool {
        is_settings_file(path) && workspace::is_catalog(&self.start(path))
    }
}

impl Resolver for SessionFiles {
    fn read(&self, path: &str) -> io::Result<Source<'_>> {
        self.note_read(path);
        match self.get(path).map(|file| &file.content) {
            Some(Content::Text(text)) => Ok(Source::from(&**text)),
            Some(Content::Stream(_)) => self.bytes(path).map(Source::from),
            None => Err(io::Error::new(io::ErrorKind::NotFound, "no such file")),
        }
    }

    /// Every schema of the workspace.
    fn siblings(&self, _: &str) -> Vec<String> {
        self.of_kind(Kind::Schema).map(|(path, _)| path.to_owned()).collect()
    }
}

/// A file of the workspace, as a document to check.
pub(crate) struct FileDocument<'a> {
    pub files: &'a SessionFiles,
    pub path: &'a str,
}

impl Document for FileDocument<'_> {
    fn name(&self) -> &str {
        self.path
    }

    fn read(&mut self, take: &mut dyn FnMut(Source) -> bool) -> io::Result<()> {
        match self.files.text(self.path) {
            Some(text) => (self.path, Source::from(&*text)).read(take),
            None => self.files.feed_while(self.path, |chunk| take(chunk.into())),
        }
    }
}
