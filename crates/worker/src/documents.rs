//! Decides which documents of the workspace a contract is tested on.
//!
//! They are those that its first server names, as for the command. A pasted contract often names folders of another
//! machine, so when it names none of the workspace, all are read and the verdict says so.

use xmlproof::contract::{Contract, Input, Step, Test, TestOptions};
use xmlproof::diagnostics::wording::{all_of, quote};
use xmlproof::workspace::Glob;
use xmlproof_protocol::Kind;

use crate::SessionFiles;

/// The documents to test.
pub(crate) struct Documents<'a> {
    /// Each that some schema reads.
    pub read: Vec<&'a str>,
    /// The paths of the server: one, unless it has `{model}`.
    patterns: Vec<String>,
    /// The folder that the paths are relative to, if they name any document. It is empty or ends with `/`.
    base: Option<&'a str>,
}

impl<'a> Documents<'a> {
    /// The documents for `contract`, which is at `path`.
    pub fn choose(contract: &Contract, path: &'a str, files: &'a SessionFiles) -> Self {
        let all: Vec<_> =
            files.of_kind(Kind::Document).map(|(path, _)| path).filter(|path| !files.is_blank(path)).collect();
        let patterns = match Test::new(contract, &TestOptions::default(), files.host().now()).step() {
            Step::Read(inputs) => inputs.into_iter().filter_map(|input| input.path).collect(),
            Step::Query(_) | Step::Done => Vec::new(),
        };
        let own_folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        for base in ["", own_folder] {
            let is_named = |path: &&str| patterns.iter().any(|pattern| names(pattern, base, path));
            let read: Vec<_> = all.iter().copied().filter(is_named).collect();
            if !read.is_empty() {
                return Self { read, patterns, base: Some(base) };
            }
        }
        Self { read: all, patterns, base: None }
    }

    /// Whether the server chose them.
    pub fn follow_server(&self) -> bool {
        self.base.is_some()
    }

    /// Those that hold the records of `input`.
    pub fn of(&self, input: &Input) -> Vec<&'a str> {
        let is_named =
            |path: &&str| input.path.as_ref().zip(self.base).is_none_or(|(pattern, base)| names(pattern, base, path));
        self.read.iter().copied().filter(is_named).collect()
    }

    /// The `--data` arguments with which the command, run at the top of the workspace, reads the same.
    pub fn arguments(&self) -> Vec<String> {
        self.read.iter().filter(|_| self.base != Some("")).map(|&path| path.into()).collect()
    }

    /// What the verdict says about them after "in 3 files".
    pub fn remark(&self) -> String {
        let patterns = all_of(self.patterns.iter().map(|pattern| quote(pattern)));
        match self.base {
            _ if self.patterns.is_empty() => String::new(),
            Some(_) => format!(" matching {patterns}"),
            None => format!(" (none matches {patterns}, so all were read)"),
        }
    }
}

/// Whether `pattern`, which is a path or a glob relative to `base`, names the file at `path`.
fn names(pattern: &str, base: &str, path: &str) -> bool {
    path.strip_prefix(base).is_some_and(|path| Glob::new(pattern).matches(path))
}
