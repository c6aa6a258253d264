"""What a host and a moderator meet only in a browser: history, keys, live lists, questions, and the verifier's cards."""

import json
import re
import socketserver
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

from forgeries import card_forgeries
from harness import FINISHED_GAMES, REPOSITORY
from harness.ledger import ADMIN, Ledger, bearer
from playwright.sync_api import expect
from stage import chromium

RIVER_WAR = REPOSITORY / "fixtures/scenarios/river-war.toml"


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def sign_in(stage, url, token):
    page = stage.person()
    page.goto(f"{url}/join")
    page.get_by_label("Your invitation link").fill(token)
    click(page, "Sign in")
    page.wait_for_url(lambda address: "/join" not in address)
    return page


def enter_creates_nothing(ledger, admin):
    admin.get_by_role("link", name="New campaign").click()
    admin.get_by_label("Your own scenario").set_input_files(RIVER_WAR)
    admin.locator("[name=player]").first.fill("Ann")
    admin.keyboard.press("Enter")
    expect(admin.locator("[name=email]").first).to_be_focused()
    assert ledger.read("/v1/campaigns")["campaigns"] == []


def links_outlive_back_and_reload(ledger, admin):
    admin.locator("[name=player]").nth(1).fill("Bo")
    click(admin, "Create the campaign")
    anns, create = admin.get_by_label("Ann", exact=True), admin.get_by_role("button", name="Create the campaign")
    link = anns.input_value()
    admin.reload()
    expect(anns).to_have_value(link)
    expect(create).to_be_hidden()
    admin.get_by_role("link", name="Open it as the moderator").click()
    admin.wait_for_url("**/c/the-river-war")
    while not admin.url.endswith("/new"):
        admin.go_back()
    expect(anns).to_have_value(link)

    admin.goto(ledger.url)
    admin.get_by_role("link", name="New campaign").click()
    expect(create).to_be_visible()
    expect(anns).to_have_count(0)


def desk_keeps_its_links_until_told(ledger, stage):
    tokens = ledger.create("acre")["tokens"]
    page = sign_in(stage, ledger.url, tokens["moderator"])
    page.goto(f"{ledger.url}/c/acre/desk")
    links = {}
    for seat in ("ann", "bo"):
        page.locator("[name=for]").select_option(seat)
        click(page, "Make a new link")
        links[seat] = page.get_by_label(f"The link for {seat}").input_value()
    page.reload()
    for seat, link in links.items():
        expect(page.get_by_label(f"The link for {seat}")).to_have_value(link)

    # Somebody else, at the same page of the same tab.
    cookies = page.context.cookies()
    page.context.clear_cookies()
    page.context.add_cookies(sign_in(stage, ledger.url, tokens["players"]["bo"]).context.cookies())
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("Your seat")
    assert links["ann"] not in page.content()
    page.context.add_cookies(cookies)
    page.reload()
    click(page, "Hide this for good")
    page.reload()
    assert links["ann"] not in page.content()
    return page


def seat_lists_follow_the_seats(ledger, page):
    page.get_by_text("Hand a seat to a new player").click()
    form = page.locator("form[action$='/handover']")
    form.get_by_label("Who leaves").select_option("bo")
    form.get_by_label("Name").fill("Di")
    ledger.accepted("/v1/campaigns/acre/seats", {"id": "cy", "name": "Cy"})
    expect(page.locator("option[value=cy]")).to_have_text(["Cy", "Cy", "What Cy may see"])
    expect(form.get_by_label("Who leaves")).to_have_value("bo")
    expect(form.get_by_label("Name")).to_have_value("Di")

    questions = []
    page.on("dialog", lambda dialog: questions.append(dialog.message))
    form.get_by_label("Name").press("Enter")
    click(page, "Hand the seat over")
    expect(page.get_by_label("The link for Di")).to_be_visible()
    assert len(questions) == 1 and questions[0].startswith("Hand bo’s seat to Di?"), questions
    expect(page.locator("option[value=bo]")).to_have_text(["Di", "Di", "What Di may see"])
    expect(form.get_by_label("Who leaves")).to_have_value("")


def moderator_replaces_their_own_link(page):
    with page.expect_event("load"):
        page.locator("#links li", has_text="this browser").get_by_role("button", name="Replace").click()
    expect(page.get_by_label("Your new link")).to_have_value(re.compile("/join#"))
    page.locator("[name=for]").select_option("cy")
    click(page, "Make a new link")
    expect(page.get_by_label("The link for Cy")).to_be_visible()


def held_mail_is_run(ledger, page):
    contact = json.loads(ledger.expect(200, "PATCH", "/v1/campaigns/acre/contacts/ann", {"email": "ann@example.org"}))
    message = f"From: eve@example.org\r\nTo: {contact['mail']}\r\nSubject: My orders\r\n\r\nroll 1d6\r\n"
    ledger.expect(200, "POST", "/v1/mail", message.encode())
    page.reload()
    page.get_by_role("link", name="My orders").click()
    expect(page.locator("main .tag")).to_have_text("Held")
    click(page, "Run its orders")
    expect(page.locator("main .tag")).to_have_text("Read")


@contextmanager
def closed_mail_server():
    """Yields the port of a server that says goodbye to SMTP and IMAP alike."""

    class Goodbye(socketserver.StreamRequestHandler):
        def handle(self):
            self.wfile.write(b"* BYE closed for the night\r\n")

    with socketserver.TCPServer(("127.0.0.1", 0), Goodbye) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield str(server.server_address[1])
        server.shutdown()


