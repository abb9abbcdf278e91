//! The children of an element, noted from the first that was refused.

use xmlproof_diagnostics::{Position, Range};
use xmlproof_xml::{Context, EndTag, StartTag, split_qname};

use crate::components::{ElementId, NamespaceId, Symbol};
use crate::content::Cursor;
use crate::validate::recovery::Guesser;
use crate::validate::run::Run;

/// Past so many children, neighbours of one name are noted as one.
const MOST_SINGLE_CHILDREN: usize = 2_000;
/// Past so many, the element gets no second look.
pub(super) const MOST_CHILDREN: usize = 20_000;

/// Errors that may be taken back.
#[derive(Clone, Default)]
pub(in crate::validate) struct Errors {
    /// Among the kept diagnostics.
    pub indices: Vec<usize>,
    pub count: u64,
    pub failed_assertions: u64,
}

impl Errors {
    pub fn add(&mut self, other: &Self) {
        self.indices.extend(&other.indices);
        self.count += other.count;
        self.failed_assertions += other.failed_assertions;
    }
}

/// How far the reporting has come.
#[derive(Clone, Copy)]
pub(in crate::validate) struct Mark {
    kept: usize,
    errors: u64,
    failed_assertions: u64,
    syntax_errors: u64,
}

/// What more is known of a child that was refused.
#[derive(Default)]
pub(super) struct Refusal {
    /// The declaration that its content was held to.
    pub meant: Option<ElementId>,
    /// The refusal itself.
    pub own: Errors,
    /// What followed from holding its content to `meant`.
    pub inner: Errors,
    /// Its children, with how often each comes in a row. Empty if they are not all known.
    pub children: Vec<(Symbol, u64)>,
    pub has_attributes: bool,
    /// The prefixes and namespaces that it declares.
    pub declarations: Vec<(String, String)>,
}

pub(super) struct Child {
    pub symbol: Symbol,
    /// As written.
    pub name: String,
    /// How many neighbours of this name it stands for.
    pub count: u64,
    pub start_tag: Range,
    /// The end tag of the last of them.
    pub end_tag: Range,
    /// Whether its tags are faultless, and in the document's own text.
    pub is_editable: bool,
    pub refusal: Option<Box<Refusal>>,
}

impl Child {
    pub fn tag(&self) -> String {
        format!("<{}>", self.name)
    }

    pub fn name_range(&self) -> Range {
        name_range(self.start_tag, 1, &self.name, self.is_editable)
    }

    /// The name in its end tag, unless it is written `<a/>`.
    pub fn end_name_range(&self) -> Option<Range> {
        (self.end_tag.end != self.start_tag.end).then(|| name_range(self.end_tag, 2, &self.name, true))
    }
}

fn name_range(tag: Range, opener: u64, name: &str, is_written: bool) -> Range {
    let after = |bytes: usize, characters: usize| Position {
        offset: tag.start.offset + opener + bytes as u64,
        column: tag.start.column + opener + characters as u64,
        ..tag.start
    };
    let range = Range { start: after(0, 0), end: after(name.len(), name.chars().count()) };
    if is_written || range.end.offset < tag.end.offset { range } else { tag }
}

pub(in crate::validate) struct ChildLog {
    /// The depth of their parent.
    pub(super) depth: usize,
    /// Where the parent's model was before the first of them.
    pub(super) before: Cursor,
    pub(super) children: Vec<Child>,
    /// The refused child that is open.
    open: Option<(Box<Refusal>, Mark)>,
}

impl ChildLog {
    /// The greatest depth whose end tags it needs to see.
    pub fn watched_depth(&self) -> usize {
        self.depth + 1 + usize::from(self.open.is_some())
    }

    /// A child that was refused for a syntax error in its tag needs none.
    pub(super) fn is_worth_a_second_look(&self) -> bool {
        self.children.iter().filter_map(|child| child.refusal.as_ref()).any(|refusal| refusal.own.count > 0)
    }

    fn push(&mut self, child: Child) {
        let is_long = self.children.len() >= MOST_SINGLE_CHILDREN;
        let Some(last) = self.children.last_mut().filter(|last| is_long && last.symbol == child.symbol) else {
            return self.children.push(child);
        };
        (last.count, last.end_tag, last.is_editable) =
            (last.count + 1, child.end_tag, last.is_editable && child.is_editable);
        if let Some(refusal) = child.refusal {
            let merged = last.refusal.get_or_insert_default();
            merged.own.add(&refusal.own);
            merged.inner.add(&refusal.inner);
        }
        last.refusal.iter_mut().for_each(|merged| merged.children.clear());
    }
}

