//! Every file that a command reads or writes.
//!
//! All go through one [`RunFiles`], which is how an output is known never to replace an input.
//! The I/O errors that come out of here name their file.

mod expand;
mod input;
#[cfg(unix)]
mod interrupt;
mod output;
mod staged;

use std::collections::HashSet;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use xmlproof::workspace::{Project, is_document, is_schema_path};

pub use input::{Chunks, Input};
pub use output::{Finished, Output};

/// The argument that stands for standard input or standard output.
const STANDARD_STREAM: &str = "-";

/// Enough of a file to tell whether it is XML.
const HEAD_BYTES: u64 = 4096;

/// What a folder among the arguments stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Folder {
    /// The XML documents in it and below it.
    Documents,
    /// The XSD and WSDL files in it and below it.
    Schemas,
    /// Itself, which cannot be read.
    Nothing,
}

/// A file, or the argument that should have named some and why it does not.
pub type Named = Result<Input, (String, io::Error)>;

/// The files of one run of the command.
#[derive(Default)]
pub struct RunFiles {
    inputs: Mutex<Vec<Input>>,
    outputs: Mutex<Vec<PathBuf>>,
    skipped: Mutex<Vec<String>>,
}

impl RunFiles {
    /// The files that `arguments` name, in order and each once. Each is a path, a glob, a folder or `-`.
    pub fn named(&self, arguments: &[impl AsRef<Path>], folder: Folder) -> Vec<Named> {
        let mut named = Vec::new();
        for argument in arguments.iter().map(AsRef::as_ref) {
            match self.expand(argument, folder) {
                Ok(inputs) => named.extend(inputs.into_iter().map(Ok)),
                Err(error) => named.push(Err((argument.display().to_string(), error))),
            }
        }
        let (mut seen, is_alone) = (HashSet::new(), named.len() == 1);
        named.retain(|file| is_alone || file.as_ref().ok().is_none_or(|input| is_first(input.path(), &mut seen)));
        named
    }

    /// [`Self::named`] for documents, where each argument must name something.
    pub fn inputs(&self, arguments: &[impl AsRef<Path>]) -> io::Result<Vec<Input>> {
        self.named(arguments, Folder::Documents).into_iter().map(|file| file.map_err(|(_, error)| error)).collect()
    }

    /// The one file that `argument` names.
    pub fn input(&self, argument: impl AsRef<Path>) -> io::Result<Input> {
        let argument = argument.as_ref();
        let [input] = self.expand(argument, Folder::Nothing)?.try_into().map_err(|matches: Vec<Input>| {
            io::Error::other(format!("{} matches {} files, but one is needed", argument.display(), matches.len()))
        })?;
        Ok(input)
    }

    /// The files in folders of documents that were left out, other than schemas and the project file.
    pub fn skipped(&self) -> Vec<String> {
        lock(&self.skipped).clone()
    }

    fn expand(&self, argument: &Path, folder: Folder) -> io::Result<Vec<Input>> {
        let inputs = if argument == Path::new(STANDARD_STREAM) {
            if lock(&self.inputs).iter().any(|input| input.path().is_none()) {
                return Err(io::Error::other("standard input (-) can be read only once"));
            }
            vec![Input::standard()]
        } else if folder != Folder::Nothing && argument.is_dir() {
            self.in_folder(argument, folder)?
        } else {
            expand::matches(argument)?.into_iter().map(Input::file).collect()
        };
        lock(&self.inputs).extend(inputs.iter().cloned());
        Ok(inputs)
    }

    fn in_folder(&self, path: &Path, folder: Folder) -> io::Result<Vec<Input>> {
        let files = expand::files_in(path)?.into_iter().map(Input::file);
        let (mut wanted, others): (Vec<_>, Vec<_>) = files.partition(|file| is_schema_path(file.name()));
        if folder == Folder::Documents {
            let (documents, skipped): (_, Vec<_>) = others.into_iter().partition(holds_document);
            let mut known = lock(&self.skipped);
            let listed: HashSet<_> = known.iter().cloned().collect();
            let names = skipped.iter().map(|file| file.name().to_owned());
            known.extend(names.filter(|name| !name.ends_with(Project::FILE_NAME) && !listed.contains(name)));
            wanted = documents;
        }
        if wanted.is_empty() {
            let kind = if folder == Folder::Documents { "XML document" } else { "schema" };
            return Err(io::Error::new(io::ErrorKind::NotFound, format!("there is no {kind} in {}", path.display())));
        }
        Ok(wanted)
    }

