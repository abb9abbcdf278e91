// Documents, JSON and rows that are deep, wide or long.

import { MB, complex, contract, nest, padded, times, xsd } from "./text.js";

const ANYTHING = xsd('<xs:element name="a"/>');
const TEXT = xsd('<xs:element name="a" type="xs:string"/>');
const RECURSIVE = '<xs:sequence><xs:element ref="a" minOccurs="0"/></xs:sequence>';
const READERS = ["validate", "format", "infer", "toJson", "typedJson", "test"];

const document = (xml, schema = ANYTHING) => ({ "d.xml": xml, "s.xsd": schema, "c.yaml": contract('{"name": "b"}') });

const laughs = (levels, root) =>
  `<!DOCTYPE a [<!ENTITY e0 "${"x".repeat(900)}">${times(levels, (n) => `<!ENTITY e${n + 1} "${`&e${n};`.repeat(10)}">`)}]>${root}`;

export const documents = [
  {
    name: "nested elements",
    limits: ["NESTING"],
    below: 10_000,
    above: 1_000_000,
    refusal: /limit of 10,?000/,
    jobs: [...READERS, "indent"],
    files: (depth) => document(nest(depth, "<a>", "", "</a>"), xsd(complex(RECURSIVE))),
  },
  {
    name: "levels of a table",
    limits: ["TABLE_NESTING"],
    below: 100,
    above: 1_000_000,
    refusal: /100 levels/,
    jobs: ["toTable"],
    files: (depth) => document(nest(depth, "<a>", "1", "</a>")),
  },
  {
    name: "columns of a table",
    limits: ["TABLE_PATHS"],
    below: 15_999,
    above: 1_000_000,
    refusal: /16000 different paths/,
    jobs: ["toTable"],
    files: (count) => document(`<a>${times(count, (n) => `<e${n}>1</e${n}>`)}</a>`),
  },
  {
    name: "nested elements under assertions",
    below: 10_000,
    jobs: ["validate"],
    files: (depth) => document(nest(depth, "<a>", "", "</a>"), xsd(complex(`${RECURSIVE}<xs:assert test="count(a) le 1"/>`))),
  },
  {
    name: "nested JSON",
    below: 9_999,
    above: 1_000_000,
    refusal: /limit of 10,?000/,
    jobs: ["toXml", "guidedXml", "routeLines"],
    files: (depth) => ({
      "d.json": nest(depth, '{"a":', "{}", "}"),
      "rows.jsonl": `{"xml": "<a/>", "more": ${nest(depth, "[", "", "]")}}\n`,
      "s.xsd": xsd(complex(RECURSIVE)),
    }),
  },
  {
    name: "attributes of one element",
    below: 200_000,
    jobs: [...READERS, "toXml", "guidedXml"],
    files: (count) => ({
      ...document(`<a${times(count, (n) => ` b${n}="1"`)}/>`),
      "d.json": `{"a": {${times(count, (n) => `"@b${n}": 1`, ",")}}}`,
    }),
  },
  {
    name: "namespace declarations, each in use",
    below: 200_000,
    jobs: ["validate", "format", "infer", "toJson", "toXml"],
    files: (count) => ({
      ...document(`<a${times(count, (n) => ` xmlns:p${n}="urn:${n}"`)}>${times(count, (n) => `<p${n}:b/>`)}</a>`),
      "d.json": `{"a": {${times(count, (n) => `"@xmlns:p${n}": "urn:${n}"`, ",")}, ${times(count, (n) => `"p${n}:b": 1`, ",")}}}`,
    }),
  },
  {
    name: "namespace declarations above elements with assertions",
    below: 100_000,
    jobs: ["validate"],
    files: (count) =>
      document(
        `<r${times(count, (n) => ` xmlns:p${n}="urn:${n}"`)}>${"<a/>".repeat(count)}</r>`,
        xsd(`<xs:element name="r"/>${complex('<xs:assert test="not(*)"/>')}`),
      ),
  },
  {
    name: "elements in two long namespaces, under an assertion",
    below: 20_000,
    jobs: ["validate"],
    files: (count) =>
      document(
        `<a xmlns:p="${"p".repeat(50_000)}" xmlns:q="${"q".repeat(50_000)}">${"<p:b/><q:b/>".repeat(count)}</a>`,
        xsd(complex('<xs:sequence><xs:any processContents="lax" maxOccurs="unbounded"/></xs:sequence><xs:assert test="*"/>')),
      ),
  },
  {
    name: "children of different names",
    below: 200_000,
    jobs: [...READERS, "toXml", "guidedXml"],
    files: (count) => ({
      ...document(`<a>${times(count, (n) => `<b${n}/>`)}</a>`),
      "d.json": `{"a": {${times(count, (n) => `"b${n}": 1`, ",")}}}`,
    }),
  },
  {
    name: "entities that expand tenfold at each level",
    limits: ["ENTITY_EXPANSION_BYTES"],
    below: 4,
    above: 30,
    refusal: /10 MB/,
    jobs: ["validate", "infer", "toJson", "test"],
    files: (levels) => document(laughs(levels, `<a>&e${levels};</a>`)),
  },
  {
    name: "such entities in an attribute",
    below: 4,
    above: 30,
    refusal: /10 MB/,
    jobs: ["validate", "format"],
    files: (levels) => document(laughs(levels, `<a b="&e${levels};"/>`)),
  },
  {
    name: "references to an entity of 2 MB",
    limits: ["ENTITY_EXPANSION_FACTOR"],
    below: 9,
    above: 100_000,
    refusal: /10 times/,
    jobs: ["validate"],
    files: (count) => document(`<!DOCTYPE a [<!ENTITY e "${"x".repeat(2 * MB)}">]><a>${"&e;".repeat(count)}</a>`),
  },
  {
    name: "megabytes in one value",
    limits: ["VALUE_BYTES"],
    below: 255,
    above: 300,
    refusal: /256 MB/,
    megabytes: 2000,
    jobs: ["validate"],
    files: (size) => document(padded("<a><b>", size * MB, "</b></a>"), xsd(complex(`<xs:sequence><xs:element name="b">
      <xs:simpleType><xs:restriction base="xs:string"><xs:minLength value="1"/></xs:restriction></xs:simpleType></xs:element></xs:sequence>`))),
  },
  {
    name: "megabytes in one tag",
    below: 255,
    above: 300,
    refusal: /256 MB/,
    megabytes: 2000,
    jobs: ["syntax"],
    files: (size) => document(padded('<a b="', size * MB, '"/>')),
  },
  {
    name: "megabytes in one row",
    below: 255,
    above: 300,
    refusal: /256 MB/,
    megabytes: 3000,
    jobs: ["routeLines"],
    files: (size) => ({ "rows.jsonl": padded('{"xml": "<a>', size * MB, '</a>"}\n'), "s.xsd": TEXT }),
  },
  {
    name: "megabytes in one JSON value",
    above: 300,
    refusal: /256 MB/,
    megabytes: 2000,
    jobs: ["toXml"],
    files: (size) => ({ "d.json": padded('{"a": "', size * MB, '"}') }),
  },
  {
    name: "columns of a CSV",
    below: 200_000,
    jobs: ["routeCsv"],
    files: (count) => ({ "rows.csv": `${times(count, (n) => `c${n},`)}xml\n${`${"1,".repeat(count)}<a/>\n`.repeat(10)}`, "s.xsd": TEXT }),
  },
  {
    name: "mistakes on one line",
    limits: ["DIAGNOSTICS_KEPT"],
    below: 500_000,
    faulty: /500,?000/,
    jobs: ["validate"],
    files: (count) =>
      document(
        `<a>${"<b>x</b>".repeat(count)}</a>`,
        xsd(complex('<xs:sequence><xs:element name="b" type="xs:int" maxOccurs="unbounded"/></xs:sequence>')),
      ),
  },
  {
    name: "kilobytes of an element before its first text",
    limits: ["FORMAT_LOOKAHEAD_BYTES"],
    below: 3_900,
    above: 40_000,
    refusal: /4 MB/,
    // The package is given the whole document, so it has nothing to hold back.
    only: ["command"],
    jobs: ["format"],
    files: (size) => document(`<a>${"<b/> ".repeat(size * 200)}text</a>`),
  },
  {
    name: "nested scopes of one key",
    limits: ["KEY_SELECTIONS"],
    below: 440,
    above: 10_000,
    refusal: /limit of 100,?000/,
    jobs: ["validate"],
    files: (depth) =>
      document(
        times(depth, (n) => `<a n="${n}">`) + "</a>".repeat(depth),
        xsd(`<xs:element name="a"><xs:complexType>${RECURSIVE}<xs:attribute name="n"/></xs:complexType>
          <xs:unique name="u"><xs:selector xpath=".//a"/><xs:field xpath="@n"/></xs:unique></xs:element>`),
      ),
  },
];
