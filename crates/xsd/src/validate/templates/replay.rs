//! Passes over the children of the current element for as long as templates match them.

use xmlproof_diagnostics::{Span, uses_fast_paths};
use xmlproof_xml::{Context, Unread};

use super::{BindingsId, ChildContent, MAX_BINDINGS, Point, State, StateId, TagKind, Template, Templates, ValueCheck};
use crate::Schema;
use crate::content::{Cursor, Leaf};
use crate::validate::identity::Identity;
use crate::validate::plan::TextRule;
use crate::validate::run::Run;

/// What an attempt and a new template cost, counted like bytes that were read in vain.
const ATTEMPT_COST: u64 = 64;
const LEARNING_COST: u64 = 256;
/// Once the attempts have cost this much more than they saved, so many tags are read without one.
const MAX_LOSS: u64 = 256 * 1024;
const PAUSE_TAGS: u32 = 1024;
/// How much may be lost again after a pause.
const RETRY_LOSS: u64 = 1024;

/// An element that an attempt has opened.
struct Opened {
    /// The offset after its previous sibling, or after its parent's start tag.
    start: u64,
    name: Span,
    /// Its leaf in its parent's model, and the parent's state after it.
    leaf: Leaf,
    next: StateId,
}

/// One validator's use of templates.
pub(in crate::validate) struct Replay<'s> {
    schema: &'s Schema,
    templates: Templates,
    /// How many tags are still to be read without an attempt.
    pause: u32,
    /// The reader's revision of its bindings, and their number among the templates.
    bindings: Option<(u64, Option<BindingsId>)>,
    opened: Vec<Opened>,
    /// The offsets of the elements that the last attempt could not finish, innermost first. The next ones stop there,
    /// so that no text is tried more than twice.
    stops: Vec<u64>,
}

impl Drop for Replay<'_> {
    fn drop(&mut self) {
        self.schema.template_pool().give_back(std::mem::take(&mut self.templates));
    }
}

impl<'s> Replay<'s> {
    pub fn new(schema: &'s Schema) -> Self {
        let templates = schema.template_pool().take();
        Self { schema, templates, pause: 0, bindings: None, opened: Vec::new(), stops: Vec::new() }
    }

    /// Makes it ready for another document.
    pub fn clear(&mut self) {
        self.stops.clear();
        self.bindings = None;
    }

    #[inline(always)]
    pub fn is_due(&mut self) -> bool {
        self.pause = self.pause.saturating_sub(1);
        self.pause == 0 && uses_fast_paths()
    }

    fn bindings(&mut self, context: &Context) -> Option<BindingsId> {
        if self.templates.is_full() {
            (self.templates, self.bindings) = (Templates { loss: self.templates.loss, ..Templates::default() }, None);
        }
        let (count, revision) = context.binding_count_and_revision();
        self.bindings.take_if(|(known, _)| *known != revision);
        let mut find = || (count <= MAX_BINDINGS).then(|| self.templates.bindings_id(context.bindings()))?;
        self.bindings.get_or_insert_with(|| (revision, find())).1
    }

    fn account(&mut self, saved: u64, wasted: u64) {
        let loss = &mut self.templates.loss;
        *loss = (*loss + ATTEMPT_COST + wasted).saturating_sub(saved);
        if *loss > MAX_LOSS {
            (*loss, self.pause) = (MAX_LOSS - RETRY_LOSS, PAUSE_TAGS);
        }
    }
}

impl Run<'_> {
    /// Passes over as many valid children of the current element as it can, and returns the place after them.
    #[inline(never)]
    pub(in crate::validate) fn replay_children<'a>(&mut self, unread: Unread<'a>, context: &Context) -> Unread<'a> {
        let start = unread.offset();
        while self.replay.stops.pop_if(|stop| *stop < start).is_some() {}
        let stop = self.replay.stops.last().copied().unwrap_or(u64::MAX);
        let point = if stop > start { self.current_point(context) } else { None };
        let (Some(point), Some(cursor)) = (point, self.cursors.last_mut()) else {
            self.replay.account(0, 0);
            return unread;
        };
        let Replay { schema, templates, opened, stops, .. } = &mut self.replay;
        let (state, ids_before) = (templates.state_id(schema, point), self.identity.id_count());
        opened.clear();
        templates.cursors.truncate(0);
        let (place, identity) = (unread.before(stop), &mut self.identity);
        let mut attempt = Attempt { schema, identity, context, cursor, opened, state, place, done: place, ids_before };
        while let Some(unknown) = attempt.run(templates) {
            templates.loss += LEARNING_COST;
            if templates.learn(schema, attempt.state, unknown.written()).is_none() {
                break;
            }
        }
        let Attempt { place, done, ids_before, .. } = attempt;
        self.identity.forget_ids_from(ids_before);
        if !opened.is_empty() {
            stops.push(place.offset());
            stops.extend(opened[1..].iter().rev().map(|element| element.start));
        }
        self.replay.account(done.offset() - start, place.offset() - done.offset());
        done
    }

    /// Where the current element stands, if a valid child changes nothing but its cursor.
    fn current_point(&mut self, context: &Context) -> Option<Point> {
        let (frame, last) = (self.frames.last()?, self.cursors.last()?.last());
        let is_usual = self.skipped == 0
            && frame.takes_children()
            && matches!(frame.text, TextRule::Blank | TextRule::Free)
            && frame.plan.datatype.is_none()
            && !self.assertions.is_active()
            && context.depth() >= self.watched_depth;
        let has_keys = self.identity.has_keys_by_name().filter(|_| is_usual)?;
        let (type_id, depth) = (frame.plan.type_id, context.depth() as u32);
        Some(Point { type_id, last, bindings: self.replay.bindings(context)?, depth, has_keys })
    }
}

