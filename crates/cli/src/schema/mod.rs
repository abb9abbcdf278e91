//! The arguments that name a schema, which several commands share, and the workspace that they make.

mod disk;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use xmlproof::rules::Compilation;
use xmlproof::validate::Schema;
use xmlproof::workspace::{Cache, Compiled, Project, Rules, Settings, Workspace, XsdVersion};

pub use self::disk::{Disk, LateFiles};
use crate::choice::choice;
use crate::exit::Failure;
use crate::files::{Folder, Input, RunFiles};
use crate::report;

/// Which schema to use.
#[derive(clap::Args)]
pub struct SchemaArgs {
    /// An XML Schema or WSDL file. Repeat it to combine several
    #[arg(long, short, value_name = "XSD")]
    schema: Vec<PathBuf>,
    #[command(flatten)]
    reading: ReadingArgs,
}

/// Which business rules to apply.
#[derive(clap::Args)]
pub struct RulesArgs {
    /// An ISO Schematron file. It can be repeated. Without --schema, the rules run alone
    #[arg(long, value_name = "SCH")]
    rules: Vec<PathBuf>,
    /// The phase of the rules to run, or #ALL [default: that of the rules]
    #[arg(long, value_name = "NAME", requires = "rules")]
    phase: Option<String>,
}

/// How to read a schema.
#[derive(clap::Args)]
pub struct ReadingArgs {
    /// An OASIS XML catalog, which maps the URLs and namespaces of schemas to files. It can be repeated
    #[arg(long, value_name = "FILE")]
    catalog: Vec<PathBuf>,
    /// The version of XML Schema. auto is 1.0, or 1.1 when the schema needs it, and lets common slips pass with a warning
    #[arg(long, value_name = "VERSION", default_value = "auto", value_parser = choice::<XsdVersion>(&XsdVersion::NAMES))]
    xsd_version: XsdVersion,
}

impl SchemaArgs {
    /// The schema, if one was given. Its warnings are printed; so are its errors, which make this fail.
    pub fn load(&self, files: &RunFiles) -> Result<Option<Schema>, Failure> {
        if self.schema.is_empty() {
            return Ok(None);
        }
        let schemas = self.open(files)?;
        let Some(compiled) = schemas.compile() else { return Ok(None) };
        report::print_with(&compiled.compilation.diagnostics.kept, &schemas.held());
        compiled.compilation.schema.clone().map(Some).ok_or(Failure::Silent)
    }

    /// Reads the files that the arguments name.
    pub fn open<'a>(&self, files: &'a RunFiles) -> Result<Schemas<'a>, Failure> {
        self.reading.open(&self.schema, files)
    }
}

impl RulesArgs {
    fn add_to(&self, disk: &mut Disk) -> Vec<Rules> {
        disk.add(&self.rules, Folder::Nothing)
            .into_iter()
            .map(|path| Rules { path, phase: self.phase.clone() })
            .collect()
    }

    /// The rule sets. Their warnings are printed; so are their errors, which make this fail.
    pub fn load(&self, files: &RunFiles) -> Result<Vec<Arc<Compilation>>, Failure> {
        let mut disk = Disk::new(files);
        let settings = Settings { rules: self.add_to(&mut disk), ..Settings::default() };
        let sets = Workspace::new(&disk, &Cache::default()).compile_rules(&settings);
        sets.iter().for_each(|set| report::print_with(&set.diagnostics.kept, &disk.held()));
        if sets.iter().all(|set| set.rules.is_some()) { Ok(sets) } else { Err(Failure::Silent) }
    }
}

impl ReadingArgs {
    /// Reads the schema files that `arguments` name, the catalogs and the project file.
    pub fn open<'a>(&self, arguments: &[PathBuf], files: &'a RunFiles) -> Result<Schemas<'a>, Failure> {
        let mut disk = Disk::new(files);
        let (schemas, catalogs) = (disk.add(arguments, Folder::Schemas), disk.add(&self.catalog, Folder::Nothing));
        let project = project_path().map(|path| Project::read(&path, &disk)).transpose().map_err(|mistakes| {
            report::print(&mistakes.kept);
            Failure::Silent
        })?;
        let settings = Settings { schemas, catalogs, version: self.xsd_version, ..Settings::default() };
        let settings = project.as_ref().map_or_else(|| settings.clone(), |project| project.complete(&settings));
        Ok(Schemas { settings, project, disk, cache: Cache::default() })
    }
}

/// The nearest project file at or above the working directory.
fn project_path() -> Option<String> {
    let here = std::env::current_dir().ok()?;
    let steps_up = here.ancestors().position(|folder| folder.join(Project::FILE_NAME).is_file())?;
    Some("../".repeat(steps_up) + Project::FILE_NAME)
}

/// What the arguments and the project file say, and the files that they name.
pub struct Schemas<'a> {
    /// What holds for every document.
    pub settings: Settings,
    /// The project file, if there is one.
    pub project: Option<Project>,
    disk: Disk<'a>,
    cache: Cache,
}

impl Schemas<'_> {
    pub fn workspace(&self) -> Workspace<'_> {
        Workspace::new(&self.disk, &self.cache)
    }

    /// Reads the rule files that `arguments` name.
    pub fn add_rules(&mut self, arguments: &RulesArgs) {
        self.settings.rules = arguments.add_to(&mut self.disk);
    }

    /// The schema that the arguments name, unless they name none.
    pub fn compile(&self) -> Option<Arc<Compiled>> {
        self.workspace().compile(&self.settings)
    }

    /// The names and bytes of the files that the arguments name, for [`report::print_with`].
    pub fn held(&self) -> Vec<(&str, &[u8])> {
        self.disk.held()
    }

    /// The settings, with what the project file says of `document`.
    pub fn settings_for(&self, document: &Input) -> Settings {
        let in_project = |project: &Project| {
            let folder =
                std::env::current_dir().ok()?.ancestors().nth(Path::new(project.folder()).iter().count())?.to_owned();
            let path = std::path::absolute(document.path()?).ok()?;
            let relative = pathdiff::diff_paths(&path, folder)?;
            Some(project.settings_for(&[&relative.to_string_lossy(), &path.to_string_lossy()], &self.settings))
        };
        let project = self.project.as_ref().filter(|_| !self.settings.names_checks());
        project.and_then(in_project).unwrap_or_else(|| self.settings.clone())
    }
}
