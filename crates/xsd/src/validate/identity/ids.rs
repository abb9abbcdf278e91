//! `xs:ID`, `xs:IDREF` and `xs:ENTITY`, whose scope is the whole document (XSD 1.1 Structures, 3.3.4.5).

use xmlproof_datatypes::{Builtin, Datatype};
use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Range, Span};
use xmlproof_xml::Context;

use super::Identity;
use crate::codes;
use crate::scope::ValueScope;
use crate::validate::report::{Spot, Wording, report};
use crate::validate::run::Run;
use crate::validate::value::Value;

/// The place of `name`, which is a part of the value if that is a list.
fn spot_of(name: &str, value: &str, spot: Spot) -> Spot {
    let start = name.as_ptr().addr().wrapping_sub(value.as_ptr().addr());
    match spot {
        Spot::Near(span) if start < value.len() && span.indices().len() == value.len() => {
            Spot::Near(Span::new(span.start + start as u64, span.start + (start + name.len()) as u64))
        }
        spot => spot,
    }
}

impl Identity<'_> {
    #[inline]
    pub fn id_count(&self) -> usize {
        self.ids.len()
    }

    /// Takes back all IDs but the first `count`.
    pub fn forget_ids_from(&mut self, count: usize) {
        self.ids.truncate(count);
    }

    /// Notes the IDs in an attribute's value. Returns whether it is valid, they are new, and its references are to known IDs.
    #[inline(never)]
    pub fn note_if_settled(&mut self, datatype: &Datatype, text: &str, span: Span, context: &Context) -> bool {
        let mut is_settled = true;
        let mut note = |builtin: Builtin, name: &str| {
            is_settled &= match builtin {
                Builtin::Id => {
                    let spot = spot_of(name, text, Spot::Near(span));
                    self.ids.insert(name.as_bytes(), spot, u64::MAX, context).is_none()
                }
                _ => builtin == Builtin::IdRef && self.ids.contains(name.as_bytes()),
            };
        };
        datatype.check_identifiers(text, &(), &mut note).is_ok() && is_settled
    }
}

impl Run<'_> {
    /// Notes the identifiers in a valid value.
    pub(in crate::validate) fn note_identifiers(&mut self, datatype: &Datatype, value: Value, context: &Context) {
        let is_in_surplus = self.is_in_surplus();
        let (components, identity, frames) = (self.components, &mut self.identity, &self.frames);
        // An ID in an element's text identifies the parent.
        let owner = frames.iter().rev().nth(usize::from(value.attribute.is_none())).map(|frame| frame.serial);
        let mut note = |builtin: Builtin, name: &str| {
            let (spot, wording) = (spot_of(name, value.text, value.spot), Wording { components, context });
            if builtin == Builtin::Id && (owner.is_some() || !components.is_1_1()) {
                let first = identity.ids.insert(name.as_bytes(), spot, owner.unwrap_or(u64::MAX), context);
                if let Some(first) =
                    first.filter(|first| !is_in_surplus && (Some(first.owner) != owner || !components.is_1_1()))
                {
                    report(&mut self.diagnostics, wording, &|say| {
                        let error = say.error(
                            codes::DUPLICATE_KEY,
                            "cvc-id.2",
                            format!("the ID {} is already used", quote(name)),
                            spot,
                            value.origin,
                        );
                        error.with_related("its first use", say.location(Range::at(first.position(context))))
                    });
                }
            } else if builtin == Builtin::IdRef && !identity.ids.contains(name.as_bytes()) {
                identity.id_references.push(name.as_bytes(), name, spot, frames, context);
            } else if builtin == Builtin::Entity && !context.is_unparsed_entity(name) {
                report(&mut self.diagnostics, wording, &|say| {
                    let message = format!("{} is not an unparsed entity that the DTD declares", quote(name));
                    say.error(codes::DANGLING_REFERENCE, "cvc-simple-type.2", message, spot, value.origin)
                });
            }
        };
        let scope = ValueScope { components, evaluator: &self.evaluator, written: value.written };
        datatype.check_identifiers(value.text, &scope, &mut note).ok();
    }

    pub(super) fn report_dangling_ids(&mut self, context: &Context) {
        let identity = &self.identity;
        for reference in identity
            .id_references
            .iter()
            .filter(|reference| !identity.has_lost_keys && !identity.ids.contains(reference.key))
        {
            report(&mut self.diagnostics, Wording { components: self.components, context }, &|say| {
                let message = format!("no element has the ID {}", quote(reference.text));
                say.error(codes::DANGLING_REFERENCE, "cvc-id.1", message, Spot::Far(reference.range), None)
                    .with_path(reference.path)
            });
        }
    }
}
