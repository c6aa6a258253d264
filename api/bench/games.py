"""Real games, played by bots from seeds that differ in every run: their pages, figures and commands."""

import asyncio
import json
import random
import subprocess
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from harness.ledger import Ledger, bearer
from harness.wrk import measure
from postgres import Postgres
from table import SECONDS, Bench, entries_in, medians, ms, row, timed

RULESETS = ["warlords-of-europe", "joan-of-arc", "fantasy-warlord", "strongholds", "napoleonic"]
PAGE, STARTS = 100, 10
CLIENTS, ROUNDS = 64, 25


@dataclass(frozen=True)
class Game:
    id: str
    tokens: dict[str, str]

    @property
    def token(self) -> str:
        return next(iter(self.tokens.values()))

    def path(self, route: str) -> str:
        return f"/v1/campaigns/{self.id}/{route}"


def simulated(bench: Bench, each: int) -> list[Path]:
    folder = bench.folder / "games"
    for ruleset in RULESETS:
        flags = ["--ruleset", ruleset, "--games", str(each), "--seed", str(random.getrandbits(32)), "--unchecked"]
        subprocess.run([bench.binary, "simulate", *flags, "--out", folder], check=True, capture_output=True)
    return sorted(folder.iterdir())


def resumed(ledger: Ledger, export: Path, share: float) -> Game:
    """Imports a finished game, and takes it back so far that its secrets are closed again."""
    text = export.read_bytes()
    created = ledger.accepted("/v1/campaigns/import", text)
    to = int((text.count(b"\n") - 2) * share)
    ledger.send(created["id"], {"type": "rewind", "to": max(to, 2), "reason": "Play on."})
    return Game(created["id"], created["tokens"]["players"])


def real_pages(bench: Bench) -> None:
    with bench.ledger() as ledger, Postgres(bench.folder / "postgres") as postgres:
        requests, stretches = [], []
        for game in (resumed(ledger, export, 1) for export in simulated(bench, 6)):
            lines = (
                ledger.expect(200, "GET", game.path("export"), headers=bearer(game.token)).decode().split("\n")[1:-1]
            )
            for first in range(0, len(lines) - PAGE - STARTS, PAGE + STARTS):
                stretches.append(lines[first : first + PAGE + STARTS])
                pages = (game.path(f"entries?after={first + start}") for start in range(1, STARTS + 1))
                requests += [f"GET\t{path}\t{game.token}\t" for path in pages]
        script = postgres.hold_pages(stretches, STARTS)
        ours, theirs = medians(
            lambda: (measure(ledger, requests, CLIENTS, SECONDS).rate, postgres.load(script, CLIENTS, SECONDS))
        )
        size = sum(len(line) for lines in stretches for line in lines) / len(stretches) / (PAGE + STARTS)
        told = f"{ours:,.0f} a second; PostgreSQL {theirs:,.0f}; an entry has {size:,.0f} bytes"
        row("A player's pages of real games, 64 clients", told, ours / theirs)


def real_stats(bench: Bench) -> None:
    with bench.ledger() as ledger:
        costs = []
        for export in simulated(bench, 14):
            game = resumed(ledger, export, 1)
            read = partial(ledger.expect, 200, "GET", game.path("stats"), headers=bearer(game.token))
            costs.append((timed(read), entries_in(export)))
        (slowest, entries), usual = max(costs), median(cost for cost, _ in costs)
        told = f"{ms(slowest)}, at {entries:,} entries; the median is {ms(usual)}"
        row(f"A player's first `/stats`, in the slowest of {len(costs)} real games", told, slowest / usual)


def next_command(ledger: Ledger, game: Game) -> tuple[str, str, Any] | None:
    """One of the commands that an awaited player is offered."""
    for seat in ledger.read(game.path("state"))["awaiting"][:1]:
        actions = json.loads(ledger.expect(200, "GET", game.path("actions"), headers=bearer(game.tokens[seat])))
        due = [it["example"] for it in actions["actions"] if not it.get("optional") and not it.get("is_final")]
        return (game.path("commands"), game.tokens[seat], random.choice(due)) if due else None
    return None


async def send_all(port: int, commands: list[tuple[str, str, Any]]) -> list[float]:
    """Each client sends its next command as soon as its last is answered."""
    took = []

    async def client(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        while commands:
            path, token, command = commands.pop()
            body = json.dumps({"command": command})
            head = f"POST {path} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\nContent-Length: {len(body)}"
            began = time.perf_counter()
            writer.write(f"{head}\r\n\r\n{body}".encode())
            answer = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(answer.partition(b"content-length: ")[2].split()[0]))
            took.append(time.perf_counter() - began)
            assert answer.startswith(b"HTTP/1.1 201"), (path, command, answer)
        writer.close()

    connections = [await asyncio.open_connection("127.0.0.1", port) for _ in range(CLIENTS)]
    await asyncio.gather(*(client(*connection) for connection in connections))
    return took


def real_commands(bench: Bench) -> None:
    """What is legal depends on the dice, so each round of commands is chosen first, and only then sent and timed."""
    with bench.ledger() as ledger:
        games, took = [resumed(ledger, export, random.uniform(0.1, 0.6)) for export in simulated(bench, 40)], []
        for _ in range(ROUNDS):
            commands = [command for game in games if (command := next_command(ledger, game))]
            random.shuffle(commands)
            took += asyncio.run(send_all(ledger.port, commands))
        p99 = quantiles(took, n=100)[-1]
        told = f"{ms(p99)}; the median of the {len(took):,} is {ms(median(took))}; of 20 ms"
        row("Commands of real games, 64 clients: 99th percentile", told, p99 / 0.02)
