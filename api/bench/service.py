"""The release binary on a free loopback port, with its default settings but for the limits on rate and streams."""

import http.client
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self

ADMIN = "admin-token-of-the-benchmark"
ROLL = {"command": {"type": "roll", "dice": "2d6"}}
MAX_ORDER_LINES = 2000


@dataclass(frozen=True)
class Campaign:
    id: str
    player: str

    def path(self, route: str) -> str:
        return f"/v1/campaigns/{self.id}/{route}"

    def request(self, route: str, body: Any = None) -> str:
        """A line for load.lua."""
        return "\t".join(["POST" if body else "GET", self.path(route), self.player, json.dumps(body) if body else ""])


@dataclass(frozen=True)
class Load:
    requests: int
    seconds: float
    median: float
    p99: float

    @property
    def rate(self) -> float:
        return self.requests / self.seconds


class Service:
    def __init__(self, binary: Path, folder: Path, *more: str) -> None:
        folder.mkdir(exist_ok=True)
        self.folder, self.data = folder, folder / "data"
        flags = ["--listen", "127.0.0.1:0", "--rate-limit", "0", "--max-streams", "1024", *more]
        with (folder / "log").open("w") as log:
            self.process = subprocess.Popen(
                [str(binary), "serve", "--data", str(self.data), *flags],
                env=os.environ | {"LEDGER_ADMIN_TOKEN": ADMIN},
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        assert self.process.stdout
        self.address = self.process.stdout.readline().split("http://")[1].strip()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()

    def call(
        self, method: str, path: str, body: Any = None, token: str = ADMIN, into: IO[bytes] | None = None
    ) -> bytes:
        connection = http.client.HTTPConnection(self.address, timeout=600, blocksize=1 << 20)
        try:
            sent = json.dumps(body) if isinstance(body, dict) else body
            connection.request(method, path, sent, {"Authorization": f"Bearer {token}"})
            response = connection.getresponse()
            assert response.status < 300, response.read()
            while into and (part := response.read(1 << 20)):
                into.write(part)
            return response.read()
        finally:
            connection.close()

    def create(self, name: str) -> Campaign:
        new = {"id": name, "name": name, "ruleset": "open-table", "players": [{"id": "ann"}, {"id": "bo"}]}
        return Campaign(name, json.loads(self.call("POST", "/v1/campaigns", new))["tokens"]["players"]["ann"])

    def roll(self, campaign: Campaign, times: int, secret_one_in: int = 0) -> None:
        for done in range(0, times, MAX_ORDER_LINES):
            numbers = range(done + 1, min(done + MAX_ORDER_LINES, times) + 1)
            is_secret = (secret_one_in and number % secret_one_in == 0 for number in numbers)
            orders = "".join("roll 2d6 secret\n" if secret else "roll 2d6\n" for secret in is_secret)
            self.call("POST", campaign.path("orders"), orders, campaign.player)

    def load(self, requests: list[str], clients: int, seconds: int) -> Load:
        """Has wrk send these requests, each picked at random."""
        (self.folder / "requests").write_text("\n".join(requests) + "\n")
        script = str(Path(__file__).with_name("load.lua"))
        command = ["wrk", "-t1", f"-c{clients}", f"-d{seconds}s", "--timeout", "30s", "-s", script]
        printed = subprocess.check_output([*command, f"http://{self.address}", "--", str(self.folder / "requests")])
        figures = json.loads(printed.splitlines()[-1])
        assert figures.pop("errors") == 0, printed
        return Load(**figures)

    def peak_mib(self) -> float:
        """The most memory that it has had resident."""
        return int(Path(f"/proc/{self.process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
