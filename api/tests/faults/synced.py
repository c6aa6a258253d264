#!/usr/bin/env python3
"""Shows with strace that every 201 follows an fdatasync of sled's file that began after its request arrived.

Usage: synced.py BINARY
"""

import re
import signal
import sys
import tempfile
from pathlib import Path

from ledger import Ledger

COMMANDS = 200


def synced_answers(trace: str) -> int:
    """Requests are sent one at a time, so each must show a write, then a finished sync, and only then its answer."""
    answers, written, syncing, synced = 0, False, False, False
    for line in trace.splitlines():
        if "POST /v1" in line:
            written = syncing = synced = False
        elif re.search(r"pwrite64\(\d+<[^>]*/ledger/db>", line):
            written, syncing, synced = True, False, False
        elif re.search(r"fdatasync\(\d+<[^>]*/ledger/db>", line):
            syncing, synced = True, line.endswith("= 0")
        elif "fdatasync resumed" in line:
            synced = syncing and line.endswith("= 0")
        elif "HTTP/1.1 201" in line:
            assert written and synced, f"answer {answers + 1} was sent before its entries were synced"
            answers += 1
    return answers


def main(binary: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder, "trace")
        calls = "trace=fdatasync,pwrite64,recvfrom,sendto,writev"
        with Ledger(binary, Path(folder, "data"), ("strace", "-f", "-y", "-e", calls, "-o", str(trace))) as ledger:
            ledger.create("acre")
            for _ in range(COMMANDS):
                ledger.send("acre", {"type": "roll", "dice": "2d6"})
            ledger.stop(signal.SIGTERM)
        answers = synced_answers(trace.read_text())
    assert answers == COMMANDS + 1, f"the trace shows {answers} answers"
    print(f"each of {answers} answers followed an fdatasync of its own entries")


if __name__ == "__main__":
    main(*sys.argv[1:])
