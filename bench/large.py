"""Work on one large document in which nothing repeats at the top: its root is the record, or its JSON is one object."""
import json
import random
import re
import subprocess
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from inputs import SCRATCH, generated, label, schema, written
from measure import Command, compare, ratio, speed

RULES = b"""<schema xmlns="http://purl.oclc.org/dsdl/schematron" queryBinding="xslt2"><pattern>
  <rule context="/*"><assert test="sum(*/*:line_item/*:quantity) > 0">Something is ordered.</assert></rule>
</pattern></schema>"""


def orders_as_json(args: Namespace, megabytes: float) -> Path:
    """`{"order": [...]}`, on one line."""
    words = [args.cli, "to-json", "--schema", schema("orders"), generated("orders.xml", megabytes)]
    orders = json.loads(subprocess.run(words, capture_output=True, check=True).stdout)
    return written(f"orders-{megabytes:g}.json", json.dumps(orders, separators=(",", ":")).encode())


def matrix(megabytes: float) -> Path:
    chance = random.Random(1)
    row = json.dumps([chance.randint(0, 99) for _ in range(1000)], separators=(",", ":"))
    return written(f"matrix-{megabytes:g}.json", ('{"matrix":[%s]}' % ",".join([row] * int(megabytes * 1e6 / len(row)))).encode())


def schema_with_assertion() -> Path:
    """The first complex type of the orders' schema is that of the root."""
    assertion = b'<xs:assert test="sum(*/*:line_item/*:quantity) > 0"/>'
    return written("asserting.xsd", re.sub(rb"(?=</xs:complexType>)", assertion, schema("orders").read_bytes(), count=1))


def peak_bytes(words: list[object]) -> int:
    """GNU time starts the command, since a child of this script would begin with the script's own memory."""
    report = SCRATCH / "peak"
    subprocess.run(["/usr/bin/time", "--format=%M", f"--output={report}", *words], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return int(report.read_text()) * 1024


def to_xml(args: Namespace) -> Iterator[list[str]]:
    """`to-xml` on `{"order": [...]}`, CPU time of the whole process"""
    yield ["Size", "Without a schema", "With `--schema`", "Share of the speed"]
    file = orders_as_json(args, max(args.sizes))
    plain, guided = compare(Command([args.cli, "to-xml", file]), Command([args.cli, "to-xml", "--schema", schema("orders"), file]))
    size = file.stat().st_size
    yield [label(round(size / 1e6, 2)), speed(size, plain.cpu), speed(size, guided.cpu), f"{plain.cpu / guided.cpu:.0%}"]


def memory_of_one_document(args: Namespace) -> Iterator[list[str]]:
    """Peak resident memory for one large document"""
    yield ["Work", "Input", "Memory", "Ratio"]
    orders, as_json = generated("orders.xml", 50), orders_as_json(args, 50)
    contract = subprocess.check_output([args.cli, "import", "xsd", "--source", schema("orders"), "--root", "orders"])
    cases = {
        '`to-xml` on `{"order": [...]}`': ["to-xml", as_json],
        "The same with `--schema`": ["to-xml", "--schema", schema("orders"), as_json],
        "`to-xml` on a numeric matrix": ["to-xml", matrix(50)],
        "An assertion on the root": ["validate", "--schema", schema_with_assertion(), orders],
        "Rules on the root": ["validate", "--rules", written("root.sch", RULES), orders],
        "`test`, when the root is the one record": ["test", written("root.odcs.yaml", contract), "--data", orders],
    }
    for work, words in cases.items():
        size, peak = words[-1].stat().st_size, peak_bytes([args.cli, *words])
        yield [work, f"{size / 1e6:.0f} MB", f"{peak / 1e6:.0f} MB", ratio(peak, size)]