    /// A file that another file names, such as an included schema. Its path is never a glob or `-`.
    pub fn referenced(&self, path: impl Into<PathBuf>) -> io::Result<Input> {
        let input = Input::file(path.into());
        // Only the user may name a pipe or a device, which could be waited on for ever.
        if input.path().is_some_and(|path| path.metadata().is_ok_and(|about| !about.is_file())) {
            return Err(cannot("read", input.name(), io::Error::other("it is not a regular file")));
        }
        lock(&self.inputs).push(input.clone());
        Ok(input)
    }

    /// [`Self::referenced`] for a path that may be a glob, as that of a contract's server.
    pub fn all_referenced(&self, pattern: &str) -> io::Result<Vec<Input>> {
        let (paths, mut seen) = (expand::matches(pattern.as_ref())?, HashSet::new());
        paths.into_iter().filter(|path| is_first(Some(path), &mut seen)).map(|path| self.referenced(path)).collect()
    }

    /// Opens `path`, or standard output for `None` and `-`. Name every input first: one is refused as an output.
    pub fn output(&self, path: Option<&Path>) -> io::Result<Output> {
        let path = path.filter(|path| *path != Path::new(STANDARD_STREAM));
        let output = Output::open(path)?;
        if let Some(input) = output.overwrites(&lock(&self.inputs)) {
            return Err(io::Error::other(format!("{} would overwrite the input {}", output.name(), input.name())));
        }
        if let Some(destination) = output.destination().or(path.is_none().then_some(Path::new(STANDARD_STREAM))) {
            let mut outputs = lock(&self.outputs);
            if outputs.iter().any(|other| other == destination) {
                return Err(io::Error::other(format!("two outputs would go to {}", output.name())));
            }
            outputs.push(destination.to_owned());
        }
        Ok(output)
    }

    /// Gives the input at `path` new contents, for the one command that is asked to.
    pub fn rewrite(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        let mut output = Output::open(Some(path))?;
        output.write_all(contents)?;
        output.commit()
    }

    /// Writes a whole result to [`Self::output`].
    pub fn write(&self, path: Option<&Path>, contents: impl AsRef<[u8]>) -> io::Result<()> {
        let mut output = self.output(path)?;
        output.write_all(contents.as_ref())?;
        output.commit()
    }
}

/// Whether no file so far was the one at `path`, by whatever links they were reached.
fn is_first(path: Option<&Path>, seen: &mut HashSet<file_id::FileId>) -> bool {
    path.and_then(|path| file_id::get_file_id(path).ok()).is_none_or(|id| seen.insert(id))
}

fn holds_document(file: &Input) -> bool {
    let head = || {
        let mut head = Vec::new();
        // A file that cannot be read shows nothing of XML, and is named among the skipped.
        let _ = file.open().and_then(|opened| opened.take(HEAD_BYTES).read_to_end(&mut head));
        head
    };
    // A pipe or a device could be waited on for ever.
    file.path().is_some_and(|path| path.is_file() || !path.exists()) && is_document(file.name(), head)
}

fn lock<T>(list: &Mutex<Vec<T>>) -> MutexGuard<'_, Vec<T>> {
    list.lock().unwrap_or_else(PoisonError::into_inner)
}

/// "cannot read a.xml: No such file or directory", of the same kind as `error`.
fn cannot(verb: &str, name: &str, error: io::Error) -> io::Error {
    let cause = error.to_string();
    let cause = cause.split(" (os error ").next().unwrap_or(&cause);
    io::Error::new(error.kind(), format!("cannot {verb} {name}: {cause}"))
}
