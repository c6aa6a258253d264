#!/usr/bin/env python3
"""Measures what the second copy costs: in commands a second, beside a binary that keeps none, and in bytes. Needs wrk.

The two binaries take turns, each time on a new folder, since a machine's speed drifts.
`docs/speed.md` says how to build one that keeps none.

Usage: second_copy.py BINARY BINARY_WITH_NO_COPY [PAIRS]
"""

import json
import sys
import time
from statistics import median, quantiles
from uuid import uuid4

from harness import FINISHED_GAMES
from harness.ledger import ROLL, Ledger
from harness.wrk import campaigns, measure

CAMPAIGNS = 1000
SECONDS, ANSWER_SECONDS = 5, 2
# A checkpoint that is due waits a hundred times as long as the last took.
REST_SECONDS = 15
MOST_OF_THE_RATE, MOST_OF_THE_SIZE = 0.1, 0.5


def roll_for_a_while(ledger: Ledger, clients: int) -> float:
    """Commands a second, across many campaigns."""
    rolls = [campaign.roll_request() for campaign in campaigns(ledger, CAMPAIGNS)]
    return measure(ledger, rolls, clients, SECONDS, ANSWER_SECONDS).rate


def rate(binary: str, clients: int) -> float:
    with Ledger(binary) as ledger:
        return roll_for_a_while(ledger, clients)


def cost_in_rate(binary: str, without: str, clients: int, pairs: int) -> float:
    ours, theirs = list[float](), list[float]()
    for pair in range(pairs):
        for rates, program in [(ours, binary), (theirs, without)][:: 1 if pair % 2 else -1]:
            rates.append(rate(program, clients))
    low, cost, high = quantiles([1 - one / other for one, other in zip(ours, theirs, strict=True)], n=4)
    print(f"{clients} at once: {median(ours):,.0f} commands a second, and {median(theirs):,.0f} with no second copy")
    print(f"  it costs {cost:.1%}; half of {pairs} pairs lie between {low:.1%} and {high:.1%}", flush=True)
    return cost


def cost_in_size(ledger: Ledger, what: str) -> float:
    """At rest. Just after a burst, the log also holds what has since been deleted, such as letters that were sent."""

    def size() -> int:
        return sum(path.stat().st_size for path in (ledger.data / "replica").iterdir() if path.suffix != ".partial")

    at_once = size()
    listed = ledger.read("/v1/campaigns?limit=1000")["campaigns"]
    exported = sum(len(ledger.export(campaign["id"])) for campaign in listed)
    time.sleep(REST_SECONDS)
    at_rest = size()
    print(f"{what}: {exported:,} bytes exported; the copy has {at_once / exported:.1%} of that at once,", end=" ")
    print(f"and {at_rest / exported:.1%} after {REST_SECONDS} s", flush=True)
    return at_rest / exported


def costs_in_size(binary: str) -> list[float]:
    def many_campaigns(ledger: Ledger) -> None:
        roll_for_a_while(ledger, 64)

    def one_roll_at_a_time(ledger: Ledger) -> None:
        ledger.create("acre")
        for _ in range(1000):
            ledger.send("acre", ROLL)

    def rolls_by_mail(ledger: Ledger) -> None:
        address = ledger.create("acre", players=[{"id": "ann", "email": "ann@example.org"}])["mail"]["ann"]
        for _ in range(300):
            head = f"From: ann@example.org\nTo: {address}\nSubject: Acre\nMessage-ID: <{uuid4()}@example.org>"
            assert json.loads(ledger.call("POST", "/v1/mail", f"{head}\n\nroll 2d6\n".encode())[1])["receipt"]

    def finished_games(ledger: Ledger) -> None:
        for export in FINISHED_GAMES:
            ledger.accepted("/v1/campaigns/import", export.read_bytes())

    costs = []
    for fill in (many_campaigns, one_roll_at_a_time, rolls_by_mail, finished_games):
        with Ledger(binary) as ledger:
            fill(ledger)
            costs.append(cost_in_size(ledger, fill.__name__.replace("_", " ")))
    return costs


def main(binary: str, without: str, pairs: str = "15") -> None:
    sizes = costs_in_size(binary)
    rates = [cost_in_rate(binary, without, clients, int(pairs)) for clients in (64, 1)]
    assert max(sizes) < MOST_OF_THE_SIZE, "the second copy is too large"
    assert max(rates) < MOST_OF_THE_RATE, "the second copy is too slow"


if __name__ == "__main__":
    main(*sys.argv[1:])
