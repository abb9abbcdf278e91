//! Answers the jobs that make a text for an editor.

use xmlproof::diagnostics::limits::{EDITOR_BYTES, FILE_SET_BYTES};
use xmlproof::format::{FormatOptions, Layout, format};
use xmlproof::generate::{Inferrer, SampleOptions, Split, sample};
use xmlproof::workspace::{Fallback, Settings, is_document};
use xmlproof::xml::decode;
use xmlproof::{Diagnostic, Diagnostics, convert};
use xmlproof_protocol::edit::{Format, Infer, Inferred, Open, Opened, Sample, Sampled};
use xmlproof_protocol::{Bytes, Kind};

use crate::rows::legacy_encoding;
use crate::schemas::FileDocument;
use crate::{Run, Session};

const INDENT: usize = 2;

impl Run for Open {
    fn run(self, session: &mut Session) -> Vec<Opened> {
        let files = &session.files;
        // A code list or a stylesheet that rules read is a part of them, and no document to check.
        let schematron = files.iter().map(|(path, _)| path).filter(|path| Kind::of(path) == Some(Kind::Rules));
        let sets = files.workspace().rule_sets_among(&Vec::from_iter(schematron));
        let rule_files: Vec<_> = sets.iter().flat_map(|set| set.files.clone()).collect();
        let mut room = FILE_SET_BYTES as u64;
        let open = |(path, file): (&str, &crate::File)| {
            let is_read_by_rules = rule_files.iter().any(|part| part == path) && Kind::of(path) != Some(Kind::Schema);
            let kind = (is_read_by_rules.then_some(Kind::Rules).or(Kind::of(path)))
                .or_else(|| is_document(path, || files.head(path).unwrap_or_default()).then_some(Kind::Document))?;
            // Schemas and rules are compiled whole, so streaming them would save nothing.
            let is_held = file.size() <= room && (kind.judges_documents() || file.size() <= EDITOR_BYTES as u64);
            let bytes = is_held.then(|| files.bytes(path).ok()).flatten();
            room -= bytes.as_ref().map_or(0, |_| file.size());
            let text = bytes.as_deref().and_then(|bytes| text_of(path, kind, bytes));
            let bytes = bytes.filter(|bytes| text.as_ref().is_none_or(|text| text.as_bytes() != bytes));
            Some(Opened { path: path.to_owned(), kind, text, bytes: bytes.map(|bytes| Bytes(bytes.into())) })
        };
        files.iter().filter_map(open).collect()
    }
}

/// The text of a file, with the byte order mark that it is to be saved with in UTF-8.
fn text_of(path: &str, kind: Kind, bytes: &[u8]) -> Option<String> {
    let text = match legacy_encoding(bytes).filter(|_| kind == Kind::Rows) {
        Some(encoding) => encoding.decode_without_bom_handling(bytes).0,
        None => decode(path, bytes).ok()?,
    };
    // Spreadsheets read UTF-8 only after the mark.
    let has_mark = bytes.starts_with("\u{FEFF}".as_bytes()) || (kind == Kind::Rows && text.as_bytes() != bytes);
    Some(if has_mark { format!("\u{FEFF}{text}") } else { text.into_owned() })
}

impl Run for Format {
    fn run(self, session: &mut Session) -> Result<String, Box<Diagnostic>> {
        let (files, path) = (&session.files, self.path.as_str());
        let not_text = || crate::files::unreadable(path, &std::io::Error::other("it is not held as text"));
        let (file, text) = files.get(path).zip(files.text(path)).ok_or_else(not_text)?;
        let formatted = if matches!(file.kind, Kind::Json | Kind::Rows) {
            convert::format_json(path, &text, INDENT)
        } else {
            let compiled = (file.kind == Kind::Document).then(|| session.schema(&self.schema)).flatten();
            let options = FormatOptions { layout: Layout::Indented(INDENT), force: self.force, schema: None };
            format(path, &*text, options.with_schema(compiled.map(|compiled| compiled.compilation.lenient.clone())))
        };
        formatted.map_err(|errors| errors.first_error().cloned().unwrap_or_else(not_text).into())
    }
}

impl Run for Sample {
    fn run(self, session: &mut Session) -> Result<Sampled, String> {
        let compiled = session.schema_in_view(&self.schema).ok_or("there is no schema")?;
        let compilation = &compiled.compilation;
        let schema = compilation.schema.as_ref().ok_or_else(|| first_error(&compilation.diagnostics))?;
        let made =
            sample(schema, &SampleOptions { root: self.root, minimal: false }).map_err(|error| error.to_string())?;
        Ok(Sampled {
            text: made.xml,
            schema: compiled.entries[0].clone(),
            root: made.root,
            other_roots: made.other_roots,
        })
    }
}

impl Run for Infer {
    fn run(self, Session { files, .. }: &mut Session) -> Result<Inferred, String> {
        let (root, workspace) = (files.root(&self.path), files.workspace());
        // A file that has no root to be found may well be one of them.
        let is_alike = |path: &&str| !files.is_blank(path) && files.root(path).is_none_or(|own| Some(own) == root);
        let alike = files.of_kind(Kind::Document).map(|(path, _)| path).filter(is_alike);
        let syntax = Settings { fallback: Fallback::Syntax, max_errors: 1, ..Settings::default() };
        // What is wrong with the shown document is the error of this job.
        let is_readable = |&path: &&str| {
            path == self.path
                || workspace.check(&mut FileDocument { files, path }, &syntax).is_ok_and(|report| report.valid)
        };
        let (mut documents, malformed): (Vec<_>, Vec<_>) =
            alike.filter(|path| !self.samples.iter().any(|sample| sample == path)).partition(is_readable);
        if documents.is_empty() {
            documents.push(&self.path);
        }

        let mut inferrer = Inferrer::new(Split::FilePerNamespace);
        for &path in &documents {
            if let Some(text) = files.text(path) {
                inferrer.read(path, &*text);
            } else {
                inferrer.start_document(path);
                files
                    .feed(path, |chunk| inferrer.feed(chunk))
                    .map_err(|cause| format!("cannot read {path}: {cause}"))?;
            }
        }
        let inference = inferrer.finish().map_err(|diagnostics| first_error(&diagnostics))?;
        let owned = |paths: Vec<&str>| paths.into_iter().map(Into::into).collect();
        let files = inference.files.into_iter().map(|file| (file.name, file.text)).collect();
        Ok(Inferred { files, documents: owned(documents), malformed: owned(malformed) })
    }
}

fn first_error(diagnostics: &Diagnostics) -> String {
    diagnostics.kept.iter().find(|diagnostic| diagnostic.is_error()).map(Diagnostic::to_string).unwrap_or_default()
}
