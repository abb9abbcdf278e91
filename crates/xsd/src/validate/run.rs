//! The state of one document's validation, and the reader's events that drive it.

use xmlproof_diagnostics::{Diagnostic, Diagnostics};
use xmlproof_xml::codes::MISMATCHED_END_TAG;
use xmlproof_xml::{Ahead, Context, EndTag, Handler, Rest, StartTag, Text, Unread};

use super::ValidateOptions;
use super::assertions::Assertions;
use super::attributes::SeenAttribute;
use super::envelope::Envelope;
use super::identity::Identity;
use super::plan::{Plan, TextRule};
use super::rearrange::{self, ChildLog};
use super::recent::RecentText;
use super::recovery::{PastGuesses, Recovery, Suspect};
use super::stack::Stack;
use super::templates::Replay;
use super::unchecked::Unchecked;
use super::value::ValueBuffer;
use crate::Schema;
use crate::components::{Components, Element, NamespaceId, Symbol, TypeId};
use crate::content::Cursor;
use crate::scope::Evaluator;

/// An open element that is being validated.
#[derive(Clone, Copy)]
pub(super) struct Frame<'s> {
    pub plan: &'s Plan,
    /// Absent under a lax wildcard, or where `xsi:type` alone gives the type.
    pub element: Option<&'s Element>,
    pub symbol: Symbol,
    /// Tells it from every other element of the document.
    pub serial: u64,
    pub text: TextRule,
    pub is_nil: bool,
    /// Whether its `xsi:nil` was a mistake, or its text belongs in a child. Lacking content is then the same mistake.
    pub may_be_empty: bool,
    /// Whether a child without an end tag swallowed others.
    pub has_lost_children: bool,
    /// Whether checking the text is all there is to do with its value.
    pub has_plain_value: bool,
    /// Whether a child was a mistake whose explanation is still open. Its cursor is then in the [`Recovery`].
    pub is_recovering: bool,
    /// Whether any child was refused, so that its end needs care.
    pub has_refused: bool,
    /// Whether keys or IDs may have something to do when it ends.
    pub is_keyed: bool,
    /// A namespace that was reported as wrong here or above, and is no news in the children.
    pub excused: Option<NamespaceId>,
}

impl Frame<'_> {
    /// Whether a child is simply a step in its model.
    #[inline]
    pub fn takes_children(&self) -> bool {
        !self.is_recovering && !self.is_nil && self.text != TextRule::Value
    }

    /// Whether a lax wildcard admitted it, and nothing says what it must be.
    pub fn is_unchecked(&self) -> bool {
        self.element.is_none() && self.plan.type_id == TypeId::ANY
    }
}

pub(super) struct Run<'s> {
    pub schema: &'s Schema,
    pub components: &'s Components,
    pub diagnostics: Diagnostics,
    pub max_errors: usize,
    pub syntax_errors: u64,
    pub frames: Vec<Frame<'s>>,
    /// One for each frame.
    pub cursors: Stack<Cursor>,
    /// How deep the reader is in an element that is not validated.
    pub skipped: usize,
    pub frames_opened: u64,
    /// How many errors there were before the attributes of the current tag were checked.
    pub errors_before_tag: u64,
    pub value: ValueBuffer,
    /// The current tag's attributes, for keys and assertions.
    pub attributes: Vec<SeenAttribute<'s>>,
    pub recoveries: Vec<Recovery>,
    pub past_guesses: PastGuesses,
    pub suspects: Vec<Suspect>,
    pub child_logs: Vec<ChildLog>,
    /// The explanations that are still open learn from the end tags down to this depth.
    pub watched_depth: usize,
    /// What remains for second looks at children.
    pub effort_left: u64,
    pub recent: RecentText,
    pub replay: Replay<'s>,
    pub envelope: Envelope,
    pub unchecked: Unchecked,
    pub identity: Identity<'s>,
    pub assertions: Assertions,
    pub evaluator: Evaluator,
    pub scratch: Vec<u8>,
}

