//! The envelopes that are recognised by name, and where each keeps its payload.

const SOAP_1_1: &str = "http://schemas.xmlsoap.org/soap/envelope/";
const SOAP_1_2: &str = "http://www.w3.org/2003/05/soap-envelope";
const BUSINESS_DOCUMENT: &str = "http://www.unece.org/cefact/namespaces/StandardBusinessDocumentHeader";

/// What an element of an envelope is, which decides what its children are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    SoapEnvelope,
    /// Its children are header blocks: checked if they are declared, but no payload.
    SoapHeader,
    /// Each child is a payload.
    SoapBody,
    SoapFault,
    /// Each child is a payload, though it needs no declaration.
    FaultDetail,
    /// Each child but its header is a payload.
    BusinessDocument,
    /// A part of a known envelope that never holds a payload.
    Bookkeeping,
    /// Any other element, which may hold payloads at any depth.
    Wrapper,
}

impl Role {
    pub fn of_envelope(uri: &str, local: &str) -> Option<Self> {
        match (uri, local) {
            (SOAP_1_1 | SOAP_1_2, "Envelope") => Some(Self::SoapEnvelope),
            (BUSINESS_DOCUMENT, "StandardBusinessDocument") => Some(Self::BusinessDocument),
            _ => None,
        }
    }

    /// The role of a child, if the envelope's own standard defines it.
    pub fn of_child(self, uri: &str, local: &str) -> Option<Self> {
        match (self, uri, local) {
            (Self::SoapEnvelope, SOAP_1_1 | SOAP_1_2, "Header") => Some(Self::SoapHeader),
            (Self::SoapEnvelope, SOAP_1_1 | SOAP_1_2, "Body") => Some(Self::SoapBody),
            (Self::SoapBody, SOAP_1_1 | SOAP_1_2, "Fault") => Some(Self::SoapFault),
            (Self::SoapFault, "", "detail") | (Self::SoapFault, SOAP_1_2, "Detail") => Some(Self::FaultDetail),
            (Self::SoapFault, ..) | (Self::BusinessDocument, BUSINESS_DOCUMENT, "StandardBusinessDocumentHeader") => {
                Some(Self::Bookkeeping)
            }
            (Self::SoapBody | Self::BusinessDocument | Self::Wrapper, ..) => Self::of_envelope(uri, local),
            _ => None,
        }
    }

    /// Whether a child that the schema does not declare leaves the message unchecked.
    pub fn needs_declared_children(self) -> bool {
        matches!(self, Self::SoapBody | Self::BusinessDocument)
    }
}

/// Whether a root of this name is a SOAP 1.1 or 1.2 envelope or a Standard Business Document.
///
/// Unless the schema declares it, the payload of such a root is checked in its place.
pub fn is_known_envelope(namespace: &str, local: &str) -> bool {
    Role::of_envelope(namespace, local).is_some()
}
