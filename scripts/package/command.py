"""Writes the command for this platform to release/, as a wheel and as an archive. Each has DuckDB inside.

It needs maturin, and the DuckDB library in target/release, where scripts/setup/duckdb puts it.
"""

import platform
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RELEASE = ROOT / "release"
WHEEL_DATA = ROOT / "target/wheel-data"
SYSTEMS = {"darwin": "macos", "win32": "windows"}
MACHINES = {"amd64": "x86_64", "arm64": "aarch64"}


def build_wheel() -> Path:
    [library] = (ROOT / "target/release").glob("*duckdb.*")
    licence = next(ROOT.glob("node_modules/@duckdb/node-bindings-*/LICENSE"))
    shutil.rmtree(WHEEL_DATA, ignore_errors=True)
    # pip puts `scripts` beside the command, which is where that looks for the library.
    for source, place in [(library, f"scripts/{library.name}"), (licence, "data/share/xmlproof/LICENSE-DuckDB")]:
        (WHEEL_DATA / place).parent.mkdir(parents=True)
        shutil.copy(source, WHEEL_DATA / place)
    for earlier in RELEASE.glob("*.whl"):
        earlier.unlink()
    subprocess.run([sys.executable, "-m", "maturin", "build", "--release", "--out", RELEASE], cwd=ROOT, check=True)
    [wheel] = RELEASE.glob("*.whl")
    return wheel


def build_archive(wheel: Path) -> None:
    machine = platform.machine().lower()
    name = f"xmlproof-{SYSTEMS.get(sys.platform, sys.platform)}-{MACHINES.get(machine, machine)}"
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(wheel) as contents:
        folder = Path(scratch, "xmlproof")
        folder.mkdir()
        for member in map(Path, contents.namelist()):
            is_program = member.parent.name == "scripts"
            if is_program or member.name.startswith("LICENSE"):
                (folder / member.name).write_bytes(contents.read(member.as_posix()))
                (folder / member.name).chmod(0o755 if is_program else 0o644)
        shutil.make_archive(str(RELEASE / name), "zip" if sys.platform == "win32" else "gztar", scratch, "xmlproof")


build_archive(build_wheel())
