"""The tables for Schematron. They need the EN 16931 rules for UBL, which the project does not hold, in the folder given with --rules:

rules/EN16931-UBL-validation.sch          with the files that it includes
official.xslt                             the stylesheet that is published with them, for the peers
docs/examples-ubl-tc434-example1.xml      the first of their example invoices
"""
import json
import re
import subprocess
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from inputs import HERE, SCRATCH, written
from measure import Command, compare, ratio

RULES, STYLESHEET, EXAMPLE = "rules/EN16931-UBL-validation.sch", "official.xslt", "docs/examples-ubl-tc434-example1.xml"
SAXON = "/usr/share/java/Saxon-HE.jar"
KILOBYTES = [20, 100, 1000]
# So much input in one process makes its start a small part of its time.
BYTES_PER_RUN = 20_000_000


def invoice(args: Namespace, kilobytes: int) -> Path:
    """The example with its lines repeated. The further ones cost nothing, so it stays valid."""
    text = (args.rules / EXAMPLE).read_bytes()
    lines = re.search(rb"(\s*<cac:InvoiceLine>.*?</cac:InvoiceLine>)+", text, re.DOTALL)
    free = re.sub(rb"(<cbc:LineExtensionAmount[^>]*>)[^<]*", rb"\g<1>0.00", lines[0])
    copies = max(0, round((kilobytes * 1000 - len(text)) / len(free)))
    return written(f"invoice-{kilobytes}.xml", text[: lines.end()] + free * copies + text[lines.end() :])


def size(document: Path) -> str:
    return f"{document.stat().st_size / 1000:,.0f} KB"


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{2 if seconds < 0.01 else 0}f} ms"


def rules(args: Namespace) -> Iterator[list[str]]:
    """EN 16931 beside Saxon-HE with the stylesheet compiled beforehand: each further document on one core, and a process for one"""
    yield ["Invoice", "xmlproof", "Warm JVM", "Ratio", "xmlproof, cold", "JVM, cold", "Ratio"]
    if not args.rules:
        return
    subprocess.run([HERE.parent / "scripts/setup/saxon"], check=True)
    for kilobytes in KILOBYTES:
        document, stylesheet = invoice(args, kilobytes), args.rules / STYLESHEET
        count = BYTES_PER_RUN // document.stat().st_size
        copies = [written(f"invoice-{kilobytes}-{number}.xml", document.read_bytes()) for number in range(count)]
        words = [args.cli, "validate", "--rules", args.rules / RULES, document]
        one, many = compare(Command(words, cores=1), Command([*words, *copies], cores=1), seconds=3)
        ours = (many.cpu - one.cpu) / count
        peer = subprocess.run(["java", "-cp", SAXON, HERE / "RulesPeer.java", stylesheet, document], stdout=subprocess.PIPE, check=True)
        warm = float(peer.stdout.split()[-1]) / 1000
        transform = ["java", "-cp", SAXON, "net.sf.saxon.Transform", f"-s:{document}", f"-xsl:{stylesheet}"]
        cold, their_cold = (timing.wall for timing in compare(Command(words), Command(transform)))
        yield [size(document), *map(milliseconds, (ours, warm)), ratio(warm, ours), *map(milliseconds, (cold, their_cold)), ratio(their_cold, cold)]


def rules_in_node(args: Namespace) -> Iterator[list[str]]:
    """Node: EN 16931 beside SaxonJS, both compiled beforehand"""
    yield ["Invoice", "xmlproof", "SaxonJS", "Ratio"]
    if not args.rules:
        return
    documents, compiled = [invoice(args, kilobytes) for kilobytes in KILOBYTES], SCRATCH / "en16931.sef.json"
    if not compiled.exists():
        subprocess.run([HERE / "node_modules/.bin/xslt3", f"-xsl:{args.rules / STYLESHEET}", f"-export:{compiled}", "-nogo"], check=True)
    for document in documents:
        words = ["node", HERE / "javascript/rules.js", args.rules / RULES, compiled, document]
        ours, theirs = json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout)
        yield [size(document), milliseconds(ours), milliseconds(theirs), ratio(theirs, ours)]
