"""Input at each limit and just past it, in plain shapes and in the costliest. See docs/dashboards/api.md."""

import json
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from harness.ledger import Ledger, bearer
from trial import Trial, compact

Case = Callable[[Trial], None]

COMMAND_BYTES, DOCUMENT_BYTES, IMPORT_BYTES, LINES = 256 << 10, 8 << 20, 1 << 30, 2000
CREATE, IMPORT, MAIL, ACRE = "/v1/campaigns", "/v1/campaigns/import", "/v1/mail", "/v1/campaigns/acre"
COMMANDS, ORDERS = f"{ACRE}/commands", f"{ACRE}/orders"
TOO_LARGE = (413, "too_large")
AT_ONCE = 8

CASES: dict[str, Case] = {}


def case(name: str) -> Callable[[Case], Case]:
    return lambda run: CASES.setdefault(name, run)


def filled(size: int, before: bytes, item: bytes, after: bytes) -> bytes:
    """Exactly that many bytes: the item as often as it fits, and then spaces."""
    return (before + item * ((size - len(before) - len(after)) // len(item)) + after).ljust(size)


def in_chunks(body: bytes) -> Iterator[bytes]:
    """Sent with no `Content-Length`, so that its size is known only by reading it."""
    return (body[start : start + 65536] for start in range(0, len(body), 65536))


def numbered(count: int, value: Any) -> dict[str, Any]:
    return {f"n{number}": value for number in range(count)}


# Commands and order text


def speech(size: int = COMMAND_BYTES) -> bytes:
    return filled(size, b'{"command":{"type":"say","text":"', b"x", b'"}}')


@case("command: 256 KiB")
def command_size(trial: Trial) -> None:
    trial.ledger.create("acre")
    trial.takes(COMMANDS, speech())
    trial.refuses(COMMANDS, speech(COMMAND_BYTES + 1), *TOO_LARGE)
    trial.refuses(COMMANDS, in_chunks(speech(COMMAND_BYTES + 1)), *TOO_LARGE)
    assert trial.ledger.read(f"{ACRE}/state")["seq"] == 2, "a refusal wrote an entry"


@case("command: 256 KiB, 64 at once")
def commands_at_once(trial: Trial) -> None:
    trial.ledger.create("acre")
    trial.at_once(64, lambda _: trial.takes(COMMANDS, speech()))


@case("command: 256 KiB of tiny values, or of brackets")
def command_shapes(trial: Trial) -> None:
    trial.ledger.create("acre")
    start = b'{"command":{"type":"say","text":"hi","to":['
    trial.refuses(COMMANDS, filled(COMMAND_BYTES, start, b'{"":0},', b"0]}}"), 400, "invalid_field")
    trial.refuses(COMMANDS, filled(COMMAND_BYTES, start, b"[", b""), 400, "invalid_json")
    trial.refuses(COMMANDS, start + b"[" * 50_000 + b"]" * 50_000 + b"]}}", 400, "invalid_json")


@case("command: 300 of 256 KiB, then read by 8 at once")
def long_entries_read(trial: Trial) -> None:
    trial.ledger.create("acre")
    for _ in range(300):
        trial.takes(COMMANDS, speech())
    routes = ("export", "entries?limit=1000", "entries.csv", "report")
    trial.at_once(AT_ONCE, lambda number: len(trial.takes(f"{ACRE}/{routes[number % len(routes)]}")))


def run_orders(trial: Trial, text: bytes, entries: int) -> None:
    answer = json.loads(trial.takes(ORDERS, text))
    assert (len(answer["entries"]), answer["problems"]) == (entries, []), answer["problems"]


@case("order text: 256 KiB")
def order_size(trial: Trial) -> None:
    trial.ledger.create("acre")
    run_orders(trial, filled(COMMAND_BYTES, b"say ", b"x ", b"x"), 1)
    trial.refuses(ORDERS, filled(COMMAND_BYTES + 1, b"say ", b"x ", b"x"), *TOO_LARGE)


@case("order text: 2,000 lines")
def order_lines(trial: Trial) -> None:
    trial.ledger.create("acre")
    run_orders(trial, b"roll 2d6\n" * LINES, LINES)
    trial.refuses(ORDERS, b"roll 2d6\n" * (LINES + 1), 422, "too_long")


@case("order text: 2,000 of the largest roll, then a ruling")
def order_dice(trial: Trial) -> None:
    trial.ledger.create("acre")
    trial.refuses(ORDERS, b"roll 1000d1000000r<999999\n" * LINES, 422, "too_many_dice")
    # One text casts at most 50,000 dice.
    for _ in range(LINES // 50):
        run_orders(trial, b"roll 1000d1000000\n" * 50, 50)
    # A ruling plays again at most 8 MiB, and each of these entries has about 24 KiB.
    strike = {"type": "strike", "reason": "Out of turn."}
    trial.refuses(COMMANDS, {"command": strike | {"seq": 2}}, 422, "ruling_too_large")
    ruling = trial.takes(COMMANDS, {"command": strike | {"seq": LINES + 1 - 300}})
    assert len(json.loads(ruling)["entries"]) == 1 + 300


@case("order text: 2,000 long lines that are not orders")
def order_nonsense(trial: Trial) -> None:
    trial.ledger.create("acre")
    answer = json.loads(trial.takes(ORDERS, (b"move " + b"a to " * 25 + b"\n") * LINES))
    assert answer["problems"] and not answer["entries"]


def roll(trial: Trial, taken: str, refused: str) -> None:
    trial.ledger.create("acre")
    trial.takes(COMMANDS, {"command": {"type": "roll", "dice": taken}})
    trial.refuses(COMMANDS, {"command": {"type": "roll", "dice": refused}}, 422, "roll_over_limit")


def bracketed(depth: int) -> str:
    return "(" * depth + "d6" + ")" * depth


CASES |= {
    f"roll: {name}": partial(roll, taken=taken, refused=refused)
    for name, taken, refused in [
        ("1,000 dice", "1000d6", "1001d6"),
        ("1,000 dice, one by one", "+".join(["d6"] * 1000), "+".join(["d6"] * 1001)),
        ("1,000,000 sides", "1000d1000000", "d1000001"),
        ("brackets 32 deep", bracketed(32), bracketed(33)),
        ("256 KiB of brackets", bracketed(32), bracketed(131_000)),
        ("256 KiB of dice", "d6", "+".join(["d6"] * 87_000)),
    ]
}


@case("roll: 1,000 extra dice")
def extra_dice(trial: Trial) -> None:
    trial.ledger.create("acre")
    answer = json.loads(trial.takes(COMMANDS, {"command": {"type": "roll", "dice": "1000d1000000r<1000000"}}))
    assert len(answer["entries"][0]["events"][-1]["faces"]) == 2000


@case("luck: 1,024 bytes; name: 160 characters; number: 2^53")
def small_things(trial: Trial) -> None:
    trial.ledger.create("acre")
    trial.takes(COMMANDS, {"command": {"type": "roll", "dice": "1000d6"}, "luck": "x" * 1024})
    trial.refuses(COMMANDS, {"command": {"type": "roll", "dice": "d6"}, "luck": "x" * 1025}, 422, "too_long")
    track = {"type": "add_track", "track": "é" * 160, "start": 2**53}
    trial.refuses(COMMANDS, {"command": track | {"track": "é" * 161}}, 400, "invalid_field")
    trial.refuses(COMMANDS, {"command": track | {"start": 2**53 + 1}}, 400, "invalid_number")
    trial.takes(COMMANDS, {"command": track})


@case("page: 1,000 entries")
def page(trial: Trial) -> None:
    trial.ledger.create("acre")
    run_orders(trial, b"roll d6\n" * 1001, 1001)
    assert len(json.loads(trial.takes(f"{ACRE}/entries?limit=1000"))["entries"]) == 1000
    trial.refuses(f"{ACRE}/entries?limit=1001", None, 422, "page_too_long")


# Campaigns and scenarios


def campaign(scenario: Any, name: str = "acre", players: int = 2) -> bytes:
    """The scenario may be JSON already."""
    seats = [{"id": f"p{number}"} for number in range(players)]
    start = compact({"id": name, "name": name, "ruleset": "open-table", "players": seats})[:-1]
    return start + b',"scenario":' + (scenario if isinstance(scenario, bytes) else compact(scenario)) + b"}"


def plays(trial: Trial, request: bytes) -> None:
    """The campaign is made, takes a command, and can be read."""
    path = f"{CREATE}/{json.loads(trial.takes(CREATE, request))['id']}"
    trial.takes(f"{path}/commands", {"command": {"type": "roll", "dice": "d6"}, "as": "p0"})
    for route in ("state", "state?at=1", "actions?as=p0", "map.svg", "report", "stats", "export"):
        trial.takes(f"{path}/{route}")


@case("players: 64")
def players(trial: Trial) -> None:
    trial.refuses(CREATE, campaign({}, players=65), 422, "invalid_campaign")
    plays(trial, campaign({}, players=64))
    trial.refuses(f"{ACRE}/seats", {"id": "late"}, 422, "too_many_players")


def bounded(trial: Trial, limit: int, scenario: Callable[[int], Any], one_more: tuple[Any, str] | None) -> None:
    detail = trial.refuses(CREATE, campaign(scenario(limit + 1)), 422, "invalid_scenario")
    assert f"at most {limit}" in detail, detail
    plays(trial, campaign(scenario(limit), players=64))
    if one_more:
        trial.refuses(COMMANDS, {"command": one_more[0]}, 422, one_more[1])


def pieces(count: int, **more: Any) -> Any:
    return {"pieces": numbered(count, {"kind": "army", "at": "n0", "owner": "p0"} | more)}


def cards(count: int) -> Any:
    return {"decks": {"deck": {"cards": list(numbered(count, None)), "deal": 300}}}


def areas(count: int, links: int = 2) -> Any:
    ring = {f"n{at}": {"links": [f"n{(at + step + 1) % count}" for step in range(links)]} for at in range(count)}
    return {"map": {"areas": ring}}


def hexes(count: int) -> Any:
    columns = 100 if count % 100 == 0 else 73
    return {"map": {"hexes": {"columns": columns, "rows": count // columns, "labels": "letters"}}}


def decks(count: int) -> Any:
    return {"decks": numbered(count, {"preset": "standard-54"})}


def tracks(count: int) -> Any:
    return {"tracks": numbered(count, {"start": 1})}


PLACE = ({"type": "place", "piece": "late", "kind": "army", "at": "n0"}, "too_many_pieces")
ADD_CARD = ({"type": "add_cards", "deck": "deck", "cards": [{"id": "late"}]}, "too_many_cards")
CASES |= {
    f"scenario: {limit:,} {name}": partial(bounded, limit=limit, scenario=scenario, one_more=one_more)
    for limit, name, scenario, one_more in [
        (20_000, "pieces", pieces, PLACE),
        (20_000, "secret pieces", partial(pieces, secret=True), None),
        (20_000, "cards", cards, ADD_CARD),
        (10_000, "areas", areas, None),
        (10_000, "areas of 45 links", partial(areas, links=45), None),
        (10_000, "hexes", hexes, None),
        (200, "decks", decks, None),
        (500, "tracks", tracks, ({"type": "add_track", "track": "late"}, "too_many_tracks")),
    ]
}


def crowded() -> Any:
    """Every bound at once, with attributes to bring it near 500,000 values and 8 MiB."""
    return pieces(20_000, attributes=numbered(16, "x" * 12)) | cards(20_000) | areas(10_000) | tracks(500)


@case("scenario: 8 MiB of text")
def scenario_size(trial: Trial) -> None:
    text = partial(filled, before=b'{"about":"', item=b"x", after=b'"}')
    plays(trial, campaign(text(DOCUMENT_BYTES)))
    # The rest of the request may take as much as a command.
    past = campaign(text(DOCUMENT_BYTES + COMMAND_BYTES), "past")
    trial.refuses(CREATE, past, *TOO_LARGE)
    trial.refuses(CREATE, in_chunks(past), *TOO_LARGE)


@case("scenario: 8 MiB, at every bound")
def scenario_crowded(trial: Trial) -> None:
    plays(trial, campaign(crowded(), players=64))


@case("scenario: 8 MiB, at every bound, 4 at once")
def scenarios_at_once(trial: Trial) -> None:
    scenario = compact(crowded())
    trial.at_once(4, lambda number: trial.takes(CREATE, campaign(scenario, f"c{number}")))


@case("scenario: 8 MiB, at every bound, then 2,000 moves")
def scenario_played(trial: Trial) -> None:
    trial.takes(CREATE, campaign(crowded()))
    run_orders(trial, b"".join(b"move n%d to n1\n" % number for number in range(LINES)), LINES)


@case("scenario: 500,000 values, and 120,000 objects and lists")
def document_bulk(trial: Trial) -> None:
    """The rest of the request is under 20 values."""

    def values(count: int) -> Any:
        return {"dice": numbered(count // 1000, {"faces": ["a"] * 998})}

    def objects(count: int) -> Any:
        rows = [{"from": total, "result": "a"} for total in range(count)]
        return {"tables": {"long": {"dice": "d6", "rows": rows}}}

    trial.refuses(CREATE, campaign(values(500_000)), 422, "too_many_values")
    trial.refuses(CREATE, campaign(objects(120_000)), 422, "too_many_values")
    plays(trial, campaign(values(499_000), "values"))
    plays(trial, campaign(objects(119_980), "objects"))


def hostile(trial: Trial, request: Callable[[], bytes], count: int) -> None:
    """Nothing here is a scenario. Whether it is malformed or over a limit depends on which the reader meets first."""
    body = request()

    def send(_: int) -> None:
        status, answer, seconds = trial.timed(CREATE, body, None)
        assert status in (400, 413, 422) and json.loads(answer)["code"], f"{status} {answer[:300]!r}"
        # Those that are sent together may have to take turns.
        trial.slowest_refusal = max(trial.slowest_refusal, seconds / count)

    trial.at_once(count, send)


def json_of(item: bytes) -> bytes:
    return campaign(filled(DOCUMENT_BYTES, b'{"phases":[', item, b"0]}"))


def toml_of(item: bytes) -> bytes:
    start = b'name="acre"\nruleset="open-table"\nplayers=[{id="ann"}]\n[scenario]\nphases=['
    return filled(DOCUMENT_BYTES, start, item, b"0]")


CASES |= {
    f"scenario: 8 MiB of {name}" + f", {count} at once" * (count > 1): partial(hostile, request=request, count=count)
    for name, request, counts in [
        ("zeros", partial(json_of, b"0,"), (1, AT_ONCE)),
        ("tiny objects", partial(json_of, b'{"":0},'), (1, AT_ONCE)),
        ("lists 100 deep", partial(json_of, b"[" * 100 + b"]" * 100 + b","), (1,)),
        ("open brackets", partial(json_of, b"["), (1,)),
        ("zeros in TOML", partial(toml_of, b"0,"), (1, AT_ONCE)),
        ("tiny tables in TOML", partial(toml_of, b"{a=0},"), (1,)),
        ("open brackets in TOML", partial(toml_of, b"["), (1,)),
        ("links", lambda: campaign(areas(10_000, links=100)), (1,)),
        ("players", lambda: campaign({}, players=450_000), (1,)),
        ("pieces", lambda: campaign(pieces(160_000)), (1,)),
        ("links to nowhere", lambda: campaign({"map": {"areas": numbered(10_000, {"links": ["x" * 160] * 5})}}), (1,)),
    ]
    for count in counts
}


# Mail


def letter(trial: Trial) -> Callable[..., bytes]:
    """Makes a campaign, and gives a way to write its player's letters, each of exactly that size."""
    address = trial.ledger.create("acre", players=[{"id": "ann", "email": "ann@example.org"}, {"id": "bo"}])["mail"]

    def write(number: int, kind: str, start: bytes, item: bytes, size: int = DOCUMENT_BYTES) -> bytes:
        head = f"From: ann@example.org\r\nTo: {address['ann']}\r\nMessage-ID: <{number}@example.org>\r\n"
        return filled(size, f"{head}Content-Type: {kind}\r\n".encode() + start, item, b"")

    return write


PHOTO = (
    "multipart/mixed; boundary=b",
    b"\r\n--b\r\n\r\nroll 2d6\r\n--b\r\nContent-Type: image/png\r\nContent-Transfer-Encoding: base64\r\n\r\n",
    b"A" * 76 + b"\r\n",
)


@case("mail: 8 MiB, 8 at once")
def mail_size(trial: Trial) -> None:
    write = letter(trial)
    trial.at_once(AT_ONCE, lambda number: trial.takes(MAIL, write(number, *PHOTO)))
    assert trial.ledger.read(f"{ACRE}/state")["seq"] == 1 + AT_ONCE, "not every letter's order ran"
    trial.refuses(MAIL, write(AT_ONCE, *PHOTO, DOCUMENT_BYTES + 1), *TOO_LARGE)


def odd_mail(trial: Trial, shape: tuple[str, bytes, bytes]) -> None:
    """A letter that cannot be read is still answered 200, with what became of it."""
    write = letter(trial)
    trial.at_once(2, lambda number: json.loads(trial.takes(MAIL, write(number, *shape)))["outcome"])
    assert trial.ledger.read(f"{ACRE}/state")["seq"] == 1, "an order ran"


CASES |= {
    f"mail: 8 MiB of {name}, 2 at once": partial(odd_mail, shape=shape)
    for name, shape in {
        "orders": ("text/plain", b"\r\n", b"roll d6\n"),
        "empty lines": ("text/plain", b"\r\nhello", b"\n"),
        "quote marks": ("text/plain", b"\r\n", b">\n"),
        "headers": ("text/plain", b"", b"a:b\n"),
        "addresses": ("text/plain", b"Cc: ", b"a@b,"),
        "parts": ("multipart/mixed; boundary=b", b"\r\n", b"--b\n\n\n"),
        "nested messages": ("message/rfc822", b"\r\n", b"Content-Type: message/rfc822\n\n"),
        "nested HTML": ("text/html", b"\r\n", b"<div>"),
        "flat HTML": ("text/html", b"\r\n", b"<p>x</p>"),
    }.items()
}


# Imports and the rate


@case("import: past 1 GiB")
def import_past(trial: Trial) -> None:
    trial.refuses(IMPORT, b"{}", *TOO_LARGE, headers={"Content-Length": str(IMPORT_BYTES + 1)})


def odd_import(trial: Trial, item: bytes, is_first_line: bool) -> None:
    trial.ledger.create("acre")
    header, entry = trial.ledger.export("acre").splitlines(keepends=True)
    start = (
        b'{"format":['
        if is_first_line
        else header + entry.replace(b'"events":[', b'"events":[{"x":[\0').split(b"\0")[0]
    )
    status, answer, seconds = trial.timed(IMPORT, filled(60 << 20, start, item, b"0]}]}\n"), None)
    assert status in (400, 422) and json.loads(answer)["code"] == "unsound_export", answer[:300]
    # It is within the limit, so it may take as long as reading it does.
    trial.slowest_success = seconds


CASES |= {
    "import: a header of 60 MiB of zeros": partial(odd_import, item=b"0,", is_first_line=True),
    "import: an entry of 60 MiB of tiny objects": partial(odd_import, item=b'{"":0},', is_first_line=False),
}


@case("import: a scenario of 8 MiB, at every bound")
def import_crowded(trial: Trial) -> None:
    with Ledger(trial.ledger.binary) as former_host:
        former_host.accepted(CREATE, campaign(crowded()))
        export = former_host.export("acre")
    trial.takes(IMPORT, export)


def whole_import(trial: Trial, size: int = IMPORT_BYTES) -> None:
    with Ledger(trial.ledger.binary) as former_host:
        former_host.create("acre")
        entry_bytes = len(compact(former_host.accepted(COMMANDS, speech())["entries"][0])) + 16
        for _ in range(size // entry_bytes - 2):
            last = former_host.accepted(COMMANDS, speech())["receipt"]
        export = former_host.export("acre")
    # Blank lines bring it to the byte.
    export = export.ljust(size, b"\n")
    assert len(export) == size
    trial.takes(IMPORT, in_chunks(export))
    assert json.loads(trial.takes(f"{ACRE}/entries/{last['seq']}"))["hash"] == last["hash"]
    trial.takes(COMMANDS, {"command": {"type": "roll", "dice": "d6"}})


def whole_import_past(trial: Trial) -> None:
    """With no length declared it can be refused only when it has all arrived, so the time is from its last part."""
    sent_at = 0.0

    def parts() -> Iterator[bytes]:
        nonlocal sent_at
        yield from (b"\n" * (1 << 20) for _ in range(IMPORT_BYTES >> 20))
        sent_at = time.monotonic()
        yield b"\n"

    trial.refuses(IMPORT, parts(), *TOO_LARGE)
    trial.slowest_refusal = time.monotonic() - sent_at


CASES["import: 64 MiB"] = partial(whole_import, size=64 << 20)
WHOLE_IMPORT: dict[str, Case] = {"import: 1 GiB": whole_import, "import: past 1 GiB, in chunks": whole_import_past}


@case("rate: 100 a second, in bursts of 1,000")
def rate(trial: Trial) -> None:
    tokens = trial.ledger.create("acre")["tokens"]["players"]
    ann, bo = bearer(tokens["ann"]), bearer(tokens["bo"])
    began = time.monotonic()
    for taken in range(20_000):
        status, answer, seconds = trial.timed(ACRE, None, ann)
        allowed = 1000 + 100 * (time.monotonic() - began)
        assert taken <= allowed + 1, f"{taken} requests were taken, where {allowed:.0f} are allowed"
        if status != 200:
            break
    assert (status, json.loads(answer).get("code")) == (429, "too_fast"), f"{taken} requests ended in {status}"
    assert taken >= 1000, f"only {taken} requests were taken"
    trial.slowest_refusal = seconds
    trial.takes(ACRE, headers=bo)
    time.sleep(1)
    for _ in range(100):
        trial.takes(ACRE, headers=ann)
