// Rule sets and queries that are large, deep or slow, and documents that are too large for them.

import { MB, nest, padded, times } from "./text.js";

const NAMESPACES = 'xmlns="http://purl.oclc.org/dsdl/schematron" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:u="urn:u"';
const sch = (content) => `<schema ${NAMESPACES} queryBinding="xslt2">${content}</schema>`;
const rule = (content, context = "a") => `<pattern><rule context="${context}">${content}</rule></pattern>`;
const asserting = (test) => rule(`<assert test="${test}"/>`);

/** A case that checks one document against rules. `make` gives the content of the rules, and perhaps the document. */
const checked = (name, limits, below, above, refusal, make) => ({
  ...{ name, limits, below, above, refusal, jobs: ["rules"] },
  files(size) {
    const [content, document = "<a/>"] = [make(size)].flat();
    return { "r.sch": sch(content), "d.xml": document };
  },
});

export const rules = [
  checked("nested elements in a rule file", ["RULES_NESTING"], 55, 5_000, /limit of 64 levels/, (depth) =>
    `<xsl:function name="u:f">${nest(depth, '<xsl:if test="1">', "x", "</xsl:if>")}</xsl:function>${asserting("u:f()")}`,
  ),
  checked("abstract rules that each extend the next twice", ["RULES_ELEMENTS"], 10, 60, /limit of 500,?000 elements/, (levels) =>
    `<pattern>${times(levels, (n) => `<rule abstract="true" id="r${n}">${`<extends rule="r${n + 1}"/>`.repeat(2)}</rule>`)}
      <rule abstract="true" id="r${levels}"><assert test="1"/></rule><rule context="a"><extends rule="r0"/></rule></pattern>`,
  ),
  checked("a long parameter that is used many times", ["RULES_EXPRESSION_BYTES"], 500, 100_000, /limit of 16 MB/, (count) =>
    `<pattern abstract="true" id="t"><rule context="a"><assert test="${"$p or ".repeat(count)}1"/></rule></pattern>
      <pattern is-a="t"><param name="p" value="'${"x".repeat(count)}'"/></pattern>`,
  ),
  checked("variables of a rule set", ["RULES_VARIABLES"], 9_000, 12_000, /limit of 10,?000/, (count) =>
    times(count, (n) => `<let name="v${n}" value="${n}"/>`) + asserting("$v7"),
  ),
  checked("a function that calls itself", ["XPATH_STACK_BYTES"], 200, 1e9, /limit of 700 KB/, (depth) =>
    `<xsl:function name="u:f"><xsl:param name="n"/><xsl:sequence select="if ($n = 0) then 1 else 1 + u:f($n - 1)"/></xsl:function>${asserting(`u:f(${depth})`)}`,
  ),
  checked("arrays in arrays", ["XPATH_VALUE_NESTING"], 250, 500_000, /limit of 256 levels/, (depth) =>
    asserting(`data(fold-left(1 to ${depth}, 1, function($inner, $n) { [$inner] }))`),
  ),
  checked("a back-reference that backtracks", [], 5, 60, /limit of [\d,]+ steps/, (length) => asserting(`not(matches('${"a".repeat(length)}', '(a*)*\\1b'))`)),
  checked("a join in a rule", [], 200_000, 0, null, (count) => [
    rule('<assert test="count(../b[@id = current()/@id]) = 1"/>', "b"),
    `<a>${times(count, (n) => `<b id="${n}"/>`)}</a>`,
  ]),
  { ...checked("findings among many siblings", [], 200_000, 0, null, (count) => [rule('<assert test="@id"/>', "b"), `<a>${"<b/>".repeat(count)}</a>`]), faulty: /200,?000/ },
  {
    ...checked("nodes under rules", ["TREE_NODES"], MB, 20 * MB + 1, /limit of 20,?000,?000 nodes/, (count) => [asserting("1"), padded("<a>", 4 * count, "</a>", "<b/>")]),
    megabytes: 4000,
  },
  {
    ...checked("bytes under rules", ["TREE_BYTES"], 20 * MB, 513 * MB, /512 MB/, (length) => [asserting("1"), padded("<a>", length, "</a>", `<b>${"x".repeat(993)}</b>`)]),
    megabytes: 4000,
  },
];
