//! Makes a template of a tag, by the same rules that the rest of the validator applies to it.

use std::sync::Arc;

use xmlproof_datatypes::{Builtin, Datatype, Scope};
use xmlproof_diagnostics::limits;
use xmlproof_xml::{Attribute, Literal, StartTag, is_qname, is_space, split_qname};

use super::{
    AttributeGap, Bindings, BindingsId, ChildContent, Point, State, StateId, TagKind, Template, Templates, ValueCheck,
};
use crate::Schema;
use crate::components::{Element, NamespaceId, TypeId};
use crate::content::{Cursor, Leaf};
use crate::validate::plan::{Plan, TextRule};
use crate::validate::typing::xsi_attribute;

/// Templates are tried in turn, so a state has only so many.
const MAX_TEMPLATES_OF_STATE: usize = 24;
/// A longer tag, or longer white space before one, is not kept.
const MAX_TEMPLATE_BYTES: usize = 2048;

/// A start tag, and the text that its template is cut from: `lead` bytes of white space, and then the tag.
struct Sample<'a> {
    tag: &'a StartTag<'a>,
    text: &'a str,
    lead: usize,
    bindings: BindingsId,
}

impl Sample<'_> {
    fn index(&self, offset_in_tag: u64) -> usize {
        self.lead + offset_in_tag as usize
    }
}

impl Templates {
    pub(super) fn state_id(&mut self, schema: &Schema, point: Point) -> StateId {
        *self.state_ids.entry(point).or_insert_with(|| {
            let plan = schema.plan(point.type_id);
            let (is_mixed, is_counted) = (plan.text == TextRule::Free, plan.model.counts_repeats());
            self.states.push(State { point, is_mixed, is_counted, templates: Vec::new() });
            self.states.len() as StateId - 1
        })
    }

    /// Adds a template for the tag that `text` starts with, unless that is not plainly right in this state.
    #[cold]
    pub(super) fn learn(&mut self, schema: &Schema, id: StateId, text: &str) -> Option<()> {
        let State { point, is_counted, ref templates, .. } = self.states[id as usize];
        let (plan, text) = (schema.plan(point.type_id), &text[..text.floor_char_boundary(MAX_TEMPLATE_BYTES)]);
        let markup = if plan.text == TextRule::Blank { text.trim_start_matches(is_space) } else { text };
        let lead = text.len() - markup.len();
        if templates.len() >= MAX_TEMPLATES_OF_STATE || self.is_full() || point.depth as usize >= limits::NESTING {
            return None;
        }
        let template = if markup.starts_with("</") {
            let end = without_gaps(&text[..lead + 2], TagKind::End);
            (is_counted || plan.model.can_end(&Cursor::after(point.last))).then_some(end)?
        } else {
            let (outer, names) = (self.bindings[point.bindings as usize].clone(), &schema.components().names);
            let mut reader = std::mem::take(&mut self.tag_reader);
            let template = reader.read(
                markup,
                outer.iter(),
                |uri| names.find_namespace(uri).0,
                |tag, in_scope| {
                    let declares = markup[..tag.span.end as usize].contains("xmlns");
                    let bindings = if declares { self.bindings_id(in_scope)? } else { point.bindings };
                    self.of_start_tag(schema, point, &Sample { tag, text, lead, bindings })
                },
            );
            self.tag_reader = reader;
            template?
        };
        self.states[id as usize].templates.push(template);
        self.template_count += 1;
        Some(())
    }

    fn of_start_tag(&mut self, schema: &Schema, point: Point, sample: &Sample) -> Option<Template> {
        let (tag, bindings) = (sample.tag, self.bindings[sample.bindings as usize].clone());
        let unusual = || Some(without_gaps(sample.text.get(..=sample.index(tag.name.span.end))?, TagKind::Unusual));
        let Some((leaf, element)) = usual_child(schema, point, tag) else { return unusual() };
        let (instance_type, nil) = (xsi_attribute(tag, "type"), xsi_attribute(tag, "nil"));
        let type_id =
            instance_type.map_or(Some(element.type_id), |named| xsi_type(schema, element, named, &bindings))?;
        let plan = schema.plan(type_id);
        if !plan.is_usual {
            return instance_type.is_none().then(unusual)?;
        }
        let content = if nil.is_some() {
            (tag.is_empty && element.is_nillable && nil?.value == "true").then_some(ChildContent::Nothing)?
        } else if tag.is_empty {
            // An empty value may stand for a default.
            (plan.text != TextRule::Value && plan.model.can_end(&Cursor::default())).then_some(ChildContent::Nothing)?
        } else if let Some(datatype) = &plan.datatype {
            // An ID in an element's text identifies the parent, which may be open outside the templates.
            let check = value_check(datatype, &bindings).filter(|check| !matches!(check, ValueCheck::Identifiers(_)));
            let Some(check) = check else { return instance_type.is_none().then(unusual)? };
            ChildContent::Value(check, Literal::new(&["</", tag.name.qualified, ">"].concat()))
        } else {
            let inside = Point { type_id, last: None, bindings: sample.bindings, depth: point.depth + 1, ..point };
            let [name_start, name_end] = [tag.name.span.start, tag.name.span.end].map(|end| sample.index(end) as u32);
            ChildContent::Children { first: self.state_id(schema, inside), name_start, name_end }
        };
        let gaps = attribute_gaps(schema, plan, tag, &bindings)?;
        let next = self.state_id(schema, Point { last: Some(leaf), ..point });
        Some(with_gaps(sample, gaps, TagKind::Child { leaf, next, content }))
    }
}

