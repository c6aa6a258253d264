#!/usr/bin/env python3
"""Kills the ledger with SIGKILL under eight writers, again and again, and looks for every acknowledged entry.

Usage: kills.py BINARY [ROUNDS]
"""

import http.client
import json
import random
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from ledger import Ledger

WRITERS = 8
CAMPAIGNS = 4
ROUNDS_ON_ONE_CAMPAIGN = 5
MAX_COMMANDS_IN_A_ROUND = 2000

# The hash of each acknowledged entry, by campaign and seq.
Acknowledged = dict[tuple[str, int], str]


def next_command(whim: random.Random, last_roll: int | None) -> Any:
    if last_roll and whim.random() < 0.05:
        return {"type": "strike", "seq": last_roll, "reason": "A ruling in flight."}
    if whim.random() < 0.02:
        return {"type": "say", "text": "x" * 100_000}
    return {"type": "roll", "dice": "2d6"}


def write(ledger: Ledger, campaign: str, whim: random.Random) -> Acknowledged:
    """Sends commands until the ledger stops answering."""
    acknowledged: Acknowledged = {}
    rolls: list[int] = []
    for _ in range(MAX_COMMANDS_IN_A_ROUND):
        command = next_command(whim, rolls[-3] if len(rolls) > 2 else None)
        try:
            status, answer = ledger.call("POST", f"/v1/campaigns/{campaign}/commands", {"command": command})
        except (OSError, http.client.HTTPException):
            break
        assert status == 201 or (status, command["type"]) == (409, "strike"), answer
        for entry in json.loads(answer).get("entries", []):
            acknowledged[campaign, entry["seq"]] = entry["hash"]
            rolls += [entry["seq"]] * (entry["command"]["type"] == "roll")
    return acknowledged


def check(ledger: Ledger, binary: str, acknowledged: Acknowledged) -> None:
    """Every acknowledged entry is there, and `verify`, which refuses half a ruling, finds each export sound."""
    for campaign in sorted({campaign for campaign, _ in acknowledged}):
        export = ledger.export(campaign)
        stored = {(campaign, entry["seq"]): entry["hash"] for entry in map(json.loads, export.splitlines()[1:])}
        lost = [key for key, digest in acknowledged.items() if key[0] == campaign and stored.get(key) != digest]
        assert not lost, f"lost {lost}"
        subprocess.run([binary, "verify", "/dev/stdin"], input=export, stdout=subprocess.DEVNULL, check=True)


def main(binary: str, rounds: str = "50") -> None:
    everything: Acknowledged = {}
    latest: Acknowledged = {}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(WRITERS) as pool:
        for number in range(int(rounds)):
            whim = random.Random(number)
            campaigns = [f"c{number // ROUNDS_ON_ONE_CAMPAIGN}-{index}" for index in range(CAMPAIGNS)]
            with Ledger(binary, Path(folder)) as ledger:
                check(ledger, binary, latest)
                for campaign in campaigns * (number % ROUNDS_ON_ONE_CAMPAIGN == 0):
                    ledger.create(campaign)
                writers = [
                    pool.submit(write, ledger, campaigns[index % CAMPAIGNS], random.Random(whim.random()))
                    for index in range(WRITERS)
                ]
                time.sleep(whim.uniform(0.05, 0.3))
                ledger.stop(signal.SIGKILL)
                latest = {key: digest for writer in writers for key, digest in writer.result().items()}
                everything |= latest
        with Ledger(binary, Path(folder)) as ledger:
            check(ledger, binary, everything)
    assert everything, "nothing was acknowledged"
    print(f"{rounds} kills under {WRITERS} writers: none of {len(everything)} acknowledged entries lost")


if __name__ == "__main__":
    main(*sys.argv[1:])
