// Schemas, zips and links for tests.

import { deflateSync } from "node:zlib";

import { zipSync } from "fflate";

export function schema(body: string, attributes = ""): string {
  return `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" ${attributes}>${body}</xs:schema>`;
}

/** A schema for one element of a simple type. */
export function element(name: string, type: string): string {
  return schema(`<xs:element name="${name}" type="xs:${type}"/>`);
}

/** A schema for `<list>`, which holds any number of `<n>` with an integer in each. */
export const LIST = schema(`
  <xs:element name="list"><xs:complexType><xs:sequence>
    <xs:element name="n" type="xs:int" maxOccurs="unbounded"/>
  </xs:sequence></xs:complexType></xs:element>`);

export function zip(files: Record<string, string | Buffer>, level: 0 | 1 = 1): Buffer {
  const entries = Object.entries(files).map(([path, content]) => [path, Buffer.from(content)] as const);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level }));
}

/** `bytes` with each `text` replaced by one of as many bytes. */
export function patched(bytes: Buffer, text: string, replacement: string | Buffer): Buffer {
  const copy = Buffer.from(bytes);
  for (let at = bytes.indexOf(text); at >= 0; at = bytes.indexOf(text, at + 1)) copy.set(Buffer.from(replacement), at);
  return copy;
}

/** The end of a share link that holds `json`. */
export function fragment(json: string | Buffer): string {
  return `#v1.${deflateSync(json).toString("base64url")}`;
}

/** A contract for the `<order>` elements, with a rule for each of these queries. */
export function withQueries(queries: string[]): string {
  const quality = queries.map((query) => ({ type: "sql", query, mustBe: 1 }));
  const schema = [{ name: "order", properties: [{ name: "status" }], quality }];
  return JSON.stringify({ apiVersion: "v3.2.0", kind: "DataContract", id: "sql", version: "1", schema });
}
