"""A whole round of each ruleset by pointer alone, on a phone and on a desktop, and what the board must do besides."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from harness.ledger import Ledger
from playwright.sync_api import expect
from pointer import Player
from stage import DESKTOP, PHONE, check_accessible, chromium

MOST_SENDS = 60
MOST_BYTES = 300_000
LEAST_TEXT_PIXELS = 10
RULESETS = ["open-table", "warlords-of-europe", "joan-of-arc", "fantasy-warlord", "strongholds", "napoleonic"]
VALE = {
    "phases": [{"id": "spring"}],
    "map": {"areas": {"acre": {"x": 0, "y": 0, "links": ["tyre"]}, "tyre": {"x": 9, "y": 0}}},
    "pieces": {seat + "-army": {"kind": "army", "owner": seat, "at": "acre"} for seat in ("ann", "bo")},
}
# Of the names of places, and what is said of them.
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("#ground text[stroke]")].filter((it) => it.getBBox().width)
    .map((it) => it.getAttribute("font-size") * it.getScreenCTM().a))"""
LOADED = "() => performance.getEntries().reduce((sum, it) => sum + (it.decodedBodySize ?? 0), 0)"


def seat(stage, ledger, created, name, size=DESKTOP):
    link = f"{ledger.url}/join#{created['tokens']['players'][name]}"
    return Player(stage.careful_person(**size), link, size is PHONE)


def vale(ledger, campaign):
    return ledger.create(campaign, scenario=VALE, options={"movement": "adjacent"})


def play_a_round(stage, ledger, ruleset, size):
    campaign = f"{ruleset}-{size['viewport']['width']}"
    seats = ["ann", "bo", "cy"][: 3 if ruleset == "joan-of-arc" else 2]
    settings = {"ruleset": ruleset, "players": [{"id": name} for name in seats]}
    created = vale(ledger, campaign) if ruleset == "open-table" else ledger.create(campaign, **settings)
    players = {name: seat(stage, ledger, created, name, size) for name in seats}
    first = players["ann"].page
    assert first.evaluate(LOADED) < MOST_BYTES, (campaign, first.evaluate(LOADED))
    assert first.evaluate(SMALLEST_TEXT) >= LEAST_TEXT_PIXELS, (campaign, first.evaluate(SMALLEST_TEXT))
    touched, seen = set(), set()
    for _ in range(MOST_SENDS):
        state = ledger.read(f"/v1/campaigns/{campaign}/state")
        if state["turn"] > 1:
            break
        player = players[state["awaiting"][0]]
        page = player.page
        expect(page.locator("body")).to_have_attribute("data-seq", str(state["seq"]))
        player.settle()
        for _ in range(2):
            if player.is_due() and player.order_by_touch():
                touched.add(player.draft().splitlines()[-1].split()[0])
        if player.is_due():
            ending = page.locator("#due [data-type=done]")
            last = ending if ending.count() else page.locator("#due button").last
            kind = last.get_attribute("data-type")
            assert player.order_from_list(last), (campaign, kind, page.locator("#side").inner_text())
        if state["phase"] not in seen:
            seen.add(state["phase"])
            check_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["viewport"]["width"]
        player.send()
    assert state["turn"] > 1 and touched, (campaign, state["turn"], touched)
    for player in players.values():
        player.page.context.close()
    print(f"  {campaign}: a round in {state['seq']} entries; by touch: {', '.join(sorted(touched))}")


def two_touches_and_a_send(stage, ledger):
    created = vale(ledger, "touches")
    ann, bo = (seat(stage, ledger, created, name, PHONE) for name in ("ann", "bo"))
    bo.page.goto("about:blank")
    page = ann.page
    for is_undone in (True, False):
        ann.touch(page.locator("[data-piece=ann-army]"))
        expect(page.locator("#selection .stack-list li")).to_have_count(2)
        check_accessible(page)
        ann.touch(page.locator("#marks .lit"))
        expect(page.locator("#draft")).to_have_value("move ann-army to tyre\n")
        expect(page.locator("[data-piece=ann-army]")).to_have_attribute("data-in", "tyre")
        if is_undone:
            ann.press(page.get_by_role("button", name="Undo"))
            expect(page.locator("[data-piece=ann-army]")).to_have_attribute("data-in", "acre")
    page.reload()
    ann.settle()
    assert ledger.read("/v1/campaigns/touches/state")["pieces"]["ann-army"]["at"] == "acre"
    ann.send()
    assert ledger.read("/v1/campaigns/touches/state")["pieces"]["ann-army"]["at"] == "tyre"

    bo.page.goto(f"{ledger.url}/c/touches")
    bo.press(bo.page.get_by_role("button", name="Since you were last here (1)"))
    for place in ("acre", "tyre"):
        expect(bo.page.locator("[data-piece=ann-army]")).to_have_attribute("data-in", place)
    expect(bo.page.locator("#caption")).to_contain_text("to tyre")


