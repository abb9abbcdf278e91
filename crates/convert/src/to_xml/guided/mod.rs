//! JSON to XML as a schema directs: it decides order, attributes, repeats, namespaces and nil.
//!
//! For each element a `plan` sorts the members, `order` arranges the children and `tag` writes the start tag. Whether
//! the result is valid is not judged here: `verify` asks the validator.

mod choose;
mod keys;
mod order;
mod plan;
mod recipes;
mod tag;
mod value;

use hashbrown::HashMap;
use xmlproof_diagnostics::Location;
use xmlproof_json::{Kind, Member, Value};
use xmlproof_xsd::components::{ElementId, NamespaceId, TypeId};
use xmlproof_xsd::{Governor, Schema};

use self::choose::Contents;
use self::keys::{Lookup, Meaning, Target, given_attributes, known_keys};
use self::order::{Order, Orderer};
use self::plan::{Plan, Planned, Planner};
use self::recipes::Recipes;
use self::tag::Tag;
use super::gaps::ItemRules;
use super::pen::DraftWriter;
use super::plain::Plain;
use crate::codes::AMBIGUOUS_ARRAYS;
use crate::names::Role;
use crate::shape::Shapes;
use crate::{Arrays, Null, Refusal, ToXmlOptions};

/// The schema, and what has been worked out from it.
pub struct Guided {
    schema: Schema,
    shapes: Shapes,
    governor: Governor,
    recipes: Recipes,
    root: Option<String>,
    /// Writes what only a wildcard admits.
    plain: Plain,
    /// The types that `xsi:type` may choose for each element.
    derived: HashMap<ElementId, Vec<TypeId>>,
    /// The root element of a streamed array, once it has started.
    streamed: Option<ElementId>,
    /// Prefixes and namespaces to declare on the root element, so that they need not be declared again and again.
    pub hoisted: Vec<(String, String)>,
}

/// An element that has started, and its children that are still to be written.
struct Open<'a> {
    element: ElementId,
    type_id: TypeId,
    value: Value<'a>,
    children: std::vec::IntoIter<Planned<'a>>,
    /// The child that was last written, and whether all so far came from the same member as it.
    last: Option<(Planned<'a>, bool)>,
}

/// How the further items of an array in an outline are written.
pub struct GuidedItems {
    /// The element that they go into.
    element: ElementId,
    type_id: TypeId,
    /// The key of the array and the child that it stands for, unless the array stands for that element itself.
    member: Option<(String, Target)>,
    governor: Governor,
}

impl Guided {
    pub fn new(schema: &Schema, options: &ToXmlOptions) -> Self {
        let loose = ToXmlOptions { arrays: Arrays::Repeat, null: Null::Nil, allow_ragged: true, ..Default::default() };
        Self {
            schema: schema.clone(),
            shapes: Shapes::new(schema),
            governor: Governor::new(schema),
            recipes: Recipes::default(),
            root: options.root.clone(),
            plain: Plain::new(&loose),
            derived: HashMap::new(),
            streamed: None,
            hoisted: Vec::new(),
        }
    }

