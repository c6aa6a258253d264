"""A club's use of the service: the manual's frame on another site, the league's pages, and a saved chronicle."""

import re
import sys
import tempfile
from pathlib import Path

from harness import REPOSITORY
from harness.ledger import ADMIN, Ledger
from harness.server import QuietHandler, http_server
from playwright.sync_api import expect
from stage import DESKTOP, PHONE, check_accessible, chromium

MANUAL = (REPOSITORY / "docs/dashboards/publishing.md").read_text(encoding="utf-8")
PLAYERS = [{"id": "ann", "name": "Ann", "handle": "Lionheart"}, {"id": "bo", "name": "Bo"}]
SCENARIO = {
    "phases": ["spring"],
    "map": {"areas": {"acre": {"x": 0, "y": 0, "links": ["tyre"]}, "tyre": {"x": 9, "y": 0}}},
    "pieces": {"a1": {"kind": "army", "owner": "ann", "at": "acre"}},
}


def check_fits(page):
    assert page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth"), page.url
    check_accessible(page)


def a_frame_is_live_on_another_site(stage, ledger):
    issued = ledger.accepted("/v1/tokens", {"name": "club site", "campaigns": ["acre"]})
    frame = re.search(r"```html\n(<iframe.*?)```", MANUAL, re.DOTALL)[1]
    frame = frame.replace("http://127.0.0.1:8080", ledger.url).replace("TOKEN", issued["token"])

    class Site(QuietHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(frame.encode())

    with http_server(Site) as site:
        page = stage.person(**DESKTOP)
        page.goto(site.replace("127.0.0.1", "localhost"))
        inside = page.frame_locator("iframe")
        expect(inside.locator("[data-area=tyre]").first).to_be_visible()
        ledger.send("acre", {"type": "say", "text": "Between us.", "to": ["bo"]}, "ann")
        moved = ledger.send("acre", {"type": "move", "piece": "a1", "to": "tyre"}, "ann")["entries"][0]["seq"]
        expect(inside.locator("#map desc")).to_contain_text(f"After entry {moved}.")
        expect(inside.locator("#timeline .seq").first).to_have_text(f"#{moved}")
        expect(inside.locator("#timeline")).not_to_contain_text("Between us.")
        ledger.send("acre", {"type": "strike", "seq": moved, "reason": "Too far."})
        expect(inside.get_by_text(f"#{moved}", exact=True)).to_have_count(0)
        assert page.context.cookies() == []
        check_accessible(page.frames[1])
        ledger.expect(204, "DELETE", f"/v1/tokens/{issued['id']}")
        ledger.send("acre", {"type": "roll", "dice": "d6"})
        expect(inside.get_by_text("has been revoked")).to_be_visible()


def a_host_ranks_a_game_and_saves_its_chronicle(stage, ledger, size, folder):
    page = stage.careful_person(**size)
    page.goto(f"{ledger.url}/join")
    page.get_by_label("Your invitation link").fill(ADMIN)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("link", name="Read-only tokens").click()
    check_fits(page)
    page.goto(f"{ledger.url}/c/acre")
    page.get_by_role("link", name="Publish, embed or rank").click()
    page.get_by_label("The handle of Bo").fill("Saladin")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Saladin")).to_be_visible()
    check_fits(page)
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save a copy to publish").click()
    file = Path(folder, saved.value.suggested_filename)
    saved.value.save_as(file)

    page.goto(f"{ledger.url}/league")
    expect(page.get_by_role("row").nth(1)).to_contain_text("Lionheart")
    check_fits(page)
    page.get_by_role("table").get_by_role("link", name="Saladin").click()
    expect(page.get_by_text("1342 (-158)")).to_be_visible()
    check_fits(page)

    page.context.set_offline(True)
    page.goto(file.as_uri())
    expect(page.locator("#turn-1 figure svg")).to_be_visible()
    assert file.name == "acre-observer.html" and "Between us." not in page.content()
    check_fits(page)


def main(binary):
    with Ledger(binary) as ledger, chromium() as stage, tempfile.TemporaryDirectory() as folder:
        ledger.create("acre", players=PLAYERS, scenario=SCENARIO)
        a_frame_is_live_on_another_site(stage, ledger)
        ledger.send("acre", {"type": "end", "winners": ["ann"]})
        for size in (PHONE, DESKTOP):
            a_host_ranks_a_game_and_saves_its_chronicle(stage, ledger, size, folder)
    print("club: a frame live on another site with no cookie, the league's pages, and a chronicle read offline")


if __name__ == "__main__":
    main(sys.argv[1])