struct Attempt<'r, 's, 'a> {
    schema: &'s Schema,
    identity: &'r mut Identity<'s>,
    context: &'r Context<'r>,
    /// That of the reader's current element.
    cursor: &'r mut Cursor,
    opened: &'r mut Vec<Opened>,
    /// The state and the place after the last tag that matched.
    state: StateId,
    place: Unread<'a>,
    /// The place after the last whole child of the reader's current element, and how many IDs there were then.
    done: Unread<'a>,
    ids_before: usize,
}

impl<'a> Attempt<'_, '_, 'a> {
    /// Goes on until it must stop. If that is for lack of a template, returns where one would start.
    #[inline(never)]
    fn run(&mut self, templates: &mut Templates) -> Option<Unread<'a>> {
        let Templates { states, cursors, scratch, .. } = templates;
        let (schema, states, mut place) = (self.schema, &states[..], self.place);
        let model = |state: &State| schema.model(state.point.type_id);
        loop {
            let (state, start) = (&states[self.state as usize], place.offset());
            if state.is_mixed {
                place.skip_text()?;
            }
            let template_start = place.offset();
            let Some(template) = self.matching(&state.templates, &mut place, scratch)? else { return Some(place) };
            let (leaf, next) = match &template.kind {
                TagKind::Unusual => return None,
                TagKind::End => {
                    let &Opened { name, leaf, next, .. } = self.opened.last()?;
                    place.skip_end_name(name)?;
                    if state.is_counted {
                        model(state).can_end(cursors.last()?).then_some(())?;
                        cursors.truncate(cursors.len() - 1);
                    }
                    self.opened.pop();
                    (leaf, next)
                }
                &TagKind::Child { leaf, next, ref content } => {
                    if state.is_counted && !self.opened.is_empty() {
                        model(state).step_to(cursors.last_mut()?, leaf).then_some(())?;
                    }
                    match content {
                        ChildContent::Nothing => {}
                        ChildContent::Value(ValueCheck::Anything, end) => {
                            place.skip_text().and_then(|()| place.skip(end))?
                        }
                        ChildContent::Value(check, end) => {
                            // An empty value may stand for a default.
                            let text = place.text(scratch).filter(|text| !text.is_empty())?;
                            place.skip(end).filter(|()| self.accepts(check, text, Span::default()))?;
                        }
                        &ChildContent::Children { first, name_start, name_end } => {
                            let name =
                                Span::new(template_start + u64::from(name_start), template_start + u64::from(name_end));
                            self.opened.push(Opened { start, name, leaf, next });
                            if states[first as usize].is_counted {
                                cursors.push().reset();
                            }
                            (self.state, self.place) = (first, place);
                            continue;
                        }
                    }
                    (leaf, next)
                }
            };
            if self.opened.is_empty() {
                model(&states[next as usize]).step_to(self.cursor, leaf).then_some(())?;
                (self.done, self.ids_before) = (place, self.identity.id_count());
            }
            (self.state, self.place) = (next, place);
        }
    }

    /// The first template whose markup is at `place`, which then moves past it. It fails at a value that is not valid.
    #[inline(always)]
    fn matching<'t>(
        &mut self,
        templates: &'t [Template],
        place: &mut Unread<'a>,
        scratch: &mut String,
    ) -> Option<Option<&'t Template>> {
        for template in templates {
            let mut after = *place;
            if after.skip(&template.start).is_some()
                && (template.attributes.is_empty() || self.has_attributes(template, &mut after, scratch)?)
            {
                *place = after;
                return Some(Some(template));
            }
        }
        Some(None)
    }

    /// Whether the rest of the tag is that of `template`.
    #[inline(always)]
    fn has_attributes(&mut self, template: &Template, place: &mut Unread<'a>, scratch: &mut String) -> Option<bool> {
        let ids_before = self.identity.id_count();
        for gap in &template.attributes {
            let start = place.offset();
            let value = place.attribute_value(gap.quote, scratch)?;
            let span = Span::new(start, place.offset());
            if place.skip(&gap.after).is_none() {
                self.identity.forget_ids_from(ids_before);
                return Some(false);
            }
            self.accepts(&gap.check, value, span).then_some(())?;
        }
        Some(true)
    }

    #[inline(always)]
    fn accepts(&mut self, check: &ValueCheck, text: &str, span: Span) -> bool {
        match check {
            ValueCheck::Anything => true,
            ValueCheck::Plain(datatype) => datatype.check(text, &()).is_ok(),
            ValueCheck::QName(datatype, bindings) => datatype.check(text, &**bindings).is_ok(),
            ValueCheck::Identifiers(datatype) => self.identity.note_if_settled(datatype, text, span, self.context),
        }
    }
}
