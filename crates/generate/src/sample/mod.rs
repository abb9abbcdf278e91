//! Makes a document that is valid against a schema.
//!
//! `build` drafts one from the components, `keys` makes its identifiers and references agree, and the validator has
//! the last word. Optional parts that it objects to, say for an assertion, are dropped; if that is not enough, the
//! next draft is tried. Nothing is returned that has not been validated.

mod build;
mod cost;
mod draft;
mod keys;
mod values;
mod write;

use serde::{Deserialize, Serialize};
use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Diagnostic, Diagnostics, LIMIT_EXCEEDED, limits};
use xmlproof_xsd::Schema;
use xmlproof_xsd::components::{Components, ElementId, Origin};

use crate::codes::NO_SAMPLE;
use build::{Builder, Obstacle, Plan};
use draft::Draft;

/// Optional content is shown down to the greatest depth that keeps a sample within so many elements.
const READABLE_ELEMENTS: usize = 200;
/// The deepest level at which optional content is shown.
const DEEPEST_FILL: usize = 12;
/// Drafts with random choices that are tried when the plain ones fail.
const RANDOM_DRAFTS: u64 = 200;
/// Rounds of dropping optional parts from one draft.
const PRUNINGS: usize = 16;
/// Once failed drafts have had so many nodes in all, no more are tried.
const WASTED_NODES: usize = 5 * limits::SAMPLE_NODES;

/// What kind of sample to make.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SampleOptions {
    /// The root element, as `name` or `{namespace}name`. By default the largest one that no other element uses.
    pub root: Option<String>,
    /// Whether to leave out what is optional, unless validity needs it.
    pub minimal: bool,
}

/// A valid document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sample {
    /// Its text.
    pub xml: String,
    /// The local name of its root element.
    pub root: String,
    /// The other elements that look like roots, if none was asked for.
    pub other_roots: Vec<String>,
}

/// A valid document for `schema`, always the same one for the same options. An error says what stood in the way.
pub fn sample(schema: &Schema, options: &SampleOptions) -> Result<Sample, Diagnostics> {
    let components = schema.components();
    let roots = match &options.root {
        Some(name) => vec![named_root(components, name)?],
        None => components.likely_roots(),
    };
    let Some(&root) = roots.first() else {
        let message = "the schema has no global element that can be a root".to_owned();
        return Err(failure(components, Origin::default(), message).into());
    };
    let name = |&element: &ElementId| components.names.local(components[element].name).to_owned();
    let xml = search(schema, root, options.minimal)?;
    Ok(Sample { xml, root: name(&root), other_roots: roots[1..].iter().map(name).collect() })
}

/// Tries the fullest readable draft, then emptier ones, then random ones.
fn search(schema: &Schema, root: ElementId, minimal: bool) -> Result<String, Box<Diagnostic>> {
    let components = schema.components();
    let mut builder = Builder::new(components);
    let mut is_readable = |fill: &usize| {
        builder.draft(root, Plan::plain(*fill)).is_ok_and(|draft| draft.element_count() <= READABLE_ELEMENTS)
    };
    let fullest = (1..=DEEPEST_FILL).take_while(|fill| is_readable(fill)).last().unwrap_or(0);
    let mut fills: Vec<usize> = (0..=fullest).collect();
    if !minimal {
        fills.reverse();
    }
    let plans = fills.into_iter().map(Plan::plain).chain((1..=RANDOM_DRAFTS).map(Plan::random));
    let mut plainest_failure = None;
    for plan in plans {
        let problem = match builder.draft(root, plan) {
            Ok(draft) => match settle(schema, &mut builder, draft) {
                Ok(xml) => return Ok(xml),
                Err(error) => still_invalid(components, root, *error),
            },
            Err(obstacle) => obstructed(components, obstacle),
        };
        if plan == Plan::plain(0) {
            plainest_failure = Some(problem);
        }
        if plainest_failure.is_some() && builder.nodes_made() > WASTED_NODES {
            break;
        }
    }
    Err(plainest_failure.expect("the plan without optional content is always tried").into())
}

/// The text of the draft once it is valid, or the error that dropping optional parts does not mend.
fn settle<'a>(schema: &Schema, builder: &mut Builder<'a>, mut draft: Draft<'a>) -> Result<String, Box<Diagnostic>> {
    let mut prunings = 0..PRUNINGS;
    loop {
        keys::reconcile(schema.components(), &mut draft, &mut builder.values);
        let written = write::document(schema.components(), &draft);
        let mut errors = schema.validate("sample.xml", written.text.as_str()).kept;
        errors.retain(Diagnostic::is_error);
        let Some(first) = errors.first() else { return Ok(written.text) };
        let culprits = errors.iter().map(|error| written.node_at(error.location.range.start.offset));
        let dropped = culprits.filter(|&node| draft.drop_option_around(node)).count();
        if dropped == 0 || prunings.next().is_none() {
            return Err(first.clone().into());
        }
    }
}

fn named_root(components: &Components, wanted: &str) -> Result<ElementId, Box<Diagnostic>> {
    let head = components.root_named(wanted, NO_SAMPLE, &components.sources.location(Origin::default()))?;
    components.stand_ins(head).next().ok_or_else(|| {
        let message = format!("<{}> is abstract, and has no substitute", components.names.local(components[head].name));
        failure(components, components[head].origin, message).into()
    })
}

fn failure(components: &Components, origin: Origin, message: String) -> Diagnostic {
    Diagnostic::error(NO_SAMPLE, message, components.sources.location(origin))
}

fn obstructed(components: &Components, obstacle: Obstacle) -> Diagnostic {
    let (origin, code, message) = match obstacle {
        Obstacle::NoValue(name, origin) => {
            (origin, NO_SAMPLE, format!("no valid value was found for {}", quote(components.names.local(name))))
        }
        Obstacle::Unfillable(origin) => {
            let causes = "it requires itself, an empty choice, or something abstract that has no substitute";
            (origin, NO_SAMPLE, format!("no document can satisfy this part of the schema: {causes}"))
        }
        Obstacle::TooLarge(origin) => {
            let limit = limits::SAMPLE_NODES;
            (origin, LIMIT_EXCEEDED, format!("a sample would be past the limit of {limit} elements and attributes"))
        }
        Obstacle::TooDeep(origin) => {
            let limit = limits::SCHEMA_NESTING;
            (origin, LIMIT_EXCEEDED, format!("a sample would be past the limit of {limit} nested elements and groups"))
        }
    };
    Diagnostic::error(code, message, components.sources.location(origin))
}

/// Reports the error that remained at the schema's rule, since the draft is never shown.
fn still_invalid(components: &Components, root: ElementId, error: Diagnostic) -> Diagnostic {
    let message = format!("no valid sample was found; in the simplest attempt, {}", error.message);
    let mut failure = failure(components, components[root].origin, message);
    failure.location = error.schema_location.unwrap_or(failure.location);
    Diagnostic { path: error.path, ..failure }
}
