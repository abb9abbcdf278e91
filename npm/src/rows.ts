// Routes rows that are JavaScript values, lazily.

import { type Input, type Reason, RowValidator, type Schema } from "./xmlproof.js";

/** A key, a dotted path such as `body.xml`, or a function that gives a row's XML. */
export type Selector<Row> = string | ((record: Row) => Input | null | undefined);

/** One row with its verdict. `row` counts from 1, and `record` is the row itself. */
export type RoutedRow<Row> = { row: number; record: Row } & ({ valid: true } | ({ valid: false } & Reason));

/**
 * Gives each row once and in order, with the verdict on the XML in its field. No row is read before it is asked for.
 *
 * Rows from an async iterable, such as a Node stream in object mode, come back as one.
 */
export function route<Row>(rows: AsyncIterable<Row>, schema: Schema, select: Selector<Row>): AsyncGenerator<RoutedRow<Row>>;
export function route<Row>(rows: Iterable<Row>, schema: Schema, select: Selector<Row>): Generator<RoutedRow<Row>>;
export function route<Row>(
  rows: AsyncIterable<Row> | Iterable<Row>,
  schema: Schema,
  select: Selector<Row>,
): AsyncGenerator<RoutedRow<Row>> | Generator<RoutedRow<Row>> {
  if (typeof rows === "string" || ArrayBuffer.isView(rows)) throw new TypeError("text and bytes are routed by a `Router`");
  if (!["string", "function"].includes(typeof select)) throw new TypeError("`select` must be a field's name or a function");
  const xmlOf = typeof select === "string" ? (record: Row) => field(record, select) : select;
  return Symbol.asyncIterator in rows ? routeAsync(rows, schema, xmlOf) : routeSync(rows, schema, xmlOf);
}

function* routeSync<Row>(rows: Iterable<Row>, schema: Schema, xmlOf: (record: Row) => unknown): Generator<RoutedRow<Row>> {
  const validator = new RowValidator(schema);
  try {
    let row = 0;
    for (const record of rows) yield routed(++row, record, validator.check(xmlOf(record)));
  } finally {
    validator.free();
  }
}

async function* routeAsync<Row>(
  rows: AsyncIterable<Row>,
  schema: Schema,
  xmlOf: (record: Row) => unknown,
): AsyncGenerator<RoutedRow<Row>> {
  const validator = new RowValidator(schema);
  try {
    let row = 0;
    for await (const record of rows) yield routed(++row, record, validator.check(xmlOf(record)));
  } finally {
    validator.free();
  }
}

function routed<Row>(row: number, record: Row, reason: Reason | undefined): RoutedRow<Row> {
  return reason ? { valid: false, row, record, ...reason } : { valid: true, row, record };
}

/** The value at `path`. The longest key that there is wins, since a key may itself hold dots. */
function field(value: unknown, path: string): unknown {
  if (typeof value !== "object" || value === null) return undefined;
  for (let end = path.length; end > 0; end = path.lastIndexOf(".", end - 1)) {
    const inner: unknown = Reflect.get(value, path.slice(0, end));
    if (inner !== undefined) return end === path.length ? inner : field(inner, path.slice(end + 1));
  }
  return undefined;
}
