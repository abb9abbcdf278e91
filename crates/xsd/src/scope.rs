//! What checking a value may need beyond its text: prefixes, notations and the assertions of its type.

use std::cell::{Cell, OnceCell};

use xmlproof_datatypes::{DateTime, Scope, Value};
use xmlproof_xml::Context;
use xmlproof_xpath::{DynamicError, NodeId, Tree};

use crate::components::{Components, Space, TestId, ValueConstraint};

impl Scope for ValueConstraint {
    fn namespace(&self, prefix: &str) -> Option<&str> {
        self.bindings.iter().find(|(bound, _)| **bound == *prefix).map(|(_, uri)| &**uri)
    }
}

/// Evaluates the XPath tests of one document.
#[derive(Clone, Default)]
pub(crate) struct Evaluator {
    /// `current-dateTime()` stays the same throughout a document.
    now: OnceCell<Option<DateTime>>,
    /// Why a test was given up. Such tests are slow, so none is evaluated after the first.
    gave_up: OnceCell<DynamicError>,
    is_reported: Cell<bool>,
}

impl Evaluator {
    pub fn now(&self) -> Option<DateTime> {
        let seconds = || web_time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        *self.now.get_or_init(|| DateTime::from_unix_seconds(seconds() as i64))
    }

    /// Whether the test holds. One that is given up passes here: see [`Self::unreported_limit`].
    pub fn holds(
        &self,
        components: &Components,
        test: TestId,
        element: Option<(&Tree, NodeId)>,
        value: Option<&Value>,
    ) -> Result<bool, DynamicError> {
        let (Some(expression), Some(now), None) = (&components[test].expression, self.now(), self.gave_up.get()) else {
            return Ok(true);
        };
        match expression.holds(element, value, now) {
            Err(error) if error.is_limit() => Ok(self.gave_up.set(error).is_ok()),
            outcome => outcome,
        }
    }

    /// The limit that a test ran into, the first time that it is asked for. The caller must report it.
    pub fn unreported_limit(&self) -> Option<&DynamicError> {
        self.gave_up.get().filter(|_| !self.is_reported.replace(true))
    }
}

/// Where a value is written, which decides what its prefixes mean.
#[derive(Clone, Copy)]
pub(crate) enum Written<'a> {
    InDocument(&'a Context<'a>),
    InSchema(&'a ValueConstraint),
}

pub(crate) struct ValueScope<'a> {
    pub components: &'a Components,
    pub evaluator: &'a Evaluator,
    pub written: Written<'a>,
}

impl Scope for ValueScope<'_> {
    fn namespace(&self, prefix: &str) -> Option<&str> {
        match self.written {
            Written::InDocument(context) => context.resolve_prefix(prefix).map(|(uri, _)| uri),
            Written::InSchema(value) => value.namespace(prefix),
        }
    }

    fn has_notation(&self, namespace: &str, local: &str) -> bool {
        let names = &self.components.names;
        names
            .find(names.find_namespace(namespace), local)
            .is_some_and(|name| self.components.globals.contains_key(&(Space::Notation, name)))
    }

    fn assertion_holds(&self, facet: u32, value: &Value) -> bool {
        let test = self.components.facets.get(facet as usize).and_then(|site| site.assertion);
        test.is_none_or(|test| self.evaluator.holds(self.components, test, None, Some(value)) == Ok(true))
    }
}
