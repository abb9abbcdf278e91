"""One function per table. Each yields its heading and then its rows; its first line of documentation is the title."""
import json
import os
import subprocess
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import inputs
from contract import contracts
from features import features
from inputs import HERE, WORKLOADS, generated, label, schema
from large import memory_of_one_document, to_xml
from measure import Command, compare, duration, peak_megabytes, ratio, speed
from rules import rules, rules_in_node

Rows = Iterator[list[str]]
XMLLINT = ["xmllint", "--noout", "--nonet"]


def beside(name: str, file: Path, megabytes: float, ours: float, theirs: float) -> list[str]:
    size = file.stat().st_size
    return [name, label(megabytes), speed(size, ours), speed(size, theirs), ratio(theirs, ours)]


def validate(args: Namespace) -> Rows:
    """`validate`, CPU time of the whole process"""
    yield ["Document", "Size", "xmlproof", "`xmllint --sax --schema`", "Ratio"]
    cases = [(name, schema(name), generated(f"{name}.xml", size), size) for name in WORKLOADS for size in args.sizes]
    largest = max(args.sizes)
    for name, family in inputs.GROWN.items() if args.real else []:
        cases.append((name, args.real / family.schema, inputs.grown(args.real, family, largest), largest))
    for name, xsd, document, size in cases:
        ours, theirs = compare(
            Command([args.cli, "validate", "--schema", xsd, document]),
            Command([*XMLLINT, "--sax", "--schema", xsd, document]),
        )
        yield beside(name, document, size, ours.cpu, theirs.cpu)


def many_files(args: Namespace) -> Rows:
    """`validate` on 1,000 files of 10 KB, CPU time of the whole process on one core"""
    yield ["Document", "xmlproof", "`xmllint --sax --schema`", "Ratio"]
    for name in WORKLOADS:
        documents = inputs.copies(generated(f"{name}.xml", inputs.SIZES["small"]), 1000)
        ours, theirs = compare(
            Command([args.cli, "validate", "--schema", schema(name), *documents], cores=1),
            Command([*XMLLINT, "--sax", "--schema", schema(name), *documents], cores=1),
        )
        yield [name, duration(ours.cpu), duration(theirs.cpu), ratio(theirs.cpu, ours.cpu)]


def errors(args: Namespace) -> Rows:
    """`validate` with an error in every order, CPU time"""
    yield ["Report", "Size", "Valid", "An error in each", "Slower by"]
    for report in ["text", "json"]:
        for size in args.sizes:
            words = [args.cli, "validate", "--schema", schema("orders"), "--output-format", report]
            valid, invalid = compare(
                Command([*words, generated("orders.xml", size)]), Command([*words, inputs.with_errors(size)], 1)
            )
            yield [report, label(size), duration(valid.cpu), duration(invalid.cpu), ratio(invalid.cpu, valid.cpu)]


def compile_schemas(args: Namespace) -> Rows:
    """Compiling a schema, CPU time of the whole process"""
    yield ["Schema", "xmlproof", "xmllint", "Ratio"]
    # xmllint compiles a schema only for a document. This one is refused at its root, with exit code 3.
    document = inputs.written("nothing.xml", b"<nothing/>")
    schemas = {"orders": schema("orders")}
    schemas |= {name: args.real / family.schema for name, family in inputs.COMPILED.items() if args.real}
    for name, xsd in schemas.items():
        ours, theirs = compare(
            Command([args.cli, "validate", "--schema", xsd]), Command([*XMLLINT, "--schema", xsd, document], 3)
        )
        yield [name, duration(ours.cpu), duration(theirs.cpu), ratio(theirs.cpu, ours.cpu)]


def format_xml(args: Namespace) -> Rows:
    """`format`, CPU time of the whole process"""
    yield ["Document", "Size", "xmlproof", "`xmllint --format`", "Ratio"]
    for name in WORKLOADS:
        for size in args.sizes:
            document = generated(f"{name}.xml", size)
            ours, theirs = compare(Command([args.cli, "format", document]), Command(["xmllint", "--format", document]))
            yield beside(name, document, size, ours.cpu, theirs.cpu)


def route_words(args: Namespace, rows: object) -> list[object]:
    return [args.cli, "route", rows, "--schema", schema("orders"), "--select", "Xml", "--errors", os.devnull]


def route(args: Namespace) -> Rows:
    """`route`, wall time"""
    yield ["Rows", "Size", "One core", "Python and lxml", "Ratio", "Two cores", "Gain"]
    for size in args.sizes:
        rows = generated("rows.jsonl", size)
        peer = [sys.executable, HERE / "route_with_lxml.py", rows, schema("orders"), os.devnull, os.devnull]
        one, two, theirs = compare(
            Command(route_words(args, rows), cores=1), Command(route_words(args, rows), cores=2), Command(peer, cores=1)
        )
        gain = [speed(rows.stat().st_size, two.wall), ratio(one.wall, two.wall)]
        yield beside("orders", rows, size, one.wall, theirs.wall) + gain


