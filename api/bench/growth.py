"""What a long campaign and a deep ruling cost."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from harness.ledger import ROLL, Ledger
from harness.server import peak_mib
from harness.wrk import Campaign, measure
from table import RELEASE_1, Bench, entries_in, medians, ms, row

ENTRIES_BETWEEN_RULINGS = 500
ENTRIES_PLAYED_AGAIN = 10


def aged(ledger: Ledger, name: str, entries: int) -> Campaign:
    """A campaign of rolls in which, every 500 entries, a strike plays ten of them again."""
    campaign = Campaign(ledger, name)
    for last in range(ENTRIES_BETWEEN_RULINGS, entries + 1, ENTRIES_BETWEEN_RULINGS):
        campaign.roll(ENTRIES_BETWEEN_RULINGS - ENTRIES_PLAYED_AGAIN - 1 - (last == ENTRIES_BETWEEN_RULINGS))
        strike = {"type": "strike", "seq": last - 2 * ENTRIES_PLAYED_AGAIN - 1, "reason": "Rolled by mistake."}
        assert ledger.send(name, strike)["receipt"]["seq"] == last
    return campaign


def age(bench: Bench) -> None:
    with bench.ledger("ledger") as ledger:
        young, old = aged(ledger, "young", 1000), aged(ledger, "old", 100_000)
        # Each of these takes a few commands, and so stays near its 1,000 entries.
        crowd = [aged(ledger, f"young-{number}", 1000) for number in range(100)]

        def cost(requests: list[str]) -> float:
            return measure(ledger, requests, 1, 2).median

        def states(campaign: Campaign, entries: int) -> list[str]:
            return [campaign.request(f"state?at={seq}") for seq in range(1, entries + 1)]

        rolls = [campaign.roll_request() for campaign in crowd]
        short, long = medians(lambda: (cost(rolls), cost([old.roll_request()])))
        row("A command at 100,000 entries", f"{ms(long)}; at 1,000, {ms(short)}", long / short)
        short, long = medians(lambda: (cost(states(young, 1000)), cost(states(old, 100_000))))
        row("`/state?at=` at 100,000 entries", f"{ms(long)}; at 1,000, {ms(short)}", long / short)


def replay(bench: Bench) -> None:
    with bench.ledger("ledger") as ledger:
        Campaign(ledger, "long").roll(99_999)

    def one_round() -> tuple[float, ...]:
        figures = bench.probe("replay", ledger.data, "long")
        return tuple(figures["entries"] / figures[work] for work in ["cold", "again", "values", "typed"])

    ours, again, values, typed = medians(one_round)
    told = f"{ours:,.0f} entries a second; serde_json {values:,.0f} to its `Value`, and {typed:,.0f} to our `Entry`"
    row("Cold replay, from the disk", told, ours / values)
    row("The same, with the file in the system's cache", f"{again:,.0f} entries a second", again / values)


def strike(bench: Bench) -> None:
    export = bench.folder / "warlords.jsonl"

    def timed(ledger: Ledger, campaign: str, command: object) -> tuple[float, bytes]:
        started = time.perf_counter()
        answer = ledger.expect(201, "POST", f"/v1/campaigns/{campaign}/commands", {"command": command})
        return time.perf_counter() - started, answer

    def one_round() -> tuple[float, ...]:
        game = bench.probe("warlords", export)
        ruling = {"type": "strike", "seq": game["struck"], "reason": "A slip."}
        with bench.ledger() as ledger, ThreadPoolExecutor(1) as pool:
            ledger.accepted("/v1/campaigns/import", export.read_bytes())
            took, answer = timed(ledger, game["campaign"], ruling)
            assert len(json.loads(answer)["entries"]) == 1001
            # The same again, while another campaign is played.
            ledger.expect(204, "DELETE", f"/v1/campaigns/{game['campaign']}")
            ledger.accepted("/v1/campaigns/import", export.read_bytes())
            other, others = Campaign(ledger, "other"), []
            struck = pool.submit(timed, ledger, game["campaign"], ruling)
            while not struck.done():
                others.append(timed(ledger, other.id, ROLL)[0])
                time.sleep(0.002)
            struck.result()
            return took, game["decide"], len(others), median(others), max(others)

    took, decide, count, middle, worst = medians(one_round)
    row("A strike 1,000 back in Warlords", f"{ms(took)}; in memory {ms(decide)}", took / decide)
    told = f"{ms(worst)}; {count:.0f} were answered, in a median of {ms(middle)}"
    row("The slowest command elsewhere, beside that strike", told, worst / took)


def transfer(bench: Bench, name: str) -> tuple[float, ...]:
    """The seconds that export, import and verify each take, and the most MiB that each has resident."""
    export = bench.folder / f"{name}.jsonl"
    with bench.ledger(name) as ledger, export.open("wb") as file:
        started = time.perf_counter()
        ledger.export(name, into=file)
        figures = [time.perf_counter() - started, peak_mib(ledger.process.pid)]
    with bench.ledger() as ledger, export.open("rb") as file:
        started = time.perf_counter()
        ledger.accepted("/v1/campaigns/import", file)
        figures += [time.perf_counter() - started, peak_mib(ledger.process.pid)]
    started, peak = time.perf_counter(), 0.0
    with subprocess.Popen([bench.binary, "verify", export], stdout=subprocess.DEVNULL) as verify:
        while verify.poll() is None:
            peak = peak_mib(verify.pid) or peak
            time.sleep(0.002)
    assert verify.returncode == 0
    return (*figures, time.perf_counter() - started, peak)


def transfers(bench: Bench) -> None:
    for name, entries in [("small", 30_000), ("large", 300_000)]:
        with bench.ledger(name) as ledger:
            aged(ledger, name, entries)
    figures = medians(lambda: transfer(bench, "small") + transfer(bench, "large"))
    megabytes = (bench.folder / "large.jsonl").stat().st_size / 2**20
    for index, work in enumerate(["Export", "Import", "`verify`"]):
        small, small_peak, large, large_peak = (figures[2 * index + offset] for offset in (0, 1, 6, 7))
        told = f"{ms(large)} in {large_peak:.0f} MiB; a tenth of it, {ms(small)} in {small_peak:.0f} MiB"
        row(
            f"{work} of 300,000 entries ({megabytes:.0f} MiB)",
            f"{300_000 / large:,.0f} a second: {told}",
            large / small,
        )
    if RELEASE_1:
        beside_release_1(bench, RELEASE_1)
    else:
        print("| Import and `verify`, beside release 1 | Left out: `BENCH_RELEASE_1` is not set | |")


def intake_rates(binary: str, export: Path) -> tuple[float, float]:
    """The entries that are imported in a second, and that are verified."""
    entries = entries_in(export)
    with Ledger(binary) as ledger, export.open("rb") as file:
        started = time.perf_counter()
        ledger.accepted("/v1/campaigns/import", file)
        imported = time.perf_counter() - started
    started = time.perf_counter()
    subprocess.run([binary, "verify", export], check=True, capture_output=True)
    return entries / imported, entries / (time.perf_counter() - started)


def beside_release_1(bench: Bench, binary: str) -> None:
    export = bench.folder / "small.jsonl"
    rates = medians(lambda: intake_rates(str(bench.binary), export) + intake_rates(binary, export))
    for work, ours, theirs in zip(["Import", "`verify`"], rates[:2], rates[2:], strict=True):
        told = f"{ours:,.0f} a second; release 1 {theirs:,.0f}"
        row(f"{work} of 30,000 entries, beside release 1", told, ours / theirs)
