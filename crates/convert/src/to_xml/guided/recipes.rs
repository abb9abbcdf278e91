//! The fast path for JSON that has the same keys as some before it.
//!
//! Records repeat their keys, and working out what those mean costs far more than writing them. So the outcome for an
//! element and its keys is kept as a *recipe*, wherever it cannot depend on the values.

use std::sync::Arc;

use hashbrown::HashMap;
use smallvec::SmallVec;
use xmlproof_diagnostics::uses_fast_paths;
use xmlproof_json::{Kind, Member, Value};
use xmlproof_xml::push_short;
use xmlproof_xsd::components::{ElementId, TypeId};

use super::Guided;
use super::order::Orderer;
use super::plan::{Plan, Planned};
use super::tag::Tag;
use super::value::has_foreign_number;
use crate::Refusal;
use crate::to_xml::pen::DraftWriter;

/// No more recipes are kept, nor any for an object with longer keys.
const MAX_RECIPES: usize = 4096;
const MAX_SIGNATURE_BYTES: usize = 4096;
/// A recipe calls those of its children, so deeper elements use none.
const MAX_DEPTH: usize = 48;

/// How an element is written. Members are named by their index.
pub struct Recipe {
    name: String,
    attributes: Vec<(usize, String, TypeId)>,
    is_inline: bool,
    text: Option<(usize, TypeId)>,
    /// In order, each with whether its member is an array of them.
    children: Vec<(usize, ElementId, bool)>,
}

#[derive(Default)]
pub struct Recipes {
    of_objects: HashMap<(ElementId, u64), HashMap<String, Arc<Recipe>>>,
    /// By element: the fingerprint of the namespaces, its name under those, and its type.
    of_scalars: Vec<Option<(u64, String, TypeId)>>,
    count: usize,
    signature: String,
}

/// A letter for each kind of value that can be treated alike, or `None` for one that needs a look at its items.
#[inline(always)]
fn class(value: Value) -> Option<char> {
    Some(match value.kind() {
        Kind::Null => 'n',
        Kind::Object => 'o',
        Kind::Array => value.items().map(|item| item.kind() != Kind::Null).min().filter(|&all| all).map(|_| 'a')?,
        _ => 's',
    })
}

impl Recipes {
    /// Makes the signature of `object`: its keys, each with the class of its value.
    #[inline(always)]
    fn sign(&mut self, object: Value) -> Option<()> {
        self.signature.clear();
        for Member { key, value } in object.members() {
            push_short(&mut self.signature, key.spelling());
            self.signature.push(class(value).filter(|_| self.signature.len() < MAX_SIGNATURE_BYTES)?);
        }
        Some(())
    }

    /// Keeps what was worked out for `value`, which has been written without a mistake or a declaration.
    #[cold]
    pub fn learn<'a>(
        &mut self,
        pen: &mut DraftWriter<'a>,
        tag: &Tag,
        plan: &Plan<'_, 'a>,
        orderer: &Orderer,
        children: &[Planned<'a>],
        value: Value<'a>,
    ) -> Option<()> {
        let (components, fingerprint) = (tag.components, pen.draft.namespaces.fingerprint());
        let uses = components[tag.type_id].attributes();
        let is_static = !tag.is_derived
            && components[tag.element].alternatives.is_empty()
            && plan.instance.is_empty()
            && plan.other_attributes.is_empty()
            && !uses.iter().any(|used| used.is_inheritable || (used.is_required && used.value.is_some()))
            && !plan.attributes.iter().any(|(used, _)| components.names.local(used.name) == "space");
        (is_static && self.count < MAX_RECIPES && uses_fast_paths()).then_some(())?;
        if class(value)? == 's' {
            components.datatype(tag.type_id)?;
            self.of_scalars.resize(self.of_scalars.len().max(tag.element.index() + 1), None);
            self.of_scalars[tag.element.index()] = Some((fingerprint, tag.element_name(pen).into(), tag.type_id));
            return Some(());
        }
        (value.kind() == Kind::Object && orderer.accepts(children)).then(|| self.sign(value))??;
        let members: Vec<_> = value.members().collect();
        let index = |part: Value| members.iter().position(|member| member.value.indices().end > part.indices().start);
        let text = match plan.texts[..] {
            [] => None,
            [text] if class(text)? == 's' => Some((index(text)?, tag.type_id)),
            _ => return None,
        };
        let mut attributes = Vec::new();
        for (used, member) in &plan.attributes {
            let type_id = member.value.is_scalar().then_some(components[used.attribute].type_id)?;
            attributes.push((index(member.value)?, tag.prefixed(pen, used.name).into(), type_id));
        }
        let mut steps = Vec::new();
        for run in children.chunk_by(|a, b| a.key.map(Value::indices) == b.key.map(Value::indices)) {
            let (member, is_array) = (index(run[0].key?)?, run[0].index.is_some());
            let is_whole = !is_array || (run[0].target.repeats && run.len() == members[member].value.items().count());
            (is_whole && run[0].value.kind() != Kind::Null && (is_array || run[0].value.kind() != Kind::Array))
                .then_some(())?;
            steps.push((member, run[0].target.element?, is_array));
        }
        // The order may depend on how many items the arrays have.
        let has_arrays = members.iter().any(|member| member.value.kind() == Kind::Array);
        (!has_arrays || (orderer.has_one_order && !orderer.model.is_unordered())).then_some(())?;
        let (name, is_inline) = (tag.element_name(pen).into(), tag.has_significant_space(plan));
        let recipe = Recipe { name, attributes, is_inline, text, children: steps };
        self.of_objects.entry((tag.element, fingerprint)).or_default().insert(self.signature.clone(), recipe.into());
        self.count += 1;
        Some(())
    }
}

