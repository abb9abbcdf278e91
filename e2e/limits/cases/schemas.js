// Schemas that are deep, wide or of many files.

import { MB, SCHEMA, complex, nest, padded, simple, times, xsd } from "./text.js";

const USERS = ["validate", "sample", "import"];

/** Definitions `n0` to `nLENGTH`, each made of the next, and the element `a` that `use`s the first. */
function chain(name, use, link, end, xml) {
  return {
    name: `a chain of ${name}`,
    below: 250,
    above: 10_000,
    refusal: /limit of 256/,
    jobs: USERS,
    files: (length) => ({ "s.xsd": xsd(use + times(length, (n) => link(`n${n}`, `n${n + 1}`)) + end(`n${length}`)), "d.xml": xml }),
  };
}

/** One complex type with very many parts, and a document and JSON that have them all. */
function wide(name, content, xml, more = {}) {
  return {
    name,
    below: 99_000,
    jobs: ["validate"],
    files: (count) => ({
      "s.xsd": xsd(complex(content(count))),
      "d.xml": xml(count),
      "d.json": `{"a": {${times(count, (n) => `"b${n}": "1"`, ",")}}}`,
    }),
    ...more,
  };
}

const REFUSED = { above: 150_000, refusal: /limit of 100,?000/ };
const TYPED = '<xs:element name="a" type="n0"/>';
const integer = (name) => `<xs:simpleType name="${name}"><xs:restriction base="xs:int"/></xs:simpleType>`;
const derived = (how, own) => (name, next) =>
  `<xs:complexType name="${name}"><xs:complexContent><xs:${how} base="${next}">${own(name)}</xs:${how}></xs:complexContent></xs:complexType>`;
const optional = (name) => `<xs:sequence><xs:element name="${name}" minOccurs="0"/></xs:sequence>`;
const elements = (count, occurs = "") => times(count, (n) => `<xs:element name="b${n}" type="xs:int"${occurs}/>`);
const children = (count) => `<a>${times(count, (n) => `<b${n}>1</b${n}>`)}</a>`;

