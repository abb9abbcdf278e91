// Workspaces that every front end must judge alike. The document is `doc.xml`; `codes` are those of all diagnostics.

const xsd = (rest) => `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" ${rest}</xs:schema>`;
const element = (type, attributes = "") => xsd(`${attributes}>\n<xs:element name="a" type="${type}"/>`);
const codes = (base) => xsd(`targetNamespace="urn:c"><xs:simpleType name="code"><xs:restriction base="xs:${base}"/></xs:simpleType>`);
const importing = xsd(`xmlns:c="urn:c"><xs:import namespace="urn:c" schemaLocation="https://example.com/2/codes.xsd"/>
  <xs:element name="a" type="c:code"/>`);
const soap = (body) => `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/">\n<s:Body>${body}</s:Body></s:Envelope>`;
const open = xsd(`targetNamespace="urn:e"><xs:element name="box"><xs:complexType><xs:sequence>
  <xs:any processContents="lax" maxOccurs="9"/></xs:sequence></xs:complexType></xs:element>`);

export const cases = {
  "a wrong value after an emoji": {
    files: { "a.xsd": element("xs:int"), "doc.xml": "<!--😀--><a>seven</a>" },
    verdict: "invalid",
    codes: ["invalid-value"],
  },
  "a main file that is not the first": {
    files: { "a-part.xsd": element("xs:int"), "main.xsd": xsd(`targetNamespace="urn:m"><xs:include schemaLocation="a-part.xsd"/>`), "doc.xml": `<a xmlns="urn:m">1</a>` },
    verdict: "valid",
    codes: [],
  },
  "an import that lies in another folder": {
    files: { "main/a.xsd": importing, "lib/codes.xsd": codes("date"), "doc.xml": "<a>1</a>" },
    verdict: "invalid",
    codes: ["invalid-value"],
  },
  "two files for one import": {
    files: { "a.xsd": importing, "codes-1.xsd": codes("int"), "codes-2.xsd": codes("date"), "doc.xml": "<a>1</a>" },
    verdict: "could-not-check",
    codes: ["ambiguous-file"],
  },
  "a catalog that settles them": {
    files: {
      "a.xsd": importing,
      "codes-1.xsd": codes("date"),
      "codes-2.xsd": codes("int"),
      "catalog.xml": `<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog"><uri name="urn:c" uri="codes-2.xsd"/></catalog>`,
      "doc.xml": "<a>1</a>",
    },
    verdict: "valid",
    codes: [],
  },
  "a project file that picks a version": {
    files: { "v1.xsd": element("xs:int"), "v2.xsd": element("xs:date"), "xmlproof.toml": `[[check]]\nfiles = "*.xml"\nschema = "v2.xsd"`, "doc.xml": "<a>1</a>" },
    verdict: "invalid",
    codes: ["invalid-value"],
  },
  "a SOAP message and its WSDL": {
    files: { "service.wsdl": `<definitions xmlns="http://schemas.xmlsoap.org/wsdl/"><types>${element("xs:int")}</types></definitions>`, "doc.xml": soap("<a>x</a>") },
    verdict: "invalid",
    codes: ["invalid-value", "unchecked-envelope"],
  },
  "a wrapper of the sender's own": {
    files: { "a.xsd": element("xs:int"), "doc.xml": "<batch><a>1</a></batch>" },
    payload: true,
    verdict: "valid",
    codes: ["unchecked-envelope"],
  },
  "one payload with a schema and one without": {
    files: { "a.xsd": element("xs:int", `targetNamespace="urn:a"`), "box.xsd": open, "doc.xml": `<box xmlns="urn:e"><a xmlns="urn:a">x</a><b xmlns="urn:b"/></box>` },
    verdict: "invalid",
    codes: ["invalid-value", "unchecked-content"],
  },
  "a broken schema": {
    files: { "a.xsd": element("xs:itn"), "doc.xml": "<a>1</a>" },
    verdict: "could-not-check",
    codes: ["undefined-name"],
  },
};
