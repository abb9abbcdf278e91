//! Checks the payloads in an envelope that the schema does not declare, each as if it were a document.
//!
//! The envelope's own elements get no frame. What one of them is shows only at its end: with a payload in it, it was a
//! wrapper; without, it may have been a payload that the schema does not know.

mod known;
mod rank;
mod wording;

use std::sync::Arc;

use hashbrown::HashMap;
use xmlproof_diagnostics::{Diagnostic, limits};
use xmlproof_xml::{Context, EndTag, StartTag};

use known::Role;
pub use known::is_known_envelope;
use rank::PayloadRank;

use super::recovery::Found;
use super::report::Wording;
use super::run::Run;
use super::unchecked::Reason;
use crate::components::{Content, ElementId, NamespaceId, Symbol};

/// How many names the search for what was meant remembers, and how many payload names a message can list.
const MOST_NAMES: usize = 256;

/// How many payloads have been checked.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Payloads {
    all: u64,
    /// Those that cannot be parts of some unknown document.
    certain: u64,
}

/// An open element of the envelope.
struct Wrapper {
    role: Role,
    uri: Arc<str>,
    payloads_before: Payloads,
    /// How many of the held errors, and how many in all, came before it.
    errors_before: (usize, u64),
    /// Present if its name or place suggests that it was meant as a payload.
    found: Option<Box<Found>>,
    /// How many children are global elements that are only ever parts of a document.
    parts: u64,
    has_children: bool,
    /// Whether its namespace is not its parent's.
    is_foreign: bool,
}

#[derive(Default)]
pub(super) struct Envelope {
    /// Whether any undeclared root is taken for a wrapper.
    takes_any_root: bool,
    open: Vec<Wrapper>,
    payloads: Payloads,
    /// The first few different payloads, as written.
    payload_tags: Vec<String>,
    has_fault: bool,
    has_refused_payload: bool,
    /// Errors about unknown payloads. They are held, since an outer element may turn out to be the unknown one.
    errors: Vec<Diagnostic>,
    error_count: u64,
    payload_ranks: Vec<PayloadRank>,
    meant: HashMap<(NamespaceId, String), Option<ElementId>>,
}

impl Envelope {
    pub fn new(takes_any_root: bool) -> Self {
        Self { takes_any_root, ..Self::default() }
    }

    pub fn clear(&mut self) {
        self.open.clear();
        self.payload_tags.clear();
        self.errors.clear();
        (self.payloads, self.has_fault, self.has_refused_payload, self.error_count) = Default::default();
    }

    fn count_payload(&mut self, is_certain: bool, tag: &StartTag) {
        self.payloads.all += 1;
        self.payloads.certain += u64::from(is_certain);
        let is_listed = |listed: &String| listed[1..listed.len() - 1] == *tag.name.qualified;
        if self.payload_tags.len() < MOST_NAMES && !self.payload_tags.iter().any(is_listed) {
            self.payload_tags.push(format!("<{}>", tag.name.qualified));
        }
    }
}

/// What is done with an element that no declared element holds.
pub(super) enum Treatment {
    /// It is validated as a root.
    Validate,
    /// It belongs to the envelope, and has been opened as such.
    Enter,
    Skip,
}

