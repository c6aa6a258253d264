"""Runs the benchmark's parts, each on servers and folders of its own, and prints a Markdown table of medians."""

import argparse
import resource
import shutil
import sys
import tempfile
import time
from pathlib import Path

import games
import growth
import scaling
import stores
import throughput
from interfaces import interfaces
from neighbours import neighbours
from table import RELEASE_1, Bench

ABOUT = {
    throughput.commands: "rolls, beside PostgreSQL",
    games.real_commands: "commands of real games",
    games.real_pages: "a player's pages of real games, beside PostgreSQL",
    games.real_stats: "a first /stats in real games",
    throughput.pages: "pages of rolls, beside PostgreSQL",
    throughput.streams: "rolls beside 1,000 open streams",
    growth.replay: "replay from the disk",
    growth.age: "a command and an earlier state, in a young and an old campaign",
    growth.strike: "a ruling that plays 1,000 commands again",
    scaling.readings: "/stats and a filtered page, in a young and an old campaign",
    scaling.rulings: "case files, undoing and take-backs",
    scaling.layout: "a map with no coordinates",
    neighbours: "another campaign's wait, beside a request at the limits",
    stores.size: "memory and disk for 10,000 campaigns of rolls",
    stores.real_size: "memory and disk for 2,000 real games; needs 6 GiB in /var/tmp",
    growth.transfers: "export, import and verify; beside release 1, if BENCH_RELEASE_1 names that binary",
    interfaces: "every route, page and command, at two sizes",
}
PARTS = {part.__name__: part for part in ABOUT}


def arguments() -> argparse.Namespace:
    listed = "\n".join(f"  {part.__name__:15}{about}" for part, about in ABOUT.items())
    parser = argparse.ArgumentParser(
        "api/bench/run", description=__doc__, epilog=f"parts:\n{listed}", formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("programs", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("parts", nargs="*", metavar="PART", help="with none, all are run")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}; the parts are:\n{listed}")
    if RELEASE_1 and not shutil.which(RELEASE_1):
        parser.error(f"BENCH_RELEASE_1 is {RELEASE_1}, which is no program; give the whole path of release 1's binary")
    return given


def main() -> None:
    given = arguments()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    print("| Work | Measured | Ratio |\n|---|---|---|", flush=True)
    # /tmp may be in memory, where a sync costs nothing.
    tempfile.tempdir = "/var/tmp"
    for name in given.parts or PARTS:
        print(f"{time.strftime('%X')} {name}: {ABOUT[PARTS[name]]}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder:
            PARTS[name](Bench(given.programs.resolve(), Path(folder)))


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("stopped")
