//! Checks the attributes of a schema element, and stores the good ones in the tree.

use xmlproof_datatypes::{Builtin, Version};
use xmlproof_diagnostics::Fix;
use xmlproof_diagnostics::wording::{near_miss, one_of, quote};
use xmlproof_xml::{Attribute, Context, StartTag};

use super::parse::{Parser, mistake};
use super::tree::ValueData;
use super::values;
use crate::codes;
use crate::components::{NamespaceId, Origin};
use crate::vocabulary::{AttributeRule, Construct, ValueKind};

impl Parser<'_> {
    pub(super) fn read_attributes(&mut self, construct: Construct, tag: &StartTag, context: &Context) {
        let rules = construct.attributes();
        let mut misspelt = Vec::new();
        for attribute in tag.attributes {
            let name = attribute.name;
            match (NamespaceId(name.namespace_id), rules.iter().find(|rule| rule.name == name.local)) {
                (NamespaceId::NONE, Some(rule)) if rule.is_1_1 && self.version == Version::V1_0 => {
                    self.report_needs_1_1(
                        format!("the attribute `{}` of <{}>", rule.name, tag.name.qualified),
                        name.span,
                        context,
                    );
                }
                (NamespaceId::NONE, Some(rule)) => self.read_value(rule, attribute, context),
                (NamespaceId::NONE | NamespaceId::XSD, _) => {
                    misspelt.extend(self.report_unknown(construct, attribute, tag, context))
                }
                (NamespaceId::XML, _) if name.local == "lang" && !self.is_language(attribute.value, construct) => {
                    self.report_value(attribute, "expected a language code such as `en-GB`".into(), &[], context);
                }
                _ => {}
            }
        }
        let is_absent =
            |name| !misspelt.contains(&name) && !tag.attributes.iter().any(|one| one.name.qualified == name);
        for rule in rules.iter().filter(|rule| rule.is_required && is_absent(rule.name)) {
            let message = format!("<{}> needs the attribute `{}` here", tag.name.qualified, rule.name);
            self.report(
                mistake(codes::SCHEMA_SYNTAX, message, tag.name.span, context).with_rule("s4s-att-must-appear"),
            );
        }
    }

    /// XML allows an empty `xml:lang`, but XSD gives that of `xs:documentation` the type `xs:language`.
    fn is_language(&self, value: &str, construct: Construct) -> bool {
        let may_be_empty = !(self.is_strict && construct == Construct::Documentation);
        (value.is_empty() && may_be_empty) || values::is_a(Builtin::Language, value, self.version)
    }

    /// Returns the attribute that was probably meant.
    fn report_unknown(
        &mut self,
        construct: Construct,
        attribute: &Attribute,
        tag: &StartTag,
        context: &Context,
    ) -> Option<&'static str> {
        let name = attribute.name;
        let is_unused = |rule: &&AttributeRule| !tag.attributes.iter().any(|one| one.name.qualified == rule.name);
        let unused = || construct.attributes().iter().filter(is_unused).map(|rule| rule.name);
        let is_misplaced = |local| Construct::LocalElement.attributes().iter().any(|rule| rule.name == local);
        let meant = near_miss(name.local, unused(), |name| name).filter(|_| !is_misplaced(name.local));
        let place = if construct.defines().is_some() { "a top-level" } else { "this" };
        let message =
            format!("the attribute {} is not allowed on {place} <{}>", quote(name.qualified), tag.name.qualified);
        let error = mistake(codes::SCHEMA_SYNTAX, message, name.span, context).with_rule("s4s-att-not-allowed");
        self.report(match meant {
            Some(meant) => error.with_help(format!("did you mean `{meant}`?")).with_fix(Fix::replace(
                format!("rename it to `{meant}`"),
                context.range(name.span),
                meant,
            )),
            None if unused().next().is_none() => error,
            None => error.with_help(format!("expected {}", one_of(unused().map(quote)))),
        });
        meant
    }

    pub(super) fn report_value(&mut self, attribute: &Attribute, help: String, keywords: &[&str], context: &Context) {
        let message = format!("{} is not a valid value for `{}`", quote(attribute.value), attribute.name.qualified);
        let mut error = mistake(codes::SCHEMA_SYNTAX, message, attribute.value_span, context);
        if let Some(meant) = near_miss(attribute.value, keywords, |word| word) {
            error = error.with_fix(Fix::replace(
                format!("replace it with `{meant}`"),
                context.range(attribute.value_span),
                *meant,
            ));
        }
        self.report(error.with_rule("s4s-att-invalid-value").with_help(help));
    }

    fn read_value(&mut self, rule: &AttributeRule, attribute: &Attribute, context: &Context) {
        let text = if rule.kind == ValueKind::Text { attribute.value } else { attribute.value.trim_ascii() };
        if let Err(help) = values::check(rule.kind, text, self.version, context) {
            return self.report_value(attribute, help, values::keywords(rule.kind), context);
        }
        if rule.kind != ValueKind::Id {
            let start = self.tree.text.len() as u32;
            self.tree.text.push_str(text);
            let origin = Origin::new(self.file, attribute.value_span);
            self.tree.values.push(ValueData { name: rule.name, text: start..self.tree.text.len() as u32, origin });
        } else if !self.ids.insert(text.to_owned()) {
            let message = format!("the id {} is used twice in this file", quote(text));
            self.findings
                .push(mistake(codes::SCHEMA_SYNTAX, message, attribute.value_span, context).with_rule("cvc-id.2"));
        }
    }
}