impl Guided {
    /// Writes the whole element for `value` if there is a recipe for it, and says whether there was.
    #[inline(always)]
    pub(super) fn write_by_recipe<'a>(
        &mut self,
        pen: &mut DraftWriter<'a>,
        element: ElementId,
        origin: Value<'a>,
        value: Value<'a>,
    ) -> Result<bool, Refusal> {
        match (value.kind(), self.recipes.of_scalars.get(element.index())) {
            (Kind::Object, _) => self.write_object(pen, element, origin, value),
            (Kind::String | Kind::Number | Kind::Boolean, Some(Some((fingerprint, name, type_id))))
                if *fingerprint == pen.draft.namespaces.fingerprint() && !self.needs_respelling(*type_id, value) =>
            {
                pen.mark(origin);
                pen.marked_leaf(name, value).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    #[inline(always)]
    fn needs_respelling(&self, type_id: TypeId, value: Value) -> bool {
        value.kind() == Kind::Number
            && self.schema.components().datatype(type_id).is_some_and(|datatype| has_foreign_number(datatype, value))
    }

    fn write_object<'a>(
        &mut self,
        pen: &mut DraftWriter<'a>,
        element: ElementId,
        origin: Value<'a>,
        object: Value<'a>,
    ) -> Result<bool, Refusal> {
        // The cuts of an outline are made by the general rules.
        let is_usable =
            pen.gaps.is_empty() && pen.draft.writer.depth() < MAX_DEPTH && self.recipes.sign(object).is_some();
        let known = self.recipes.of_objects.get(&(element, pen.draft.namespaces.fingerprint())).filter(|_| is_usable);
        let Some(recipe) = known.and_then(|known| known.get(&self.recipes.signature)).cloned() else {
            return Ok(false);
        };
        let members: SmallVec<[Member; 16]> = object.members().collect();
        let mut values = recipe.attributes.iter().map(|&(member, _, type_id)| (member, type_id)).chain(recipe.text);
        if values.any(|(member, type_id)| self.needs_respelling(type_id, members[member].value)) {
            return Ok(false);
        }
        pen.mark(origin);
        pen.start(&recipe.name);
        for (member, name, _) in &recipe.attributes {
            pen.attribute(name, members[*member].value)?;
        }
        if recipe.is_inline {
            pen.draft.writer.keep_inline();
        }
        if let Some((member, _)) = recipe.text {
            pen.text(members[member].value)?;
        }
        for &(member, child, is_array) in &recipe.children {
            let Member { key, value } = members[member];
            if is_array {
                value.items().try_for_each(|item| self.element(pen, child, item, item))?;
            } else {
                self.element(pen, child, key, value)?;
            }
        }
        pen.end();
        Ok(true)
    }
}
