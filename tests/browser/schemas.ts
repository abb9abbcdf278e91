// Small schemas for tests.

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
