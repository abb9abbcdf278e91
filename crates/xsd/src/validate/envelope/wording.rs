//! Words what was and was not checked of an envelope.

use xmlproof_diagnostics::wording::{all_of, count, one_of};
use xmlproof_diagnostics::{Code, Diagnostic, Setting};

use super::Envelope;
use super::known::Role;
use super::rank::PayloadRank;
use crate::components::ElementId;
use crate::validate::report::{Spot, Wording};
use crate::{codes, phrases};

impl Wording<'_> {
    fn at_current(self, code: Code, message: String) -> Diagnostic {
        Diagnostic::error(code, message, self.location(Spot::Element.range(self.context)))
    }

    pub(super) fn unchecked_envelope(self, envelope: &Envelope) -> Diagnostic {
        let tags = all_of(envelope.payload_tags.iter().cloned());
        let payloads = match envelope.payloads.all {
            1 if envelope.has_fault => format!("the detail {tags} of its SOAP fault"),
            1 => format!("its payload {tags}"),
            number => format!("its {}: {tags}", count(number, "payload")),
        };
        let message = format!("the envelope {} was not checked, only {payloads}", self.current());
        Diagnostic::warning(codes::UNCHECKED_ENVELOPE, message, self.location(Spot::Element.range(self.context)))
    }

    pub(super) fn no_payload(self, role: Role, envelope: &Envelope) -> Diagnostic {
        let root = self.current();
        if envelope.has_fault {
            return self
                .at_current(codes::NO_PAYLOAD, format!("{root} holds a SOAP fault rather than a payload"))
                .with_help("only the detail of a fault can be checked, where the schema declares it");
        }
        let components = self.components;
        let with = |wanted: PayloadRank| {
            let is_wanted = move |one: &ElementId| envelope.payload_ranks[one.index()] == wanted;
            components.global_elements().filter(is_wanted).filter(|&one| !components[one].is_abstract)
        };
        let rank =
            if with(PayloadRank::Document).next().is_some() { PayloadRank::Document } else { PayloadRank::Record };
        let expected = one_of(with(rank).map(|one| self.tag(components[one].name)));
        let error = self.at_current(codes::NO_PAYLOAD, format!("{root} holds no payload that the schema declares"));
        match role {
            _ if expected.is_empty() => error,
            Role::SoapEnvelope => error.with_help(format!("expected {expected} in its SOAP body")),
            _ => error.with_help(format!("expected {expected} in it")),
        }
    }

    /// The current element stands where a payload must. `may_wrap` is whether its content was left unsearched.
    pub(super) fn unknown_payload(self, uri: &str, may_wrap: bool) -> Diagnostic {
        let message =
            format!("the schema does not declare the payload {} in {}", self.current(), phrases::namespace(uri));
        let error = self.at_current(codes::NO_PAYLOAD, message);
        if may_wrap {
            error
                .with_help("add its schema; or if it only wraps the payload, look for payloads in any wrapper")
                .with_setting(Setting::Payload)
        } else {
            error.with_help("add the schema that declares it").with_setting(Setting::Schema)
        }
    }
}
