"""The files that are timed. They are made once, under target/bench."""
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
SCRATCH = HERE.parent / "target/bench"
WORKLOADS = ["orders", "telemetry", "articles", "ledger"]
SIZES = {"small": 0.01, "medium": 1, "large": 20}


@dataclass
class RealFamily:
    """A public schema and document, as paths in the folder given with --real, and the element to repeat."""

    schema: str
    document: str = ""
    repeated: str = ""


GROWN = {
    "UBL invoice": RealFamily(
        "ubl-2.1/xsd/maindoc/UBL-Invoice-2.1.xsd", "ubl-2.1/docs/ubl-tc434-example1.xml", "cac:InvoiceLine"
    ),
    "CII invoice": RealFamily(
        "factur-x/xsd/FACTUR-X_EXTENDED.xsd",
        "factur-x/docs/factur-x-extended.xml",
        "ram:IncludedSupplyChainTradeLineItem",
    ),
    "ISO 20022 camt.053": RealFamily(
        "iso20022-camt053/xsd/camt.053.001.02.xsd", "iso20022-camt053/docs/camt053.v2.with-party-ids.xml", "Ntry"
    ),
    "GPX": RealFamily("gpx-1.1/xsd/gpx.xsd", "gpx-1.1/docs/around-visnjan-with-car.gpx", "trkseg"),
}
COMPILED = {
    "UBL": GROWN["UBL invoice"],
    "HL7 CDA": RealFamily("hl7-cda/xsd/infrastructure/cda/CDA_SDTC.xsd"),
    "SDMX": RealFamily("sdmx-ml-3/xsd/SDMXMessage.xsd"),
    "NeTEx": RealFamily("netex/xsd/NeTEx_publication.xsd"),
}


def label(megabytes: float) -> str:
    return f"{megabytes:g} MB" if megabytes >= 1 else f"{megabytes * 1000:g} KB"


def schema(workload: str) -> Path:
    return HERE / f"schemas/{workload}.xsd"


def generated(name: str, megabytes: float) -> Path:
    folder = SCRATCH / f"{megabytes:g}"
    if not (folder / "complete").exists():
        subprocess.run([sys.executable, HERE / "make_inputs.py", folder, str(megabytes)], check=True)
        (folder / "complete").touch()
    return folder / name


def written(name: str, content: bytes) -> Path:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    (SCRATCH / name).write_bytes(content)
    return SCRATCH / name


def copies(document: Path, count: int) -> list[Path]:
    """Separate files with the same content, since a file that is named twice is read once."""
    content = document.read_bytes()
    return [written(f"copy-{number}-{document.name}", content) for number in range(count)]


def with_errors(megabytes: float) -> Path:
    """The orders, each with a status that is not allowed."""
    orders = generated("orders.xml", megabytes).read_bytes()
    return written(f"invalid-orders-{megabytes:g}.xml", re.sub(rb"<status>\w+<", b"<status>lost<", orders))


def grown(real: Path, family: RealFamily, megabytes: float) -> Path:
    """A real document in which one run of siblings is repeated until it has the size."""
    text, name = (real / family.document).read_bytes(), family.repeated.encode()
    run = re.search(rb"(\s*<%s[ >].*?</%s>)+" % (name, name), text, re.DOTALL)
    copies = run[0] * max(1, round(megabytes * 1e6 / len(run[0])))
    return written(f"grown-{Path(family.document).name}", text[: run.start()] + copies + text[run.end() :])


def gigabyte(name: str) -> Iterator[bytes]:
    """The records of a generated file, again and again in one document."""
    text = generated(name, 1).read_bytes()
    if name == "events.json":
        head, body, tail = b"[", text.strip()[1:-1] + b",", b"{}]"
    elif name == "rows.jsonl":
        head, body, tail = b"", text, b""
    else:
        head, body, tail = re.fullmatch(rb"(.*?\?>\s*<.*?>)(.*)(</.*?>\s*)", text, re.DOTALL).groups()
    yield head
    yield from (body for _ in range(10**9 // len(body) + 1))
    yield tail
