//! Makes the contract that follows the schema.

use xmlproof::contract::{self, ImportOptions, Importer};
use xmlproof::diagnostics::{Diagnostic, Diagnostics, Location, Range, UNREADABLE_FILE};
use xmlproof::validate::Compilation;
use xmlproof_protocol::Kind;
use xmlproof_protocol::contract::{Import, Imported};

use crate::{Run, Session, SessionFiles};

impl Run for Import {
    fn run(self, session: &mut Session) -> Imported {
        let Some(compiled) = session.schema_in_view(&self.schema) else { return Imported::default() };
        let (entry, roots) = (Some(compiled.entries[0].clone()), contract::root_names(&compiled.compilation));
        let files = &session.files;
        let of_document = || Some(files.root(self.schema.document.as_deref()?)?.local);
        let root =
            self.root.filter(|root| roots.contains(root)).or_else(|| of_document().filter(|root| roots.contains(root)));
        let documents = files.of_kind(Kind::Document).map(|(path, _)| path);
        let data: Vec<_> =
            documents.filter(|path| self.only_used && !files.is_blank(path)).map(str::to_owned).collect();
        match import(&compiled.compilation, &ImportOptions { root, ..ImportOptions::default() }, files, &data) {
            Ok(contract::Imported { yaml, losses, is_large }) => {
                let losses = losses.into_iter().flat_map(|loss| loss.warnings).collect();
                Imported { entry, yaml: Some(yaml.into()), is_large, data, roots, flaws: Vec::new(), losses }
            }
            Err(errors) => {
                let flaws = errors.kept.into_iter().filter(Diagnostic::is_error).collect();
                Imported { entry, data, roots, flaws, ..Imported::default() }
            }
        }
    }
}

fn import(
    schema: &Compilation,
    options: &ImportOptions,
    files: &SessionFiles,
    data: &[String],
) -> Result<contract::Imported, Diagnostics> {
    let mut importer = Importer::new(schema, options)?;
    for path in data {
        let mut example = importer.example(path);
        if let Some(text) = files.text(path) {
            example.read(&(*text).into());
            continue;
        }
        files.feed(path, |chunk| example.feed(chunk)).map_err(|error| {
            Diagnostic::error(UNREADABLE_FILE, error.to_string(), Location::new(path.as_str(), Range::default()))
        })?;
        example.finish();
    }
    importer.finish()
}