def by_keyboard(stage, ledger):
    page = seat(stage, ledger, vale(ledger, "keys"), "ann").page
    page.locator("#viewport").focus()
    for key in ("ArrowLeft", "ArrowLeft", "Enter", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#caption")).to_have_text("tyre. Lit")
    page.keyboard.press("Enter")
    expect(page.locator("#draft")).to_have_value("move ann-army to tyre\n")


def live_changes_lose_nothing(stage, ledger):
    """An open form keeps what was typed and the cursor, and gets the new hand."""
    ann = seat(stage, ledger, ledger.create("live"), "ann")
    page, draw = ann.page, {"type": "draw", "deck": "cards"}
    ledger.send("live", draw, "ann")
    page.get_by_text("Show cards").click()
    ledger.send("live", draw, "ann")
    expect(page.locator("#selection fieldset").first.locator("button")).to_have_count(2)
    page.get_by_role("button", name="Send a message").click()
    page.keyboard.type("Half a")
    ledger.send("live", draw, "ann")
    expect(page.locator("#hand [data-card]")).to_have_count(3)
    page.keyboard.type(" thought")
    expect(page.get_by_label("Message")).to_have_value("Half a thought")

    page.locator("#draft").fill("roll 1d6\nend winners ann\nroll 2d6")
    # A form that is still open would be left behind.
    page.get_by_role("button", name="Send orders").click()
    expect(page.locator("#caption")).to_contain_text("Nothing was sent")
    page.get_by_role("button", name="Let go").click()
    page.get_by_role("button", name="Send orders").click()
    expect(page.locator("#draft")).to_have_value("end winners ann\nroll 2d6\n")


def on_the_battlefield(stage, ledger):
    """A finished game is taken back to before a unit was deployed, and then to before one moved."""
    with tempfile.TemporaryDirectory() as folder:
        simulate = [ledger.binary, "simulate", "--ruleset", "fantasy-warlord", "--games", "4", "--out", folder]
        subprocess.run(simulate, check=True, capture_output=True)
        exports = [file.read_bytes() for file in sorted(Path(folder).iterdir())]
    export = next(it for it in exports if b'"type":"move"' in it and b'"type":"deploy"' in it)
    created = ledger.accepted("/v1/campaigns/import", export)
    entries = [json.loads(line) for line in export.splitlines()[1:]]
    for kind in ("move", "deploy"):
        entry = next(it for it in entries if it["command"].get("type") == kind)
        ledger.send(entry["campaign"], {"type": "rewind", "to": entry["seq"] - 1, "reason": "Once more"})
        player = seat(stage, ledger, created, entry["actor"], PHONE)
        expect(player.page.get_by_role("button", name="The battlefield")).to_have_attribute("aria-pressed", "true")
        units = player.page.locator("#overlay [data-piece]").count()
        deploy = player.page.locator("#due [data-type=deploy]")
        assert player.order_from_list(deploy) if kind == "deploy" else player.order_by_touch()
        expect(player.page.locator("#overlay [data-piece]")).to_have_count(units + (kind == "deploy"))
        check_accessible(player.page)
        player.send()


def a_large_board(stage, ledger):
    """Of 10,000 hexes, only those near the screen are laid out, wherever it is panned to or pinched."""
    scenario = {"map": {"hexes": {"columns": 100, "rows": 100, "labels": "letters"}}}
    page = seat(stage, ledger, ledger.create("large", scenario=scenario), "ann", PHONE).page
    drawn = page.locator("#ground [data-tile]:not([display]) [data-area]")
    page.locator("#viewport").evaluate("(it) => it.scrollTo(it.scrollWidth, it.scrollHeight)")
    expect(page.locator("#ground [data-area]").last).to_be_visible()
    assert drawn.count() < 1000
    width = page.locator("#viewport > svg").bounding_box()["width"]
    box, screen = page.locator("#viewport").bounding_box(), page.context.new_cdp_session(page)
    for kind, gap in (("touchStart", 30), ("touchMove", 45), ("touchMove", 60)):
        fingers = [{"x": box["x"] + 150 + side * gap, "y": box["y"] + 100} for side in (-1, 1)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    page.wait_for_function("(width) => document.querySelector('#viewport > svg').clientWidth > 1.9 * width", arg=width)


def main(binary, only):
    with Ledger(binary) as ledger, chromium() as stage:
        checks = (two_touches_and_a_send, by_keyboard, live_changes_lose_nothing, on_the_battlefield, a_large_board)
        for check in checks:
            if not only or check.__name__ in only:
                check(stage, ledger)
        for ruleset in RULESETS:
            for size in (PHONE, DESKTOP):
                if not only or ruleset in only:
                    play_a_round(stage, ledger, ruleset, size)
    print("board: a round of each ruleset by pointer, on a phone and a desktop, with no error and no axe-core finding")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
