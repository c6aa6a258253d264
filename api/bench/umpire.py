"""Times a large umpired turn over HTTP: 2,000 pieces of eight sides on 10,000 hexes, over a picture.

Usage: api/bench/umpire.py PATH-TO-campaign-ledger
"""

import json
import random
import statistics
import struct
import sys
import time
import zlib
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from harness.ledger import Ledger, bearer
from harness.server import peak_mib

SIZE, SIDES, PIECES, TURNS, PIXELS = 100, 8, 2000, 5, 10_000
PATH = "/v1/campaigns/large"


def picture(rng: random.Random) -> bytes:
    """A PNG of 100 megapixels, in squares of colour."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    packer, parts = zlib.compressobj(1), []
    for _ in range(SIZE):
        row = b"\0" + b"".join(bytes(rng.randrange(160, 256) for _ in range(3)) * (PIXELS // SIZE) for _ in range(SIZE))
        parts.append(packer.compress(row * (PIXELS // SIZE)))
    header = struct.pack(">IIBBBBB", PIXELS, PIXELS, 8, 2, 0, 0, 0)
    data = b"".join(parts) + packer.flush()
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", data) + chunk(b"IEND", b"")


def label(column: int, row: int) -> str:
    first, last = divmod(column, 26)
    return f"{chr(64 + first) if first else ''}{chr(65 + last)}{row + 1}"


def main(binary: str) -> None:
    rng, times = random.Random(), {}

    def timed(name: str, work: Callable[[], object]) -> None:
        began = time.perf_counter()
        work()
        times.setdefault(name, []).append((time.perf_counter() - began) * 1000)

    def anywhere() -> str:
        return label(rng.randrange(SIZE), rng.randrange(SIZE))

    seats = [f"p{side}" for side in range(SIDES)]
    pieces = {
        f"u{number}": {
            "kind": "army",
            "owner": seats[number % SIDES],
            "at": anywhere(),
            "count": 1000,
            "attributes": {"move": rng.randint(3, 8)},
        }
        for number in range(PIECES)
    }
    scenario = {
        "map": {
            "hexes": {"columns": SIZE, "rows": SIZE, "labels": "letters"},
            "areas": {anywhere(): {"terrain": "forest"} for _ in range(2000)},
        },
        "terrain": {"forest": {"cost": 2, "hides": True}},
        "sides": {f"side-{seat}": {"players": [seat]} for seat in seats},
        "fog": {"sight": 2, "reveals": ["kind"]},
        "phases": [{"id": "orders", "orders": "umpire"}],
        "pieces": pieces,
    }
    with Ledger(binary) as ledger:
        created = ledger.create("large", players=[{"id": seat} for seat in seats], scenario=scenario)
        tokens = created["tokens"]["players"]

        def send_orders(seat: str, text: bytes) -> None:
            problems = json.loads(ledger.expect(200, "POST", f"{PATH}/orders", text, headers=bearer(tokens[seat])))[
                "problems"
            ]
            assert not problems, problems

        file, kept = picture(rng), []
        timed("upload the picture", lambda: kept.append(ledger.accepted(f"{PATH}/images?purpose=map", file)))
        ledger.send("large", {"type": "revise", "scenario": {"map": {"image": kept[0]}}})
        for _ in range(TURNS):
            for seat in seats:
                orders = [f"move {name} to {anywhere()}" for name, piece in pieces.items() if piece["owner"] == seat]
                text = "\n".join([*orders, "done"]).encode()
                timed("a side's 250 orders", lambda s=seat, t=text: send_orders(s, t))
            assert ledger.read(f"{PATH}/state")["awaiting"] == []
            timed("resolve", lambda: ledger.send("large", {"type": "resolve"}))
            timed("publish", lambda: ledger.send("large", {"type": "publish"}))
            for route in ("state", "report", "map.png"):
                timed(f"a player's {route}", lambda r=route: ledger.expect(200, "GET", f"{PATH}/{r}?as=p0"))
        for name, each in times.items():
            print(f"{name}: median {statistics.median(each):.0f} ms, at most {max(each):.0f} ms")
        print(f"memory at most: {peak_mib(ledger.process.pid):.0f} MiB")


if __name__ == "__main__":
    main(sys.argv[1])
