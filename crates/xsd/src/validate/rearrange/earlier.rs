//! Finds the children that came before the first refused one. Nothing is noted of valid children, so their text is read again.

use xmlproof_diagnostics::{Diagnostic, Locator, Position, Span};
use xmlproof_xml::{Context, EndTag, Handler, StartTag, Text, read, split_qname};

use super::log::{Child, ChildLog, MOST_CHILDREN, child_symbol};
use crate::components::NamespaceId;
use crate::content::Cursor;
use crate::validate::recovery::Guesser;

struct Rereader<'a> {
    guesser: Guesser<'a>,
    excused: Option<NamespaceId>,
    /// At the parent's end, where its prefixes still hold.
    outer: &'a Context<'a>,
    origin: Position,
    locator: Locator<'a>,
    children: Vec<Child>,
}

impl Rereader<'_> {
    fn range(&self, span: Span) -> xmlproof_diagnostics::Range {
        self.locator.range(Span::new(self.origin.offset + span.start, self.origin.offset + span.end))
    }
}

impl Handler for Rereader<'_> {
    fn start(&mut self, tag: &StartTag, context: &Context) {
        if context.depth() != 2 || self.children.len() > MOST_CHILDREN {
            return;
        }
        let (names, (prefix, local)) = (&self.guesser.components.names, split_qname(tag.name.qualified));
        let own = context.declarations().find(|binding| binding.prefix == prefix).map(|binding| binding.uri);
        let uri = own.or_else(|| Some(self.outer.resolve_prefix(prefix)?.0));
        let symbol = names.symbol(uri.map_or(NamespaceId::UNKNOWN, |uri| names.find_namespace(uri)), local);
        let start_tag = self.range(tag.span);
        self.children.push(Child {
            symbol: child_symbol(symbol, local, self.guesser, self.excused),
            name: tag.name.qualified.into(),
            count: 1,
            start_tag,
            end_tag: start_tag,
            is_editable: false,
            refusal: None,
        });
    }

    fn end(&mut self, tag: &EndTag, context: &Context) {
        if context.depth() == 2 && self.children.len() <= MOST_CHILDREN {
            let end_tag = self.range(tag.span);
            if let Some(child) = self.children.last_mut() {
                (child.end_tag, child.is_editable) = (end_tag, end_tag.start != end_tag.end);
            }
        }
    }

    fn text(&mut self, _: &Text, _: &Context) {}

    // The text is a fragment, without the declarations of its prefixes and entities.
    fn error(&mut self, _: Diagnostic) {}

    fn has_room(&self) -> bool {
        false
    }
}

impl ChildLog {
    /// Puts the earlier children first, given the parent's `text`, which starts at `origin`. Tells whether it found them all.
    pub(super) fn add_earlier(
        &mut self,
        text: &str,
        origin: Position,
        guesser: Guesser,
        excused: Option<NamespaceId>,
        outer: &Context,
    ) -> bool {
        let length = self.children.first().and_then(|first| first.start_tag.start.offset.checked_sub(origin.offset));
        let Some(earlier) = length.and_then(|length| text.get(..length as usize)) else { return false };
        let locator = Locator::window(text.as_bytes(), origin);
        let mut rereader = Rereader { guesser, excused, outer, origin, locator, children: Vec::new() };
        read("", earlier, &mut rereader as &mut dyn Handler);
        // An entity may have hidden some of them.
        let mut cursor = Cursor::default();
        let is_accepted = |child: &Child| guesser.model.step(guesser.components, &mut cursor, child.symbol).is_some();
        let is_whole = rereader.children.len() <= MOST_CHILDREN
            && rereader.children.iter().all(is_accepted)
            && cursor == self.before;
        if is_whole {
            self.children.splice(..0, rereader.children);
            self.before = Cursor::default();
        }
        is_whole
    }
}