/// The symbol of a child. If its namespace has been reported as wrong further out, that of its namesake in the model.
pub(in crate::validate) fn child_symbol(
    written: Symbol,
    local: &str,
    guesser: Guesser,
    excused: Option<NamespaceId>,
) -> Symbol {
    let is_excused = excused == Some(written.namespace) && guesser.model.declarations(written).next().is_none();
    is_excused.then(|| guesser.namesake(local)).flatten().map_or(written, |element| guesser.symbol(element))
}

impl Run<'_> {
    pub(in crate::validate) fn mark(&self) -> Mark {
        Mark {
            kept: self.diagnostics.kept.len(),
            errors: self.diagnostics.error_count,
            failed_assertions: self.assertions.failures,
            syntax_errors: self.syntax_errors,
        }
    }

    /// The errors since `mark`, unless one of them is a syntax error, which is never taken back.
    pub(in crate::validate) fn errors_since(&self, mark: Mark) -> Option<Errors> {
        (self.syntax_errors == mark.syntax_errors).then(|| Errors {
            indices: (mark.kept..self.diagnostics.kept.len()).collect(),
            count: self.diagnostics.error_count - mark.errors,
            failed_assertions: self.assertions.failures - mark.failed_assertions,
        })
    }

    /// Notes that the child which starts was refused. `reported` is from just before its error.
    pub(in crate::validate) fn log_refusal(
        &mut self,
        reported: Mark,
        before: &Cursor,
        meant: Option<ElementId>,
        tag: &StartTag,
        context: &Context,
    ) {
        let (depth, own, mark) = (context.depth() - 1, self.errors_since(reported).unwrap_or_default(), self.mark());
        if self.child_logs.last().is_none_or(|log| log.depth != depth) {
            let Some(parent) = self.frames.last_mut().filter(|_| !own.indices.is_empty() && self.effort_left > 0)
            else {
                return;
            };
            parent.has_refused = true;
            self.child_logs.push(ChildLog { depth, before: before.clone(), children: Vec::new(), open: None });
        }
        let refusal = Refusal {
            meant,
            own,
            has_attributes: !tag.attributes.is_empty(),
            declarations: context.declarations().map(|one| (one.prefix.into(), one.uri.into())).collect(),
            ..Refusal::default()
        };
        self.child_logs
            .last_mut()
            .into_iter()
            .zip([refusal])
            .for_each(|(log, refusal)| log.open = Some((refusal.into(), mark)));
    }

    /// Notes that the refused child which ends was `symbol` after all, and that its error is final.
    pub(in crate::validate) fn log_correction(&mut self, symbol: Symbol, depth: usize) {
        let log = self.child_logs.last_mut().filter(|log| log.depth + 1 == depth);
        if let Some(child) = log.and_then(|log| log.children.last_mut()).filter(|child| child.count == 1) {
            (child.symbol, child.refusal) = (symbol, None);
        }
    }

    /// Notes the element that ends, if it is a child or grandchild of one that has a log.
    pub(in crate::validate) fn log_end(&mut self, tag: &EndTag, context: &Context) {
        let depth = context.depth();
        self.child_logs.pop_if(|log| log.depth == depth || log.children.len() > MOST_CHILDREN);
        let Some(current) = context.current().filter(|_| !self.child_logs.is_empty()) else { return };
        let (prefix, local) = split_qname(current.name());
        let namespace = context.resolve_prefix(prefix).map_or(NamespaceId::UNKNOWN, |(_, id)| NamespaceId(id));
        let symbol = self.components.names.symbol(namespace, local);

        let outer = self.child_logs.iter_mut().rev().take(2).find(|log| log.depth + 2 == depth);
        if let Some((Refusal { children, .. }, _)) =
            outer.and_then(|log| log.open.as_mut()).map(|(one, mark)| (&mut **one, mark))
        {
            let has_room = children.len() <= MOST_CHILDREN;
            match children.last_mut() {
                Some((last, count)) if *last == symbol => *count += 1,
                _ => children.extend(has_room.then_some((symbol, 1))),
            }
        }
        let Some(mut log) = self.child_logs.pop_if(|log| log.depth + 1 == depth) else { return };
        let refusal = log.open.take().map(|(mut refusal, mark)| {
            let inner = self.errors_since(mark);
            if inner.is_none() || refusal.children.len() > MOST_CHILDREN {
                refusal.children.clear();
            }
            refusal.inner = inner.unwrap_or_default();
            refusal
        });
        let parent = self.frames.last().zip(self.guesser());
        log.push(Child {
            symbol: parent.map_or(symbol, |(parent, guesser)| child_symbol(symbol, local, guesser, parent.excused)),
            name: current.name().into(),
            count: 1,
            start_tag: current.tag_range(),
            end_tag: context.range(tag.span),
            is_editable: !context.is_recovered() && !context.is_in_entity(),
            refusal,
        });
        self.child_logs.push(log);
    }
}
