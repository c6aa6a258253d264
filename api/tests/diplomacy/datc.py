#!/usr/bin/env python3
"""Runs cases in the jDip project's format against fixtures/scenarios/diplomacy.toml, and times a full turn.

Usage: api/tests/diplomacy/datc.py PATH-TO-campaign-ledger CASES.txt
"""

import re
import statistics
import sys
import time
import tomllib
from pathlib import Path

from harness import REPOSITORY
from harness.ledger import Ledger

REQUEST = tomllib.loads((REPOSITORY / "fixtures/scenarios/diplomacy.toml").read_text())
LEAST_SHARE = 0.95
ROUNDS = {"Movement": "spring-1901", "Retreat": "spring-1901-retreats", "Adjustment": "winter-1901"}
# A position of our own, with an order for each of 34 units: supports, convoys, standoffs and dislodgements.
FULL_TURN = {
    "austria": "A vie-gal; A bud S A vie-gal; A ser-bul; F gre S A ser-bul; A tri-ven",
    "england": "A lon-bel; F nth C A lon-bel; F eng S A lon-bel; A edi-nwy; F nrg C A edi-nwy",
    "france": "A bur-mun; A pic-bel; F bre-eng; F mid S F bre-eng; A mar-pie",
    "germany": "A mun H; A ruh S A mun; A bel H; F hol S A bel; F den-nth",
    "italy": "A ven-pie; A apu-alb; F adr C A apu-alb; F ion-gre",
    "russia": "A gal H; A war S A gal; F sev-bla; A rum-bul; F swe-nwy; A stp S F swe-nwy",
    "turkey": "A bul-rum; F bla S A bul-rum; A con-bul; F aeg-gre",
}


def cases(text):
    for name, body in re.findall(r"^CASE (.*?)\n(.*?)^END", text, re.DOTALL | re.MULTILINE):
        parts = {"name": name.split()[0]}
        for line in body.splitlines():
            if line[:1].isupper():
                heading, _, rest = line.partition(" ")
                lines = parts[heading] = [rest] if rest else []
            elif line.strip():
                lines.append(line.strip())
        yield parts


def of_a_power(line):
    power, rest = re.match(r"(\w+):?\s*(.*)", line).groups()
    return power.lower(), rest


def unit(line):
    power, rest = of_a_power(line)
    kind, place = rest.split()[:2]
    at, _, coast = place.split("-")[0].partition("/")
    return power, "army" if kind.upper() == "A" else "fleet", at, coast or None


def piece(owner, kind, at, coast, **more):
    attributes = {name: value for name, value in {"coast": coast, **more}.items() if value}
    return {"owner": owner, "kind": kind, "at": at, "attributes": attributes}


def scenario_of(case):
    """A case of retreats gives the last turn's results, from which the attackers' places and the standoffs follow."""
    areas = {
        name: {**area, "attributes": dict(area.get("attributes", {}))}
        for name, area in REQUEST["scenario"]["map"]["areas"].items()
    }
    results = case.get("PRESTATE_RESULTS", [])
    moves = [
        (it.startswith("SUCCESS"), *found.groups(), "convoy" in it)
        for it in results
        if (found := re.search(r": [AF] (\w+)\S*?-(\w+)", it))
    ]
    origins = {to: start for has_won, start, to, by_sea in moves if has_won and not by_sea}
    for has_won, start, to, _ in moves:
        if not has_won and origins.get(start) != to:
            areas[to]["attributes"]["standoff"] = True
    pieces = [piece(*unit(line)) for line in case["PRESTATE"]]
    for beaten in map(unit, case.get("PRESTATE_DISLODGED", [])):
        pieces.append(piece(*beaten, dislodged=True, attacked_from=origins.get(beaten[2])))
    if "PRESTATE_SUPPLYCENTER_OWNERS" in case:
        owners = {at: power for power, _, at, _ in map(unit, case["PRESTATE_SUPPLYCENTER_OWNERS"])}
        for name, area in areas.items():
            area["owner"] = owners.get(name)
    return {**REQUEST["scenario"], "map": {"areas": areas}, "pieces": {f"u{n}": it for n, it in enumerate(pieces)}}


def adjudicate(ledger, campaign, case):
    """Returns the seconds that opening the round took."""
    ledger.create(campaign, players=REQUEST["players"], scenario=scenario_of(case))
    name = ROUNDS[case.get("PRESTATE_SETPHASE", ["Movement"])[0].split()[-1]]
    if name == ROUNDS["Adjustment"]:
        ledger.send(campaign, {"type": "next_phase", "phase": "builds"})
    texts = {}
    for power, order in map(of_a_power, case["ORDERS"]):
        texts[power] = texts.get(power, "") + order + "\n"
    for power, text in texts.items():
        ledger.send(campaign, {"type": "seal", "round": name, "text": text}, power)
    began = time.perf_counter()
    if name in ledger.read(f"/v1/campaigns/{campaign}/state")["rounds"]:
        began = time.perf_counter()
        ledger.send(campaign, {"type": "unseal", "round": name})
    return time.perf_counter() - began


def differences(ledger, campaign, case):
    pieces = ledger.read(f"/v1/campaigns/{campaign}/state")["pieces"].values()
    found = {
        (it["owner"], it["kind"], it["at"], (more := it.get("attributes", {})).get("coast"), "dislodged" in more)
        for it in pieces
    }
    wanted = {(*unit(line), False) for line in case["PRESTATE" if "POSTSTATE_SAME" in case else "POSTSTATE"]}
    wanted |= {(*unit(line), True) for line in case.get("POSTSTATE_DISLODGED", [])}
    return [
        f"{word} {it}"
        for word, units in (("lacks", wanted - found), ("has", found - wanted))
        for it in sorted(units, key=str)
    ]


def main(binary, file):
    every, failed = list(cases(Path(file).read_text())), 0
    with Ledger(binary) as ledger:
        for number, case in enumerate(every):
            adjudicate(ledger, f"case-{number}", case)
            if wrong := differences(ledger, f"case-{number}", case):
                failed += 1
                print(f"{case['name']}: {'; '.join(wrong)}")
        orders = [f"{power}: {order}" for power, text in FULL_TURN.items() for order in text.split("; ")]
        times = [adjudicate(ledger, f"turn-{n}", {"PRESTATE": orders, "ORDERS": orders}) for n in range(9)]
    print(f"{len(every) - failed} of {len(every)} cases pass")
    print(
        f"a turn of {len(orders)} orders, over HTTP: median {statistics.median(times) * 1000:.0f} ms, most {max(times) * 1000:.0f} ms"
    )
    sys.exit(len(every) - failed < LEAST_SHARE * len(every))


if __name__ == "__main__":
    main(*sys.argv[1:])
