//! Checks an element's attributes (XSD 1.1 Structures, 3.2.4, 3.4.4.2 and 3.5.4).

use xmlproof_datatypes::Datatype;
use xmlproof_diagnostics::wording::{near_miss, one_of, quote};
use xmlproof_diagnostics::{Diagnostic, Fix, Span};
use xmlproof_xml::{Attribute, Context, StartTag};

use super::plan::{Plan, PlannedAttribute};
use super::report::{Spot, Wording};
use super::run::Run;
use super::value::Value;
use crate::components::{AttributeId, AttributeUse, NameId, NamespaceId, Process, Symbol, ValueConstraint, WildcardId};
use crate::scope::Written;
use crate::{codes, phrases};

/// Finding what was meant takes a pass over the tag for each stray attribute, so larger tags get no suggestions.
const MOST_EXPLAINED: usize = 100;

/// Where the value of an attribute comes from.
#[derive(Clone, Copy)]
pub(super) enum AttributeSource<'s> {
    /// The attribute of the tag with this index.
    Tag(usize),
    Default(&'s ValueConstraint),
}

/// An attribute of the current element, as keys and assertions see it.
#[derive(Clone, Copy)]
pub(super) struct SeenAttribute<'s> {
    pub symbol: Symbol,
    pub source: AttributeSource<'s>,
    /// Absent if it was not validated.
    pub datatype: Option<&'s Datatype>,
    /// If a wildcard let it through without a type, how that processes what it admits.
    pub passed_by: Option<Process>,
}

impl<'s> AttributeSource<'s> {
    pub fn value<'a>(self, tag: &'a StartTag, context: &'a Context) -> Value<'a>
    where
        's: 'a,
    {
        match self {
            Self::Tag(index) => {
                let Attribute { name, value, value_span } = tag.attributes[index];
                Value {
                    text: value,
                    spot: Spot::Near(value_span),
                    written: Written::InDocument(context),
                    attribute: Some(name.qualified),
                    origin: None,
                }
            }
            Self::Default(default) => Value {
                text: &default.text,
                spot: Spot::Element,
                written: Written::InSchema(default),
                attribute: Some(""),
                origin: Some(default.origin),
            },
        }
    }
}

impl<'s> Run<'s> {
    fn symbol_of(&self, attribute: &Attribute) -> Symbol {
        self.components.names.symbol(NamespaceId(attribute.name.namespace_id), attribute.name.local)
    }

    #[inline(always)]
    fn planned(&self, plan: &'s Plan, attribute: &Attribute) -> Option<(NameId, &'s PlannedAttribute)> {
        plan.attributes.get(&self.components.names, NamespaceId(attribute.name.namespace_id), attribute.name.local)
    }

    /// Whether the attributes are all declared, plain and valid, and none is missing: then there is no more to do.
    #[inline(never)]
    pub(super) fn has_plain_attributes(&self, plan: &'s Plan, tag: &StartTag) -> bool {
        let mut required = 0;
        let is_fine = |attribute: &Attribute| {
            self.planned(plan, attribute).is_some_and(|(_, planned)| {
                required += usize::from(planned.is_required);
                planned.plainly_accepts(attribute.value)
            })
        };
        tag.attributes.iter().all(is_fine) && required == plan.required_attributes
    }

    /// Checks the attributes, and keeps them for keys and assertions.
    pub(super) fn check_attributes(&mut self, plan: &'s Plan, tag: &StartTag, context: &Context) {
        self.attributes.clear();
        self.errors_before_tag = self.diagnostics.error_count;
        if context.is_recovered() {
            self.errors_before_tag = self.errors_before_tag.saturating_sub(1);
            return;
        }
        let (mut required, mut misspelt) = (0, Vec::new());
        for (index, attribute) in tag.attributes.iter().enumerate() {
            let (source, names) = (AttributeSource::Tag(index), &self.components.names);
            let (symbol, datatype) = if let Some((name, planned)) = self.planned(plan, attribute) {
                required += usize::from(planned.is_required);
                if !planned.plainly_accepts(attribute.value) {
                    self.check_use(&self.components[plan.type_id].attributes()[planned.index], source, tag, context);
                }
                (
                    Symbol { namespace: NamespaceId(attribute.name.namespace_id), name: Some(name) },
                    Some(&*planned.datatype),
                )
            } else {
                match self.check_undeclared(plan, index, tag, context) {
                    Err(Some(meant)) => {
                        misspelt.push(meant.name);
                        (names.symbol_of(meant.name), self.check_use(meant, source, tag, context))
                    }
                    checked => (self.symbol_of(attribute), checked.ok().flatten()),
                }
            };
            let passed_by = datatype.is_none().then(|| self.attribute_wildcard(plan, symbol)).flatten();
            let passed_by =
                passed_by.map(|wildcard| self.components[wildcard].process).filter(|&one| one != Process::Strict);
            self.attributes.push(SeenAttribute { symbol, source, datatype, passed_by });
        }
        if required < plan.required_attributes || plan.has_defaults {
            self.check_absent(plan, &misspelt, tag, context);
        }
    }

