//! A scratch folder to run the command in.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub struct Sandbox(TempDir);

/// What one run of the command did.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// A folder that holds `files`, as names and contents.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, contents)| sandbox.write(name, contents));
        sandbox
    }

    /// A folder that holds the orders example, and the contract `orders.odcs.yaml` that is imported from it.
    pub fn with_orders() -> Self {
        let (example, sandbox) = (repository().join("www/examples/orders"), Self::with(&[]));
        let pattern = format!("{}/**/*.*", glob::Pattern::escape(example.to_str().unwrap()));
        for file in glob::glob(&pattern).unwrap().map(Result::unwrap) {
            sandbox.write(file.strip_prefix(&example).unwrap().to_str().unwrap(), fs::read(&file).unwrap());
        }
        sandbox.run("import xsd --source orders.xsd --output orders.odcs.yaml").exits(0);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command with `arguments`, ready to start in the folder.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xmlproof"));
        command.current_dir(&self.0).args(arguments);
        command
    }

    /// A shell that runs `script` in the folder, with the command on its path.
    pub fn shell(&self, script: &str) -> Command {
        let folder = Path::new(env!("CARGO_BIN_EXE_xmlproof")).parent().unwrap();
        let mut shell = Command::new("sh");
        shell.current_dir(&self.0).args(["-c", script]).env("PATH", format!("{}:{}", folder.display(), env!("PATH")));
        shell
    }

    /// Runs the command with `line`, split at its spaces, as the arguments.
    pub fn run(&self, line: &str) -> Run {
        self.pipe("", line)
    }

    /// [`Self::run`] with `stdin` as standard input.
    pub fn pipe(&self, stdin: impl AsRef<[u8]>, line: &str) -> Run {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(stdin.as_ref()).and_then(|()| file.rewind()).unwrap();
        self.command(&line.split_whitespace().collect::<Vec<_>>()).stdin(file).output().unwrap().into()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code().expect("the command was killed"),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }
}

impl Run {
    /// Requires the exit code.
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\nstdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Requires `text` on standard output.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "{text:?} is not in:\n{}", self.stdout);
        self
    }

    /// Requires `text` on standard error.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "{text:?} is not in:\n{}", self.stderr);
        self
    }
}

pub fn parsed(run: Run) -> Value {
    serde_json::from_str(&run.stdout).unwrap()
}

/// The verdict on the first document, and the codes of its diagnostics.
pub fn outcome(run: Run) -> String {
    let document = &parsed(run)["documents"][0];
    let codes = document["diagnostics"].as_array().unwrap().iter().map(|diagnostic| &diagnostic["code"]);
    [&document["verdict"]].into_iter().chain(codes).map(|word| word.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// A schema document. `rest` is what follows the `xs:schema` in its start tag.
pub fn xsd(rest: &str) -> String {
    format!("<xs:schema xmlns:xs='http://www.w3.org/2001/XMLSchema' {rest}</xs:schema>")
}
