"""What a long campaign, a deep ruling and a large store cost."""

import json
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from service import ROLL, Campaign, Service
from table import Bench, medians, ms, row

ENTRIES_BETWEEN_RULINGS = 500
ENTRIES_PLAYED_AGAIN = 10


def aged(service: Service, name: str, entries: int) -> Campaign:
    """A campaign of rolls in which, every 500 entries, a strike plays ten of them again."""
    campaign = service.create(name)
    for last in range(ENTRIES_BETWEEN_RULINGS, entries + 1, ENTRIES_BETWEEN_RULINGS):
        service.roll(campaign, ENTRIES_BETWEEN_RULINGS - ENTRIES_PLAYED_AGAIN - 1 - (last == ENTRIES_BETWEEN_RULINGS))
        strike = {"type": "strike", "seq": last - 2 * ENTRIES_PLAYED_AGAIN - 1, "reason": "Rolled by mistake."}
        answer = json.loads(service.call("POST", campaign.path("commands"), {"command": strike}))
        assert answer["receipt"]["seq"] == last
    return campaign


def age(bench: Bench) -> None:
    with bench.service("ledger") as service:
        young, old = aged(service, "young", 1000), aged(service, "old", 100_000)
        # Each of these takes a few commands, and so stays near its 1,000 entries.
        crowd = [aged(service, f"young-{number}", 1000) for number in range(100)]

        def cost(requests: list[str]) -> float:
            return service.load(requests, 1, 2).median

        def states(campaign: Campaign, entries: int) -> list[str]:
            return [campaign.request(f"state?at={seq}") for seq in range(1, entries + 1)]

        rolls = [campaign.request("commands", ROLL) for campaign in crowd]
        short, long = medians(lambda: (cost(rolls), cost([old.request("commands", ROLL)])))
        row("A command at 100,000 entries", f"{ms(long)}; at 1,000, {ms(short)}", long / short, most=2)
        short, long = medians(lambda: (cost(states(young, 1000)), cost(states(old, 100_000))))
        row("`/state?at=` at 100,000 entries", f"{ms(long)}; at 1,000, {ms(short)}", long / short, most=2)


def replay(bench: Bench) -> None:
    with bench.service("ledger") as service:
        service.roll(service.create("long"), 99_999)

    def one_round() -> tuple[float, ...]:
        figures = bench.probe("replay", service.data, "long")
        return tuple(figures["entries"] / figures[work] for work in ["cold", "again", "values", "typed"])

    ours, again, values, typed = medians(one_round)
    told = f"{ours:,.0f} entries a second; serde_json {values:,.0f} to its `Value`, and {typed:,.0f} to our `Entry`"
    row("Cold replay, from the disk", told, ours / values, least=0.5)
    row("The same, with the file in the system's cache", f"{again:,.0f} entries a second", again / values, least=0.5)


def strike(bench: Bench) -> None:
    export = bench.folder / "warlords.jsonl"

    def timed(service: Service, campaign: str, body: object) -> tuple[float, bytes]:
        started, answer = time.perf_counter(), service.call("POST", f"/v1/campaigns/{campaign}/commands", body)
        return time.perf_counter() - started, answer

    def one_round() -> tuple[float, ...]:
        game = bench.probe("warlords", export)
        ruling = {"command": {"type": "strike", "seq": game["struck"], "reason": "A slip."}}
        shutil.rmtree(bench.folder / "ledger", ignore_errors=True)
        with bench.service("ledger") as service, ThreadPoolExecutor(1) as pool:
            service.call("POST", "/v1/campaigns/import", export.read_bytes())
            took, answer = timed(service, game["campaign"], ruling)
            assert len(json.loads(answer)["entries"]) == 1001
            # The same again, while another campaign is played.
            service.call("DELETE", f"/v1/campaigns/{game['campaign']}")
            service.call("POST", "/v1/campaigns/import", export.read_bytes())
            other, others = service.create("other"), []
            struck = pool.submit(timed, service, game["campaign"], ruling)
            while not struck.done():
                others.append(timed(service, other.id, ROLL)[0])
                time.sleep(0.002)
            struck.result()
            return took, game["decide"], len(others), median(others), max(others)

    took, decide, count, middle, worst = medians(one_round)
    row("A strike 1,000 back in Warlords", f"{ms(took)}; in memory {ms(decide)}", took / decide, most=2)
    told = f"{ms(worst)}; {count:.0f} were answered, in a median of {ms(middle)}"
    row("The slowest command elsewhere, beside that strike", told, worst / took, most=0.5)


def size(bench: Bench) -> None:
    with bench.service("ledger") as service:
        campaigns = [service.create(f"c{number}") for number in range(10_000)]
        rolls, entries = [campaign.request("commands", ROLL) for campaign in campaigns], len(campaigns)
        # A thousand campaigns are in play at a time.
        for played in range(1000, 10_001, 1000):
            while entries < 100 * played:
                entries += service.load(rolls[played - 1000 : played], 64, 1).requests
        exported = sum(len(service.call("GET", campaign.path("export"))) for campaign in campaigns)
        peak = service.peak_mib()
    with bench.service("ledger") as service:
        for campaign in campaigns:
            service.call("GET", campaign.path("state"))
        again = service.peak_mib()
    figures = f"{peak:.0f} MiB at most with {entries:,} entries, and {again:.0f} MiB after a restart; of 300 MiB"
    row("Memory, 10,000 campaigns", figures, max(peak, again) / 300, most=1)
    disk = sum(file.stat().st_size for file in service.data.rglob("*"))
    row("Their disk", f"{disk / 2**20:,.0f} MiB; exports {exported / 2**20:,.0f} MiB", disk / exported, most=2.5)


def transfer(bench: Bench, name: str) -> tuple[float, ...]:
    """The seconds that export, import and verify each take, and the most MiB that each has resident."""
    export = bench.folder / f"{name}.jsonl"
    with bench.service(name) as service, export.open("wb") as file:
        started = time.perf_counter()
        service.call("GET", f"/v1/campaigns/{name}/export", into=file)
        figures = [time.perf_counter() - started, service.peak_mib()]
    with bench.service("importer") as service, export.open("rb") as file:
        started = time.perf_counter()
        service.call("POST", "/v1/campaigns/import", file)
        figures += [time.perf_counter() - started, service.peak_mib()]
    shutil.rmtree(service.folder)
    started, peak = time.perf_counter(), 0
    with subprocess.Popen([bench.binary, "verify", export], stdout=subprocess.DEVNULL) as verify:
        while verify.poll() is None:
            status = Path(f"/proc/{verify.pid}/status").read_text().partition("VmHWM:")[2].split()
            peak = int(status[0]) if status else peak
            time.sleep(0.002)
    assert verify.returncode == 0
    return (*figures, time.perf_counter() - started, peak / 1024)


def transfers(bench: Bench) -> None:
    for name, entries in [("small", 30_000), ("large", 300_000)]:
        with bench.service(name) as service:
            aged(service, name, entries)
    figures = medians(lambda: transfer(bench, "small") + transfer(bench, "large"))
    megabytes = (bench.folder / "large.jsonl").stat().st_size / 2**20
    for index, work in enumerate(["Export", "Import", "`verify`"]):
        small, small_peak, large, large_peak = (figures[2 * index + offset] for offset in (0, 1, 6, 7))
        told = f"{ms(large)} in {large_peak:.0f} MiB; a tenth of it, {ms(small)} in {small_peak:.0f} MiB"
        row(f"{work} of 300,000 entries ({megabytes:.0f} MiB)", told, large / small, most=12)
