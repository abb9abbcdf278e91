//! Compiled schemas, each kept until a file that it was compiled from changes.

use std::cell::{Cell, RefCell};
use std::io;
use std::rc::Rc;

use hashbrown::HashMap;
use xmlproof::validate::{Compilation, CompileOptions, Resolver, Schema, Version};
use xmlproof::xml::Source;
use xmlproof_protocol::validate::XsdVersion;
use xmlproof_protocol::{Kind, SchemaChoice};

use crate::entry::Entries;
use crate::{Content, Files, Session};

/// How many compiled schemas are kept.
const KEPT: usize = 32;

/// An entry schema, compiled.
pub struct Compiled {
    /// Its path.
    pub entry: String,
    /// The schema, unless it has errors, and its diagnostics.
    pub compilation: Compilation,
    version: XsdVersion,
    /// Each path that the compiler asked for, with the revision that it got.
    reads: HashMap<String, Option<u64>>,
    /// The paths of all schemas, if the compiler looked among them.
    siblings: Option<Vec<String>>,
}

impl Compiled {
    /// Whether the compiler read the file at `path`.
    pub fn uses(&self, path: &str) -> bool {
        self.reads.contains_key(path)
    }

    fn new(files: &Files, entry: String, version: XsdVersion) -> Self {
        let strict = match version {
            XsdVersion::Auto => None,
            XsdVersion::V1_0 => Some(Version::V1_0),
            XsdVersion::V1_1 => Some(Version::V1_1),
        };
        let recorder = Recorder { files, reads: RefCell::default(), listed: Cell::new(false) };
        let compilation =
            Schema::compile(&[&entry], &recorder, &CompileOptions { version: strict, ..Default::default() });
        let siblings = recorder.listed.get().then(|| schema_paths(files));
        Self { entry, compilation, version, reads: recorder.reads.into_inner(), siblings }
    }

    fn is_current(&self, files: &Files) -> bool {
        self.reads.iter().all(|(path, revision)| files.get(path).map(|file| file.revision) == *revision)
            && self.siblings.as_ref().is_none_or(|siblings| *siblings == schema_paths(files))
    }
}

/// The most recently used come last.
#[derive(Default)]
struct Kept(Vec<Rc<Compiled>>);

impl Session {
    /// The path of the entry schema for `choice`, unless the workspace has no schema.
    pub fn entry(&mut self, choice: &SchemaChoice) -> Option<String> {
        let entry = self.with_cache(|entries: &mut Entries, session| entries.pick(&session.files, choice));
        entry.filter(|entry| !self.files.is_blank(entry))
    }

    /// The schema for `choice`. It is the same `Rc` for as long as its files are unchanged.
    pub fn schema(&mut self, choice: &SchemaChoice) -> Option<Rc<Compiled>> {
        let entry = self.entry(choice)?;
        Some(self.with_cache(|Kept(kept): &mut Kept, session| {
            let earlier =
                kept.iter().position(|compiled| compiled.entry == entry && compiled.version == choice.version);
            let current =
                earlier.map(|index| kept.remove(index)).filter(|compiled| compiled.is_current(&session.files));
            let compiled = current.unwrap_or_else(|| Rc::new(Compiled::new(&session.files, entry, choice.version)));
            kept.drain(..kept.len().saturating_sub(KEPT - 1));
            kept.push(compiled.clone());
            compiled
        }))
    }
}

/// Gives the compiler the workspace's files, and notes what it asks for.
struct Recorder<'a> {
    files: &'a Files,
    reads: RefCell<HashMap<String, Option<u64>>>,
    listed: Cell<bool>,
}

impl Resolver for Recorder<'_> {
    fn read(&self, path: &str) -> io::Result<Source<'_>> {
        let file = self.files.get(path);
        self.reads.borrow_mut().insert(path.to_owned(), file.map(|file| file.revision));
        match file.map(|file| &file.content) {
            Some(Content::Text(text)) => Ok(Source::from(&**text)),
            _ => self.files.bytes(path).map(Source::from),
        }
    }

    /// Every schema of the workspace, the nearest first.
    fn siblings(&self, entry: &str) -> Vec<String> {
        self.listed.set(true);
        let paths = schema_paths(self.files);
        paths.iter().map(|path| (path, "")).collect::<xmlproof::validate::Files>().siblings(entry)
    }
}

fn schema_paths(files: &Files) -> Vec<String> {
    files.of_kind(Kind::Schema).map(|(path, _)| path.to_owned()).collect()
}