impl<'s> Run<'s> {
    pub fn new(schema: &'s Schema, &ValidateOptions { max_errors, payload }: &ValidateOptions) -> Self {
        Self {
            schema,
            components: schema.components(),
            diagnostics: Diagnostics::keeping(max_errors),
            max_errors,
            syntax_errors: 0,
            frames: Vec::new(),
            cursors: Stack::default(),
            skipped: 0,
            frames_opened: 0,
            errors_before_tag: 0,
            value: ValueBuffer::default(),
            attributes: Vec::new(),
            recoveries: Vec::new(),
            past_guesses: PastGuesses::default(),
            suspects: Vec::new(),
            child_logs: Vec::new(),
            watched_depth: 0,
            effort_left: rearrange::MOST_EFFORT,
            recent: RecentText::default(),
            replay: Replay::new(schema),
            envelope: Envelope::new(payload),
            unchecked: Unchecked::default(),
            identity: Identity::default(),
            assertions: Assertions::default(),
            evaluator: Evaluator::default(),
            scratch: Vec::new(),
        }
    }

    /// Gives the diagnostics, and is then ready for another document.
    pub fn finish(&mut self) -> Diagnostics {
        self.frames.clear();
        self.cursors.truncate(0);
        self.value.clear();
        self.recoveries.clear();
        self.suspects.clear();
        self.child_logs.clear();
        self.recent.clear();
        self.replay.clear();
        (self.watched_depth, self.effort_left) = (0, rearrange::MOST_EFFORT);
        self.envelope.clear();
        self.identity.clear();
        self.assertions.clear();
        (self.skipped, self.past_guesses.effort, self.evaluator) = (0, 0, Evaluator::default());
        let mut diagnostics = std::mem::replace(&mut self.diagnostics, Diagnostics::keeping(self.max_errors));
        self.unchecked.finish(&mut diagnostics);
        diagnostics.sort();
        diagnostics
    }
}

impl Handler for Run<'_> {
    fn namespace_id(&mut self, uri: &str) -> u32 {
        self.components.names.find_namespace(uri).0
    }

    #[inline(always)]
    fn start(&mut self, tag: &StartTag, context: &Context) {
        self.start_element(tag, None, context);
    }

    #[inline(always)]
    fn start_or_take<'a>(&mut self, tag: &StartTag, ahead: Ahead<'a>, context: &Context) -> Option<Rest<'a>> {
        self.start_element(tag, Some(ahead), context)
    }

    #[inline(always)]
    fn wants_unread(&mut self) -> bool {
        self.replay.is_due()
    }

    #[inline(always)]
    fn take_children<'a>(&mut self, unread: Unread<'a>, context: &Context) -> Unread<'a> {
        self.replay_children(unread, context)
    }

    #[inline(always)]
    fn end(&mut self, tag: &EndTag, context: &Context) {
        if self.skipped > 0 {
            self.skipped -= 1;
            self.assertions.end_untyped();
        } else {
            self.end_element(tag, context);
        }
        if context.depth() <= self.watched_depth {
            self.learn_from_end(tag, context);
        }
    }

    #[inline(always)]
    fn text(&mut self, text: &Text, context: &Context) {
        let rule = self.frames.last().filter(|_| self.skipped == 0).map_or(TextRule::Free, |frame| frame.text);
        match rule {
            TextRule::Blank if text.is_blank => return,
            TextRule::Free => {}
            TextRule::Value => self.read_value(text, context),
            TextRule::Blank | TextRule::Forbidden | TextRule::Overdue => self.refuse_text(text, context),
        }
        self.assertions.text(text.value);
    }

    fn is_meant_for_current(&self, end_name: &str, context: &Context) -> bool {
        self.is_meant_name(end_name, context)
    }

    fn error(&mut self, mut diagnostic: Diagnostic) {
        // A start tag that the schema declares is not the one to rename.
        if diagnostic.is(MISMATCHED_END_TAG)
            && self.skipped == 0
            && self.frames.last().is_some_and(|frame| frame.element.is_some())
        {
            diagnostic.fixes.truncate(1);
        }
        self.syntax_errors += u64::from(diagnostic.is_error());
        self.diagnostics.push(diagnostic);
    }

    fn has_room(&self) -> bool {
        self.diagnostics.has_room()
    }

    fn release(&mut self, context: &Context) {
        if context.depth() > 0 {
            self.identity.release(context);
            self.recent.release(context);
        }
    }
}
