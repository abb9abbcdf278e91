"""Validation of documents that use one feature of XML or XSD in every record, to find what falls off the fast path."""
import base64
import random
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from inputs import written
from measure import Command, compare, ratio, speed

BYTES = 10_000_000
WORDS = "alpha beta gamma delta invoice payment north zero".split()
NAME, COUNT = '<xs:element name="name" type="xs:string"/>', '<xs:element name="count" type="xs:int"/>'
chance = random.Random(1)


@dataclass
class Feature:
    """The particles and attributes of `<record>`, and the record of each number."""

    particles: str
    record: Callable[[int], str]
    attributes: str = ""
    encoding: str = "UTF-8"


def words(count: int = 3) -> str:
    return " ".join(chance.choices(WORDS, k=count))


def children() -> str:
    return f"\n  <name>{words()}</name>\n  <count>{chance.randint(1, 9999)}</count>\n"


def values(base: str, facets: str, value: Callable[[], str]) -> Feature:
    simple_type = f'<xs:simpleType><xs:restriction base="xs:{base}">{facets}</xs:restriction></xs:simpleType>'
    element = f'<xs:element name="value" maxOccurs="unbounded">{simple_type}</xs:element>'
    return Feature(element, lambda _: "<record>%s</record>" % "".join(f"\n  <value>{value()}</value>" for _ in range(3)))


FEATURES = {
    "None of these": Feature(NAME + COUNT, lambda _: f"<record>{children()}</record>"),
    "Namespace declarations": Feature(NAME + COUNT, lambda _: f'<record xmlns="urn:t" xmlns:q="urn:q">{children()}</record>'),
    "A reference in an attribute": Feature(
        NAME + COUNT, lambda _: f'<record a="x &amp; {words()}">{children()}</record>', '<xs:attribute name="a"/>'
    ),
    "CDATA": Feature(NAME + COUNT, lambda n: f"<record><name><![CDATA[{words(6)} <b>]]></name><count>{n}</count></record>"),
    "UTF-16": Feature(NAME + COUNT, lambda _: f"<record>{children()}</record>", encoding="UTF-16"),
    "Names that a model repeats": Feature((NAME + COUNT) * 2, lambda _: f"<record>{children()}{children()}</record>"),
    "Counted repeats": Feature(
        '<xs:element name="name" maxOccurs="50000" type="xs:string"/>' + COUNT, lambda _: f"<record><name>a</name>{children()}</record>"
    ),
    "A lax wildcard": Feature('<xs:any processContents="lax" maxOccurs="unbounded"/>', lambda _: f"<record>{children()}</record>"),
    "`xsi:type`": Feature(
        NAME + '<xs:element name="count"/>', lambda n: f'<record><name>{words()}</name><count xsi:type="xs:int">{n}</count></record>'
    ),
    "IDs and references, which the peer does not match up": Feature(
        NAME + COUNT,
        lambda n: f'<record id="r{n}" to="r{chance.randint(0, n)}">{children()}</record>',
        '<xs:attribute name="id" type="xs:ID"/><xs:attribute name="to" type="xs:IDREF"/>',
    ),
    "Tokens with lengths": values("token", '<xs:minLength value="2"/><xs:maxLength value="70"/>', words),
    "Bounded doubles": values("double", '<xs:maxInclusive value="90"/>', lambda: f"{chance.uniform(-90, 90):.6f}"),
    "Times with zones": values("dateTime", "", lambda: f"2026-01-{chance.randint(10, 28)}T10:20:00.{chance.randint(100, 999)}+01:00"),
    "Base64": values("base64Binary", "", lambda: base64.encodebytes(chance.randbytes(600)).decode()),
    "Qualified names": values("QName", "", lambda: f"xs:{words(1)}"),
}


def schema_of(feature: Feature) -> bytes:
    record = f"<xs:complexType><xs:sequence>{feature.particles}</xs:sequence>{feature.attributes}</xs:complexType>"
    return f"""<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:t" elementFormDefault="qualified">
      <xs:element name="all"><xs:complexType><xs:sequence>
        <xs:element name="record" maxOccurs="unbounded">{record}</xs:element>
      </xs:sequence></xs:complexType></xs:element></xs:schema>""".encode()


def document_of(feature: Feature) -> bytes:
    records = "".join(map(feature.record, range(BYTES // len(feature.record(10_000)))))
    prefixes = 'xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
    declaration = f'<?xml version="1.0" encoding="{feature.encoding}"?>'
    return f'{declaration}<all xmlns="urn:t" {prefixes}>{records}</all>'.encode(feature.encoding)


def features(args: Namespace) -> Iterator[list[str]]:
    """`validate` with one feature in every record, about 10 million characters, CPU time of the whole process"""
    yield ["Feature", "xmlproof", "`xmllint --sax --schema`", "Ratio"]
    for name, feature in FEATURES.items():
        xsd, document = written("feature.xsd", schema_of(feature)), written("feature.xml", document_of(feature))
        ours, theirs = compare(
            Command([args.cli, "validate", "--schema", xsd, document]),
            Command(["xmllint", "--noout", "--nonet", "--sax", "--schema", xsd, document]),
        )
        size = document.stat().st_size
        yield [name, speed(size, ours.cpu), speed(size, theirs.cpu), ratio(theirs.cpu, ours.cpu)]