export const schemas = [
  {
    name: "nested groups",
    limits: ["SCHEMA_NESTING"],
    below: 250,
    above: 100_000,
    refusal: /limit of (256|10000)/,
    jobs: [...USERS, "guidedXml"],
    files: (depth) => ({
      "s.xsd": xsd(complex(nest(depth, "<xs:sequence>", '<xs:element name="b"/>', "</xs:sequence>"))),
      "d.xml": "<a><b/></a>",
      "d.json": '{"a": {"b": 1}}',
    }),
  },
  {
    name: "nested declarations",
    below: 84,
    above: 3_000,
    refusal: /limit of 256/,
    jobs: USERS,
    files: (depth) => ({
      "s.xsd": xsd(nest(depth, '<xs:element name="a"><xs:complexType><xs:sequence>', "", "</xs:sequence></xs:complexType></xs:element>")),
      "d.xml": nest(depth, "<a>", "", "</a>"),
    }),
  },
  chain("restricted simple types", TYPED, (name, next) => `<xs:simpleType name="${name}"><xs:restriction base="${next}"><xs:pattern value="\\d+"/></xs:restriction></xs:simpleType>`, integer, "<a>1</a>"),
  chain("unions", TYPED, (name, next) => `<xs:simpleType name="${name}"><xs:union memberTypes="${next}"/></xs:simpleType>`, integer, "<a>1</a>"),
  chain("extensions", TYPED, derived("extension", optional), (name) => `<xs:complexType name="${name}"/>`, "<a><n0/></a>"),
  chain("restrictions", TYPED, derived("restriction", () => optional("b")), (name) => `<xs:complexType name="${name}">${optional("b")}</xs:complexType>`, "<a/>"),
  chain(
    "groups",
    complex('<xs:group ref="n0"/>'),
    (name, next) => `<xs:group name="${name}"><xs:sequence><xs:group ref="${next}"/></xs:sequence></xs:group>`,
    (name) => `<xs:group name="${name}">${optional("b")}</xs:group>`,
    "<a><b/></a>",
  ),
  chain(
    "attribute groups",
    complex('<xs:attributeGroup ref="n0"/>'),
    (name, next) => `<xs:attributeGroup name="${name}"><xs:attribute name="${name}"/><xs:attributeGroup ref="${next}"/></xs:attributeGroup>`,
    (name) => `<xs:attributeGroup name="${name}"/>`,
    '<a n0=""/>',
  ),
  chain("substitutes", "", (name, next) => `<xs:element name="${name}" substitutionGroup="${next}"/>`, (name) => `<xs:element name="${name}"/>`, "<n0/>"),
  {
    name: "a chain of element references",
    below: 20_000,
    jobs: USERS,
    files: (length) => ({
      "s.xsd": xsd(`${times(length, (n) => `<xs:element name="n${n}"><xs:complexType><xs:sequence><xs:element ref="n${n + 1}" minOccurs="0"/></xs:sequence></xs:complexType></xs:element>`)}<xs:element name="n${length}"/>`),
      "d.xml": "<n0/>",
    }),
  },
  wide("a sequence", (count) => `<xs:sequence>${elements(count)}</xs:sequence>`, children, { ...REFUSED, limits: ["CONTENT_MODEL_PARTICLES"], jobs: ["guidedXml", "sample"] }),
  wide("a sequence of optional elements", (count) => `<xs:sequence>${elements(count, ' minOccurs="0"')}</xs:sequence>`, children),
  wide("a repeated choice", (count) => `<xs:choice maxOccurs="unbounded">${elements(count)}</xs:choice>`, children),
  wide("an xs:all", (count) => `<xs:all>${elements(count)}</xs:all>`, children),
  wide(
    "declared attributes",
    (count) => times(count, (n) => `<xs:attribute name="b${n}" use="required"/>`),
    (count) => `<a${times(count, (n) => ` b${n}="1"`)}/>`,
    { ...REFUSED, jobs: ["guidedXml", "import"] },
  ),
  {
    name: "types that share as many attributes",
    limits: ["SCHEMA_ATTRIBUTES"],
    below: 1_400,
    above: 20_000,
    refusal: /limit of 2,?000,?000/,
    jobs: ["schema"],
    files: (count) => ({
      "s.xsd": xsd(`<xs:attributeGroup name="g">${times(count, (n) => `<xs:attribute name="b${n}"/>`)}</xs:attributeGroup>
        ${times(count, (n) => `<xs:complexType name="n${n}"><xs:attributeGroup ref="g"/></xs:complexType>`)}`),
    }),
  },
  {
    name: "groups that double at each level",
    above: 100,
    refusal: /limit of 100,?000/,
    jobs: ["schema"],
    files: (levels) => ({
      "s.xsd": xsd(`${complex('<xs:group ref="n0"/>')}<xs:group name="n${levels}"><xs:sequence><xs:element name="b"/></xs:sequence></xs:group>
        ${times(levels, (n) => `<xs:group name="n${n}"><xs:sequence>${`<xs:group ref="n${n + 1}"/>`.repeat(2)}</xs:sequence></xs:group>`)}`),
    }),
  },
  {
    name: "members of one substitution group",
    below: 20_000,
    jobs: USERS,
    files: (count) => ({
      "s.xsd": xsd(`${complex('<xs:sequence><xs:element ref="b" maxOccurs="unbounded"/></xs:sequence>')}<xs:element name="b" abstract="true"/>
        ${times(count, (n) => `<xs:element name="b${n}" substitutionGroup="b"/>`)}`),
      "d.xml": children(count),
    }),
  },
  {
    name: "enumerated values",
    below: 200_000,
    jobs: USERS,
    files: (count) => ({ "s.xsd": xsd(simple("xs:string", times(count, (n) => `<xs:enumeration value="v${n}"/>`))), "d.xml": "<a>v7</a>" }),
  },
  {
    name: "nested counted repeats",
    limits: ["WAYS_TO_COUNT"],
    below: 2,
    above: 12,
    refusal: /limit of 32 ways/,
    jobs: ["validate"],
    files: (depth) => ({
      "s.xsd": xsd(complex(nest(depth, '<xs:sequence minOccurs="2" maxOccurs="3">', '<xs:element name="b"/>', "</xs:sequence>"))),
      "d.xml": `<a>${"<b/>".repeat(2 ** depth)}</a>`,
    }),
  },
  {
    name: "a chain of included files",
    limits: ["FILE_SET_COUNT"],
    below: 5_000,
    above: 7_000,
    refusal: /limit of 5,?000 files/,
    jobs: ["schema"],
    files: (count) =>
      Object.fromEntries(
        Array.from({ length: count }, (_, n) => [`s${n || ""}.xsd`, xsd(`${n + 1 < count ? `<xs:include schemaLocation="s${n + 1}.xsd"/>` : ""}<xs:element name="n${n}"/>`)]),
      ),
  },
  {
    name: "files that are imported by their namespace alone",
    below: 4_999,
    jobs: ["schema"],
    files: (count) => ({
      "s.xsd": xsd(times(count, (n) => `<xs:import namespace="urn:${n}"/>`)),
      ...Object.fromEntries(Array.from({ length: count }, (_, n) => [`s${n}.xsd`, xsd("").replace(">", ` targetNamespace="urn:${n}">`)])),
    }),
  },
  {
    name: "files that are imported by their URL",
    below: 4_999,
    jobs: ["schema"],
    files: (count) => ({
      "s.xsd": xsd(times(count, (n) => `<xs:import namespace="urn:${n}" schemaLocation="urn:schemas/s${n}.xsd"/>`)),
      ...Object.fromEntries(Array.from({ length: count }, (_, n) => [`s${n}.xsd`, xsd("").replace(">", ` targetNamespace="urn:${n}">`)])),
    }),
  },
  {
    name: "megabytes in a schema",
    limits: ["FILE_SET_BYTES"],
    below: 255,
    above: 300,
    refusal: /256 MB/,
    megabytes: 2000,
    jobs: ["schema"],
    files: (size) => ({ "s.xsd": padded(SCHEMA, size * MB, "</xs:schema>", " ") }),
  },
  {
    name: "required elements in a sample",
    limits: ["SAMPLE_NODES"],
    below: 99_000,
    above: 4_000_000_000,
    refusal: /100,?000/,
    jobs: ["sample"],
    files: (count) => ({ "s.xsd": xsd(complex(`<xs:sequence><xs:element name="b" type="xs:ID" minOccurs="${count}" maxOccurs="unbounded"/></xs:sequence>`)) }),
  },
  {
    name: "types that double at each level, imported",
    limits: ["IMPORT_PROPERTIES"],
    below: 100,
    jobs: ["import"],
    files: (levels) => ({
      "s.xsd": xsd(`${TYPED}${integer(`n${levels}`)}${times(levels, (n) => `<xs:complexType name="n${n}"><xs:sequence>
        <xs:element name="b" type="n${n + 1}"/><xs:element name="c" type="n${n + 1}"/></xs:sequence></xs:complexType>`)}`),
    }),
  },
];
