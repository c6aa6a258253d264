"""The ledger as a process on a free loopback port, and a client for it."""

import http.client
import json
import os
import signal
import subprocess
from pathlib import Path
from typing import Any, Self

ADMIN = "admin-token-of-the-fault-checks"


class Ledger:
    def __init__(self, binary: str, data: Path, wrapper: tuple[str, ...] = ()) -> None:
        command = [*wrapper, binary, "serve", "--data", str(data), "--listen", "127.0.0.1:0", "--rate-limit", "0"]
        environment = os.environ | {"LEDGER_ADMIN_TOKEN": ADMIN, "LEDGER_LOG": "error"}
        self.process = subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, text=True, start_new_session=True
        )
        assert self.process.stdout
        greeting = self.process.stdout.readline()
        assert "http://" in greeting, "the ledger did not start"
        self.address = greeting.split("http://")[1].strip()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop(signal.SIGKILL)

    def stop(self, how: signal.Signals) -> None:
        if self.process.poll() is None:
            os.killpg(self.process.pid, how)
            self.process.wait()

    def call(self, method: str, path: str, body: Any = None) -> tuple[int, bytes]:
        connection = http.client.HTTPConnection(self.address, timeout=60)
        try:
            sent = body if body is None or isinstance(body, bytes) else json.dumps(body)
            connection.request(method, path, sent, {"Authorization": f"Bearer {ADMIN}"})
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def accepted(self, path: str, body: Any) -> Any:
        status, answer = self.call("POST", path, body)
        assert status == 201, answer
        return json.loads(answer)

    def create(self, campaign: str) -> None:
        players = [{"id": "ann"}, {"id": "bo"}]
        self.accepted("/v1/campaigns", {"id": campaign, "name": campaign, "ruleset": "open-table", "players": players})

    def send(self, campaign: str, command: Any) -> Any:
        return self.accepted(f"/v1/campaigns/{campaign}/commands", {"command": command})

    def export(self, campaign: str) -> bytes:
        status, export = self.call("GET", f"/v1/campaigns/{campaign}/export")
        assert status == 200, export
        return export