def failed_check_keeps_what_was_typed(ledger, admin):
    admin.goto(ledger.url)
    admin.get_by_role("link", name="connect a mailbox").click()
    expect(admin.get_by_label("SMTP server")).to_be_hidden()
    admin.get_by_label("Another").check()
    admin.get_by_label("The mailbox’s address").fill("ledger@club.test")
    admin.get_by_label("Password").fill("hunter2")
    with closed_mail_server() as port:
        for protocol in ("SMTP", "IMAP"):
            admin.get_by_label(f"{protocol} server").fill("127.0.0.1")
            admin.get_by_label(f"{protocol} encryption").select_option("none")
            admin.get_by_label(f"{protocol} port").fill(port)
        click(admin, "Check and connect")
        expect(admin.locator(".steps .tag")).to_have_text(["ok", "failed", "failed"])
    expect(admin.locator(".steps")).to_contain_text("closed for the night")
    expect(admin.get_by_label("IMAP port")).to_have_value(port)


def play_cards(ledger):
    """Uses every way in which a card moves. Returns the entries to forge, Ann's token, and how many picks gave cards."""
    # In UTF-16, and so in a careless sort, the last two change places.
    signs = [{"id": "comet", "copies": 11}, {"id": "\uff21"}, {"id": "\U00020000"}]
    decks = {"cards": {"preset": "standard-54"}, "signs": {"cards": signs}}
    tokens = ledger.create("cards", scenario={"decks": decks}, supplied_chance=True)["tokens"]

    def send(seat, kind, supplied=None, **fields):
        body = {"command": {"type": kind, **fields}, "as": seat, "supplied": supplied}
        sent = {name: value for name, value in body.items() if value}
        return ledger.accepted("/v1/campaigns/cards/commands", sent)["entries"]

    def dealt(entries):
        return next(event["cards"] for event in entries[0]["events"] if event["type"] == "dealt")

    send("bo", "say", text="A private word hides no card.", to=["ann"])
    made = {"supplied": send("bo", "draw", ["AS"], deck="cards")}
    made["draw"] = send("ann", "draw", deck="cards", count=3)
    made["face up"] = send("bo", "draw", deck="cards", face_up=True)
    made["take"] = send("bo", "take", **{"from": "ann"})
    made["peek"] = send("ann", "peek", deck="cards", count=2)
    made["from the top"] = send("bo", "draw", deck="cards", count=3)
    slip = send("ann", "roll", dice="2d6", secret=True)
    send("ann", "draw", deck="cards", count=2)
    made["played again"] = send(None, "strike", seq=slip[0]["seq"], reason="A slip")[1:]

    first, second, third, fourth, fifth, *_ = dealt(send("bo", "draw", deck="signs", count=13))
    send("bo", "discard", card=first)
    send("bo", "play", card=second)
    send("bo", "play", card=third, keep=True)
    send("bo", "give", card=fourth, to="ann")
    send("bo", "remove_card", card=fifth)
    send("ann", "retrieve", card=first)
    send(None, "add_cards", deck="signs", cards=[{"id": "flood", "copies": 2}])
    send("ann", "reshuffle", deck="signs")
    draw = {"type": "draw", "deck": "signs", "count": 3}
    again = send("ann", "draw", deck="signs", count=3)
    send("bo", "take", **{"from": "ann"}, count=4)
    send(None, "amend", seq=again[0]["seq"], command=draw, reason="Again", chance="reroll")
    picks = 3 + 1 + 1 + 2 + 1 + 2 + 13 + 2 * (3 + 4)
    return {name: entries[0]["seq"] for name, entries in made.items()}, tokens["players"]["ann"], picks


def verifier_checks_cards(ledger, stage, folder):
    page = stage.person()

    def expect_verdict(export, *words):
        page.goto(f"{ledger.url}/verify")
        file = {"name": "export.jsonl", "mimeType": "text/plain", "buffer": export.encode()}
        page.get_by_label("The export").set_input_files(file)
        click(page, "Verify")
        for part in words:
            expect(page.locator("#verdict")).to_contain_text(part)

    seqs, ann, picks = play_cards(ledger)
    export = ledger.export("cards").decode()
    expect_verdict(export, "The record is sound", f"the ones that their draws gave: {picks}.")
    anns = ledger.expect(200, "GET", "/v1/campaigns/cards/export", headers=bearer(ann)).decode()
    expect_verdict(anns, "The record is sound", f"Cards are not checked from entry {seqs['supplied']} on")
    for forged, seq, words in card_forgeries(export, seqs):
        expect_verdict(forged, "The record is not sound", f"Entry {seq}: {words}")
        (folder / "forged").write_text(forged)
        said = subprocess.run([ledger.binary, "verify", folder / "forged"], capture_output=True, text=True, check=False)
        assert re.search(rf"[Ee]ntry {seq}\b", said.stdout + said.stderr) and said.returncode == 1, (words, said)

    for game in FINISHED_GAMES:
        has_cards = '"type":"dealt"' in game.read_text()
        expect_verdict(game.read_text(), "The record is sound", *["their draws gave"] * has_cards)
        expect(page.locator("#verdict")).not_to_contain_text("not checked")


def main(binary):
    with tempfile.TemporaryDirectory() as folder, Ledger(binary) as ledger, chromium() as stage:
        admin = sign_in(stage, ledger.url, ADMIN)
        enter_creates_nothing(ledger, admin)
        links_outlive_back_and_reload(ledger, admin)
        desk = desk_keeps_its_links_until_told(ledger, stage)
        seat_lists_follow_the_seats(ledger, desk)
        moderator_replaces_their_own_link(desk)
        held_mail_is_run(ledger, desk)
        failed_check_keeps_what_was_typed(ledger, admin)
        verifier_checks_cards(ledger, stage, Path(folder))
    print("hosting: links kept, seats live, a mailbox checked, and forged cards caught")


if __name__ == "__main__":
    main(sys.argv[1])
