//! The warnings for what converting back would not restore. Each is given once, so that they stay few.

use hashbrown::HashSet;
use xmlproof_diagnostics::{Code, Diagnostic, Diagnostics, Location, Span};
use xmlproof_xml::{Context, Markup};

use crate::codes::{MARKUP_DROPPED, MIXED_CONTENT, ORDER_LOST, SPACE_DROPPED, VALUE_RESPELLED};

/// What JSON does not keep of an element.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Loss {
    Order,
    TextPlace,
    Space,
    Spelling,
    Default,
    InstanceAttribute,
}

impl Loss {
    fn words(self) -> (Code, &'static str) {
        match self {
            Self::Order => (ORDER_LOST, "has children whose names alternate, and JSON groups them by name"),
            Self::TextPlace => (MIXED_CONTENT, "mixes text and elements, and JSON does not keep where the text stands"),
            Self::Space => (SPACE_DROPPED, "has white space that may be text, and JSON does not keep it"),
            Self::Spelling => (VALUE_RESPELLED, "has a value that JSON spells otherwise, as may later elements"),
            Self::Default => (VALUE_RESPELLED, "gets a default value from the schema, as may later elements"),
            Self::InstanceAttribute => (VALUE_RESPELLED, "is given as its value alone, without its `xsi:` attributes"),
        }
    }
}

#[derive(Default)]
pub struct Losses {
    /// The warnings, and the reader's diagnostics.
    pub diagnostics: Diagnostics,
    /// Each with the name of its element, unless it is told only once in all.
    warned: HashSet<(Loss, String)>,
    dropped: Vec<&'static str>,
}

impl Losses {
    /// Warns about the current element.
    #[cold]
    pub fn warn(&mut self, loss: Loss, context: &Context) {
        let Some(element) = context.current() else { return };
        let (code, fault) = loss.words();
        if self.warned.insert((loss, if code == VALUE_RESPELLED { String::new() } else { element.name().into() })) {
            let location = Location::new(context.file().clone(), element.name_range());
            let warning = Diagnostic::warning(code, format!("<{}> {fault}", element.name()), location);
            self.diagnostics.push(warning.with_path(context.path()));
        }
    }

    pub fn markup(&mut self, markup: Markup, span: Span, context: &Context) {
        let what = match markup {
            Markup::Comment(_) => "comments",
            Markup::Instruction { .. } => "processing instructions",
            Markup::Doctype => "the DOCTYPE",
            Markup::Declaration { .. } | Markup::CData | Markup::Reference(_) => return,
        };
        if !self.dropped.contains(&what) {
            self.dropped.push(what);
            let opening = Span::new(span.start, span.start + 1);
            let message = format!("JSON does not keep {what}");
            self.diagnostics.push(Diagnostic::warning(MARKUP_DROPPED, message, context.location(opening)));
        }
    }
}