/// The leaf and the declaration of a child that its parent's model names, and that no key selects.
fn usual_child<'s>(schema: &'s Schema, point: Point, tag: &StartTag) -> Option<(Leaf, &'s Element)> {
    let (components, parent) = (schema.components(), schema.plan(point.type_id));
    let (name, child) = parent.children.get(&components.names, NamespaceId(tag.name.namespace_id), tag.name.local)?;
    let (leaf, element) = if parent.model.counts_repeats() {
        child.only?
    } else {
        let mut cursor = Cursor::after(point.last);
        let element = parent.model.step_by_name(&mut cursor, Some(name))?;
        (cursor.last()?, element)
    };
    (child.is_usual && !(point.has_keys && components.is_path_end(name))).then(|| (leaf, &components[element]))
}

fn xsi_type(schema: &Schema, element: &Element, attribute: &Attribute, bindings: &Bindings) -> Option<TypeId> {
    let (components, (prefix, local)) = (schema.components(), split_qname(attribute.value));
    let namespace = components.names.find_namespace(bindings.namespace(prefix).filter(|_| is_qname(attribute.value))?);
    let named = components.global_type(components.names.find(namespace, local)?)?;
    components.may_replace(named, element.type_id, element.block).then_some(named)
}

fn value_check(datatype: &Arc<Datatype>, bindings: &Arc<Bindings>) -> Option<ValueCheck> {
    let datatype = datatype.clone();
    match (datatype.needs_scope(), datatype.has_identifiers()) {
        (false, false) if datatype.accepts_everything() => Some(ValueCheck::Anything),
        (false, false) => Some(ValueCheck::Plain(datatype)),
        (false, true) => Some(ValueCheck::Identifiers(datatype)),
        (true, _) => {
            (datatype.nearest_builtin() == Builtin::QName).then(|| ValueCheck::QName(datatype, bindings.clone()))
        }
    }
}

/// The attributes whose values may vary. The others become part of the template's markup.
fn attribute_gaps<'a>(
    schema: &Schema,
    plan: &Plan,
    tag: &StartTag<'a>,
    bindings: &Arc<Bindings>,
) -> Option<Vec<(&'a Attribute<'a>, ValueCheck)>> {
    let (components, mut gaps, mut required) = (schema.components(), Vec::new(), 0);
    for attribute in tag.attributes {
        let namespace = NamespaceId(attribute.name.namespace_id);
        let Some((_, planned)) = plan.attributes.get(&components.names, namespace, attribute.name.local) else {
            (namespace == NamespaceId::XSI && matches!(attribute.name.local, "type" | "nil")).then_some(())?;
            continue;
        };
        let declared = &components[plan.type_id].attributes()[planned.index];
        required += usize::from(planned.is_required);
        if declared.is_inheritable || namespace == NamespaceId::XSI {
            return None;
        } else if declared.value.as_ref().is_some_and(|value| value.is_fixed) {
            planned.plainly_accepts(attribute.value).then_some(())?;
        } else {
            gaps.push((attribute, value_check(&planned.datatype, bindings)?));
        }
    }
    (required == plan.required_attributes).then_some(gaps)
}

fn without_gaps(markup: &str, kind: TagKind) -> Template {
    Template { start: Literal::new(markup), attributes: Box::default(), kind }
}

fn with_gaps(sample: &Sample, gaps: Vec<(&Attribute, ValueCheck)>, kind: TagKind) -> Template {
    let (mut attributes, mut end) = (Vec::with_capacity(gaps.len()), sample.index(sample.tag.span.end));
    for (attribute, check) in gaps.into_iter().rev() {
        let after = &sample.text[sample.index(attribute.value_span.end)..end];
        attributes.insert(0, AttributeGap { quote: after.as_bytes()[0], check, after: Literal::new(after) });
        end = sample.index(attribute.value_span.start);
    }
    Template { attributes: attributes.into(), ..without_gaps(&sample.text[..end], kind) }
}
