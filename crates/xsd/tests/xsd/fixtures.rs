//! Each file in `fixtures/` holds schemas and documents. Its snapshot shows what is said of each, and what each fix does.
//!
//! A line `--- NAME` starts a file. The first is the entry schema, and each `.xml` is validated against it. A first line
//! `version 1.0` or `version 1.1` makes the compiler strict, and `payload` takes any root for a wrapper.
//! `SCHEMA` abbreviates the start of a schema's root tag.

use std::fmt::Write;
use std::path::Path;

use xmlproof_diagnostics::{Diagnostic, Diagnostics, Location};
use xmlproof_xsd::{CompileOptions, Files, Schema, ValidateOptions, Version};

struct Fixture {
    files: Vec<(String, String)>,
    options: CompileOptions,
    payload: bool,
}

impl Fixture {
    fn read(path: &Path) -> Self {
        let text = std::fs::read_to_string(path)
            .unwrap()
            .replace("SCHEMA", r#"xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema""#);
        let mut sections = text.split("--- ");
        let heading = sections.next().unwrap().trim();
        let version = match heading {
            "version 1.0" => Some(Version::V1_0),
            "version 1.1" => Some(Version::V1_1),
            _ => None,
        };
        let files =
            sections.map(|section| section.split_once('\n').unwrap()).map(|(name, text)| (name.into(), text.into()));
        Self {
            files: files.collect(),
            options: CompileOptions { version, ..CompileOptions::default() },
            payload: heading == "payload",
        }
    }

    fn text(&self, file: &str) -> &str {
        self.files.iter().find(|(name, _)| name == file).map_or("", |(_, text)| text)
    }

    fn place(&self, Location { file, range }: &Location) -> String {
        format!(
            "{file}:{}:{} «{}»",
            range.start.line,
            range.start.column,
            self.text(file).get(range.span().indices()).unwrap_or("")
        )
    }

    fn describe(&self, diagnostic: &Diagnostic, out: &mut String) -> std::fmt::Result {
        let Diagnostic { severity, code, message, location, .. } = diagnostic;
        writeln!(out, "{severity:?}[{code}] {}\n  {message}", self.place(location))?;
        diagnostic.help.iter().try_for_each(|help| writeln!(out, "  help: {help}"))?;
        diagnostic.path.iter().try_for_each(|path| writeln!(out, "  path: {path}"))?;
        diagnostic.schema_location.iter().try_for_each(|rule| writeln!(out, "  rule: {}", self.place(rule)))?;
        diagnostic
            .related
            .iter()
            .try_for_each(|other| writeln!(out, "  {}: {}", other.message, self.place(&other.location)))?;
        for fix in &diagnostic.fixes {
            let before = self.text(&location.file);
            let after = fix.apply(before).unwrap();
            let changed: Vec<_> = after.lines().filter(|line| !before.lines().any(|old| old == *line)).collect();
            writeln!(out, "  fix, {}: {}", fix.title, changed.join("⏎"))?;
        }
        Ok(())
    }

    fn report(&self) -> String {
        let files: Files = self.files.iter().map(|(name, text)| (name, text.as_str())).collect();
        let compilation = Schema::compile(&[&self.files[0].0], &files, &self.options);
        let mut out = format!("read as {:?}\n", compilation.version);
        compilation.diagnostics.kept.iter().for_each(|diagnostic| self.describe(diagnostic, &mut out).unwrap());
        for (name, text) in self.files.iter().filter(|(name, _)| name.ends_with(".xml")) {
            let options = ValidateOptions { payload: self.payload, ..ValidateOptions::default() };
            let mut validator = compilation.schema.as_ref().expect(&out).validator(name.as_str(), &options);
            let diagnostics = validator.validate(text.as_str());
            text.as_bytes().chunks(1).for_each(|byte| validator.feed(byte));
            let said = |all: &Diagnostics| all.kept.iter().map(Diagnostic::to_string).collect::<Vec<_>>();
            assert_eq!(said(&validator.finish()), said(&diagnostics), "when fed byte by byte");
            writeln!(out, "\n{name}: {}", if diagnostics.is_valid() { "valid" } else { "invalid" }).unwrap();
            diagnostics.kept.iter().for_each(|diagnostic| self.describe(diagnostic, &mut out).unwrap());
        }
        out
    }
}

#[test]
fn each_fixture_gives_its_snapshot() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/xsd/fixtures");
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "txt")) {
        insta::with_settings!({ snapshot_path => &folder, prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(path.file_stem().unwrap().to_str().unwrap(), Fixture::read(&path).report());
        });
    }
}
