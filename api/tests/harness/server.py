"""Servers on loopback, and waiting."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Self, TypeVar

T = TypeVar("T")

PATIENCE_SECONDS = 120


def wait_until(probe: Callable[[], T | None], what: str, seconds: float = PATIENCE_SECONDS, pause: float = 0.005) -> T:
    """Gives the first true value of the probe."""
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(pause)
    return found


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def peak_mib(pid: int) -> float:
    """The most memory that a child has had resident, or 0 once it has ended."""
    status = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()
    return int(status[0]) / 1024 if status else 0


class Server:
    """A process that runs within a `with` block, where it may be stopped and started again."""

    def __init__(
        self,
        command: Sequence[str],
        port: int,
        environment: dict[str, str] | None = None,
        seconds: float = PATIENCE_SECONDS,
        stop_signal: signal.Signals = signal.SIGKILL,
    ) -> None:
        self.command, self.port, self.environment = command, port, environment or dict(os.environ)
        self.seconds, self.stop_signal, self.starts = seconds, stop_signal, 0
        self.scratch = tempfile.TemporaryDirectory()
        self.stdout, self.stderr = Path(self.scratch.name, "stdout"), Path(self.scratch.name, "stderr")

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self.stop()
        if failure and failure is not KeyboardInterrupt:
            print(self.log_tail(), file=sys.stderr)
        self.scratch.cleanup()

    def start(self) -> None:
        with self.stdout.open("a") as stdout, self.stderr.open("a") as stderr:
            self.process = subprocess.Popen(
                self.command, env=self.environment, stdout=stdout, stderr=stderr, start_new_session=True
            )
        self.starts += 1
        try:
            wait_until(lambda: self.process.poll() is not None or self.is_ready(), "a server to start", self.seconds)
            assert self.process.poll() is None, "a server did not start"
        except BaseException as failure:
            self.stop(signal.SIGKILL)
            failure.add_note(self.log_tail())
            raise

    def is_ready(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self, how: signal.Signals | None = None) -> None:
        """With `stop_signal` unless another is given, and its children too."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, how or self.stop_signal)
            self.process.wait()

    def output(self) -> str:
        """Its standard output and then its standard error, from every start."""
        return self.stdout.read_text(errors="replace") + self.stderr.read_text(errors="replace")

    def log_tail(self) -> str:
        return "\n".join([f"--- {' '.join(self.command)}", *self.stderr.read_text(errors="replace").splitlines()[-10:]])


class QuietHandler(BaseHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def http_server(handler: type[QuietHandler]) -> Iterator[str]:
    """Serves from a thread, and yields the URL."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
