"""One campaign from creation to a ruling, by people who only click and type, under names full of markup."""

import re
import sys
import tempfile
from pathlib import Path

from forgeries import forgeries
from harness import FINISHED_GAMES, REPOSITORY
from harness.ledger import ADMIN
from playwright.sync_api import expect
from stage import PHONE, check_accessible, chromium, demo_ledger

CAMPAIGN = 'Acre <script>alert(1)</script> & "co"'
ANN = "Ann <img src=x onerror=alert(2)>"
BO = "Bo </textarea><svg onload=alert(3)> 'q'"
CARD = "<marquee>Comète</marquee>"
PLACE = "</text><blink>Tyre"
CLAIM = "<iframe src=/> was never there"
DECK = f"Omens of 1191;;\r\n;;\r\nName;QTY;Text\r\n{CARD};5;<u>A sign</u>\r\n".encode("cp1252")
SCENARIO = f"""
[map.areas]
acre = {{ x = 0, y = 0, links = ["tyre"] }}
tyre = {{ name = "{PLACE}", x = 10, y = 0 }}
[pieces.a1]
kind = "army"
owner = "ann"
at = "acre"
""".encode("utf-16")
NAPOLEONIC = REPOSITORY / "fixtures/campaigns/napoleonic.jsonl"


def file(name, content):
    return {"name": name, "mimeType": "text/plain", "buffer": content}


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def is_sound(page):
    """No name has become markup, and nothing is wider than the screen."""
    expect(page.locator("body script:not([src]), img[src=x], [onload], marquee, blink, iframe, u")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], page.url


def create(page, url):
    """Returns each player's link."""
    page.goto(url)
    page.get_by_label("Your invitation link").fill(ADMIN)
    click(page, "Sign in")
    page.get_by_role("link", name="New campaign").click()
    page.get_by_label("Name of the campaign").fill(CAMPAIGN)
    for row, name in enumerate([ANN, BO]):
        page.locator("[name=player]").nth(row).fill(name)
    page.get_by_label("Your own scenario").set_input_files(file("acre.toml", SCENARIO))
    page.get_by_label("Decks from a spreadsheet").set_input_files(file("Omens.csv", b"name,copies\nComet,some"))
    click(page, "Create the campaign")
    expect(page.locator(".note.bad")).to_contain_text("row 2: some is no number of copies")
    expect(page.get_by_label("Name of the campaign")).to_have_value(CAMPAIGN)

    page.get_by_label("Decks from a spreadsheet").set_input_files(file("Omens.csv", DECK))
    click(page, "Create the campaign")
    links = [page.get_by_label(name, exact=True).input_value() for name in (ANN, BO)]
    is_sound(page)
    page.get_by_role("link", name="Open it as the moderator").click()
    return links


def sign_in(page, link):
    page.goto(link)
    expect(page.get_by_role("heading", level=1)).to_have_text(CAMPAIGN)
    assert "#" not in page.url and page.evaluate("document.cookie") == ""


def play(ann, bo):
    """Makes entries 2 to 5, and returns Ann's receipt."""
    box, answer = ann.locator("#orders textarea"), ann.locator("#orders .answer")
    box.fill("mvoe a1 to tyre")
    expect(ann.locator("#account")).to_contain_text(re.compile("Line 1.*move"))
    box.fill("move a1 to tyre\nroll 2d6 # <u>siege</u>")
    expect(ann.locator("#account")).to_contain_text("The dice or cards will decide")
    expect(ann.locator("#timeline .entry")).to_have_count(1)

    bo.locator("#orders textarea").fill("say: half a thought")
    click(ann, "Send orders")
    expect(bo.locator("#timeline .entry").first.locator("svg.die")).to_have_count(2)
    expect(bo.locator("#timeline")).to_contain_text(ANN)
    expect(bo.locator("#orders textarea")).to_have_value("say: half a thought")
    receipt = answer.locator("input[readonly]").input_value()

    ann.get_by_text("Draw cards", exact=True).click()
    click(ann, "Add to your orders")
    ann.get_by_role("button", name="Send orders").dblclick()
    expect(ann.locator("#hand .card")).to_have_text(f"{CARD}<u>A sign</u>")
    expect(bo.locator("#timeline .card.back")).to_have_count(1)
    assert "Comète" not in bo.content()

    ann.get_by_text("Move a piece", exact=True).click()
    ann.locator("#selection [name=to]").select_option(label="acre")
    click(ann, "Add to your orders")
    click(ann, "Send orders")
    expect(bo.locator("#timeline .entry")).to_have_count(5)
    return receipt


def travel(page):
    page.get_by_text("Pieces, by place").click()
    page.locator("#slider").fill("2")
    expect(page.locator("#moment")).to_contain_text("entry 2 of 5")
    expect(page.locator("#all-pieces[open] dt")).to_have_text(PLACE)
    click(page, "Now")
    expect(page.locator("#all-pieces dt")).to_have_text("acre")


def dispute(bo):
    bo.get_by_role("link", name="Entry 2", exact=True).click()
    bo.get_by_label("What is wrong with it?").fill(CLAIM)
    bo.get_by_role("button", name="Raise the dispute").dblclick()
    expect(bo.locator("#hearing")).to_contain_text(CLAIM)


