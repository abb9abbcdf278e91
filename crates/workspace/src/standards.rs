//! Knows widely used vocabularies by their namespaces, to tell a user who has no schema where to get it.

use crate::ElementName;

const ISO_20022: &str = "urn:iso:std:iso:20022:tech:xsd:";

/// The start of the namespace, the standard, and who publishes its schemas.
const STANDARDS: &[(&str, &str, &str)] = &[
    ("urn:oasis:names:specification:ubl:schema:xsd:", "UBL", "OASIS"),
    ("urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:", "a Cross Industry Invoice (CII)", "UN/CEFACT"),
    ("urn:ferd:CrossIndustryDocument:", "ZUGFeRD 1", "FeRD"),
    (ISO_20022, "ISO 20022", "the ISO 20022 Registration Authority"),
    ("http://ivaservizi.agenziaentrate.gov.it/docs/xsd/fatture/", "FatturaPA", "the Agenzia delle Entrate"),
    ("http://www.facturae.", "Facturae", "the Spanish government"),
    ("http://www.ebinterface.at/schema/", "ebInterface", "AUSTRIAPRO"),
    ("http://www.sat.gob.mx/cfd/", "CFDI", "Mexico's SAT"),
    ("http://www.portalfiscal.inf.br/nfe", "NF-e", "Brazil's Portal da Nota Fiscal Eletrônica"),
    ("urn:OECD:StandardAuditFile-Tax", "SAF-T", "each country's tax authority"),
    ("urn:StandardAuditFile-Taxation-Financial", "SAF-T", "each country's tax authority"),
    ("http://www.xbrl.org/2003/instance", "XBRL", "XBRL International and each taxonomy's owner"),
    ("http://www.fpml.org/", "FpML", "ISDA"),
    ("urn:oasis:names:tc:SAML:", "SAML", "OASIS"),
    ("http://www.w3.org/2000/09/xmldsig#", "XML Signature", "the W3C"),
    ("http://www.w3.org/2001/04/xmlenc#", "XML Encryption", "the W3C"),
    ("urn:hl7-org:v3", "HL7 version 3 or CDA", "HL7 International"),
    ("http://hl7.org/fhir", "FHIR", "HL7 International"),
    ("http://www.netex.org.uk/netex", "NeTEx", "CEN"),
    ("http://www.siri.org.uk/siri", "SIRI", "CEN"),
    ("http://www.sdmx.org/resources/sdmxml/", "SDMX", "the SDMX initiative"),
    ("http://www.topografix.com/GPX/", "GPX", "TopoGrafix"),
    ("http://www.opengis.net/kml/", "KML", "the Open Geospatial Consortium"),
    ("http://www.opengis.net/gml", "GML", "the Open Geospatial Consortium"),
    ("http://www.omg.org/spec/BPMN/", "BPMN", "the Object Management Group"),
    ("http://schemas.openxmlformats.org/", "Office Open XML", "Ecma International"),
    ("urn:oasis:names:tc:xliff:", "XLIFF", "OASIS"),
    ("http://cyclonedx.org/schema/bom/", "CycloneDX", "the OWASP Foundation"),
    ("http://maven.apache.org/POM/", "a Maven POM", "Apache Maven"),
    ("http://www.sitemaps.org/schemas/sitemap/", "a sitemap", "sitemaps.org"),
    ("http://www.loc.gov/METS/", "METS", "the Library of Congress"),
];

/// "this is UBL, whose schemas come from OASIS", for the document whose elements have `names`, the root's first.
pub(crate) fn describe(names: &[ElementName]) -> Option<String> {
    let root = names.first()?;
    let standard = |name: &ElementName| STANDARDS.iter().find(|(start, ..)| name.namespace.starts_with(start));
    // A signature or a header says less about a wrapped document than what comes with it.
    let is_incidental = |name: &ElementName| name.namespace.contains("www.w3.org") || name.namespace.contains(":head.");
    let payloads = names.iter().filter(|name| !is_incidental(name));
    let (name, (_, title, publisher)) =
        [root].into_iter().chain(payloads).find_map(|name| Some((name, standard(name)?)))?;
    let message = name
        .namespace
        .strip_prefix(ISO_20022)
        .map(|id| format!(" message {}", xmlproof_diagnostics::wording::quote(id)));
    let verb = if name == root { "is" } else { "holds" };
    Some(format!("this {verb} {title}{}, whose schemas come from {}", message.unwrap_or_default(), publisher))
}
