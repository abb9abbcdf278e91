//! The files as the editor sees them: the unsaved text of those that are open, and the disk for the rest.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use url::Url;
use xmlproof::Source;
use xmlproof::validate::Resolver;
use xmlproof::workspace::{Project, is_catalog, is_schema_path};

use crate::files::RunFiles;
use crate::schema::{Disk, LateFiles};

/// What an open file is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Document,
    Schema,
    Rules,
    Catalog,
    Contract,
    Project,
    /// YAML or TOML that is none of ours.
    Other,
}

/// When a file or folder was last changed, and its length. `None` if it does not exist.
type Stamp = Option<(Option<SystemTime>, u64)>;

fn stamp(path: &str) -> Stamp {
    Path::new(path).metadata().ok().map(|about| (about.modified().ok(), about.len()))
}

#[derive(Default)]
pub struct EditorFiles {
    /// The editor's own spelling of each URI, and the text.
    open: BTreeMap<String, (String, String)>,
    /// Every file that was read from disk or sought there, and every folder that was listed.
    watched: RefCell<BTreeMap<String, Stamp>>,
    last_look: Option<Instant>,
}

impl EditorFiles {
    /// The path of a file. For text that was never saved, the URI serves as one.
    pub fn path_of(&self, uri: &str) -> String {
        let path = Url::parse(uri).ok().filter(|url| url.scheme() == "file").and_then(|url| url.to_file_path().ok());
        path.map_or_else(|| uri.into(), |path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    }

    pub fn uri_of(&self, path: &str) -> String {
        let of_closed = || Url::from_file_path(path).map_or_else(|()| path.into(), String::from);
        self.open.get(path).map_or_else(of_closed, |(uri, _)| uri.clone())
    }

    /// Takes the text of a file, or `None` when it is closed. Returns its path.
    pub fn set(&mut self, uri: &str, text: Option<&str>) -> String {
        let path = self.path_of(uri);
        match text {
            Some(text) => self.open.insert(path.clone(), (uri.into(), text.into())),
            None => self.open.remove(&path),
        };
        path
    }

    pub fn open(&self) -> impl Iterator<Item = &str> {
        self.open.keys().map(String::as_str)
    }

    /// The text of an open file.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.open.get(path).map(|(_, text)| text.as_str())
    }

    pub fn role(&self, path: &str) -> Role {
        let (name, text) = (path.rsplit('/').next().unwrap_or(path), self.text(path).unwrap_or_default());
        match name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
            _ if name == Project::FILE_NAME => Role::Project,
            _ if is_schema_path(name) => Role::Schema,
            "sch" => Role::Rules,
            "yaml" | "yml" if name.contains(".odcs.") || text.contains("DataContract") => Role::Contract,
            "yaml" | "yml" | "toml" => Role::Other,
            _ if is_catalog(&text.into()) => Role::Catalog,
            _ => Role::Document,
        }
    }

    /// The watched paths that have changed, unless the last look was less than `interval` ago.
    pub fn changed_on_disk(&mut self, interval: Duration) -> Vec<String> {
        if self.last_look.is_some_and(|last| last.elapsed() < interval) {
            return Vec::new();
        }
        self.last_look = Some(Instant::now());
        self.watched.get_mut().extract_if(.., |path, known| stamp(path) != *known).map(|(path, _)| path).collect()
    }

    fn watch(&self, path: &str) {
        self.watched.borrow_mut().entry(path.into()).or_insert_with(|| stamp(path));
    }

    fn beside(&self, path: &str) -> Vec<String> {
        let folder = Path::new(path).parent().unwrap_or(Path::new(""));
        self.watch(&folder.to_string_lossy());
        let unsaved = self.open().filter(|open| is_schema_path(open) && Path::new(open).parent() == Some(folder));
        let saved = Disk::new(&RunFiles::default()).siblings(path);
        saved
            .into_iter()
            .map(|path| path.replace(std::path::MAIN_SEPARATOR, "/"))
            .chain(unsaved.map(Into::into))
            .collect()
    }
}

impl Resolver for EditorFiles {
    fn read(&self, path: &str) -> io::Result<Source<'_>> {
        if let Some(text) = self.text(path) {
            return Ok(text.into());
        }
        self.watch(path);
        LateFiles.read(path)
    }

    /// For no file in particular, those beside every open schema.
    fn siblings(&self, entry: &str) -> Vec<String> {
        let mut paths = match entry {
            "" => self.open().filter(|path| is_schema_path(path)).flat_map(|path| self.beside(path)).collect(),
            _ => self.beside(entry),
        };
        paths.sort_unstable();
        paths.dedup();
        paths
    }
}