impl Run<'_> {
    #[inline]
    pub(super) fn treat_outermost(&mut self, tag: &StartTag, context: &Context) -> Treatment {
        let symbol = self.components.names.symbol(NamespaceId(tag.name.namespace_id), tag.name.local);
        let declaration = symbol.name.and_then(|name| self.components.global_element(name));
        if declaration.is_some() && self.envelope.open.is_empty() {
            return Treatment::Validate;
        }
        self.treat_in_envelope(symbol, declaration, tag, context)
    }

    #[cold]
    fn treat_in_envelope(
        &mut self,
        symbol: Symbol,
        declaration: Option<ElementId>,
        tag: &StartTag,
        context: &Context,
    ) -> Treatment {
        let (uri, takes_any) = (context.namespace_of(&tag.name), self.envelope.takes_any_root);
        let has_type = self.names_a_known_type(tag, context);
        let Some(parent) = self.envelope.open.last_mut() else {
            let role = Role::of_envelope(uri, tag.name.local).or(takes_any.then_some(Role::Wrapper));
            return role
                .filter(|_| !has_type)
                .map_or(Treatment::Validate, |role| self.enter(role, symbol, tag, context));
        };
        parent.has_children = true;
        let place = if parent.role == Role::SoapEnvelope && takes_any { Role::Wrapper } else { parent.role };
        match (parent.role.of_child(uri, tag.name.local), declaration) {
            (Some(Role::Bookkeeping), None) => return Treatment::Skip,
            (Some(Role::Bookkeeping), Some(_)) => return Treatment::Validate,
            (Some(role), _) => return self.enter(role, symbol, tag, context),
            (None, Some(element)) if place == Role::Wrapper => return self.treat_global(element, symbol, tag, context),
            (None, _) => {}
        }
        let is_payload_place = place.needs_declared_children() || place == Role::FaultDetail;
        if declaration.is_some() || (has_type && place != Role::Wrapper) {
            if is_payload_place {
                self.envelope.count_payload(true, tag);
            }
            Treatment::Validate
        } else if place == Role::Wrapper || (takes_any && place.needs_declared_children()) {
            self.enter(Role::Wrapper, symbol, tag, context)
        } else if !place.needs_declared_children() {
            self.note_unchecked_element(Reason::InEnvelope, tag, context);
            Treatment::Skip
        } else if self.is_in_own_namespace(symbol) || self.meant_global(symbol, tag.name.local).is_some() {
            // It is refused as a root would be.
            self.envelope.has_refused_payload = true;
            Treatment::Validate
        } else {
            self.hold_error(context, &|say| say.unknown_payload(uri, true));
            Treatment::Skip
        }
    }

    /// A global element in a wrapper that says nothing of where its payloads are.
    fn treat_global(&mut self, element: ElementId, symbol: Symbol, tag: &StartTag, context: &Context) -> Treatment {
        let rank = self.envelope.payload_ranks[element.index()];
        if rank != PayloadRank::Part {
            self.envelope.count_payload(rank == PayloadRank::Document, tag);
            return Treatment::Validate;
        }
        self.envelope.open.last_mut().into_iter().for_each(|parent| parent.parts += 1);
        // Without a namespace, a wrapper's own <id> cannot be told from the schema's.
        if symbol.namespace == NamespaceId::NONE {
            self.enter(Role::Wrapper, symbol, tag, context)
        } else {
            Treatment::Validate
        }
    }

    fn is_in_own_namespace(&self, symbol: Symbol) -> bool {
        symbol.namespace != NamespaceId::NONE && self.components.target_namespaces.contains(&symbol.namespace)
    }

    fn enter(&mut self, role: Role, symbol: Symbol, tag: &StartTag, context: &Context) -> Treatment {
        if self.envelope.payload_ranks.is_empty() {
            self.envelope.payload_ranks = rank::payload_ranks(self.components);
        }
        let (uri, parent) = (context.namespace_of(&tag.name), self.envelope.open.last());
        let shared_uri = parent.filter(|parent| *parent.uri == *uri).map(|parent| parent.uri.clone());
        let is_foreign = shared_uri.is_none();
        let meant = (role == Role::Wrapper).then(|| self.meant_payload(symbol, tag.name.local)).flatten();
        let is_suspect = meant.is_some() || (role == Role::Wrapper && is_foreign && self.is_in_own_namespace(symbol));
        let say = Wording { components: self.components, context };
        let envelope = &mut self.envelope;
        envelope.has_fault |= role == Role::SoapFault;
        envelope.open.push(Wrapper {
            role,
            uri: shared_uri.unwrap_or_else(|| uri.into()),
            payloads_before: envelope.payloads,
            errors_before: (envelope.errors.len(), envelope.error_count),
            found: is_suspect.then(|| Box::new(Found::new(symbol, meant, tag, say))),
            parts: 0,
            has_children: false,
            is_foreign,
        });
        Treatment::Enter
    }

    /// The payload that an undeclared element may have been meant as. A batch repeats few names many times.
    fn meant_payload(&mut self, symbol: Symbol, local: &str) -> Option<ElementId> {
        let key = (symbol.namespace, local.to_owned());
        if let Some(&meant) = self.envelope.meant.get(&key) {
            return meant;
        }
        let meant = self
            .meant_global(symbol, local)
            .filter(|one| self.envelope.payload_ranks[one.index()] != PayloadRank::Part);
        if self.envelope.meant.len() == MOST_NAMES {
            self.envelope.meant.clear();
        }
        self.envelope.meant.insert(key, meant);
        meant
    }

    fn hold_error(&mut self, context: &Context, word: &dyn Fn(Wording) -> Diagnostic) {
        self.envelope.error_count += 1;
        if self.envelope.errors.len() < limits::DIAGNOSTICS_KEPT {
            self.envelope.errors.push(word(Wording { components: self.components, context }).with_path(context.path()));
        }
    }

    #[cold]
    pub(super) fn end_wrapper(&mut self, tag: &EndTag, context: &Context) {
        let Some(mut wrapper) = self.envelope.open.pop() else { return };
        let components = self.components;
        // A header's <orderId> is no misspelt <order>: it lacks the children.
        let is_shaped_like = |meant: ElementId| match components.content(components[meant].type_id) {
            Content::Elements(_) => wrapper.has_children,
            _ => !wrapper.has_children,
        };
        let found = wrapper.found.take().filter(|found| found.meant.is_none_or(is_shaped_like));
        let (envelope, before) = (&mut self.envelope, wrapper.payloads_before);
        if (found.is_some() || wrapper.parts > 0) && envelope.payloads.certain == before.certain {
            envelope.payloads = before;
        }
        let place = envelope.open.last().map(|parent| parent.role);
        if wrapper.role == Role::Wrapper && envelope.payloads == before && !context.is_recovered() {
            let uri = &*wrapper.uri;
            // A credit note among invoices is built from the same parts. A header may well borrow one, such as a signature.
            let is_other_document = wrapper.is_foreign && !uri.is_empty() && wrapper.parts > 1;
            if let Some(mut found) = found {
                envelope.errors.truncate(wrapper.errors_before.0);
                envelope.error_count = wrapper.errors_before.1;
                found.note_end(tag, &self.recent, context);
                self.hold_error(context, &|say| say.undeclared(&found, true));
            } else if envelope.error_count > wrapper.errors_before.1 {
                // What it holds has been found wanting.
            } else if place.is_some_and(|place| place.needs_declared_children() || is_other_document) {
                self.hold_error(context, &|say| say.unknown_payload(uri, false));
            } else if place.is_some() && wrapper.is_foreign && !uri.is_empty() {
                self.note_unchecked_wrapper(uri, context);
            }
        }
        if place.is_none() {
            self.end_envelope(wrapper.role, context);
        }
    }

    /// Says what became of the whole envelope.
    fn end_envelope(&mut self, role: Role, context: &Context) {
        let (envelope, say) = (&mut self.envelope, Wording { components: self.components, context });
        if envelope.payloads.all > 0 {
            let warning = say.unchecked_envelope(envelope).with_path(context.path());
            self.diagnostics.kept.push(warning);
        } else if envelope.error_count == 0 && !envelope.has_refused_payload && !context.is_recovered() {
            self.diagnostics.push(say.no_payload(role, envelope).with_path(context.path()));
        }
        let only_counted = envelope.error_count - envelope.errors.len() as u64;
        envelope.errors.drain(..).for_each(|error| self.diagnostics.push(error));
        self.diagnostics.error_count += only_counted;
        envelope.clear();
    }
}