    #[inline(never)]
    fn check_use(
        &mut self,
        one: &'s AttributeUse,
        source: AttributeSource<'s>,
        tag: &StartTag,
        context: &Context,
    ) -> Option<&'s Datatype> {
        let value = Value { origin: Some(one.origin), ..source.value(tag, context) };
        self.check_declared(one.attribute, one.value.as_deref(), one.is_inheritable, value, context)
    }

    fn check_declared(
        &mut self,
        attribute: AttributeId,
        constraint: Option<&ValueConstraint>,
        is_inheritable: bool,
        value: Value,
        context: &Context,
    ) -> Option<&'s Datatype> {
        let declared = &self.components[attribute];
        let datatype = self.components.datatype(declared.type_id)?;
        self.check_value(datatype, constraint, value, context);
        if is_inheritable {
            self.note_inheritable(declared.name, value.text);
        }
        Some(datatype)
    }

    /// The type's wildcard, if it admits this name.
    fn attribute_wildcard(&self, plan: &Plan, symbol: Symbol) -> Option<WildcardId> {
        let wildcard = self.components[plan.type_id].complex()?.attribute_wildcard;
        wildcard.filter(|&wildcard| self.components.admits_attribute(wildcard, symbol))
    }

    /// Checks an attribute that the type does not list. If it is refused, the error is the one that was probably meant.
    #[inline(never)]
    fn check_undeclared(
        &mut self,
        plan: &'s Plan,
        index: usize,
        tag: &StartTag,
        context: &Context,
    ) -> Result<Option<&'s Datatype>, Option<&'s AttributeUse>> {
        let (components, attribute) = (self.components, &tag.attributes[index]);
        let symbol = self.symbol_of(attribute);
        let global = symbol.name.and_then(|name| components.global_attribute(name));
        let wildcard = self.attribute_wildcard(plan, symbol);
        let process = wildcard.map(|wildcard| components[wildcard].process);
        let global = match (global, process) {
            (Some(global), _) if symbol.namespace == NamespaceId::XSI => global,
            (_, Some(Process::Skip)) | (None, Some(Process::Lax)) => {
                wildcard.into_iter().for_each(|wildcard| self.note_unchecked_attribute(wildcard, attribute, context));
                return Ok(None);
            }
            (Some(global), Some(_)) => global,
            (_, process) => return Err(self.refuse_attribute(plan, attribute, process.is_some(), tag, context)),
        };
        let declared = &components[global];
        if components.is_id(declared.type_id) && !components.is_1_1() {
            self.check_only_id(plan, index, tag, context);
        }
        let value = Value { origin: declared.origin, ..AttributeSource::Tag(index).value(tag, context) };
        Ok(self.check_declared(global, declared.value.as_deref(), declared.is_inheritable, value, context))
    }

    /// In XSD 1.0 an ID that a wildcard admits must be the only one that the element can have.
    fn check_only_id(&mut self, plan: &Plan, index: usize, tag: &StartTag, context: &Context) {
        let components = self.components;
        let earlier = tag.attributes[..index]
            .iter()
            .filter_map(|attribute| components.global_attribute(self.symbol_of(attribute).name?));
        let mut others = components[plan.type_id].attributes().iter().map(|one| one.attribute).chain(earlier);
        if let Some(other) =
            others.find(|&other| components.is_id(components[other].type_id)).map(|other| &components[other])
        {
            self.report(context, &|say| {
                let name = tag.attributes[index].name;
                let message = format!(
                    "{} is a second ID attribute beside `{}`",
                    quote(name.qualified),
                    say.attribute_name(other.name)
                );
                say.error(
                    codes::UNEXPECTED_ATTRIBUTE,
                    "cvc-complex-type.5",
                    message,
                    Spot::Near(name.span),
                    other.origin,
                )
            });
        }
    }

    /// The uses that the tag does not fill.
    fn absent(&self, plan: &'s Plan, tag: &StartTag) -> impl Iterator<Item = &'s AttributeUse> + Clone + use<'s> {
        let uses = self.components[plan.type_id].attributes();
        // A bit for each use: inline for the first 128, so that usual types allocate nothing.
        let (mut low, mut high) = (0u128, vec![false; uses.len().saturating_sub(128)]);
        for (_, planned) in tag.attributes.iter().filter_map(|attribute| self.planned(plan, attribute)) {
            match planned.index.checked_sub(128) {
                Some(index) => high[index] = true,
                None => low |= 1 << planned.index,
            }
        }
        let is_present =
            move |index: usize| index.checked_sub(128).map_or_else(|| low >> index & 1 == 1, |index| high[index]);
        uses.iter().enumerate().filter(move |(index, _)| !is_present(*index)).map(|(_, one)| one)
    }

    #[cold]
    fn refuse_attribute(
        &mut self,
        plan: &'s Plan,
        attribute: &Attribute,
        is_admitted: bool,
        tag: &StartTag,
        context: &Context,
    ) -> Option<&'s AttributeUse> {
        let (components, name) = (self.components, attribute.name);
        let absent: Vec<_> =
            if tag.attributes.len() <= MOST_EXPLAINED { self.absent(plan, tag).collect() } else { Vec::new() };
        let spelt = absent.iter().map(|one| (*one, components.names.local(one.name)));
        let meant = near_miss(name.local, spelt, |(_, local)| local).map(|(one, _)| one);
        self.report(context, &|say| {
            let (written, spot) = (quote(name.qualified), Spot::Near(name.span));
            let origin = meant.map(|one| one.origin).or(components[plan.type_id].origin);
            let mut error = match meant.filter(|one| components.names.local(one.name) == name.local) {
                Some(one) => {
                    let [found, wanted] =
                        [context.namespace_of(&name), components.names.namespace_uri(one.name)].map(phrases::namespace);
                    say.error(
                        codes::WRONG_NAMESPACE,
                        "cvc-complex-type.3.2.2",
                        format!("the attribute {written} is in {found}, but must be in {wanted}"),
                        spot,
                        origin,
                    )
                }
                None => {
                    let reason = if is_admitted { "has no declaration, which it needs" } else { "is not allowed" };
                    let message = format!("the attribute {written} {reason} on {}", say.current());
                    let error = say.error(codes::UNEXPECTED_ATTRIBUTE, "cvc-complex-type.3.2.2", message, spot, origin);
                    Diagnostic { help: say.attribute_help(meant, &absent), ..error }
                }
            };
            let spelling =
                meant.and_then(|one| say.attribute_spelling(one.name)).filter(|_| attribute.value_span != name.span);
            error
                .fixes
                .extend(spelling.map(|spelling| {
                    Fix::replace(format!("rename it to `{spelling}`"), error.location.range, spelling)
                }));
            error.fixes.extend(say.removal(attribute));
            error
        });
        meant
    }

    /// Reports the required attributes that are absent, and supplies defaults.
    #[inline(never)]
    fn check_absent(&mut self, plan: &'s Plan, misspelt: &[NameId], tag: &StartTag, context: &Context) {
        for one in self.absent(plan, tag).filter(|one| !misspelt.contains(&one.name)) {
            if one.is_required {
                self.report(context, &|say| say.missing_attribute(one, tag));
            } else if let Some(source) = one.value.as_deref().map(AttributeSource::Default) {
                let datatype = self.check_use(one, source, tag, context);
                self.attributes.push(SeenAttribute {
                    symbol: self.components.names.symbol_of(one.name),
                    source,
                    datatype,
                    passed_by: None,
                });
            }
        }
    }
}