    /// Writes a whole document.
    pub fn document<'a>(&mut self, pen: &mut DraftWriter<'a>, value: Value<'a>) -> Result<(), Refusal> {
        let place = pen.source.place(value);
        let (root, member) = choose::root(&mut self.shapes, self.root.as_deref(), Contents::Value(value), &place)?;
        let (origin, value) = member.map_or((value, value), |member| (member.key, member.value));
        self.element_without_recipe(pen, root, origin, value)
    }

    /// Writes one element, with all inside it.
    #[inline(always)]
    fn element<'a>(
        &mut self,
        pen: &mut DraftWriter<'a>,
        element: ElementId,
        origin: Value<'a>,
        value: Value<'a>,
    ) -> Result<(), Refusal> {
        if self.write_by_recipe(pen, element, origin, value)? {
            Ok(())
        } else {
            self.element_without_recipe(pen, element, origin, value)
        }
    }

    #[inline(never)]
    fn element_without_recipe<'a>(
        &mut self,
        pen: &mut DraftWriter<'a>,
        element: ElementId,
        origin: Value<'a>,
        value: Value<'a>,
    ) -> Result<(), Refusal> {
        let open = self.start(pen, element, origin, value)?;
        self.children(pen, open)?;
        self.end(pen);
        Ok(())
    }

    /// Starts the root element of a streamed array, unless it has started. `first` is the item that chooses it.
    pub fn open(
        &mut self,
        pen: &mut DraftWriter,
        first: Option<Value>,
        place: &Location,
    ) -> Result<ElementId, Refusal> {
        if let Some(root) = self.streamed {
            return Ok(root);
        }
        let (root, _) = choose::root(&mut self.shapes, self.root.as_deref(), Contents::Items(first), place)?;
        let components = self.schema.components();
        let tag = Tag { components, element: root, type_id: components[root].type_id, is_derived: false };
        tag.write(pen, &Plan::default(), &[])?;
        Ok(*self.streamed.insert(root))
    }

    /// Writes one item of the streamed array at `place`.
    pub fn item<'a>(&mut self, pen: &mut DraftWriter<'a>, item: Value<'a>, place: &Location) -> Result<(), Refusal> {
        let root = self.open(pen, Some(item), place)?;
        self.streamed_item(pen, root, self.schema.components()[root].type_id, None, item)
    }

    /// Writes one of the items that an outline lacks.
    pub fn further_item<'a>(
        &mut self,
        pen: &mut DraftWriter<'a>,
        items: &mut GuidedItems,
        item: Value<'a>,
    ) -> Result<(), Refusal> {
        std::mem::swap(&mut self.governor, &mut items.governor);
        let written = self.streamed_item(pen, items.element, items.type_id, items.member.as_ref(), item);
        std::mem::swap(&mut self.governor, &mut items.governor);
        written
    }

    fn streamed_item<'a>(
        &mut self,
        pen: &mut DraftWriter<'a>,
        element: ElementId,
        type_id: TypeId,
        member: Option<&(String, Target)>,
        item: Value<'a>,
    ) -> Result<(), Refusal> {
        let plan = self
            .plan(&self.schema.clone(), pen, element, type_id, |planner| match member {
                Some((key, target)) => planner.item_of_member(key, *target, item),
                None => _ = planner.item(item),
            })
            .children;
        let children = Vec::from_iter(plan.into_iter().filter(|child| !self.is_absent(child))).into_iter();
        self.children(pen, Open { element, type_id, value: item, children, last: None })
    }

    /// Writes the children of `current`, with all inside them.
    fn children<'a>(&mut self, pen: &mut DraftWriter<'a>, mut current: Open<'a>) -> Result<(), Refusal> {
        let mut outer = Vec::new();
        loop {
            let next = current.children.next();
            if !pen.gaps.is_empty() {
                self.cut_before(pen, &mut current, next);
            }
            let Some(Planned { target, key, origin, value, .. }) = next else {
                let Some(parent) = outer.pop() else { return Ok(()) };
                current = parent;
                self.end(pen);
                continue;
            };
            match target.element {
                Some(element) if self.write_by_recipe(pen, element, origin, value)? => {}
                Some(element) => outer.push(std::mem::replace(&mut current, self.start(pen, element, origin, value)?)),
                None => self.undeclared(pen, target.place.symbol.namespace, key, value)?,
            }
        }
    }

    /// Makes a cut if the last child of `open` came from an array that lacks items, and `next` does not.
    fn cut_before<'a>(&self, pen: &mut DraftWriter<'a>, open: &mut Open<'a>, next: Option<Planned<'a>>) {
        let gap_of = |child: &Planned| {
            pen.gaps.around(child.value).filter(|(_, array)| array.indices() != child.value.indices())
        };
        let number = |child: &Planned| gap_of(child).map(|(number, _)| number);
        let last = open.last;
        open.last =
            next.map(|next| (next, last.is_none_or(|(last, are_all)| are_all && number(&last) == number(&next))));
        let Some(((last, are_all), (gap, array))) = last.and_then(|last| Some((last, gap_of(&last.0)?))) else {
            return;
        };
        let is_own = open.value.indices().start <= array.indices().start;
        // In a repeating group with others, further items might belong between those.
        let is_alone = last.target.place.repeat_start.is_none() || (are_all && next.is_none());
        if is_own && is_alone && last.target.element.is_some() && next.as_ref().and_then(number) != Some(gap) {
            let key = last.key.filter(|_| open.value.kind() == Kind::Object);
            let member = key.map(|key| (key.text().into_owned(), last.target));
            let items =
                GuidedItems { element: open.element, type_id: open.type_id, member, governor: self.governor.clone() };
            pen.gaps.cut(gap, pen.draft, ItemRules::Guided(items));
        }
    }

    /// Writes an element in `namespace` that only a wildcard admits.
    fn undeclared<'a>(
        &mut self,
        pen: &mut DraftWriter<'a>,
        namespace: NamespaceId,
        key: Option<Value<'a>>,
        value: Value<'a>,
    ) -> Result<(), Refusal> {
        let (name, uri) = (key.map(Value::text).unwrap_or_default(), self.schema.components().names.uri(namespace));
        let says_its_namespace = name.contains(':') || value.values_of("@xmlns").next().is_some();
        if !says_its_namespace && namespace != NamespaceId::UNKNOWN && pen.draft.namespaces.uri("") != Some(uri) {
            pen.draft.namespaces.bind("", uri, pen.draft.writer.depth() + 1);
        }
        self.plain.tree(pen, &name, key, value, None)
    }

    /// Writes the start tag and the text of an element, and puts its children in order.
    fn start<'a>(
        &mut self,
        pen: &mut DraftWriter<'a>,
        element: ElementId,
        origin: Value<'a>,
        value: Value<'a>,
    ) -> Result<Open<'a>, Refusal> {
        let schema = self.schema.clone();
        let components = schema.components();
        let state = |pen: &DraftWriter| {
            (
                pen.draft.namespaces.fingerprint(),
                pen.findings.diagnostics.error_count,
                pen.findings.diagnostics.kept.len(),
            )
        };
        let before = state(pen);
        pen.mark(origin);
        for member in value.members().filter(|member| Role::of(&member.key.text()) == Role::Declaration) {
            pen.declare(member)?;
        }
        let (type_id, is_derived) = self.type_of(pen, element, value);
        let (shape, namespaces) = (self.shapes.of(type_id), &pen.draft.namespaces);
        let lookup = Lookup { components, type_id, shape: &shape, namespaces };
        self.governor.open(Some(type_id), &|| given_attributes(&[lookup], value));
        let mut plan = self.plan(&schema, pen, element, type_id, |planner| planner.value(value));
        let hoisted = if pen.draft.writer.depth() == 0 { &self.hoisted[..] } else { &[] };
        let tag = Tag { components, element, type_id, is_derived };
        tag.write(pen, &plan, hoisted)?;
        let orderer = Orderer { components, model: schema.model(type_id), has_one_order: shape.has_one_order };
        let children = std::mem::take(&mut plan.children);
        let children = if children.is_empty() { children } else { self.order(pen, &orderer, children) };
        if state(pen) == before && pen.draft.writer.depth() > 1 && shape.has_one_child_for_each_key() {
            self.recipes.learn(pen, &tag, &plan, &orderer, &children, value);
        }
        Ok(Open { element, type_id, value, children: children.into_iter(), last: None })
    }

    /// The children to write, in order.
    fn order<'a>(
        &self,
        pen: &mut DraftWriter<'a>,
        orderer: &Orderer,
        mut children: Vec<Planned<'a>>,
    ) -> Vec<Planned<'a>> {
        let with_nulls = children.iter().any(|child| self.is_absent(child)).then(|| children.clone());
        // A null in an array holds a place, so that the items after it stay with their own siblings.
        let holds_a_place = |child: &Planned| {
            self.is_absent(child) && child.index.is_some() && child.target.place.repeat_start.is_some()
        };
        let is_by_index = with_nulls.iter().flatten().any(holds_a_place);
        let arrange = |children: &mut Vec<Planned<'a>>| {
            if is_by_index { orderer.arrange_by_index(children) } else { orderer.arrange(children) }
        };
        children.retain(|child| !self.is_absent(child));
        match arrange(&mut children) {
            Order::Fits => {}
            // A null that cannot be left out is written as nil, so that the error is about the null.
            Order::Unfit => {
                let fitting = with_nulls.and_then(|mut all| matches!(arrange(&mut all), Order::Fits).then_some(all));
                return fitting.unwrap_or(children);
            }
            Order::Ambiguous(child) => {
                let message =
                    |path: &str| format!("{path} fits in several places, as the arrays beside it differ in length");
                let help = "give the arrays equal lengths, with null where there is no element";
                pen.findings
                    .diagnostics
                    .error_with(|| pen.source.error(AMBIGUOUS_ARRAYS, child.origin, message).with_help(help));
            }
        }
        children
    }

    fn end(&mut self, pen: &mut DraftWriter) {
        self.governor.end();
        pen.end();
    }

    /// Null means that an element is not there, unless it can be nil.
    fn is_absent(&self, child: &Planned) -> bool {
        let is_nillable = |element: ElementId| self.schema.components()[element].is_nillable;
        child.value.kind() == Kind::Null && !child.target.element.is_none_or(is_nillable)
    }

    fn plan<'s, 'a>(
        &mut self,
        schema: &'s Schema,
        pen: &mut DraftWriter<'a>,
        element: ElementId,
        type_id: TypeId,
        fill: impl FnOnce(&mut Planner<'s, 'a, '_>),
    ) -> Plan<'s, 'a> {
        let (components, shape) = (schema.components(), self.shapes.of(type_id));
        let mut planner = Planner {
            lookup: Lookup { components, type_id, shape: &shape, namespaces: &pen.draft.namespaces },
            name: components.names.local(components[element].name),
            shapes: &mut self.shapes,
            source: pen.source,
            diagnostics: &mut pen.findings.diagnostics,
            plan: Plan::default(),
        };
        fill(&mut planner);
        planner.plan
    }

    /// The type to write `value` by, and whether `xsi:type` must say so.
    fn type_of(&mut self, pen: &DraftWriter, element: ElementId, value: Value) -> (TypeId, bool) {
        let (components, namespaces) = (self.schema.components(), &pen.draft.namespaces);
        let mut declared = components[element].type_id;
        if !components[element].alternatives.is_empty() {
            let types = components[element].conditional_types().chain([declared]);
            let shapes: Vec<_> = types.map(|type_id| (type_id, self.shapes.of(type_id))).collect();
            let lookups: Vec<_> =
                shapes.iter().map(|&(type_id, ref shape)| Lookup { components, type_id, shape, namespaces }).collect();
            declared = self.governor.conditional_type(element, &|| given_attributes(&lookups, value));
        }
        if value.kind() != Kind::Object {
            return (declared, false);
        }
        let shape = self.shapes.of(declared);
        let lookup = Lookup { components, type_id: declared, shape: &shape, namespaces };
        let is_type = |key: &str| key.ends_with(":type") && matches!(lookup.meaning(key, value), Meaning::Instance(_));
        if let Some(member) = value.members().find(|member| is_type(&member.key.text())) {
            return choose::named_type(components, namespaces, &member.value.text())
                .map_or((declared, false), |named| (named, true));
        }
        let is_unknown = |member: Member| matches!(lookup.meaning(&member.key.text(), member.value), Meaning::Unknown);
        let (known, all) = known_keys(&shape, value);
        let is_abstract = components[declared].complex().is_some_and(|complex| complex.is_abstract);
        let is_tested = declared != components[element].type_id;
        if !is_abstract && (is_tested || known == all || !value.members().any(is_unknown)) {
            return (declared, false);
        }
        let derived = self.derived.entry(element).or_insert_with(|| components.xsi_types(element).collect());
        choose::derived_type(&mut self.shapes, derived, value).map_or((declared, false), |derived| (derived, true))
    }
}
