#!/usr/bin/env python3
"""Times each feature beside its peer, and prints the figures as Markdown. `make bench` installs what it needs."""
import argparse
import os
import platform
import re
import subprocess
from pathlib import Path

from inputs import HERE, SIZES
from measure import print_table
from tables import TABLES


def machine() -> str:
    description = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""
    model = re.search(r"model name\s*: (.*)", description)
    libxml2 = subprocess.run(["xmllint", "--version"], capture_output=True, text=True).stderr
    number = int(re.search(r"version (\d+)", libxml2)[1])
    node = subprocess.run(["node", "--version"], capture_output=True, text=True).stdout.strip()
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {platform.system()}; "
        f"libxml2 {number // 10000}.{number // 100 % 100}.{number % 100}, Node {node}, Python {platform.python_version()}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"any of {', '.join(TABLES)}; all by default")
    parser.add_argument("--size", action="append", choices=SIZES, help="only this size; may be repeated")
    parser.add_argument("--real", type=Path, help="a folder with the public schemas and documents that inputs.py names")
    parser.add_argument("--rules", type=Path, help="a folder with the EN 16931 rules, laid out as rules.py says")
    parser.add_argument("--cli", type=Path, default=HERE.parent / "target/release/xmlproof")
    args = parser.parse_args()
    if unknown := set(args.tables) - set(TABLES):
        parser.error(f"no table is called {', '.join(sorted(unknown))}")
    args.sizes = [SIZES[size] for size in args.size or SIZES]
    print(f"Machine: {machine()}\n")
    for name in args.tables or TABLES:
        print_table(TABLES[name].__doc__, TABLES[name](args))


main()
