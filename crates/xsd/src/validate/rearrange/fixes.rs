//! The edits that move, wrap and unwrap children.

use std::ops;

use xmlproof_datatypes::Datatype;
use xmlproof_diagnostics::{Edit, Fix, Locator, Position, Range};
use xmlproof_xml::is_blank;

use super::log::Child;
use crate::components::ElementId;
use crate::edits;
use crate::validate::recovery::Found;
use crate::validate::report::Wording;

/// Makes fixes among the children of the element that ends.
pub(super) struct Editor<'a> {
    pub say: Wording<'a>,
    pub children: &'a [Child],
    /// The parent's.
    pub start_tag: Range,
    /// The parent's text up to its end tag, unless that is very long.
    pub text: Option<&'a str>,
    /// Whether `children` starts with the parent's first.
    pub is_whole: bool,
}

impl<'a> Editor<'a> {
    fn source(&self, start: Position, end: Position) -> Option<&'a str> {
        let index =
            |position: Position| usize::try_from(position.offset.checked_sub(self.start_tag.start.offset)?).ok();
        self.text?.get(index(start)?..index(end)?)
    }

    /// The white space before `position`, as far back as the end of the line before, and where that starts.
    fn indentation(&self, position: Position) -> (&'a str, Position) {
        let earlier = self.children.partition_point(|child| child.end_tag.end <= position);
        let known = earlier.checked_sub(1).map_or(self.start_tag.start, |last| self.children[last].end_tag.end);
        let Some(before) = self.source(known, position) else { return ("", position) };
        let blank = edits::last_line_of(&before[before.trim_ascii_end().len()..]);
        let locator = Locator::window(before.as_bytes(), known);
        (blank, locator.position(position.offset - blank.len() as u64))
    }

    fn are_editable(&self, children: ops::Range<usize>) -> Option<()> {
        self.children[children].iter().all(|child| child.is_editable).then_some(())
    }

    /// Where what belongs to a child starts. Comments before it go with it, and the parent's text does not.
    fn lead(&self, child: usize) -> Position {
        let start = self.children[child].start_tag.start;
        let previous = child.checked_sub(1).map(|previous| self.children[previous].end_tag.end);
        let is_only_comments = |between: &str| {
            let mut parts = between.split("<!--");
            parts.next().is_some_and(is_blank)
                && parts.all(|part| part.split_once("-->").is_some_and(|(_, rest)| is_blank(rest)))
        };
        let previous = previous.or(self.is_whole.then_some(self.start_tag.end));
        previous
            .filter(|&end| self.source(end, start).is_some_and(is_only_comments))
            .unwrap_or_else(|| self.indentation(start).1)
    }

    fn extent(&self, children: ops::Range<usize>) -> Range {
        Range { start: self.lead(children.start), end: self.children[children.end - 1].end_tag.end }
    }

    /// Moves the children `moved` to just before the child `target`, or if that is a later one, to just after it.
    pub fn moving(&self, title: String, moved: ops::Range<usize>, target: usize) -> Option<Fix> {
        self.are_editable(moved.start.min(target)..moved.end.max(target + 1))?;
        let range = self.extent(moved.clone());
        let removal = Edit { range, text: String::new() };
        let insertion = |at| Some(Edit { range: Range::at(at), text: self.source(range.start, range.end)?.into() });
        let edits = if target < moved.start {
            vec![insertion(self.lead(target))?, removal]
        } else {
            vec![removal, insertion(self.children[target].end_tag.end)?]
        };
        Some(Fix { title, edits })
    }

    /// Puts the children from `start` on in this order.
    pub fn sorting(&self, title: String, start: usize, order: &[usize]) -> Option<Fix> {
        self.are_editable(start..start + order.len())?;
        let edit = |(place, &child): (usize, &usize)| {
            let Range { start, end } = self.extent(child..child + 1);
            Some(Edit { range: self.extent(place..place + 1), text: self.source(start, end)?.into() })
        };
        let edits = (start..).zip(order).filter(|(place, child)| place != *child).map(edit);
        Some(Fix { title, edits: edits.collect::<Option<_>>()? })
    }

    pub fn unwrapping(&self, child: usize) -> Option<Fix> {
        let child = Some(&self.children[child]).filter(|child| child.is_editable)?;
        let refusal = child.refusal.as_ref()?;
        let is_inherited = |(prefix, uri): &(String, String)| {
            self.say.context.resolve_prefix(prefix).is_some_and(|(outer, _)| outer == uri)
        };
        refusal.declarations.iter().all(is_inherited).then_some(())?;
        let removal = |tag: Range| {
            let (blank, start) = self.indentation(tag.start);
            Edit {
                range: Range { start: if blank.contains('\n') { start } else { tag.start }, ..tag },
                text: String::new(),
            }
        };
        let loss = if refusal.has_attributes { ", with their attributes," } else { "" };
        let title = format!("remove the tags of {}{loss} and keep what it holds", child.tag());
        Some(Fix { title, edits: vec![removal(child.start_tag), removal(child.end_tag)] })
    }

    /// Unwraps the only child of an element that must hold a value, if the child holds that value.
    pub fn unwrapping_of_value(&self, datatype: &Datatype) -> Option<Fix> {
        let [child] = self.children else { return None };
        let value = self.source(child.start_tag.end, child.end_tag.start).filter(|value| !value.contains('<'))?;
        let after = self.text?.get((child.end_tag.end.offset - self.start_tag.start.offset) as usize..)?;
        let is_alone = is_blank(self.source(self.start_tag.end, child.start_tag.start)?) && is_blank(after);
        let mut fix = self.unwrapping(0).filter(|_| is_alone && datatype.check(value, &()).is_ok())?;
        let end = Locator::window(after.as_bytes(), child.end_tag.end).position(u64::MAX);
        (fix.edits[0].range.start, fix.edits[1].range) = (self.start_tag.end, Range { end, ..child.end_tag });
        Some(fix)
    }

    pub fn wrapping(&self, children: ops::Range<usize>, wrapper: ElementId) -> Option<Fix> {
        self.are_editable(children.clone())?;
        let (first, last) = (&self.children[children.start], &self.children[children.end - 1]);
        let subject = if children.len() == 1 && first.count == 1 { "it" } else { "them" };
        let (start_tag, end_tag, title) = self.say.wrapper_tags(wrapper, subject)?;
        let indentation =
            Some(self.indentation(first.start_tag.start).0).filter(|blank| blank.contains('\n')).unwrap_or("");
        let edits = vec![
            Edit { range: Range::at(first.start_tag.start), text: format!("{start_tag}{indentation}") },
            Edit { range: Range::at(last.end_tag.end), text: format!("{indentation}{end_tag}") },
        ];
        Some(Fix { title, edits })
    }

    /// A child as `recovery` would have noted it.
    pub fn found(&self, child: usize) -> Found {
        let child = &self.children[child];
        let (blank, start) = self.indentation(child.start_tag.start);
        let whole = Range { start: child.start_tag.start, end: child.end_tag.end };
        let mut found =
            Found::placed(child.symbol, &child.name, child.name_range(), (blank.into(), start), !child.is_editable);
        if child.is_editable && child.count == 1 {
            found.set_end(whole, child.end_name_range(), self.source(whole.start, whole.end));
        }
        found
    }
}
