"""The ledger as a process on a free loopback port, and a client for it."""

import http.client
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

ADMIN = "admin-token-of-the-fault-checks"
PATIENCE_SECONDS = 120
UNLIMITED = ("--rate-limit", "0")
# What a client sees of a ledger that has gone.
NO_ANSWER = (OSError, http.client.HTTPException)


class Unavailable(AssertionError):
    """A read was answered 503."""


def wait_until(reached: Callable[[], object], what: str, seconds: float = PATIENCE_SECONDS) -> None:
    deadline = time.monotonic() + seconds
    while not reached():
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(0.005)


class Ledger:
    def __init__(
        self, binary: str, data: Path, wrapper: tuple[str, ...] = (), flags: tuple[str, ...] = UNLIMITED
    ) -> None:
        command = [*wrapper, binary, "serve", "--data", str(data), "--listen", "127.0.0.1:0", *flags]
        # The caller's own settings could name a real mail server.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("LEDGER_")}
        environment |= {"LEDGER_ADMIN_TOKEN": ADMIN, "LEDGER_LOG": "error"}
        self.binary, self.data = binary, data
        self.log = tempfile.TemporaryFile("a+")  # noqa: SIM115
        self.process = subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=self.log, text=True, start_new_session=True
        )
        assert self.process.stdout
        greeting = self.process.stdout.readline()
        assert "http://" in greeting, f"the ledger did not start: {self.last_words()}"
        self.address = greeting.split("http://")[1].strip()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self.stop(signal.SIGKILL)
        if failure:
            print(self.last_words(), end="", file=sys.stderr)
        self.log.close()

    def last_words(self) -> str:
        self.log.seek(0)
        return "".join(self.log.readlines()[-8:])

    def stop(self, how: signal.Signals) -> None:
        if self.process.poll() is None:
            os.killpg(self.process.pid, how)
            self.process.wait()

    def threads(self) -> list[dict[str, str]]:
        """What the kernel says of each thread: its `Name`, `State`, `TracerPid` and so on."""
        threads = []
        for task in Path(f"/proc/{self.process.pid}/task").iterdir():
            with suppress(FileNotFoundError, ProcessLookupError):
                fields = (line.partition(":") for line in (task / "status").read_text().splitlines())
                threads.append({name: value.strip() for name, _, value in fields})
        return threads

    def call(
        self,
        method: str,
        path: str,
        body: Any = None,
        headers: dict[str, str] | None = None,
        seconds: float = PATIENCE_SECONDS,
    ) -> tuple[int, bytes]:
        """Bytes are sent as they are, an iterator of them in chunks, and anything else as JSON."""
        connection = http.client.HTTPConnection(self.address, timeout=seconds)
        try:
            sent = body if body is None or isinstance(body, bytes | Iterator) else json.dumps(body)
            connection.connect()
            # A refusal may come, and the connection close, before the whole body has been sent.
            with suppress(BrokenPipeError, ConnectionResetError):
                connection.request(method, path, sent, {"Authorization": f"Bearer {ADMIN}"} | (headers or {}))
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def fetch(self, path: str) -> bytes:
        status, answer = self.call("GET", path)
        if status != 200:
            raise (Unavailable if status == 503 else AssertionError)(f"GET {path}: {answer!r}")
        return answer

    def read(self, path: str) -> Any:
        return json.loads(self.fetch(path))

    def accepted(self, path: str, body: Any) -> Any:
        status, answer = self.call("POST", path, body)
        assert status == 201, f"POST {path}: {answer!r}"
        return json.loads(answer)

    def create(self, campaign: str, **more: Any) -> Any:
        players = [{"id": "ann"}, {"id": "bo"}]
        request = {"id": campaign, "name": campaign, "ruleset": "open-table", "players": players}
        return self.accepted("/v1/campaigns", request | more)

    def send(self, campaign: str, command: Any) -> Any:
        return self.accepted(f"/v1/campaigns/{campaign}/commands", {"command": command})

    def export(self, campaign: str) -> bytes:
        return self.fetch(f"/v1/campaigns/{campaign}/export")
