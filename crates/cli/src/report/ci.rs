//! Reports for CI systems: GitHub annotations and JUnit XML.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use xmlproof::Diagnostic;
use xmlproof::diagnostics::{Location, Range};
use xmlproof::validate::{DocumentReport, Verdict, normalised};
use xmlproof::xml::{Unwritable, Writer, is_char};

use super::help::help;
use super::text::one_line;
use super::{inert, label, level};

pub(super) fn with_help(diagnostic: &Diagnostic) -> String {
    help(diagnostic).map_or_else(|| diagnostic.message.clone(), |help| format!("{}\n{help}", diagnostic.message))
}

/// The path by which a code host knows `file`, with forward slashes. Outside a repository it is the path as given.
pub(super) fn from_repository_root(file: &str) -> String {
    static ROOT: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        std::env::current_dir().ok()?.ancestors().find(|folder| folder.join(".git").exists()).map(Into::into)
    });
    let inside = || {
        let absolute = normalised(&std::path::absolute(file).ok()?.to_string_lossy());
        Some(normalised(&Path::new(&absolute).strip_prefix(ROOT.as_ref()?).ok()?.to_string_lossy()))
    };
    inside().unwrap_or_else(|| normalised(file))
}

/// The workflow command that makes GitHub Actions show `diagnostic` at its place, with a line end.
pub fn github(diagnostic: &Diagnostic) -> String {
    let data = |text: &str| inert(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"));
    let Location { file, range: Range { start, end } } = &diagnostic.location;
    let file = data(&from_repository_root(file)).replace(':', "%3A").replace(',', "%2C");
    // GitHub takes columns only within one line, and counts the last one in.
    let last_column = (end.column - 1).max(start.column);
    let columns =
        if start.line == end.line { format!(",col={},endColumn={last_column}", start.column) } else { String::new() };
    let (level, code, message) =
        (level(diagnostic), label(diagnostic).replace(':', "%3A"), data(&with_help(diagnostic)));
    format!("::{level} file={file},line={},endLine={}{columns},title={code}::{message}\n", start.line, end.line)
}

/// One test case per file. An invalid file is a failure, and one that could not be checked is an error.
pub fn junit(cases: &[DocumentReport]) -> Result<String, Unwritable> {
    let writable = |text: &str| text.replace(|character| !is_char(character), "\u{FFFD}");
    let count = |verdict| cases.iter().filter(|case| case.verdict == verdict).count();
    let mut writer = Writer::indented(2);
    writer.declaration();
    for element in ["testsuites", "testsuite"] {
        writer.start(element);
        writer.attribute("name", "xmlproof validate")?;
        for (name, number) in
            [("tests", cases.len()), ("failures", count(Verdict::Invalid)), ("errors", count(Verdict::CouldNotCheck))]
        {
            writer.attribute(name, &number.to_string())?;
        }
    }
    for case in cases {
        writer.start("testcase");
        let suite = format!("xmlproof {}", case.checked_against().join(", "));
        writer.attribute("classname", &writable(suite.trim_end()))?;
        writer.attribute("name", &writable(&case.file))?;
        let omitted = (case.omitted_errors() > 0).then(|| format!("and {} more\n", case.omitted_errors()));
        let lines: String =
            case.diagnostics.iter().map(|diagnostic| one_line(diagnostic) + "\n").chain(omitted).collect();
        if !(case.valid && lines.is_empty()) {
            writer.start(match case.verdict {
                Verdict::Valid => "system-out",
                Verdict::Invalid => "failure",
                Verdict::CouldNotCheck => "error",
            });
            if let Some(first) = case.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
                writer.attribute("type", label(first))?;
                writer.attribute("message", &writable(&first.message))?;
            }
            writer.text(&writable(&lines))?;
            writer.end();
        }
        writer.end();
    }
    Ok(writer.finish())
}
