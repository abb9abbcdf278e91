//! Writes the command line that matches a tab, for a POSIX shell.

use xmlproof_protocol::validate::{SchemaArguments, XsdVersion};

/// An `xmlproof` command. File names stay file names, whatever characters they hold.
#[derive(Debug)]
pub struct CommandLine(String);

impl CommandLine {
    /// Starts the line for `subcommand`, such as `import xsd`.
    pub fn new(subcommand: &str) -> Self {
        Self(format!("xmlproof {subcommand}"))
    }

    /// Adds a file.
    pub fn file(self, path: &str) -> Self {
        if path.starts_with('-') { self.word(&format!("./{path}")) } else { self.word(path) }
    }

    /// Adds the option `name`, such as `--schema`, if it has a value.
    pub fn option(self, name: &str, value: Option<&str>) -> Self {
        match value {
            Some(value) if value.starts_with('-') => self.word(&format!("{name}={value}")),
            Some(value) => self.word(name).word(value),
            None => self,
        }
    }

    /// Adds each schema file under the option `name`, and what it takes to read them as the page does.
    pub fn schemas(self, name: &str, SchemaArguments { schemas, catalogs, version, .. }: &SchemaArguments) -> Self {
        let line = schemas.iter().fold(self, |line, path| line.option(name, Some(path)));
        let line = catalogs.iter().fold(line, |line, path| line.option("--catalog", Some(path)));
        line.option("--xsd-version", (*version != XsdVersion::Auto).then(|| version.name()))
    }

    /// Adds rule sets, and the first phase that any of them has.
    pub fn rules(self, rules: &[(String, Option<String>)]) -> Self {
        let line = rules.iter().fold(self, |line, (path, _)| line.option("--rules", Some(path)));
        line.option("--phase", rules.iter().find_map(|(_, phase)| phase.as_deref()))
    }

    /// Starts a further command, which runs if this one succeeds.
    pub fn and_then(self, subcommand: &str) -> Self {
        Self(format!("{} && {}", self.0, Self::new(subcommand).0))
    }

    /// Adds the flag `name` if it is set.
    pub fn flag(self, name: &str, set: bool) -> Self {
        if set { self.word(name) } else { self }
    }

    fn word(self, word: &str) -> Self {
        let plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=:@,+".contains(c));
        Self(if plain { format!("{} {word}", self.0) } else { format!("{} '{}'", self.0, word.replace('\'', r"'\''")) })
    }
}

impl From<CommandLine> for String {
    fn from(line: CommandLine) -> Self {
        line.0
    }
}
