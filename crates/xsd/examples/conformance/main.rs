//! Runs a W3C XML Schema test suite, and compares its failures with the list of known ones.
//!
//! Usage: `conformance FOLDER [TEXT]`, where `TEXT` keeps only the cases whose names hold it. Exits 1 if a case fails
//! that is not listed, or passes although it is.

mod disk;
mod suite;

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use disk::Disk;
use suite::Case;
use xmlproof_diagnostics::Diagnostic;
use xmlproof_xml::{Context, EndTag, Handler, StartTag, Text};
use xmlproof_xsd::components::XSI_NAMESPACE;
use xmlproof_xsd::{CompileOptions, Hint, HintOrder, Resolver, Schema, Version, hints_in, resolve_location};

const KNOWN_FAILURES: &str = include_str!("known-failures.tsv");

/// The suite expects a validator to follow the hints in its documents.
#[derive(Default)]
struct Hints {
    found: Vec<Hint>,
    order: HintOrder,
}

impl Handler for Hints {
    fn start(&mut self, tag: &StartTag, context: &Context) {
        self.order.note(tag, context);
        for attribute in tag.attributes.iter().filter(|one| context.namespace_of(&one.name) == XSI_NAMESPACE) {
            self.found.extend(hints_in(attribute.name.local, attribute.value).filter_map(|(namespace, location)| {
                Some(Hint { namespace: namespace.into(), path: resolve_location(context.file(), location)? })
            }));
        }
    }
    fn end(&mut self, _: &EndTag, _: &Context) {}
    fn text(&mut self, _: &Text, _: &Context) {}
    fn error(&mut self, _: Diagnostic) {}
}

/// The error says how the case went wrong.
fn run(case: &Case) -> Result<(), String> {
    let read = |path: &String| {
        Disk.read(path).map(|source| (path.clone(), source)).map_err(|cause| format!("{path}: {cause}"))
    };
    let document = case.document.as_ref().map(read).transpose()?;
    let mut hints = Hints::default();
    document.iter().for_each(|(path, source)| xmlproof_xml::read(path.as_str(), source, &mut hints));
    let Hints { found: hints, order } = hints;
    let entries: Vec<&str> = case.schemas.iter().map(String::as_str).collect();
    let compilation = Schema::compile(&entries, &Disk, &CompileOptions { version: Some(case.version), hints });
    let (diagnostics, is_judged) = match (&document, compilation.schema) {
        (Some((path, source)), Some(schema)) => (schema.validate(path.as_str(), source), true),
        _ => (compilation.diagnostics, document.is_none()),
    };
    match diagnostics.first_error().or(order.errors.first_error()) {
        Some(error) if case.is_valid || !is_judged => Err(error.to_string()),
        None if !case.is_valid => {
            Err(format!("accepted {}", case.document.as_ref().unwrap_or(&case.schemas.join(" "))))
        }
        _ => Ok(()),
    }
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let folder = arguments.next().ok_or("usage: conformance FOLDER [TEXT]")?;
    let wanted = arguments.next().unwrap_or_default();
    let cases = suite::read(Path::new(&folder))?;
    let mut is_as_listed = true;
    for (version, label) in [(Version::V1_0, "1.0"), (Version::V1_1, "1.1")] {
        let rows = KNOWN_FAILURES.lines().map(|line| line.split('\t').collect::<Vec<_>>());
        let known: BTreeSet<&str> =
            rows.filter(|row| row.get(1).is_some_and(|versions| versions.contains(label))).map(|row| row[0]).collect();
        let (mut passed, mut failed) = (0, 0);
        for case in cases.iter().filter(|case| case.version == version && case.name.contains(&wanted)) {
            let outcome = run(case);
            *if outcome.is_ok() { &mut passed } else { &mut failed } += 1;
            match (outcome, known.contains(case.name.as_str())) {
                (Err(reason), false) => println!("FAIL {label} {}: {}", case.name, reason.replace(&folder, "")),
                (Ok(()), true) => println!("FIXED {label} {}: take it off the list of known failures", case.name),
                _ => continue,
            }
            is_as_listed = false;
        }
        println!("XSD {label}: {passed} of {} cases pass", passed + failed);
    }
    Ok(if is_as_listed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
