"""Times commands, and prints figures as Markdown tables."""
import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

FEWEST_RUNS, MOST_RUNS = 3, 40


@dataclass
class Command:
    words: Sequence[object]
    exit_code: int = 0
    environment: dict[str, str] = field(default_factory=dict)
    cores: int | None = None

    def start(self, **streams: object) -> subprocess.Popen:
        def pin() -> None:
            os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: self.cores])

        return subprocess.Popen(
            [str(word) for word in self.words],
            env=os.environ | self.environment,
            stdout=subprocess.DEVNULL,
            preexec_fn=pin if self.cores else None,
            **streams,
        )


@dataclass
class Timing:
    cpu: float
    wall: float


def run_once(command: Command) -> Timing:
    """A run that ends with another exit code did other work, so it is an error rather than a figure."""
    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = command.start(stdin=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != command.exit_code:
            errors.seek(0)
            raise SystemExit(f"{process.args} ended with {process.returncode}: {errors.read(1000).decode(errors='replace')}")
    return Timing(usage.ru_utime + usage.ru_stime, wall)


def compare(*commands: Command, seconds: float = 1.0) -> list[Timing]:
    """The best time of each command. They take turns, so that a busy moment slows them alike."""
    rounds: list[list[Timing]] = []
    spent = 0.0
    while len(rounds) < MOST_RUNS and spent < (10 if len(rounds) < FEWEST_RUNS else seconds):
        rounds.append([run_once(command) for command in commands])
        spent += sum(timing.wall for timing in rounds[-1])
    return [Timing(min(run.cpu for run in runs), min(run.wall for run in runs)) for runs in zip(*rounds)]


def peak_megabytes(command: Command, chunks: Iterable[bytes]) -> float:
    """The most resident memory while `chunks` go to standard input. Linux only.

    It is read from /proc just before the input ends, since the figure of `wait4` includes this script's own memory.
    """
    process = command.start(stdin=subprocess.PIPE, stderr=subprocess.DEVNULL)
    process.stdin.writelines(chunks)
    process.stdin.flush()
    status = dict(line.split(":", 1) for line in Path(f"/proc/{process.pid}/status").read_text().splitlines())
    process.stdin.close()
    if process.wait() != command.exit_code:
        raise SystemExit(f"{process.args} ended with {process.returncode}")
    return int(status["VmHWM"].split()[0]) * 1024 / 1e6


def speed(size: int, seconds: float) -> str:
    rate = size / seconds / 1e6
    return f"{rate:.0f} MB/s" if rate >= 10 else f"{rate:.1f} MB/s"


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"


def ratio(larger: float, smaller: float) -> str:
    return f"{larger / smaller:.1f}x"


def print_table(title: str, rows: Iterable[Sequence[str]]) -> None:
    """The first row is the heading. Each is printed as soon as it is measured."""
    print(f"### {title}\n")
    for index, row in enumerate(rows):
        print(f"| {' | '.join(row)} |", flush=True)
        if index == 0:
            print("|---" * len(row) + "|")
    print()
