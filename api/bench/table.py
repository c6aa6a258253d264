"""What every part of the benchmark shares: where the programs are, how long it runs, and how a row is printed."""

import json
import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from service import Service

ROUNDS = int(os.environ.get("BENCH_ROUNDS", "3"))
SECONDS = int(os.environ.get("BENCH_SECONDS", "5"))


@dataclass(frozen=True)
class Bench:
    programs: Path
    folder: Path

    @property
    def binary(self) -> Path:
        return self.programs / "campaign-ledger"

    def service(self, name: str, *flags: str) -> Service:
        return Service(self.binary, self.folder / name, *flags)

    def probe(self, *arguments: str | Path) -> Any:
        return json.loads(subprocess.check_output([self.programs / "ledger-probes", *arguments], timeout=120))


def medians(one_round: Callable[[], tuple[float, ...]]) -> list[float]:
    """Runs the rounds, and returns the median of each figure."""
    return [median(figures) for figures in zip(*(one_round() for _ in range(ROUNDS)), strict=True)]


def row(work: str, figures: str, ratio: float, *, least: float = 0, most: float = float("inf")) -> None:
    goal = f"at least {least:g}" if least else f"at most {most:g}" if most < float("inf") else "none"
    print(f"| {work} | {figures} | {ratio:.2f} | {goal}{'' if least <= ratio <= most else ': SHORT'} |", flush=True)


def ms(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:.2f} s"
