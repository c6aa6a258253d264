"""Work that must cost no more as a campaign ages, or no more than its own size."""

import random
from collections.abc import Callable
from functools import partial
from statistics import median

from growth import aged
from harness.ledger import ROLL, Ledger
from harness.wrk import Campaign
from table import Bench, ms, row, timed

TIMES = 15


def compare(work: str, cost: Callable[[int], float], small: int, large: int, unit: str) -> None:
    short, long = cost(small), cost(large)
    row(f"{work}, at {large:,} {unit}", f"{ms(long)}; at {small:,}, {ms(short)}", long / short)


def readings(bench: Bench) -> None:
    """A command comes before each request, so no answer is the last one again."""
    with bench.ledger() as ledger:
        campaigns = {entries: aged(ledger, f"c{entries}", entries) for entries in (2000, 40_000)}

        def cost(route: str, times: int, entries: int) -> float:
            def once() -> float:
                ledger.send(campaigns[entries].id, ROLL, "ann")
                return timed(lambda: ledger.expect(200, "GET", campaigns[entries].path(route)))

            return median(once() for _ in range(times))

        for work, route in [("`/stats`", "stats?as=ann"), ("A filtered page", "entries?as=ann&event=said")]:
            compare(f"{work}, the first time", partial(cost, route, 1), *campaigns, "entries")
            compare(work, partial(cost, route, TIMES), *campaigns, "entries")


def strike(ledger: Ledger, campaign: str, seq: int) -> int:
    return int(ledger.send(campaign, {"type": "strike", "seq": seq, "reason": "A slip."})["entries"][0]["seq"])


def rulings(bench: Bench) -> None:
    with bench.ledger() as ledger:

        def take_backs(name: str, count: int) -> tuple[Campaign, float]:
            campaign = Campaign(ledger, name)
            return campaign, timed(lambda: campaign.order("claim acre\ntake back\n" * count))

        def case_file(count: int) -> float:
            campaign, _ = take_backs(f"cases-{count}", count)
            seq = ledger.send(campaign.id, ROLL, "ann")["receipt"]["seq"]
            ledger.send(campaign.id, {"type": "dispute", "seq": seq, "reason": "Too early."}, "bo")
            return median(timed(lambda: ledger.read(campaign.path(f"disputes/{seq + 1}"))) for _ in range(TIMES))

        def undo(entries: int) -> float:
            """Another ruling has followed the one that is undone."""
            name = aged(ledger, f"undo-{entries}", entries).id

            def once() -> float:
                rolls = [ledger.send(name, ROLL, "ann")["receipt"]["seq"] for _ in range(3)]
                first = strike(ledger, name, rolls[1])
                strike(ledger, name, first + 1)
                return timed(lambda: strike(ledger, name, first))

            return median(once() for _ in range(TIMES))

        def text(count: int) -> float:
            return median(take_backs(f"text-{count}-{number}", count)[1] for number in range(3))

        compare("A case file", case_file, 10, 1000, "rulings")
        compare("Undoing a recent ruling", undo, 1000, 100_000, "entries")
        compare("One order text", text, 150, 900, "take-backs")


def layout(bench: Bench) -> None:
    areas = {f"a{at}": {"links": [f"a{random.randrange(max(at - 20, 0), at)}"] if at else []} for at in range(400)}
    with bench.ledger() as ledger:
        ledger.create("loose", scenario={"map": {"areas": areas}})
        first, *later = (timed(lambda: ledger.expect(200, "GET", "/v1/campaigns/loose/map.svg")) for _ in range(TIMES))
        told = f"{ms(median(later))}; the first time, {ms(first)}"
        row("A map of 400 areas with no coordinates", told, median(later) / first)
