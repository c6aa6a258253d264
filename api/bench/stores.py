"""The memory and the disk that a large store takes."""

import random
import time

from games import simulated
from harness.ledger import Ledger
from harness.server import peak_mib
from harness.wrk import campaigns, measure
from limit_cases import scenario_crowded
from table import Bench, entries_in, ms, row
from trial import Trial

GAMES_EACH = 400
MIB = 2**20


def disk_of(ledger: Ledger) -> int:
    return sum(file.stat().st_size for file in ledger.data.rglob("*"))


def size(bench: Bench) -> None:
    with bench.ledger("ledger") as ledger:
        stored = campaigns(ledger, 10_000)
        rolls, entries = [campaign.roll_request() for campaign in stored], len(stored)
        # A thousand campaigns are in play at a time.
        for played in range(1000, 10_001, 1000):
            while entries < 100 * played:
                entries += measure(ledger, rolls[played - 1000 : played], 64, 1).requests
        exported = sum(len(ledger.export(campaign.id)) for campaign in stored)
        peak = peak_mib(ledger.process.pid)
    with bench.ledger("ledger") as ledger:
        for campaign in stored:
            ledger.read(campaign.path("state"))
        again = peak_mib(ledger.process.pid)
        scenario_crowded(Trial(ledger))
        topped = peak_mib(ledger.process.pid)
    figures = f"{peak:.0f} MiB at most with {entries:,} entries, and {again:.0f} MiB after a restart; of 300 MiB"
    row("Memory, 10,000 campaigns", figures, max(peak, again) / 300)
    row("The same, with a scenario at every limit on top", f"{topped:.0f} MiB; of 512 MiB", topped / 512)
    disk = disk_of(ledger)
    row("Their disk", f"{disk / MIB:,.0f} MiB; exports {exported / MIB:,.0f} MiB", disk / exported)


def real_size(bench: Bench) -> None:
    exports, backup = simulated(bench, GAMES_EACH), bench.folder / "ledger.backup"
    random.shuffle(exports)
    entries = sum(entries_in(export) for export in exports)
    with bench.ledger("ledger") as ledger:
        games = [ledger.accepted("/v1/campaigns/import", export.read_bytes()) for export in exports]
        imported = peak_mib(ledger.process.pid)
    began = time.perf_counter()
    with bench.ledger("ledger") as ledger:
        start, started = time.perf_counter() - began, peak_mib(ledger.process.pid)
        for game in games[::2]:
            seat = next(iter(game["tokens"]["players"]))
            for route in ("state?", "stats?", "entries?limit=1000&"):
                ledger.expect(200, "GET", f"/v1/campaigns/{game['id']}/{route}as={seat}")
        read = peak_mib(ledger.process.pid)
        saving = bench.time_command(ledger, "backup", "--url", ledger.url, "--out", backup)
        saved = peak_mib(ledger.process.pid)
    figures = (
        f"{imported:.0f} MiB at most while they are imported; after a restart {started:.0f}, with half of them read "
        f"{read:.0f}, and with a backup {saved:.0f}; of 512 MiB"
    )
    row(f"Memory, {len(games):,} real games with {entries:,} entries", figures, max(imported, saved) / 512)
    disk, backup_bytes = disk_of(ledger), backup.stat().st_size
    told = f"{disk / MIB:,.0f} MiB, or {disk / entries / 1024:.1f} KiB an entry; a backup {backup_bytes / MIB:,.0f} MiB"
    row("Their disk", told, disk / backup_bytes)
    row("A start with them", f"{ms(start)}; a backup {ms(saving)}", start / saving)
