"""Every route that reads a campaign, every page of its console and each command of the program, at two sizes.

The campaigns are a game of each ruleset, the demo's umpired campaign, and the scripted example. The large ones have ten
times the entries, made up with rolls and messages.
"""

import base64
import json
from functools import partial
from pathlib import Path
from statistics import median

from games import resumed, simulated
from harness.ledger import ADMIN, Ledger, bearer
from table import Bench, ms, row, timed

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["", "/board", "/help", "/charts", "/entries/2", "/disputes", "/share", "/rules", "/desk", "/set-up", "/umpire"]
TIMES = 3


def routes() -> list[str]:
    paths = json.loads((ROOT / "openapi/openapi.json").read_text())["paths"]
    read = [path.replace("{seq}", "2") for path, methods in paths.items() if "get" in methods and "{campaign}" in path]
    own = [path for path in read if path.count("{") == 1 and not path.endswith("stream")]
    return [*own, "/v1/campaigns/{campaign}/report?format=html", *(f"/c/{{campaign}}{page}" for page in PAGES)]


def cost(ledger: Ledger, path: str, seat: str) -> float:
    """As a player sees it or, if it is no player's, as the moderator does. It is 0 where the game has no such thing."""
    cookie = {"Cookie": "ledger_bench=" + base64.urlsafe_b64encode(ADMIN.encode()).decode().rstrip("=")}
    for address in (f"{path}{'&' if '?' in path else '?'}as={seat}", path):
        if ledger.call("GET", address, headers=cookie)[0] == 200:
            return median(timed(lambda at=address: ledger.call("GET", at, headers=cookie)) for _ in range(TIMES))
    return 0


def grow(ledger: Ledger, campaign: str, seat: str) -> None:
    wanted = 9 * ledger.read(f"/v1/campaigns/{campaign}/state")["seq"]
    for done in range(0, wanted, 1000):
        text = f"roll 2d6\nsay to {seat}: A word in your ear.\n" * (min(wanted - done, 1000) // 2)
        ledger.expect(200, "POST", f"/v1/campaigns/{campaign}/orders", text.encode(), headers=bearer(ADMIN))


def programs(bench: Bench, ledger: Ledger, campaigns: list[str], size: str) -> dict[str, float]:
    run = partial(bench.time_command, ledger)
    export, backup = bench.folder / f"{size}.jsonl", bench.folder / f"{size}.backup"
    export.write_bytes(max((ledger.export(campaign) for campaign in campaigns), key=len))
    games = "10" if size == "large" else "1"
    return {
        "verify": run("verify", export),
        "backup": run("backup", "--url", ledger.url, "--out", backup),
        "restore": run("restore", backup, "--data", bench.folder / f"{size}-restored"),
        "simulate": run("simulate", "--ruleset", "joan-of-arc", "--players", "3", "--games", games, "--unchecked"),
        "check": run("check", ROOT / "fixtures/scenarios/two-crowns.toml", "--games", games),
    }


def interfaces(bench: Bench) -> None:
    with bench.ledger(None, "--demo") as ledger:
        campaigns = [resumed(ledger, export, 1).id for export in simulated(bench, 1)]
        campaigns.append(
            ledger.accepted("/v1/campaigns", (ROOT / "fixtures/scenarios/diplomacy.toml").read_bytes())["id"]
        )
        campaigns.append("demo-umpired")
        seats = {it: next(iter(ledger.read(f"/v1/campaigns/{it}/state")["players"])) for it in campaigns}

        def slowest(size: str) -> dict[str, float]:
            each = {
                route: [cost(ledger, route.format(campaign=it), seats[it]) for it in campaigns] for route in routes()
            }
            return {route: max(costs) for route, costs in each.items()} | programs(bench, ledger, campaigns, size)

        usual = slowest("usual")
        for campaign in campaigns:
            grow(ledger, campaign, seats[campaign])
        for work, large in sorted(slowest("large").items(), key=lambda it: -it[1]):
            name = work.replace("/v1/campaigns/{campaign}", "…").replace("{campaign}", "ID")
            row(f"`{name}`", f"{ms(usual[work])}; at ten times the size, {ms(large)}", large / usual[work])
