"""A PostgreSQL cluster of its own on a free loopback port, with default settings, and pgbench's loads on it."""

import csv
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import Self

from harness.server import free_port

STREAMS = 1000
ROWS_IN_A_STREAM = 200
BODY_BYTES = 500

# Each client has streams of its own, so no append meets another.
APPEND = r"""
\set stream 1 + :client_id + :clients * random(0, (:streams - 1 - :client_id) / :clients)
INSERT INTO events SELECT :stream, coalesce(max(version), 0) + 1, :body FROM events WHERE stream = :stream;
"""
# The client knows the next version already.
INSERT = r"""
\set version :version + 1
\set stream 1 + :client_id + :clients * random(0, (:streams - 1 - :client_id) / :clients)
INSERT INTO events VALUES (:stream, :version, :body);
"""
PAGES_TABLE = "CREATE TABLE pages (stream int, version int, body text, PRIMARY KEY (stream, version))"
PAGE = r"""
\set stream random(1, :streams)
\set after random(1, 100)
SELECT body FROM pages WHERE stream = :stream AND version > :after ORDER BY version LIMIT 100;
"""


def body() -> str:
    """A roll's entry, padded to its size."""
    events = [{"type": "chance", "seed": "5" * 64, "picks": [[6, 3], [6, 4]]}, {"type": "rolled", "faces": [3, 4]}]
    entry = {"actor": "ann", "command": {"type": "roll", "dice": "2d6"}, "events": events, "prev": "7" * 64, "hash": ""}
    return json.dumps(entry | {"hash": "9" * (BODY_BYTES - len(json.dumps(entry)))})


class Postgres:
    def __init__(self, folder: Path) -> None:
        installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
        assert installed[-1], "PostgreSQL is not installed"
        self.programs, self.folder, self.runs = Path(installed[-1]).parent, folder, 0
        # PostgreSQL refuses to run as root.
        self.user = "postgres" if os.getuid() == 0 else None
        folder.mkdir()
        if self.user:
            folder.parent.chmod(0o711)
            shutil.chown(folder, self.user)
        self.where = ["-h", "127.0.0.1", "-p", str(free_port()), "-U", "bench"]
        self.run("initdb", "-D", "data", "-U", "bench", "-A", "trust")
        options = f"{' '.join(self.where[:4])} -k '' -c synchronous_commit=on"
        self.run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "-w", "start")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.run("pg_ctl", "-D", "data", "-m", "fast", "stop")

    def run(self, program: str, *arguments: str) -> str:
        command = [str(self.programs / program), *arguments]
        done = subprocess.run(command, cwd=self.folder, user=self.user, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def sql(self, *statements: str) -> None:
        self.run("psql", *self.where, *(f"--command={statement}" for statement in statements), "postgres")

    def make_tables(self) -> None:
        self.sql(
            "CREATE TABLE events (stream int, version int, body jsonb, PRIMARY KEY (stream, version))",
            PAGES_TABLE,
            f"INSERT INTO pages SELECT stream, version, '{body()}' FROM generate_series(1, {STREAMS}) stream, "
            f"generate_series(1, {ROWS_IN_A_STREAM}) version ORDER BY stream, version",
            "VACUUM ANALYZE pages",
            "CHECKPOINT",
        )

    def hold_pages(self, streams: list[list[str]], starts: int) -> str:
        """Keeps these texts, and gives the script that reads pages of them."""
        with (self.folder / "texts.csv").open("w", newline="") as file:
            rows = ((stream, *it) for stream, texts in enumerate(streams, 1) for it in enumerate(texts, 1))
            csv.writer(file).writerows(rows)
        self.sql(PAGES_TABLE, r"\copy pages FROM texts.csv CSV", "VACUUM ANALYZE pages", "CHECKPOINT")
        return PAGE.replace(":streams", str(len(streams))).replace("random(1, 100)", f"random(1, {starts})")

    def load(self, script: str, clients: int, seconds: int) -> float:
        """Transactions a second."""
        self.runs += 1
        (self.folder / "script").write_text(script)
        values = {"body": body(), "streams": STREAMS, "clients": clients, "version": self.runs * 10_000_000}
        defines = [f"--define={name}={value}" for name, value in values.items()]
        flags = ["-n", "-M", "prepared", f"-c{clients}", "-j1", f"-T{seconds}", "-f", "script"]
        printed = self.run("pgbench", *self.where, *flags, *defines, "postgres")
        # What it has put off writing must not fall in the ledger's turn.
        self.sql("CHECKPOINT")
        return float(re.findall(r"tps = ([\d.]+)", printed)[0])
