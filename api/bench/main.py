"""Runs the benchmark's parts, each on servers and folders of its own, and prints a Markdown table of medians."""

import resource
import sys
import tempfile
from pathlib import Path

import games
import growth
import scaling
import throughput
from interfaces import interfaces
from neighbours import neighbours
from table import Bench

PARTS = [
    throughput.commands,
    games.real_commands,
    games.real_pages,
    throughput.pages,
    throughput.streams,
    growth.replay,
    growth.age,
    growth.strike,
    scaling.readings,
    scaling.rulings,
    scaling.layout,
    neighbours,
    growth.size,
    growth.transfers,
    interfaces,
]


def main(programs: str, *wanted: str) -> None:
    parts = {part.__name__: part for part in PARTS}
    if unknown := set(wanted) - set(parts):
        sys.exit(f"there is no part {unknown.pop()}; the parts are {', '.join(parts)}")
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    print("| Work | Measured | Ratio |\n|---|---|---|")
    # /tmp may be in memory, where a sync costs nothing.
    tempfile.tempdir = "/var/tmp"
    for name in wanted or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Bench(Path(programs).resolve(), Path(folder)))


if __name__ == "__main__":
    main(*sys.argv[1:])
