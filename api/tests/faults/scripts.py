#!/usr/bin/env python3
"""Under a 512 MiB memory cap, made-up and mangled scripts crash nothing, and each is stopped in time. Needs root."""

import argparse
import json
import random
import re
import time
import tomllib
from collections import Counter

from harness import REPOSITORY
from harness.ledger import Ledger
from harness.server import peak_mib
from memory_cap import MemoryCap

MOST_SECONDS = 2
REFERENCE = (REPOSITORY / "docs/moderators/script-reference.md").read_text().partition("## Reading")[2]
OURS = [
    (name, len(rest.split(",")) if rest else 0)
    for name, rest in re.findall(r"^\| `(\w+)\((.*?)\)` \|", REFERENCE, re.MULTILINE)
]
METHODS = re.findall(
    r"\w+",
    "push append insert pad replace split sort dedup map filter reduce to_string to_json to_debug contains index_of keys values mixin to_chars to_upper reverse extract splice drain zip call take len pop",
)
ATOMS = [
    "a",
    "b",
    "c",
    "a",
    "b",
    "seat",
    "order",
    "this",
    "0",
    "1",
    "-1",
    "7",
    "99999",
    "9223372036854775807",
    "()",
    "true",
    "'x'",
    '""',
    "[]",
    "#{}",
    "0..99999999",
    'Fn("f")',
]
ATOMS += [
    f'"{name}"'
    for name in [
        "red",
        "blue",
        "vp",
        "era",
        "early",
        "crt",
        "red-foot",
        "ashby",
        "supply",
        "1d6",
        "1000d1000",
        "levy-1",
        "x",
    ]
]
GROWTH = [
    "a += a;",
    "b += b;",
    "c += c;",
    "a = [a];",
    "a = [take(a)];",
    "a = [a, a];",
    "c = #{ x: c, y: c };",
    "a.push(a);",
    "a.push(|| a);",
    "c[b + i] = b;",
    "a.push(1); a[-1] = b;",
    "a.push(1); a[-1] = a;",
    "b = `${b}${a}`;",
    "let d = a; a = || d;",
    "f(a);",
    "c[`${i}`] = c;",
]
SCENARIO = tomllib.loads((REPOSITORY / "fixtures/scenarios/two-crowns.toml").read_text())["scenario"]
SHELF = [file.read_text() for file in sorted(REPOSITORY.glob("domain/games/open-table/src/script/shelf/*.rhai"))]
ORDERS = [
    {"type": "done"},
    {"type": "move", "piece": "red-foot", "to": "ashby"},
    {"type": "roll", "dice": "1d6"},
    {"type": "choose", "option": "x"},
]


def expression(rng, depth):
    def some(count):
        return ", ".join(expression(rng, depth - 1) for _ in range(count))

    name, count = rng.choice(OURS)
    forms = [
        lambda: rng.choice(ATOMS),
        lambda: f"{name}({some(count)})",
        lambda: f"{rng.choice('abc')}.{rng.choice(METHODS)}({some(rng.randrange(3))})",
        lambda: f"({some(1)} {rng.choice(['+', '*', '/', '**', '<<', '==', 'in', '??'])} {some(1)})",
        lambda: f"[{some(2)}]",
        lambda: f"#{{ type: {some(1)}, count: {some(1)} }}",
        lambda: f"(|x| {rng.choice('abcx')})",
        lambda: f"f({some(1)})",
    ]
    return rng.choice(forms[: 1 if depth <= 0 else None])()


def statement(rng, depth):
    def block():
        return " ".join(statement(rng, depth - 1) for _ in range(rng.randint(1, 3)))

    forms = [
        lambda: rng.choice(GROWTH),
        lambda: f"{expression(rng, 1)};",
        lambda: f"{rng.choice('abc')} = {expression(rng, 2)};",
        lambda: f"try {{ {block()} }} catch {{ }}",
        lambda: f"for i in 0..{rng.choice([3, 12, 16, 3000, 99999999])} {{ {block()} }}",
        lambda: f"loop {{ i += 1; try {{ {block()} }} catch {{ }} }}",
    ]
    return rng.choice(forms[: 3 if depth <= 0 else None])()


def made_up(rng):
    def body():
        start = 'let a = [1]; let b = "xy"; let c = #{ k: 1 }; let i = 0;'
        return start + " ".join(statement(rng, 2) for _ in range(rng.randint(1, 3)))

    hook = rng.choice(["before", "after"])
    return f"fn {hook}(seat, order) {{ {body()} }}\nfn f(seat) {{ let order = 1; {body()} }}"


def mangled(rng):
    tokens = re.findall(r"\w+|\s+|.", rng.choice([*SHELF, SCENARIO["script"]]))
    for _ in range(rng.randint(1, 3)):
        other = rng.choice(
            [rng.choice(tokens), rng.choice(ATOMS), "", "é", rng.choice("([{`|-") * rng.choice([1, 5000])]
        )
        tokens[rng.randrange(len(tokens))] = other
    return "".join(tokens)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("seconds", type=float)
    parser.add_argument("--seed", type=int, default=1)
    flags = parser.parse_args()
    rng, outcomes, slowest, end = random.Random(flags.seed), Counter(), 0, time.monotonic() + flags.seconds
    with MemoryCap(512 << 20) as cap, Ledger(flags.binary, wrapper=cap.wrapper) as ledger:
        while time.monotonic() < end:
            script, campaign = rng.choice([made_up, made_up, mangled])(rng), f"c{outcomes['scripts']}"
            outcomes["scripts"] += 1
            request = {
                "id": campaign,
                "name": "Fuzz",
                "ruleset": "open-table",
                "players": [{"id": "red"}, {"id": "blue"}],
            }
            steps = [("/v1/campaigns", request | {"scenario": SCENARIO | {"script": script}})]
            steps += [
                (f"/v1/campaigns/{campaign}/commands", {"command": it, "as": "red"}) for it in rng.sample(ORDERS, 2)
            ]
            try:
                for path, body in steps:
                    began = time.perf_counter()
                    status, answer = ledger.call("POST", path, body)
                    took = time.perf_counter() - began
                    assert status < 500 and took < MOST_SECONDS, (status, took, answer[:300])
                    slowest = max(slowest, took)
                    outcomes[json.loads(answer).get("code", "accepted")] += 1
                    if path == "/v1/campaigns" and status != 201:
                        break
                else:
                    ledger.read(f"/v1/campaigns/{campaign}/state")
                    ledger.call("DELETE", f"/v1/campaigns/{campaign}?confirm={campaign}")
            except Exception:
                print(script)
                raise
        print(
            f"{dict(outcomes)}\nslowest answer {slowest * 1000:.0f} ms, most memory {peak_mib(ledger.process.pid):.0f} MiB"
        )


if __name__ == "__main__":
    main()
