"""Exports that a dishonest host might write, and what the verifier must say of each."""

import copy
import hashlib
import json


def digest(value):
    text = json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return hashlib.sha256(text.encode()).hexdigest()


def rechain(entries):
    """Mends every hash after a change, as a host could."""

    def sealed(item):
        return item["digest"] if item["type"] == "hidden" else digest(item)

    previous = "0" * 64
    for entry in entries:
        entry["prev"] = previous
        covered = {key: value for key, value in entry.items() if key not in ("hash", "notes")}
        covered.update(command=sealed(entry["command"]), events=[sealed(event) for event in entry["events"]])
        entry["hash"] = previous = digest(covered)


def event(entry, kind):
    return next(event for event in entry["events"] if event["type"] == kind)


def forgeries(export):
    """Yields each forged export with the words that must be in its verdict."""
    honest = [json.loads(line) for line in export.splitlines()]
    seq = next(entry["seq"] for entry in honest[1:] if entry["command"]["type"] == "roll")
    replayed = next(entry["seq"] for entry in honest[1:] if "replays" in entry and entry["command"]["type"] == "roll")

    def another_face(lines, at=seq):
        faces = event(lines[at], "rolled")["faces"]
        faces[0] = faces[0] % 6 + 1
        return faces[0]

    def another_pick(lines):
        event(lines[seq], "chance")["picks"][0][1] = another_face(lines)

    def another_kept_die(lines):
        event(lines[replayed], "kept")["picks"][0] = [7, another_face(lines, replayed)]

    def new_seeds(lines):
        lines[seq]["events"].append({"type": "committed", "stream": "open", "anchor": "ab" * 32, "links": 1024})

    def from_a_table(lines):
        event(lines[seq], "chance")["type"] = "supplied"

    cases = [
        (another_face, False, f"Entry {seq}: it has been changed"),
        (lambda lines: lines.pop(seq), False, f"Entry {seq}: it is missing"),
        (lambda lines: lines.pop(), False, "but the export ends at"),
        (lambda lines: lines[0]["receipt"].update(seq=seq), False, "is not signed by this host"),
        (another_face, True, f"Entry {seq}: the dice shown are not"),
        (another_pick, True, f"Entry {seq}: a die does not follow from its seed"),
        (lambda lines: event(lines[seq], "chance").update(seed="ab" * 32), True, f"Entry {seq}: its seed is not"),
        (new_seeds, True, f"Entry {seq}: the host changed its seeds"),
        (from_a_table, True, f"Entry {seq}: it uses dice from a real table"),
        (another_kept_die, True, f"Entry {replayed}: it keeps a die that was never rolled"),
        (lambda lines: lines[seq].update(actor="moderator"), True, "has been rewritten"),
    ]
    for forge, mends_hashes, words in cases:
        lines = copy.deepcopy(honest)
        forge(lines)
        if mends_hashes:
            rechain(lines[1:])
        yield "\n".join(map(json.dumps, lines)), words


def card_forgeries(export, seqs):
    """Yields each forged export with its first bad entry and the words for it. `seqs` names the entries to forge."""
    honest = [json.loads(line) for line in export.splitlines()]

    def cards(lines, name, kind="dealt"):
        return event(lines[seqs[name]], kind)["cards"]

    def undrawn(lines):
        """A playing card that is still in its deck at the end."""
        text = json.dumps(lines)
        return next(card for card in (rank + suit for rank in "23456789" for suit in "CDHS") if f'"{card}"' not in text)

    def another_card(name, kind="dealt"):
        def forge(lines):
            cards(lines, name, kind)[0] = undrawn(lines)

        return forge

    def out_of_order(lines):
        cards(lines, "draw").reverse()

    def drawn_twice(lines):
        cards(lines, "face up")[0] = cards(lines, "draw")[0]

    def another_stolen(lines):
        stolen = cards(lines, "take", "passed")
        stolen[0] = next(card for card in cards(lines, "draw") if card not in stolen)

    def spare_pick(lines):
        cards(lines, "draw").pop()

    def second_try(lines):
        cards(lines, "played again")[0] = cards(lines, "played again", "kept")[0] = undrawn(lines)

    def undeclared(lines):
        cards(lines, "supplied", "supplied").clear()

    def by_a_player(lines):
        lines[seqs["supplied"]]["actor"] = "ann"

    cases = [
        ("draw", another_card("draw"), "a card is not the one that was picked"),
        ("draw", out_of_order, "a card is not the one that was picked"),
        ("draw", spare_pick, "its dice and cards are not those that it accounts for"),
        ("face up", drawn_twice, "a card was drawn that was not there to draw"),
        ("take", another_stolen, "a card is not the one that was picked"),
        ("peek", another_card("peek", "pinned"), "a card is not the one that was picked"),
        ("from the top", another_card("from the top"), "a card is not the one that was on top of its deck"),
        ("played again", second_try, "a card is not the one that was drawn the first time"),
        ("supplied", undeclared, "its dice and cards are not those that it accounts for"),
        ("supplied", by_a_player, "a player supplied its dice"),
    ]
    for name, forge, words in cases:
        lines = copy.deepcopy(honest)
        forge(lines)
        rechain(lines[1:])
        yield "\n".join(map(json.dumps, lines)), seqs[name], words
