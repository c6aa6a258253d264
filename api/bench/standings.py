"""Times the standings over HTTP: 10,000 finished campaigns of two to six players, among 2,000 handles.

Usage: api/bench/standings.py PATH-TO-campaign-ledger
"""

import json
import random
import signal
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from harness.ledger import Ledger, bearer

CAMPAIGNS, HANDLES, CLIENTS, ROUNDS = 10_000, 2000, 8, 21
ROUTES = ("/v1/standings", "/v1/campaigns?handle=player-7", "/league")


def play(ledger: Ledger, number: int) -> int:
    """Returns how many played."""
    rng = random.Random(number)
    people = rng.sample(range(HANDLES), rng.randint(2, 6))
    players = [{"id": f"p{seat}", "handle": f"Player {person}"} for seat, person in enumerate(people)]
    ledger.create(f"game-{number}", players=players, public=True)
    ledger.send(f"game-{number}", {"type": "end", "winners": [rng.choice(players)["id"]]})
    return len(players)


def main(binary: str) -> None:
    with Ledger(binary, seconds=600, stop_signal=signal.SIGTERM) as ledger:
        with ThreadPoolExecutor(CLIENTS) as clients:
            seats = sum(clients.map(lambda number: play(ledger, number), range(CAMPAIGNS)))
        reader = bearer(ledger.accepted("/v1/tokens", {"name": "benchmark"})["token"])
        # After a start, no campaign is in memory.
        ledger.stop()
        ledger.start()
        for route in ROUTES:
            times = []
            for _ in range(ROUNDS):
                began = time.perf_counter()
                ledger.expect(200, "GET", route, headers=reader)
                times.append((time.perf_counter() - began) * 1000)
            print(f"{route}: first {times[0]:.0f} ms, median {statistics.median(times):.0f}, at most {max(times):.0f}")
        standings = json.loads(ledger.expect(200, "GET", ROUTES[0], headers=reader))["standings"]
        assert (sum(it["won"] for it in standings), sum(it["played"] for it in standings)) == (CAMPAIGNS, seats)


if __name__ == "__main__":
    main(sys.argv[1])
