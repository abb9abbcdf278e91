//! Lists the checks of a contract, each with a key of its own.

use std::rc::Rc;

use hashbrown::HashMap;
use xmlproof_diagnostics::Span;

use super::{Planned, Probe, Tally};
use crate::model::{self, Operator, Property, Threshold};
use crate::pattern::Matcher;
use crate::records::{FieldId, Layout, Scope};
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
    /// How many rows a query that counts them is to name.
    pub offenders_kept: usize,
}

/// The checks so far. The list grows as the layout does.
#[derive(Default)]
pub(crate) struct Plan {
    pub checks: Vec<Planned>,
    key_uses: HashMap<String, usize>,
    matchers: HashMap<String, Result<Rc<Matcher>, String>>,
    /// How many expansions of the layout have their checks.
    expansions: usize,
}

pub(super) struct Planner<'a> {
    pub context: Context<'a>,
    pub layout: &'a Layout,
    plan: &'a mut Plan,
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
    /// Whether a shared type describes it, so that its checks start only when the data first has it.
    pub is_shared: bool,
}

impl Subject {
    /// `M` or `M.F`.
    pub fn qualified_name(&self) -> String {
        if self.path.is_empty() { self.model.clone() } else { format!("{}.{}", self.model, self.path) }
    }

    /// Its property `name`, whose values are in `field`.
    pub fn member(&self, field: FieldId, name: &str) -> Self {
        let path = if self.path.is_empty() { name.into() } else { format!("{}.{name}", self.path) };
        Self { field, path, is_whole_array: false, ..self.clone() }
    }

    /// Each item of this array.
    pub fn each(&self) -> Self {
        Self { path: format!("{}[]", self.path), is_whole_array: false, repeats: true, ..self.clone() }
    }
}

impl Plan {
    /// The layout of the contract `tree`, with every field that a relationship or a service level names.
    pub fn layout(tree: &Node, types: Vec<Node>) -> Layout {
        let mut layout = Layout::new(model::schemas(tree), model::Types::new(types));
        if !layout.types.is_empty() {
            let keys = ["from", "to", "element", "slaDefaultElement"];
            let named = tree.descendants().flat_map(|node| keys.into_iter().filter_map(|key| node.get(key)));
            let references = named.flat_map(Node::descendants).filter_map(Node::as_str);
            references.flat_map(|list| list.split(',')).for_each(|reference| layout.reach(reference.trim()));
        }
        layout
    }

    /// The checks of the contract `tree`, which `context.layout` was made from.
    pub fn new(tree: &Node, context: Context<'_>) -> Self {
        let (mut plan, layout) = (Self::default(), context.layout);
        let mut planner = Planner { context, layout, plan: &mut plan };
        model::schemas(tree).zip(&layout.schemas).for_each(|(schema, &field)| planner.schema(schema, field));
        planner.expansions();
        planner.service_levels(tree);
        plan
    }

    /// Whether `layout` has grown since the checks were planned.
    pub fn lags_behind(&self, layout: &Layout) -> bool {
        self.expansions < layout.expansions.len()
    }

    /// Adds the checks of the fields that the layout has gained.
    pub fn catch_up(&mut self, context: Context<'_>) {
        Planner { layout: context.layout, context, plan: self }.expansions();
    }
}

impl Planner<'_> {
    fn schema(&mut self, schema: Property<'_>, field: FieldId) {
        let subject = self.subject(field);
        self.records_found(&subject, schema.span());
        let mut relationships = Vec::new();
        self.own_properties(schema, &subject, &mut relationships);
        self.rules(schema, &subject);
        relationships.extend(schema.0.items_of("relationships").iter().map(|node| (subject.clone(), node)));
        relationships.iter().for_each(|(subject, node)| self.relationship(subject, node));
    }

    fn records_found(&mut self, schema: &Subject, rule: Span) {
        let name = format!("Check that the documents have {} elements", schema.model);
        self.add(schema, "records_found", name, rule, Probe::AnyRecords).threshold = Threshold::zero(Operator::Greater);
    }

    fn expansions(&mut self) {
        let layout = self.layout;
        let (first, mut previous) = (std::mem::replace(&mut self.plan.expansions, layout.expansions.len()), None);
        for expansion in &layout.expansions[first..] {
            let (shared, whole) = (layout.types.get(expansion.shared_type), self.subject(expansion.field));
            let subject = Subject { is_shared: true, ..if whole.is_whole_array { whole.each() } else { whole } };
            let fields = shared.properties().zip(&expansion.children);
            let members: Vec<_> = fields.filter_map(|(property, field)| Some((property, (*field)?))).collect();
            let mut relationships =
                Vec::from_iter(shared.0.items_of("relationships").iter().map(|node| (subject.clone(), node)));
            // A type with bases gives one field several expansions in a row.
            if previous.replace(expansion.field) != Some(expansion.field)
                && layout[expansion.field].scope == Scope::DocumentRoot
            {
                self.records_found(&subject, shared.span());
            }
            self.type_reference(shared, &subject);
            self.object_options(shared, &subject);
            self.properties(&members, &subject, &mut relationships);
            self.rules(shared, &subject);
            relationships.iter().for_each(|(subject, node)| self.relationship(subject, node));
        }
    }

    /// The subject that is `field` itself.
    pub fn subject(&self, field: FieldId) -> Subject {
        let layout = self.layout;
        Subject {
            field,
            model: layout[layout.schemas[layout[field].schema]].label.clone(),
            path: layout.path(field),
            is_whole_array: layout[field].is_array,
            repeats: layout.ancestry(field).into_iter().any(|id| id != field && layout[id].is_array),
            is_out_of_reach: false,
            is_shared: false,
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
        let planned = self.plan.checks.push_mut(Planned {
            check,
            schema: Some(self.layout[subject.field].schema),
            probe,
            threshold: Threshold::zero(Operator::Equal),
            details: Node::map([]),
            is_in_percent: false,
            is_sensitive: false,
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
        while self.plan.key_uses.contains_key(&key) {
            let uses = self.plan.key_uses.entry_ref(&wanted).or_default();
            *uses += 1;
            key = format!("{wanted}_{uses}");
        }
        self.plan.key_uses.insert(key.clone(), 1);
        key
    }

    /// The matcher for `pattern`, which all its uses share, or why there is none.
    pub fn matcher(&mut self, pattern: &str) -> Result<Rc<Matcher>, String> {
        let build = || Matcher::new(pattern).map(Rc::new).map_err(|why| format!("The pattern cannot be used: {why}."));
        self.plan.matchers.entry_ref(pattern).or_insert_with(build).clone()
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
