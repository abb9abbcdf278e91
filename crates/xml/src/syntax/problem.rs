//! A syntax error whose lines and columns are not yet worked out.

use std::borrow::Cow;
use std::sync::Arc;

use xmlproof_diagnostics::{Code, Diagnostic, Fix, Location, Locator, Position, Range, Span};

const LONGEST_NAME: usize = 200;

#[derive(Debug)]
pub struct Problem {
    pub span: Span,
    diagnostic: Diagnostic,
    fix: Option<(String, Span, String)>,
    related: Option<(String, Place)>,
}

#[derive(Debug)]
pub enum Place {
    InWindow(Span),
    Known(Range),
}

impl Problem {
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self { span, diagnostic: Diagnostic::error(code, message, Location::default()), fix: None, related: None }
    }

    pub fn warning(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self { span, diagnostic: Diagnostic::warning(code, message, Location::default()), fix: None, related: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { diagnostic: self.diagnostic.with_help(help), ..self }
    }

    pub fn rule(self, rule: &'static str) -> Self {
        Self { diagnostic: self.diagnostic.with_rule(rule), ..self }
    }

    pub fn fix(self, title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        Self { fix: Some((title.into(), span, text.into())), ..self }
    }

    /// Adds a second choice of fix, for text that may have left the window.
    pub fn earlier_fix(self, fix: Fix) -> Self {
        Self { diagnostic: self.diagnostic.with_fix(fix), ..self }
    }

    pub fn insert(self, offset: u64, text: &str) -> Self {
        self.fix(format!("insert `{text}`"), Span::at(offset), text)
    }

    pub fn replace_with(self, text: &str) -> Self {
        let span = self.span;
        self.fix(format!("replace it with `{text}`"), span, text)
    }

    pub fn remove(self, span: Span) -> Self {
        self.fix("remove it", span, "")
    }

    /// Offers to remove all that comes before the problem.
    pub fn remove_start(self, title: &str) -> Self {
        let span = Span::new(0, self.span.start);
        self.fix(title, span, "")
    }

    pub fn related(self, message: impl Into<String>, place: Place) -> Self {
        Self { related: Some((message.into(), place)), ..self }
    }

    /// The same problem as seen from outside the entity that holds it, where no edit can mend it.
    pub fn in_entity(mut self) -> Self {
        self.diagnostic.message.push_str(", in the text of this entity");
        self.diagnostic.fixes.clear();
        Self { fix: None, ..self }
    }

    pub fn place(self, file: &Arc<str>, locator: &Locator) -> Diagnostic {
        let location = |range| Location::new(file.clone(), range);
        let mut diagnostic = Diagnostic { location: location(locator.range(self.span)), ..self.diagnostic };
        if let Some((title, span, text)) = self.fix {
            // The start of the document is the one place outside the window that a fix may name.
            let start = if span.start == 0 { Position::START } else { locator.position(span.start) };
            diagnostic.fixes.insert(0, Fix::replace(title, Range { start, end: locator.position(span.end) }, text));
        }
        match self.related {
            Some((message, Place::InWindow(span))) => diagnostic.with_related(message, location(locator.range(span))),
            Some((message, Place::Known(range))) => diagnostic.with_related(message, location(range)),
            None => diagnostic,
        }
    }
}

/// A name as messages show it: without control characters, and cut short when it is absurdly long.
pub fn shorten(name: &str) -> Cow<'_, str> {
    let end = name.floor_char_boundary(LONGEST_NAME);
    let end = name[..end].find(char::is_control).unwrap_or(end);
    if end == name.len() { name.into() } else { format!("{}…", &name[..end]).into() }
}
