//! Lists the checks of a contract, each with a key of its own.

use std::rc::Rc;

use hashbrown::HashMap;
use xmlproof_diagnostics::Span;

use super::{Planned, Probe, Tally};
use crate::model::{self, Operator, Threshold};
use crate::pattern::Matcher;
use crate::records::{FieldId, Layout};
use crate::report::{Category, Check, Outcome};
use crate::yaml::{Node, Places};

/// What planning needs besides the contract.
pub(crate) struct Context<'a> {
    pub layout: &'a Layout,
    pub places: &'a Places<'a>,
    /// The server under test, whose settings fill placeholders in SQL.
    pub server: &'a Node,
    /// `None` leaves variables in SQL as they are written.
    pub variables: Option<&'a [(String, String)]>,
}

pub(super) struct Planner<'a> {
    pub context: Context<'a>,
    pub layout: &'a Layout,
    pub checks: Vec<Planned>,
    key_uses: HashMap<String, usize>,
    matchers: HashMap<String, Result<Rc<Matcher>, String>>,
}

/// What a check is about: a schema, a property, or the items of an array.
#[derive(Clone)]
pub(super) struct Subject {
    pub field: FieldId,
    /// The physical name of the schema.
    pub model: String,
    /// As in `a[].b`. Empty for a schema.
    pub path: String,
    /// Whether it is an array as a whole, rather than each of its items.
    pub is_whole_array: bool,
    /// Whether a record can have several of it.
    pub repeats: bool,
    /// Whether it lies where records hold no values: in a map, or in an array of arrays.
    pub is_out_of_reach: bool,
}

/// The checks of the contract `tree`, whose schemas `context.layout` was made from.
pub(crate) fn plan(tree: &Node, context: Context<'_>) -> Vec<Planned> {
    let layout = context.layout;
    let mut planner =
        Planner { context, layout, checks: Vec::new(), key_uses: HashMap::new(), matchers: HashMap::new() };
    for (schema, &field) in model::schemas(tree).zip(&layout.schemas) {
        let subject = planner.subject(field);
        let name = format!("Check that the documents have {} elements", subject.model);
        planner.add(&subject, "records_found", name, schema.span(), Probe::AnyRecords).threshold =
            Threshold::zero(Operator::Greater);
        let mut relationships = Vec::new();
        planner.properties(schema, &subject, &mut relationships);
        planner.composite_key(schema, &subject);
        planner.rules(schema, &subject);
        relationships.extend(schema.0.items_of("relationships").iter().map(|node| (subject.clone(), node)));
        relationships.iter().for_each(|(subject, node)| planner.relationship(subject, node));
    }
    tree.items_of("slaProperties").iter().for_each(|level| planner.service_level(level));
    planner.checks
}

impl Planner<'_> {
    /// The subject that is `field` itself.
    pub fn subject(&self, field: FieldId) -> Subject {
        let layout = self.layout;
        let chain = layout.ancestry(field);
        let is_passed_array = |id: FieldId| id != field && layout[id].is_array;
        let step = |&id: &FieldId| layout[id].physical_name.clone() + if is_passed_array(id) { "[]" } else { "" };
        Subject {
            field,
            model: layout[layout.schemas[layout[field].schema]].physical_name.clone(),
            path: chain.iter().map(step).collect::<Vec<_>>().join("."),
            is_whole_array: layout[field].is_array,
            repeats: chain.into_iter().any(is_passed_array),
            is_out_of_reach: false,
        }
    }

    /// Adds a check of the category `schema` that expects a count of zero, for the caller to adjust.
    pub(super) fn add(
        &mut self,
        subject: &Subject,
        kind: &'static str,
        name: String,
        rule: Span,
        probe: Probe,
    ) -> &mut Planned {
        self.add_keyed(subject, kind, kind, name, rule, probe)
    }

    /// [`Self::add`], with `suffix` in the key in place of the kind.
    pub(super) fn add_keyed(
        &mut self,
        subject: &Subject,
        suffix: &str,
        kind: &'static str,
        name: String,
        rule: Span,
        probe: Probe,
    ) -> &mut Planned {
        let field = Some(subject.path.clone()).filter(|path| !path.is_empty());
        let parts = [Some(subject.model.as_str()), field.as_deref(), Some(suffix)];
        let key = self.unique(parts.into_iter().flatten().collect::<Vec<_>>().join("__"));
        let check = Check {
            key: Some(key),
            category: Some(Category::Schema),
            model: Some(subject.model.clone()),
            field,
            dimension: default_dimension(kind).map(str::to_owned),
            rule: Some(self.context.places.at(rule)),
            ..Check::new(kind, name)
        };
        let planned = self.checks.push_mut(Planned {
            check,
            schema: self.layout[subject.field].schema,
            probe,
            threshold: Threshold::zero(Operator::Equal),
            details: Node::map([]),
            is_in_percent: false,
            advisory: None,
            tally: Tally::default(),
        });
        if subject.is_out_of_reach {
            planned.settle(Outcome::Warning, "Values in a map, or in an array of arrays, cannot be tested.");
        }
        planned
    }

    fn unique(&mut self, wanted: String) -> String {
        let mut key = wanted.clone();
        while self.key_uses.contains_key(&key) {
            let uses = self.key_uses.entry_ref(&wanted).or_default();
            *uses += 1;
            key = format!("{wanted}_{uses}");
        }
        self.key_uses.insert(key.clone(), 1);
        key
    }

    /// The matcher for `pattern`, which all its uses share, or why there is none.
    pub fn matcher(&mut self, pattern: &str) -> Result<Rc<Matcher>, String> {
        let build = || Matcher::new(pattern).map(Rc::new).map_err(|why| format!("The pattern cannot be used: {why}."));
        self.matchers.entry_ref(pattern).or_insert_with(build).clone()
    }
}

impl Planned {
    /// Gives the check its result without measuring anything.
    pub fn settle(&mut self, result: Outcome, reason: impl Into<String>) {
        self.probe = Probe::Settled;
        self.check.result = result;
        self.check.reason = Some(reason.into());
    }
}

fn default_dimension(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "records_found" => return None,
        "field_required" | "field_primary_key_required" => "completeness",
        "field_unique" | "field_primary_key_unique" | "primary_key_unique" | "field_unique_items" => "uniqueness",
        "field_relationships" => "consistency",
        "servicelevel_freshness" => "timeliness",
        _ => "conformity",
    })
}
