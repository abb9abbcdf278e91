//! A value that stands directly in an element which must hold it in a child, as in `<Dt>2027-01-31</Dt>` for `<Dt><Dt>…`.

use xmlproof_diagnostics::{Edit, Fix, Range};
use xmlproof_xml::Text;

use crate::components::ElementId;
use crate::validate::report::Wording;
use crate::validate::run::Run;

/// So many children that could hold the value are offered.
const MOST_CHOICES: usize = 3;

impl Run<'_> {
    /// The children that could hold `text` and so complete the current element, if the text is all that it has.
    pub(in crate::validate) fn holders_of(&self, text: &Text) -> Vec<ElementId> {
        let is_alone = text.is_last && self.frames.last().is_some_and(|frame| !frame.is_nil && !frame.has_refused);
        let start =
            self.cursors.last().filter(|cursor| is_alone && cursor.last().is_none() && self.diagnostics.has_room());
        let Some((cursor, guesser)) = start.zip(self.guesser()) else { return Vec::new() };
        let can_hold = |&element: &ElementId| {
            let datatype = self.components.datatype(self.components[element].type_id);
            datatype.is_some_and(|datatype| datatype.check(text.value.trim_ascii(), &()).is_ok())
                && guesser
                    .after(cursor, guesser.symbol(element))
                    .is_some_and(|(after, _)| guesser.model.can_end(&after))
        };
        guesser.expected(cursor).map(|(_, element)| element).filter(can_hold).take(MOST_CHOICES).collect()
    }
}

impl Wording<'_> {
    /// Puts the text at `range` in a `holder`.
    pub(in crate::validate) fn text_wrapping(self, range: Range, holder: ElementId) -> Option<Fix> {
        let (start_tag, end_tag, title) = self.wrapper_tags(holder, "it")?;
        let edits =
            [(range.start, start_tag), (range.end, end_tag)].map(|(at, text)| Edit { range: Range::at(at), text });
        Some(Fix { title, edits: edits.into() })
    }
}
