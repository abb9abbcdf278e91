// Patterns, unions, numbers and XPath expressions that are large or slow.

import { MB, complex, nest, simple, times, xsd } from "./text.js";

const valued = (schema, text) => ({ "s.xsd": xsd(schema), "d.xml": `<a>${text}</a>` });
const patterned = (pattern, text) => valued(simple("xs:string", `<xs:pattern value="${pattern}"/>`), text);
const asserted = (test, text = "1") => valued(simple("xs:string", `<xs:assertion test="${test}"/>`), text);

/** A case that validates one document. */
const validated = (name, limits, below, above, refusal, files) => ({ name, limits, below, above, refusal, files, jobs: ["validate"] });

export const values = [
  {
    ...validated("a counted repeat in a pattern", ["PATTERN_SIZE"], 30_000, 200_000_000, /limit of 100,?000/, (count) =>
      patterned(`(\\p{L}|-1){0,${count}}`, "é".repeat(30_000)),
    ),
    jobs: ["validate", "sample", "import"],
  },
  {
    ...validated("alternatives in a pattern", [], 12_000, 200_000, /limit of 100,?000/, (count) =>
      patterned(times(count, (n) => `w${n}`, "|"), "w7"),
    ),
    jobs: ["validate", "sample"],
  },
  {
    ...validated("nested groups in a pattern", ["PATTERN_NESTING"], 100, 1_000_000, /limit of 100 levels/, (depth) =>
      patterned(nest(depth, "(x|y", "", ")*"), "yyx"),
    ),
    jobs: ["validate", "sample"],
  },
  {
    name: "a fixed run in a pattern, which needs no automaton",
    below: 200_000_000,
    faulty: /pattern/,
    jobs: ["validate"],
    files: (count) => patterned(`\\d{${count}}`, "1"),
  },
  validated("nested subtractions in a pattern", [], 98, 1_000_000, /limit of 100 levels/, (depth) => patterned(nest(depth, "[a-z-", "[a]", "]"), "a")),
  validated("a text for a pattern that backtracks elsewhere", [], 5 * MB, 0, null, (length) => patterned("(x+x+)+y|x*", "x".repeat(length))),
  validated("members of a union in a union", ["UNION_MEMBERS"], 9_999, 30_000, /limit of 10,?000/, (count) =>
    valued(
      `<xs:element name="a"><xs:simpleType><xs:union><xs:simpleType><xs:union>
        ${times(count, (n) => `<xs:simpleType><xs:restriction base="xs:int"><xs:maxInclusive value="${n}"/></xs:restriction></xs:simpleType>`)}
      </xs:union></xs:simpleType></xs:union></xs:simpleType></xs:element>`,
      "9998",
    ),
  ),
  validated("nested restricted unions", ["UNION_ATTEMPTS"], 5, 100, /limit of 10,?000/, (levels) =>
    valued(
      `<xs:element name="a" type="n0"/><xs:simpleType name="n${levels}"><xs:restriction base="xs:int"/></xs:simpleType>
      ${times(levels, (n) => `<xs:simpleType name="n${n}"><xs:restriction><xs:simpleType><xs:union memberTypes="n${n + 1} xs:date"/></xs:simpleType>
        <xs:pattern value="1"/></xs:restriction></xs:simpleType>`)}`,
      "1",
    ),
  ),
  validated("digits of a year", ["YEAR_DIGITS"], 18, 5 * MB, /limit of 18 digits/, (digits) => valued(simple("xs:gYear", ""), "9".repeat(digits))),
  validated("digits of a second", ["SECOND_FRACTION_DIGITS"], 5 * MB, 0, null, (digits) =>
    valued(simple("xs:time", '<xs:minExclusive value="12:00:00"/>'), `12:00:00.${"0".repeat(digits)}1`),
  ),
  validated("digits of a decimal", [], 5 * MB, 0, null, (digits) => valued(simple("xs:decimal", '<xs:minInclusive value="1"/>'), "9".repeat(digits))),
  validated("digits of a duration", [], 200_000, 0, null, (digits) => valued(simple("xs:duration", '<xs:minInclusive value="P1D"/>'), `P${"9".repeat(digits)}Y`)),
  validated("items of a list", [], MB, 0, null, (count) => valued('<xs:element name="a" type="xs:NMTOKENS"/>', "x ".repeat(count))),
  validated("nested XPath", ["XPATH_NESTING"], 62, 1_000_000, /limit of 64 levels/, (depth) => asserted(nest(depth, "-abs(", "1", ")"))),
  validated("terms in XPath", [], 200_000, 0, null, (count) => asserted(`${"1 + ".repeat(count)}1`)),
  validated("steps of XPath", ["XPATH_STEPS", "XPATH_STEPS_PER_NODE"], 2_000, 900_000, /limit of [\d,]+ steps/, (count) =>
    asserted(`every $a in 1 to ${count}, $b in 1 to ${count} satisfies $a + $b`),
  ),
  validated("items in XPath", ["XPATH_ITEMS"], 1_000_000, 1e12, /limit of [\d,]+ items/, (count) => asserted(`exists(reverse(1 to ${count}))`)),
  validated("digits that XPath multiplies", ["XPATH_OPERAND_DIGITS"], 2_000, MB, /limit of 2,?000 digits/, (digits) =>
    asserted("xs:decimal($value) * xs:decimal($value) > 0", "7".repeat(digits)),
  ),
  validated("groups of a regular expression in XPath", ["XPATH_REGEX_BYTES"], 700, 20_000, /limit of 32 MB/, (count) =>
    asserted(`matches($value, '${"(x)".repeat(count)}')`, "x".repeat(count)),
  ),
  validated("children that an assertion sums", [], 200_000, 0, null, (count) =>
    valued(
      complex(`<xs:sequence><xs:element name="b" type="xs:int" maxOccurs="unbounded"/></xs:sequence>
        <xs:assert test="sum(b) > 0 and count(distinct-values(b)) = count(b)"/>`),
      times(count, (n) => `<b>${n}</b>`),
    ),
  ),
];
