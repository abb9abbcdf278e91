// Contracts that are deep, wide or full of aliases.

import { contract, nest, times } from "./text.js";

const USERS = ["lint", "export", "test"];

const USE = '"customProperties": [{"property": "xmlType", "value": "T"}]';
/** A contract whose `b` has the type `T`, which has `b` again and `others`. */
const recursive = (others) =>
  contract(`{"name": "b", ${USE}}`, `, "customProperties": [{"property": "xmlTypes", "value": [{"name": "T", "properties": [{"name": "b", ${USE}}${others}]}]}]`);

export const contracts = [
  {
    name: "nested properties",
    limits: ["CONTRACT_NESTING"],
    below: 117,
    above: 100_000,
    refusal: /limit of 240/,
    jobs: USERS,
    files: (depth) => ({
      "c.yaml": contract(nest(depth, '{"name": "b", "logicalType": "object", "properties": [', '{"name": "c"}', "]}")),
      "d.xml": `<a>${nest(depth, "<b>", "<c/>", "</b>")}</a>`,
    }),
  },
  {
    name: "a shared type inside itself",
    limits: ["CONTRACT_TYPE_NESTING"],
    below: 256,
    above: 9_000,
    refusal: /limit of 256/,
    jobs: ["test"],
    files: (depth) => ({ "c.yaml": recursive(""), "d.xml": `<a>${nest(depth, "<b>", "", "</b>")}</a>` }),
  },
  {
    name: "uses of a wide shared type",
    limits: ["CONTRACT_PROPERTIES"],
    below: 24,
    above: 200,
    refusal: /limit of 250000/,
    jobs: ["test"],
    files: (depth) => ({ "c.yaml": recursive(times(10_000, (n) => `, {"name": "c${n}"}`)), "d.xml": `<a>${nest(depth, "<b>", "", "</b>")}</a>` }),
  },
  {
    name: "an SQL rule that holds many values",
    limits: ["SQL_MEMORY_BYTES"],
    below: 1_000,
    above: 1_000_000_000,
    refusal: /limit of 1000 MB/,
    jobs: ["test"],
    only: ["command"],
    megabytes: 16_000,
    files: (count) => ({
      "c.yaml": contract(`{"name": "b", "quality": [{"type": "sql", "mustBe": ${count},
        "query": "SELECT count(*) FROM (SELECT DISTINCT repeat('x', 10000) || range FROM range(${count}))"}]}`),
      "d.xml": "<a/>",
    }),
  },
  {
    name: "aliases that expand tenfold at each level",
    limits: ["CONTRACT_ALIAS_BYTES"],
    below: 5,
    above: 30,
    refusal: /limit of 64 MB/,
    jobs: USERS,
    files: (levels) => ({
      "c.yaml": contract(
        '{"name": "b"}',
        `, "customProperties": [{"property": "p", "value": [&n0 x, ${times(levels, (n) => `&n${n + 1} [${`*n${n} ,`.repeat(10)}]`, ",")}]}]`,
      ),
      "d.xml": "<a/>",
    }),
  },
  {
    name: "properties of one schema",
    below: 20_000,
    jobs: USERS,
    files: (count) => ({
      "c.yaml": contract(times(count, (n) => `{"name": "b${n}", "logicalType": "integer", "required": true}`, ",")),
      "d.xml": `<a>${times(count, (n) => `<b${n}>1</b${n}>`)}</a>`,
    }),
  },
  {
    name: "keys of one mapping",
    below: 200_000,
    jobs: ["lint"],
    files: (count) => ({
      "c.yaml": contract('{"name": "b"}', `, "customProperties": [{"property": "p", "value": {${times(count, (n) => `"k${n}": 1`, ",")}}}]`),
    }),
  },
];
