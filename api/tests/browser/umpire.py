"""An umpire's turn: editing a held order, looking as a side, and correcting an earlier turn."""

import sys

from harness.ledger import Ledger
from playwright.sync_api import expect
from stage import DESKTOP, check_accessible, chromium


def piece(owner, at):
    return {"kind": "foot", "owner": owner, "at": at, "count": 1000, "attributes": {"move": 2}}


SCENARIO = {
    "map": {"areas": {"acre": {"links": ["tyre", "safed"]}, "safed": {"links": ["tyre"]}, "tyre": {}}},
    "fog": {},
    "phases": [{"id": "orders", "orders": "umpire"}],
    "pieces": {"guard": piece("ann", "acre"), "guns": piece("ann", "acre"), "rebels": piece("bo", "tyre")},
}
MARCH = {"type": "move", "piece": "guard", "to": "tyre", "via": ["safed"], "with": ["guns"], "on_contact": "defend"}


def an_edit_starts_from_the_whole_order(page):
    order = page.locator("details", has=page.locator("summary b", has_text="guard"))
    order.locator("summary").click()
    written = order.get_by_label("Orders, one on each line").input_value()
    assert all(part in written for part in ("as ann move guard", "guns", "via safed", "defend")), written


def the_results_name_all_their_mistakes_at_once(page):
    page.get_by_role("button", name="Resolve the turn").click()
    count, place = page.get_by_label("Change to guard"), page.get_by_label("Where rebels falls back to")
    count.fill("300")
    place.fill("Safde")
    page.get_by_role("button", name="Enter the results").click()
    expect(page.get_by_text("could be its losses")).to_contain_text("Safde")
    count.fill("")
    place.fill("")


def a_story_outlives_a_look_as_a_side(page):
    story = page.get_by_label("The story, which everyone reads")
    story.fill("Dust on the Tyre road.")
    page.locator("#truth").get_by_role("link", name="bo").click()
    expect(page.get_by_text("What they will be told when you publish.")).to_be_visible()
    expect(story).to_have_value("Dust on the Tyre road.")
    check_accessible(page)
    page.get_by_role("button", name="Publish the turn").click()
    expect(page.get_by_role("button", name="Resolve the turn")).to_be_visible()


def a_correction_tells_of_the_battle_that_it_changes(page):
    page.get_by_role("radio", name="Amend").check()
    page.get_by_label("The order as it should have been").fill("move guard to tyre on contact defend")
    page.get_by_label("Your reason").fill("The guns were to stay.")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("A battle of turn 1 changes")).to_contain_text("If you entered results")


def main(binary):
    with Ledger(binary) as ledger, chromium() as stage:
        token = ledger.create("acre", scenario=SCENARIO)["tokens"]["moderator"]
        seq = ledger.send("acre", MARCH, "ann")["entries"][0]["seq"]
        for seat in ("ann", "bo"):
            ledger.send("acre", {"type": "done"}, seat)
        page = stage.person(**DESKTOP)
        page.goto(f"{ledger.url}/join#{token}")
        page.get_by_role("link", name="Open the umpire’s page").click()
        an_edit_starts_from_the_whole_order(page)
        the_results_name_all_their_mistakes_at_once(page)
        a_story_outlives_a_look_as_a_side(page)
        page.goto(f"{ledger.url}/c/acre/entries/{seq}")
        a_correction_tells_of_the_battle_that_it_changes(page)
    print("umpire: an order edited whole, a story kept across views, and a warning of a changed battle")


if __name__ == "__main__":
    main(sys.argv[1])
