"""Starts the service on loopback, and runs Schemathesis on it: no 5xx, and no answer outside its own document.

Every operation must also have succeeded at least once, or its answers have not been checked.

Usage: check.py BINARY [SCHEMATHESIS OPTIONS]
"""

import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import schemathesis
from ledger import UNLIMITED, Ledger
from schemathesis.cli import schemathesis as command_line
from stage import Stage
from steering import Steering

SETTINGS = Path(__file__).with_name("schemathesis.toml")


class Receiver(BaseHTTPRequestHandler):
    """Where every webhook leads."""

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


def passes(ledger: Ledger, options: tuple[str, ...]) -> bool:
    try:
        command_line(["--config-file", str(SETTINGS), "run", f"http://{ledger.address}/openapi.json", *options])
    except SystemExit as ending:
        return not ending.code
    return True


def main(binary: str, *options: str) -> None:
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as receiver,
        tempfile.TemporaryDirectory() as folder,
        # It is given no mail server, so letters to any address go no further than its Maildir.
        Ledger(binary, Path(folder), flags=(*UNLIMITED, "--webhook-allow", "127.0.0.1")) as ledger,
    ):
        threading.Thread(target=receiver.serve_forever, daemon=True).start()
        stage = Stage(ledger, f"http://127.0.0.1:{receiver.server_port}/hook")
        steering = Steering(stage)
        schemathesis.hook("before_call")(steering.before_call)
        schemathesis.hook("after_call")(steering.after_call)
        assert passes(ledger, options), "Schemathesis found faults"
        stage.check_standing()
    statuses = steering.statuses
    unreached = {operation: dict(seen) for operation, seen in statuses.items() if min(seen) >= 300}
    assert not unreached, f"these never succeeded; give them what they need in steering.py: {unreached}"
    answers = [status for seen in statuses.values() for status in seen.elements()]
    successes = sum(status < 300 for status in answers)
    print(f"{len(answers)} answers to {len(statuses)} operations fit the document; {successes} were successes")


if __name__ == "__main__":
    main(*sys.argv[1:])
