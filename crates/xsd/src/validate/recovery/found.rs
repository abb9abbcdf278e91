//! What is kept of a refused element until its diagnostic is worded, and the edits that can be made to it.

use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Edit, Fix, Position, Range, Span};
use xmlproof_xml::{Context, EndTag, StartTag, escape_attribute, split_qname};

use crate::components::{ElementId, NameId, Symbol};
use crate::edits;
use crate::validate::recent::RecentText;
use crate::validate::report::Wording;

/// The title of a fix shows the element that it removes, if that has no more bytes than this.
const LONGEST_SHOWN: usize = 80;

pub(in crate::validate) struct Found {
    pub symbol: Symbol,
    /// Its name as written, in angle brackets.
    pub tag: String,
    pub local: String,
    pub uri: String,
    pub name: Range,
    /// The declaration that its content was held to.
    pub meant: Option<ElementId>,
    /// The white space before it, and where that starts.
    indentation: (String, Position),
    /// An edit to its start tag that puts it in the namespace of `meant`, if renaming it would not be better.
    rebinding: Option<Edit>,
    /// Where it ends, and the name in its end tag.
    end: Option<(Position, Option<Range>)>,
    /// Says what removing it would lose.
    removal_title: String,
    is_in_entity: bool,
}

impl Found {
    pub fn new(symbol: Symbol, meant: Option<ElementId>, tag: &StartTag, say: Wording) -> Self {
        let context = say.context;
        let (uri, indentation) = (context.namespace_of(&tag.name), edits::indentation(tag.span.start, context));
        let wanted = meant.map(|meant| say.components.names.namespace_uri(say.components[meant].name));
        let indentation = (indentation.into(), context.position(tag.span.start - indentation.len() as u64));
        Self {
            uri: uri.into(),
            meant,
            rebinding: wanted.filter(|wanted| *wanted != uri).and_then(|wanted| rebinding(wanted, tag, context)),
            ..Self::placed(
                symbol,
                tag.name.qualified,
                context.range(tag.name.span),
                indentation,
                context.is_in_entity(),
            )
        }
    }

    /// An element of which only the name and the place are known.
    pub fn placed(
        symbol: Symbol,
        qualified: &str,
        name: Range,
        indentation: (String, Position),
        is_in_entity: bool,
    ) -> Self {
        Self {
            symbol,
            tag: format!("<{qualified}>"),
            local: split_qname(qualified).1.into(),
            uri: String::new(),
            indentation,
            name,
            meant: None,
            rebinding: None,
            end: None,
            removal_title: String::new(),
            is_in_entity,
        }
    }

    pub fn note_end(&mut self, tag: &EndTag, recent: &RecentText, context: &Context) {
        if let Some(element) = context.current().filter(|_| !context.is_recovered() && !self.is_in_entity) {
            let whole = Range { start: element.tag_range().start, end: context.position(tag.span.end) };
            let text = (whole.span().indices().len() <= LONGEST_SHOWN).then(|| recent.get(whole.span(), context));
            self.set_end(whole, tag.name_span.map(|name| context.range(name)), text.flatten().as_deref());
        }
    }

    /// Notes the range of the whole element, that of the name in its end tag, and its text if that is at hand.
    pub fn set_end(&mut self, whole: Range, end_name: Option<Range>, text: Option<&str>) {
        self.end = Some((whole.end, end_name));
        let lines = whole.end.line - whole.start.line + 1;
        self.removal_title = match text.filter(|text| text.len() <= LONGEST_SHOWN && lines == 1) {
            Some(text) => format!("remove {}", quote(text)),
            None if end_name.is_none() => format!("remove {} and its attributes", self.tag),
            None if lines == 1 => format!("remove {} and all that it holds", self.tag),
            None => format!("remove {} and all that it holds ({lines} lines)", self.tag),
        };
    }

    pub fn removal(&self) -> Option<Fix> {
        Some(Fix::replace(&*self.removal_title, Range { start: self.indentation.1, end: self.end?.0 }, ""))
    }

    pub fn renaming(&self, meant: NameId, say: Wording) -> Option<Fix> {
        let names = &say.components.names;
        // Its prefix may be one that it declares itself.
        let name = &*if names.namespace(meant) == self.symbol.namespace {
            format!("{}{}", &self.tag[1..self.tag.len() - 1 - self.local.len()], names.local(meant))
        } else {
            say.spelling(meant)?
        };
        let edits = [Some(self.name), self.end?.1].into_iter().flatten().map(|range| Edit { range, text: name.into() });
        Some(Fix { title: format!("rename it to <{name}>"), edits: edits.collect() })
    }

    pub fn rebinding(&self) -> Option<Fix> {
        Some(Fix {
            title: "set its namespace".into(),
            edits: vec![self.rebinding.clone().filter(|_| !self.is_in_entity)?],
        })
    }

    /// Adds elements before it, each indented as it is.
    pub fn insertion(&self, title: String, elements: &[String]) -> Option<Fix> {
        let (indentation, start) = &self.indentation;
        let text: String = elements.iter().flat_map(|element| [indentation.as_str(), element]).collect();
        (!self.is_in_entity).then(|| Fix::replace(title, Range::at(*start), text))
    }
}

fn rebinding(wanted: &str, tag: &StartTag, context: &Context) -> Option<Edit> {
    let (prefix, mut escaped) = (tag.name.prefix(), String::new());
    escape_attribute(&mut escaped, wanted);
    if !prefix.is_empty() && wanted.is_empty() {
        return None;
    }
    if let Some(own) = context.declarations().find(|binding| binding.prefix == prefix) {
        return Some(Edit { range: context.range(own.value_span), text: escaped });
    }
    let text = format!(" xmlns{}{prefix}=\"{escaped}\"", if prefix.is_empty() { "" } else { ":" });
    context.prefix_for(wanted).is_none().then(|| Edit { range: context.range(Span::at(tag.name.span.end)), text })
}
