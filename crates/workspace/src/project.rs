//! `xmlproof.toml`, which says what applies to which documents.

use serde::Deserialize;
use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Diagnostic, Diagnostics, Location, Locator, Span};
use xmlproof_xsd::{Resolver, folder, normalised};

use crate::codes::INVALID_PROJECT_FILE;
use crate::{Fallback, Glob, Rules, Settings, XsdVersion};

/// A project file that has been read.
#[derive(Debug)]
pub struct Project {
    /// Empty, or with its last separator.
    folder: String,
    catalogs: Vec<String>,
    checks: Vec<Check>,
}

#[derive(Debug)]
struct Check {
    /// As written, so relative to the project's folder.
    files: Vec<String>,
    globs: Vec<Glob>,
    schemas: Vec<String>,
    rules: Vec<Rules>,
    version: XsdVersion,
    follow_hints: bool,
    payload: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenProject {
    #[serde(default)]
    catalog: Paths,
    #[serde(default)]
    check: Vec<toml::Spanned<WrittenCheck>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct WrittenCheck {
    files: Paths,
    schema: Paths,
    rules: Paths,
    phase: Option<String>,
    xsd_version: XsdVersion,
    follow_hints: bool,
    payload: bool,
}

#[derive(Default, Deserialize)]
#[serde(untagged, expecting = "expected a path or a list of paths")]
enum Paths {
    #[default]
    #[serde(skip)]
    None,
    One(String),
    Many(Vec<String>),
}

impl Paths {
    fn list(self) -> Vec<String> {
        match self {
            Self::None => Vec::new(),
            Self::One(path) => vec![path],
            Self::Many(paths) => paths,
        }
    }
}

impl Project {
    /// The name that a project file has.
    pub const FILE_NAME: &str = "xmlproof.toml";

    /// The project file in the folder of the file at `path`, or in the nearest folder above it that has one.
    pub fn nearest(path: &str, files: &dyn Resolver) -> Result<Option<Self>, Diagnostics> {
        let folders = path.rmatch_indices('/').map(|(slash, _)| &path[..=slash]);
        let top = std::path::Path::new(path).is_relative().then_some("");
        let mut paths = folders.chain(top).map(|folder| format!("{folder}{}", Self::FILE_NAME));
        let exists = |path: &String| !files.read(path).is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound);
        paths.find(exists).map(|path| Self::read(&path, files)).transpose()
    }

    /// Reads the project file at `path`.
    pub fn read(path: &str, files: &dyn Resolver) -> Result<Self, Diagnostics> {
        xmlproof_diagnostics::require_full_engine();
        let whole_file = || Location::new(path, Default::default());
        let unreadable = |cause| {
            Diagnostic::error(INVALID_PROJECT_FILE, format!("cannot read {}: {cause}", quote(path)), whole_file())
        };
        let source = files.read(path).map_err(unreadable)?;
        let text = source.decode(path)?;
        let mistake = |message: &str, span: std::ops::Range<usize>| {
            Diagnostic::error(
                INVALID_PROJECT_FILE,
                message,
                Location::new(path, Locator::new(&text).range(Span::from(span))),
            )
        };
        let written: WrittenProject =
            toml::from_str(&text).map_err(|error| mistake(error.message(), error.span().unwrap_or_default()))?;

        let mut project = Self { folder: folder(path).into(), catalogs: Vec::new(), checks: Vec::new() };
        project.catalogs = written.catalog.list().iter().map(|catalog| project.path_of(catalog)).collect();
        for check in written.check {
            let (span, WrittenCheck { files: patterns, schema, rules, phase, xsd_version, follow_hints, payload }) =
                (check.span(), check.into_inner());
            let (patterns, mut schemas) = (patterns.list(), Vec::new());
            if patterns.is_empty() {
                return Err(mistake("this check names no `files`", span).into());
            }
            for pattern in schema.list() {
                let no_match = || mistake(&format!("no schema matches {}", quote(&pattern)), span.clone());
                schemas.extend(project.schemas_matching(&pattern, files).ok_or_else(no_match)?);
            }
            let rules: Vec<_> =
                rules.list().iter().map(|path| Rules { path: project.path_of(path), phase: phase.clone() }).collect();
            if phase.is_some() && rules.is_empty() {
                return Err(mistake("this check has a `phase`, but names no `rules`", span).into());
            }
            let globs = patterns.iter().map(|pattern| Glob::new(pattern)).collect();
            project.checks.push(Check {
                files: patterns,
                globs,
                schemas,
                rules,
                version: xsd_version,
                follow_hints,
                payload,
            });
        }
        Ok(project)
    }

    /// The folder that its paths are relative to. It is empty, or ends with a separator.
    pub fn folder(&self) -> &str {
        &self.folder
    }

    /// The paths, globs and folders of all the documents that it names.
    pub fn documents(&self) -> Vec<String> {
        self.checks.iter().flat_map(|check| &check.files).map(|pattern| self.path_of(pattern)).collect()
    }

    /// The schemas, rules, catalogs and version of each of its checks.
    pub fn each_check(&self) -> impl Iterator<Item = Settings> {
        let settings = |check: &Check| Settings {
            schemas: check.schemas.clone(),
            rules: check.rules.clone(),
            version: check.version,
            ..Settings::default()
        };
        self.checks.iter().map(move |check| self.complete(&settings(check)))
    }

    /// `given`, with the project's catalogs if it has none.
    pub fn complete(&self, given: &Settings) -> Settings {
        let catalogs = if given.catalogs.is_empty() { &self.catalogs } else { &given.catalogs };
        Settings { catalogs: catalogs.clone(), ..given.clone() }
    }

    /// The settings for a document. `paths` are its path from [`Self::folder`] and, if it has one, its absolute path.
    ///
    /// Schemas or rules in `given` replace the project's checks. Otherwise all checks that name the document apply together.
    pub fn settings_for(&self, paths: &[&str], given: &Settings) -> Settings {
        let mut settings = self.complete(given);
        let is_open = !given.names_checks() && given.fallback != Fallback::Syntax;
        let applies =
            |check: &&Check| is_open && check.globs.iter().any(|glob| paths.iter().any(|path| glob.covers(path)));
        for check in self.checks.iter().filter(applies) {
            let new: Vec<_> =
                check.schemas.iter().filter(|schema| !settings.schemas.contains(schema)).cloned().collect();
            settings.schemas.extend(new);
            let new: Vec<_> = check.rules.iter().filter(|rules| !settings.rules.contains(rules)).cloned().collect();
            settings.rules.extend(new);
            settings.follow_hints |= check.follow_hints;
            settings.payload |= check.payload;
            if settings.version == XsdVersion::Auto {
                settings.version = check.version;
            }
        }
        settings
    }

    /// Whether any check names the document at `path`, which is its path from [`Self::folder`].
    pub fn names(&self, path: &str) -> bool {
        self.checks.iter().flat_map(|check| &check.globs).any(|glob| glob.covers(path))
    }

    fn path_of(&self, written: &str) -> String {
        match normalised(&std::path::Path::new(&self.folder).join(written).to_string_lossy()) {
            path if path.is_empty() => ".".into(),
            path => path,
        }
    }

    /// A path as it is; or the schemas that a glob matches in its folder, unless there are none.
    fn schemas_matching(&self, pattern: &str, files: &dyn Resolver) -> Option<Vec<String>> {
        let path = self.path_of(pattern);
        if !Glob::is_pattern(pattern) {
            return Some(vec![path]);
        }
        let (glob, mut paths) = (Glob::new(&path), files.siblings(&path));
        paths.retain(|path| glob.matches(path));
        tiny_sort::stable::sort(&mut paths);
        Some(paths).filter(|paths| !paths.is_empty())
    }
}