impl Wording<'_> {
    fn attribute_help(self, meant: Option<&AttributeUse>, absent: &[&AttributeUse]) -> Option<String> {
        let name = |one: &&AttributeUse| quote(&self.attribute_name(one.name));
        let suggestion = meant.map(|one| format!("did you mean {}?", name(&one)));
        suggestion.or_else(|| (!absent.is_empty()).then(|| format!("expected {}", one_of(absent.iter().map(name)))))
    }

    fn missing_attribute(self, one: &AttributeUse, tag: &StartTag) -> Diagnostic {
        let name = self.attribute_name(one.name);
        let message = format!("{} lacks the required attribute `{name}`", self.current());
        let mut error =
            self.error(codes::MISSING_ATTRIBUTE, "cvc-complex-type.4", message, Spot::Element, Some(one.origin));
        let end = Span::at(tag.span.end - if tag.is_empty { 2 } else { 1 });
        let end = Span::at(end.start - crate::edits::indentation(end.start, self.context).len() as u64);
        error.fixes.extend(self.attribute_skeleton(one).map(|(text, is_unfilled)| {
            let title = format!("add `{name}`{}", if is_unfilled { ", to be filled in" } else { "" });
            Fix::replace(title, self.context.range(end), text)
        }));
        error
    }
}
