"""Runs the recipes of docs/dashboards/recipes.md as they are printed, against a service on loopback."""

import io
import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import chdir, closing, redirect_stdout
from pathlib import Path

import duckdb
import pandas
from harness import REPOSITORY
from harness.ledger import ROLL, Ledger

MOST_LINES = 10
PAGE = (REPOSITORY / "docs/dashboards/recipes.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"^## ([^\n]+)\n.*?^```python\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))
WARS = ["warlords-of-europe", "joan-of-arc", "fantasy-warlord", "strongholds", "napoleonic"]
unrun = set(RECIPES)


def run(ledger, title, campaign="acre"):
    """Returns the recipe's variables, and what it printed."""
    code, variables, printed = RECIPES[title], {}, io.StringIO()
    assert len(code.splitlines()) <= MOST_LINES, f"“{title}” is over {MOST_LINES} lines"
    code = code.replace("http://127.0.0.1:8080", ledger.url).replace("/acre/", f"/{campaign}/")
    with redirect_stdout(printed):
        exec(code, variables)  # noqa: S102 - it is the project's own manual
    unrun.discard(title)
    return variables, printed.getvalue()


def entries(ledger, campaign):
    return [json.loads(line) for line in ledger.export(campaign).splitlines()[1:]]


def strike(ledger, campaign, seq):
    return ledger.send(campaign, {"type": "strike", "seq": seq, "reason": "A slip."})["entries"][0]["seq"]


def check_the_league_table(ledger):
    """A newcomer who beats another gains 158 points."""
    for campaign, handles in (("jaffa", ("Ann", "Bo")), ("tyre", ("Cy", "Di"))):
        ledger.create(campaign, players=[{"id": f"p{at}", "handle": it} for at, it in enumerate(handles)])
    ledger.send("jaffa", {"type": "end", "winners": ["p1"]})
    printed = run(ledger, "A league table")[1]
    rows = [" ".join(line.split()) for line in printed.splitlines()]
    assert rows == ["1. Bo 1658 won 1 of 1", "2. Ann 1342 won 0 of 1"], printed


def check_the_battles(ledger, ruleset):
    """A whole game, and then the same with its last battle struck."""
    subprocess.run(
        [ledger.binary, "simulate", "--ruleset", ruleset, "--games", "1", "--out", ruleset],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    campaign = ledger.accepted("/v1/campaigns/import", next(Path(ruleset).glob("*.jsonl")).read_bytes())["id"]
    for _ in range(2):
        standing = [entry for entry in entries(ledger, campaign) if "voided_by" not in entry["notes"]]
        fought = [(it["seq"], event) for it in standing for event in it["events"] if event["type"] == "battle_fought"]
        assert len(fought) > 1, f"{ruleset} had too few battles"
        variables, printed = run(ledger, "Battles and losses, in DuckDB", campaign)
        fields = ("attacker", "attacker_losses", "defender", "defender_losses")
        expected = [tuple(event[field] for field in fields) for _, event in fought]
        assert variables["battles"].select(*fields).fetchall() == expected, printed
        totals = variables["battles"].aggregate("sum(attacker_losses + defender_losses)").fetchall()
        assert totals == [(sum(battle[1] + battle[3] for battle in expected),)], printed
        ledger.send(campaign, {"type": "rewind", "to": fought[-1][0] - 1, "reason": "Fight it again."})

    kinds = dict(duckdb.sql("select column_name, column_type from (describe 'battles.csv')").fetchall())
    assert kinds["in_effect"] == "BOOLEAN" and kinds["turn"] == "BIGINT", kinds
    assert kinds["played_at"].startswith("TIMESTAMP"), kinds
    Path("all.csv").write_bytes(ledger.expect(200, "GET", f"/v1/campaigns/{campaign}/events.csv"))
    events = sum(len(entry["events"]) for entry in entries(ledger, campaign))
    assert duckdb.sql("select count(*) from 'all.csv' where json_valid(details)").fetchall() == [(events,)]
    assert len(pandas.read_csv("all.csv")) == events
    print(f"{ruleset}: {len(fought)} battles summed in DuckDB")


def check_the_dice(ledger):
    ledger.create("dice", supplied_chance=True)
    for seat, faces in (("ann", [1, 2]), ("ann", [6, 6]), ("bo", [3, 1])):
        ledger.accepted("/v1/campaigns/dice/commands", {"command": ROLL, "as": seat, "supplied": faces})
    rolls = run(ledger, "Dice, in pandas", "dice")[0]["rolls"]
    assert rolls.groupby("player").total.mean().to_dict() == {"ann": 7.5, "bo": 4}
    assert rolls.in_effect.dtype == bool and rolls.total.dtype == "int64", rolls.dtypes


def check_the_mirror(ledger):
    def void_after_a_run():
        run(ledger, "A mirror in SQLite")[0]["db"].close()
        with closing(sqlite3.connect("acre.db")) as db:
            rows = db.execute("select seq, void, entry ->> 'hash' from entries order by seq").fetchall()
        assert rows == [(it["seq"], "voided_by" in it["notes"], it["hash"]) for it in entries(ledger, "acre")]
        return [seq for seq, void, _ in rows if void]

    ledger.create("acre")
    # More than one page.
    ledger.expect(200, "POST", "/v1/campaigns/acre/orders", b"roll 2d6\n" * 120)
    assert void_after_a_run() == []
    ruling = strike(ledger, "acre", 120)
    assert (ruling, void_after_a_run()) == (122, [120, 121])
    # The undo brings both rolls back, and voids the ruling and its stand-in for the second.
    strike(ledger, "acre", ruling)
    assert void_after_a_run() == [122, 123]
    Path("acre.db").unlink()
    assert void_after_a_run() == [122, 123]


def main(binary):
    with Ledger(binary) as ledger, tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["READER"] = ledger.accepted("/v1/tokens", {"name": "recipes"})["token"]
        check_the_league_table(ledger)
        check_the_dice(ledger)
        check_the_mirror(ledger)
        for ruleset in WARS:
            check_the_battles(ledger, ruleset)
    assert not unrun, f"no check runs these recipes: {unrun}"
    print(f"recipes: {len(RECIPES)} ran as printed, each in at most {MOST_LINES} lines")


if __name__ == "__main__":
    os.environ["no_proxy"] = "127.0.0.1"
    main(sys.argv[1])