def rule(moderator, ann, bo):
    moderator.get_by_role("link", name="Open the case").click()
    expect(moderator.locator("#disputed pre")).to_have_text("move a1 to tyre")
    moderator.get_by_label("Amend it").check()
    moderator.get_by_label("The order as it should have been").fill("remove a1")
    moderator.get_by_label("Your reason").fill("<u>It was lost at sea</u>")
    click(moderator, "Preview")
    preview = moderator.locator(".previews + .answer")
    expect(preview.locator(".map > svg")).to_have_count(2)
    expect(preview.locator(".note.bad .seq")).to_have_text("#5")
    expect(ann.locator(".entry.void")).to_have_count(0)
    is_sound(moderator)

    click(moderator, "Confirm the ruling")
    expect(moderator.get_by_role("heading", level=1)).to_have_text("Entry 7")
    expect(bo.locator("#hearing .tag")).to_have_text("Upheld")
    voided = ann.locator("#timeline .entry.void")
    expect(voided).to_have_count(4)
    expect(voided.last.locator("p")).to_have_css("text-decoration-line", "line-through")
    expect(voided.last.get_by_role("link", name="entry 7")).to_have_attribute("href", re.compile("/entries/7"))


def download(page, name, path):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    started.value.save_as(path)
    return path


def verify(stage, ann, receipt, folder):
    export = download(ann, "Export the record", folder / "export.jsonl").read_text()
    page = stage.person(offline=True)
    page.goto(download(ann, "Save the verifier", folder / "verifier.html").as_uri())

    def expect_verdict(text, *words, kept=""):
        page.reload()
        page.get_by_label("The export").set_input_files(file("export.jsonl", text.encode()))
        page.get_by_label("A receipt that you kept").fill(kept)
        click(page, "Verify")
        for part in words:
            expect(page.locator("#verdict")).to_contain_text(part)

    expect_verdict(export, "The record is sound", CAMPAIGN, "Your receipt agrees", kept=receipt)
    page.get_by_label("The export").set_input_files(file("another.jsonl", b""))
    expect(page.locator("#verdict")).to_be_empty()
    quoted = "| Keep this signed receipt.\n> | " + receipt.replace(",", ",\n> |   ")
    expect_verdict(export, "The record is sound", "Your 2 receipts agree", kept=f"{quoted}\n{receipt}")
    for lost in (0, 30, 60, len(receipt) - 10, len(receipt) - 1):
        damaged = receipt[:lost] + receipt[lost + 1 :]
        expect_verdict(export, "It could not be checked", "Receipt 2 of 2", kept=f"{receipt}\n{damaged}")
    ann.locator("#orders textarea").fill("say: one more")
    click(ann, "Send orders")
    expect(ann.locator("#orders .answer")).to_contain_text("one more")
    newer = ann.locator("#orders .answer input[readonly]").input_value()
    expect_verdict(export, "It could not be checked", "Export the record again", kept=newer)
    expect_verdict("name,copies", "It could not be checked")
    for forged, words in forgeries(export):
        expect_verdict(forged, "The record is not sound", words)
    for game in FINISHED_GAMES:
        expect_verdict(game.read_text(), "The record is sound")
    return expect_verdict


def host(admin, url, folder, expect_verdict):
    """Takes a backup, and brings in a finished game, whose former host's receipt still checks."""
    admin.goto(url)
    assert download(admin, "Download a backup", folder / "backup").stat().st_size > 0
    admin.get_by_role("link", name="Import a campaign").click()
    admin.get_by_label("The moderator’s export").set_input_files(NAPOLEONIC)
    click(admin, "Import the campaign")
    admin.get_by_role("link", name="Open it as the moderator").click()
    expect(admin.locator("#heading")).to_contain_text("Ended")
    export = download(admin, "Export the record", folder / "moved.jsonl").read_text()
    former = NAPOLEONIC.read_text().partition("\n")[0]
    expect_verdict(export, "The record is sound", "Your receipt agrees", kept=former)


def main(binary):
    with tempfile.TemporaryDirectory() as name, demo_ledger(binary) as ledger, chromium() as stage:
        url, demo = ledger.url, re.findall(r"\S+/join#\S+", ledger.stdout.read_text())
        moderator, ann, bo = stage.person(), stage.person(), stage.person(**PHONE)
        links = create(moderator, url)
        sign_in(ann, links[0])
        sign_in(bo, links[1])
        receipt = play(ann, bo)
        travel(bo)
        dispute(bo)
        rule(moderator, ann, bo)
        expect_verdict = verify(stage, ann, receipt, Path(name))
        table = ann.url.partition("?")[0]
        for page in ("", "/disputes", "/disputes/6", "/entries/7", "/charts", "/desk", "/help"):
            for person in (moderator, bo):
                person.goto(table + page)
                is_sound(person)
                check_accessible(person)
        host(moderator, url, Path(name), expect_verdict)
        for link in demo:
            moderator.goto(link)
            moderator.wait_for_selector("#play[aria-busy=false] #viewport > svg")
            is_sound(moderator)
        log = ledger.stderr.read_text()
        assert not any(link.partition("#")[2] in log for link in links + demo), "a token was logged"
    print("console: created, played, disputed, previewed, ruled, seen live on other pages, and verified offline")


if __name__ == "__main__":
    main(sys.argv[1])
