//! Answers the jobs that make a text for an editor.

use xmlproof::diagnostics::limits::{EDITOR_BYTES, FILE_SET_BYTES};
use xmlproof::format::{Layout, format};
use xmlproof::xml::{Transcoder, decode};
use xmlproof::{Diagnostic, Diagnostics, convert};
use xmlproof_protocol::Kind;
use xmlproof_protocol::edit::{Format, Open, Opened, Written};

use super::{Files, Handler, Run, Session};

pub(super) const HANDLERS: &[Handler] = &[Handler::of::<Open>(), Handler::of::<Format>()];

const INDENT: usize = 2;
/// Files that start with `<`, and come with schemas without being documents to check.
const OTHER_MARKUP: &[&str] = &["htm", "html", "md", "sch", "xsl", "xslt"];

impl Run for Open {
    fn run(self, session: &mut Session) -> Vec<Opened> {
        let files = &session.files;
        let mut room = FILE_SET_BYTES as u64;
        let open = |(path, file): (&str, &super::File)| {
            let kind = Kind::of(path).or_else(|| is_document(files, path).then_some(Kind::Document))?;
            // A schema is compiled whole, so streaming it would save nothing.
            let is_held = file.size() <= room && (kind == Kind::Schema || file.size() <= EDITOR_BYTES as u64);
            let bytes = is_held.then(|| files.bytes(path).ok()).flatten();
            let text = bytes.and_then(|bytes| Some(decode(path, &bytes).ok()?.into_owned()));
            room -= text.as_ref().map_or(0, |_| file.size());
            Some(Opened { path: path.to_owned(), kind, text })
        };
        files.iter().filter_map(open).collect()
    }
}

/// Whether a file with an extension of its own, such as `.gpx`, holds XML.
fn is_document(files: &Files, path: &str) -> bool {
    let extension = path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    let mut start = String::new();
    Transcoder::default().decode(&files.head(path).unwrap_or_default(), &mut start);
    !OTHER_MARKUP.contains(&extension.as_str()) && start.trim_start().starts_with('<')
}

impl Run for Format {
    fn run(self, session: &mut Session) -> Written {
        let Self(path) = &self;
        let Some((file, text)) = session.files.get(path).zip(session.files.text(path)) else {
            return Written::default();
        };
        match file.kind {
            Kind::Json | Kind::Rows => convert::format_json(path, &text, INDENT).map_err(|error| error.to_string()),
            _ => {
                format(path.as_str(), &*text, Layout::Indented(INDENT)).map_err(|diagnostics| first_error(&diagnostics))
            }
        }
        .into()
    }
}

fn first_error(diagnostics: &Diagnostics) -> String {
    diagnostics.kept.iter().find(|diagnostic| diagnostic.is_error()).map(Diagnostic::to_string).unwrap_or_default()
}
