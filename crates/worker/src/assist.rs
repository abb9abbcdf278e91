//! Answers the jobs of schema-aware editing, in the editor's UTF-16 offsets.

use hashbrown::HashMap;
use xmlproof::assist::schema_file::{self, Index};
use xmlproof::assist::{document, outline, rules_file};
use xmlproof::diagnostics::{Locator, Span};
use xmlproof_protocol::Kind;
use xmlproof_protocol::assist::{Complete, Cursor, Describe, Draw};

use crate::{Run, Session};

/// The index of each schema file, by the file's revision.
#[derive(Default)]
struct Indexes(HashMap<u64, Index>);

/// Lends `work` the index of every schema file. Only files that have changed are read again.
fn with_project<R>(session: &mut Session, work: impl FnOnce(&[&Index]) -> R) -> R {
    session.with_cache(|Indexes(indexes): &mut Indexes, session| {
        let mut earlier = std::mem::take(indexes);
        let schemas = || session.files.of_kind(Kind::Schema);
        for (path, file) in schemas() {
            let read = || session.files.text(path).map(|text| Index::read(path, &text));
            indexes.extend(earlier.remove(&file.revision).or_else(read).map(|index| (file.revision, index)));
        }
        work(&schemas().filter_map(|(_, file)| indexes.get(&file.revision)).collect::<Vec<_>>())
    })
}

pub(crate) fn in_utf16(locator: &Locator, span: Span) -> Span {
    (locator.utf16_offset(span.start)..locator.utf16_offset(span.end)).into()
}

impl Run for Complete {
    fn run(self, session: &mut Session) -> Self::Output {
        let Cursor { choice, path, offset } = self.0;
        let text = session.files.text(&path)?;
        let locator = Locator::new(&text);
        let offset = locator.offset_of_utf16(offset) as usize;
        let mut completions = match session.files.get(&path)?.kind {
            Kind::Schema => with_project(session, |project| schema_file::complete(project, &path, &text, offset)),
            Kind::Rules => {
                let files = &session.files;
                let sets = files.rule_sets();
                let own = sets.iter().filter(|set| set.files.contains(&path)).flat_map(|set| &set.files);
                let others: Vec<_> =
                    own.filter(|other| **other != path).filter_map(|other| files.text(other)).collect();
                let document = choice.document.and_then(|path| files.text(&path)).unwrap_or_default();
                rules_file::complete(&text, offset, &Vec::from_iter(others.iter().map(|text| &**text)), &document)
            }
            _ => document::complete(&session.schema(&choice)?.compilation.lenient, &text, offset),
        };
        completions.declare_at = locator.utf16_offset(completions.declare_at) as u64;
        completions.span = in_utf16(&locator, completions.span);
        Some(completions)
    }
}

impl Run for Describe {
    fn run(self, session: &mut Session) -> Self::Output {
        let Cursor { choice, path, offset } = self.0;
        let (text, compiled) = (session.files.text(&path)?, session.schema(&choice));
        let schema = compiled.as_ref().map(|compiled| &compiled.compilation.lenient);
        let locator = Locator::new(&text);
        let offset = locator.offset_of_utf16(offset) as usize;
        let mut hover = match session.files.get(&path)?.kind {
            Kind::Schema => with_project(session, |project| schema_file::hover(project, schema, &path, &text, offset)),
            Kind::Rules => None,
            _ => document::hover(schema?, &text, offset),
        }?;
        hover.span = in_utf16(&locator, hover.span);
        Some(hover)
    }
}

impl Run for Draw {
    fn run(self, session: &mut Session) -> Self::Output {
        Some(outline(&session.schema_in_view(&self.0)?.compilation.lenient, &self.1))
    }
}