def to_table(args: Namespace) -> Rows:
    """`to-table`, CPU time of the whole process. The time that Python takes to import pandas is left out"""
    yield ["Documents", "Size", "xmlproof", "`pandas.read_xml`", "Ratio"]
    largest = max(args.sizes)
    cases = [("orders, one file", "line_item", [generated("orders.xml", largest)])]
    cases.append(("orders, 200 files", "line_item", inputs.copies(generated("orders.xml", inputs.SIZES["small"]), 200)))
    for name in ["UBL invoice", "ISO 20022 camt.053"] if args.real else []:
        family = inputs.GROWN[name]
        record = family.repeated.split(":")[-1]
        cases.append((f"{name}, one file", record, [inputs.grown(args.real, family, largest)]))
        cases.append((f"{name}, 200 files", record, inputs.copies(args.real / family.document, 200)))
    for name, record, files in cases:
        ours, theirs, start = compare(
            Command([args.cli, "to-table", "--record", record, *files]),
            Command([sys.executable, HERE / "table_with_pandas.py", f"//*[local-name()='{record}']", os.devnull, *files]),
            Command([sys.executable, "-c", "import pandas"]),
        )
        size, peer = sum(file.stat().st_size for file in files), theirs.cpu - start.cpu
        yield [name, label(round(size / 1e6, 2)), speed(size, ours.cpu), speed(size, peer), ratio(peer, ours.cpu)]


def javascript(args: Namespace, host: str) -> Rows:
    yield ["Work", "Size", "xmlproof", "Peer", "Ratio"]
    cases = [("validate", name, f"{name}.xml") for name in WORKLOADS]
    cases += [("toXml", "events", "events.json"), ("toJson", "orders", "orders.xml")]
    for work, name, file in cases:
        for size in args.sizes:
            document = generated(file, size)
            words = ["node", HERE / "javascript/run.js", host, work, document, *([schema(name)] if work == "validate" else [])]
            ours, theirs = json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout)
            yield beside(f"`{work}`, {name}", document, size, ours, theirs)


def node(args: Namespace) -> Rows:
    """Node: `validate` beside libxml2-wasm, `toXml` and `toJson` beside fast-xml-parser"""
    return javascript(args, "node")


def chromium(args: Namespace) -> Rows:
    """Chromium: `validate` beside libxml2-wasm, `toXml` and `toJson` beside fast-xml-parser"""
    return javascript(args, "chromium")


def streaming_commands(args: Namespace) -> dict[str, tuple[str, list[object]]]:
    """The input and the arguments of each command that streams. `None` stands for the input."""
    return {
        "validate": ("orders.xml", [args.cli, "validate", "--schema", schema("orders"), None]),
        "format": ("orders.xml", [args.cli, "format", None]),
        "to-xml": ("events.json", [args.cli, "to-xml", None]),
        "route": ("rows.jsonl", route_words(args, None)),
    }


def memory(args: Namespace) -> Rows:
    """Peak resident memory for 1 GB on standard input"""
    yield ["Command", "Memory"]
    for name, (file, words) in streaming_commands(args).items():
        peak = peak_megabytes(Command([word or "-" for word in words]), inputs.gigabyte(file))
        yield [f"`{name}`", f"{peak:.0f} MB"]


def growth(args: Namespace) -> Rows:
    """Ten times the input, CPU time"""
    yield ["Command", "2 MB", "20 MB", "Growth"]
    commands = streaming_commands(args) | {
        "validate, with keys": ("ledger.xml", [args.cli, "validate", "--schema", schema("ledger"), None]),
        "to-json": ("orders.xml", [args.cli, "to-json", None]),
        "infer": ("orders.xml", [args.cli, "infer", None]),
    }
    for name, (file, words) in commands.items():
        small, large = compare(*(Command([word or generated(file, size) for word in words]) for size in (2, 20)))
        yield [f"`{name}`", duration(small.cpu), duration(large.cpu), ratio(large.cpu, small.cpu)]


TABLES = {
    "validate": validate,
    "files": many_files,
    "features": features,
    "errors": errors,
    "compile": compile_schemas,
    "format": format_xml,
    "route": route,
    "to-xml": to_xml,
    "table": to_table,
    "contracts": contracts,
    "rules": rules,
    "rules-node": rules_in_node,
    "node": node,
    "chromium": chromium,
    "memory": memory,
    "large": memory_of_one_document,
    "growth": growth,
}
