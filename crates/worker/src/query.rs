//! Answers the jobs of the XPath bar.

use xmlproof::assist::xpath;
use xmlproof::diagnostics::Locator;
use xmlproof::query::{Answer, Query};
use xmlproof_protocol::hints::Completions;
use xmlproof_protocol::rules::{CompleteQuery, FindPath, QueryItem, QueryResult, RunQuery};

use crate::assist::in_utf16;
use crate::{Run, Session};

/// So many items are listed and highlighted. The rest are counted.
const ITEMS_SHOWN: usize = 1_000;
const CHARACTERS_SHOWN: usize = 200;

impl Run for RunQuery {
    fn run(self, Session { files, .. }: &mut Session) -> QueryResult {
        let Some(text) = files.text(&self.path) else { return QueryResult::default() };
        let item = |Answer { text, kind, location }| {
            let text = if kind == "element()" { without_declarations(&text) } else { text };
            let words = text.split_ascii_whitespace().flat_map(|word| [" ", word]).skip(1);
            let mut characters = words.flat_map(str::chars);
            let text =
                String::from_iter(characters.by_ref().take(CHARACTERS_SHOWN)) + characters.next().map_or("", |_| "…");
            QueryItem { text, kind, location }
        };
        match Query::new(&self.expression).run_for_first(ITEMS_SHOWN, &self.path, &(&*text).into()) {
            Ok((answers, count)) => {
                QueryResult { count: count as u64, items: answers.into_iter().map(item).collect(), error: None }
            }
            Err(errors) => QueryResult { error: errors.first_error().cloned(), ..QueryResult::default() },
        }
    }
}

/// An element as XML, less the namespace declarations of its start tag, which would fill the line.
fn without_declarations(xml: &str) -> String {
    let (name, mut rest) = xml.split_at(xml.find([' ', '>']).unwrap_or(0));
    while let Some(after) = rest.strip_prefix(" xmlns").filter(|after| after.starts_with([':', '='])) {
        rest = after.splitn(3, '"').nth(2).unwrap_or_default();
    }
    [name, rest].concat()
}

impl Run for CompleteQuery {
    fn run(self, Session { files, .. }: &mut Session) -> Option<Completions> {
        let Self(RunQuery { path, expression }, offset) = self;
        let locator = Locator::new(&expression);
        let found = xpath::complete(
            &expression,
            locator.offset_of_utf16(offset) as usize,
            &files.text(&path).unwrap_or_default(),
        );
        Some(Completions { span: in_utf16(&locator, found.span), ..found })
    }
}

impl Run for FindPath {
    fn run(self, Session { files, .. }: &mut Session) -> Option<String> {
        let text = files.text(&self.0)?;
        Query::path_at(&text, Locator::new(&text).offset_of_utf16(self.1))
    }
}
