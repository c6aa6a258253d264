"""What every part of the benchmark shares: where the programs are, how long it runs, and how a row is printed."""

import json
import os
import signal
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from harness.ledger import UNLIMITED, Ledger

ROUNDS = int(os.environ.get("BENCH_ROUNDS", "3"))
RELEASE_1 = os.environ.get("BENCH_RELEASE_1")
SECONDS = int(os.environ.get("BENCH_SECONDS", "5"))


@dataclass(frozen=True)
class Bench:
    programs: Path
    folder: Path

    @property
    def binary(self) -> str:
        return str(self.programs / "campaign-ledger")

    def ledger(self, name: str | None = None, *more: str) -> Ledger:
        """It has its default settings but for the limits on rate and streams. One with a name keeps its data."""
        flags = (*UNLIMITED, "--max-streams", "1024", *more)
        data = self.folder / name if name else None
        return Ledger(self.binary, data, flags=flags, seconds=600, stop_signal=signal.SIGTERM)

    def time_command(self, ledger: Ledger, *arguments: str | Path) -> float:
        """How long the program takes, with that service's settings."""
        command = [self.binary, *arguments]
        return timed(lambda: subprocess.run(command, check=True, capture_output=True, env=ledger.environment))

    def probe(self, *arguments: str | Path) -> Any:
        return json.loads(subprocess.check_output([self.programs / "ledger-probes", *arguments], timeout=120))


def medians(one_round: Callable[[], tuple[float, ...]]) -> list[float]:
    """Runs the rounds, and returns the median of each figure."""
    return [median(figures) for figures in zip(*(one_round() for _ in range(ROUNDS)), strict=True)]


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def entries_in(export: Path) -> int:
    return export.read_bytes().count(b"\n") - 1


def row(work: str, figures: str, ratio: float) -> None:
    print(f"| {work} | {figures} | {ratio:.2f} |", flush=True)


def ms(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:.2f} s"
