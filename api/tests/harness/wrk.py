"""Load on a ledger, from wrk."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .ledger import ROLL, Ledger, bearer

MAX_ORDER_LINES = 2000


class Campaign:
    """A new open table, as its first player uses it."""

    def __init__(self, ledger: Ledger, name: str) -> None:
        self.ledger, self.id, self.token = ledger, name, ledger.create(name)["tokens"]["players"]["ann"]

    def path(self, route: str) -> str:
        return f"/v1/campaigns/{self.id}/{route}"

    def request(self, route: str, body: Any = None) -> str:
        """A line for load.lua."""
        return "\t".join(["POST" if body else "GET", self.path(route), self.token, json.dumps(body) if body else ""])

    def roll_request(self) -> str:
        return self.request("commands", {"command": ROLL})

    def roll(self, times: int, secret_one_in: int = 0) -> None:
        for done in range(0, times, MAX_ORDER_LINES):
            numbers = range(done + 1, min(done + MAX_ORDER_LINES, times) + 1)
            is_secret = (secret_one_in and number % secret_one_in == 0 for number in numbers)
            self.order("".join("roll 2d6 secret\n" if secret else "roll 2d6\n" for secret in is_secret))

    def order(self, text: str) -> None:
        answer = self.ledger.expect(200, "POST", self.path("orders"), text.encode(), headers=bearer(self.token))
        assert b'"problems":[]' in answer, json.loads(answer)["problems"]


def campaigns(ledger: Ledger, count: int, prefix: str = "c") -> list[Campaign]:
    return [Campaign(ledger, f"{prefix}{number}") for number in range(count)]


@dataclass(frozen=True)
class Figures:
    requests: int
    seconds: float
    median: float
    p99: float

    @property
    def rate(self) -> float:
        return self.requests / self.seconds


def measure(ledger: Ledger, requests: list[str], clients: int, seconds: int, timeout: int = 30) -> Figures:
    """Has wrk send these requests, each picked at random."""
    script = Path(__file__).with_name("load.lua")
    options = ["-t1", f"-c{clients}", f"-d{seconds}s", f"--timeout={timeout}s", f"--script={script}"]
    with tempfile.NamedTemporaryFile("w") as file:
        print(*requests, sep="\n", file=file, flush=True)
        printed = subprocess.check_output(["wrk", *options, ledger.url, "--", file.name])
    figures = json.loads(printed.splitlines()[-1])
    assert figures.pop("errors") == 0, printed
    return Figures(**figures)
