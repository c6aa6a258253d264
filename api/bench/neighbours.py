"""How long a command in one campaign waits, beside each case of the check of limits in another."""

import http.client
import json
import multiprocessing
import os
import time
from multiprocessing.connection import Connection

from harness.ledger import ROLL, bearer
from harness.wrk import Campaign
from limit_cases import CASES, rate
from table import Bench, ms, row
from trial import Trial

MOST_SECONDS = 0.025


def roll_until_told(port: int, path: str, token: str, pipe: Connection) -> None:
    """It has a process of its own, and a connection to each of the service's threads."""
    connections = [http.client.HTTPConnection("127.0.0.1", port) for _ in range(os.cpu_count() or 1)]
    slowest, body = 0.0, json.dumps({"command": ROLL})
    while not pipe.poll(0.003):
        for connection in connections:
            began = time.perf_counter()
            connection.request("POST", path, body, bearer(token))
            connection.getresponse().read()
            slowest = max(slowest, time.perf_counter() - began)
    pipe.send(slowest)


def neighbours(bench: Bench) -> None:
    waits = {}
    for name, case in CASES.items():
        if case is rate or "at once" in name:
            continue
        with bench.ledger() as ledger:
            other, (ours, theirs) = Campaign(ledger, "other"), multiprocessing.Pipe()
            arguments = (ledger.port, other.path("commands"), other.token, theirs)
            multiprocessing.Process(target=roll_until_told, args=arguments, daemon=True).start()
            time.sleep(0.05)
            case(Trial(ledger))
            ours.send(None)
            waits[name] = ours.recv()
    over = sorted((name for name, wait in waits.items() if wait > MOST_SECONDS), key=lambda name: -waits[name])
    told = f"{ms(max(waits.values()))}; {len(waits) - len(over)} of {len(waits)} cases keep within 25 ms"
    row("Another campaign's longest wait, beside a request at the limits", told, max(waits.values()) / MOST_SECONDS)
    for name in over:
        row(f"The same, for {name}", ms(waits[name]), waits[name] / MOST_SECONDS)
