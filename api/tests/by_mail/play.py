"""Plays by mail alone, against real mail servers, and kills things on the way.

HTTP is used only to connect the mailbox, to create each campaign, and to read the record afterwards.
"""

import functools
import re
import subprocess
import sys
import tempfile
import urllib.parse
import urllib.request
from email.message import EmailMessage
from pathlib import Path
from typing import Any

from harness.ledger import ADMIN
from people import Person, offers_in, words_of
from servers import PASSWORD, Site, wait_for

USERS = ["ann", "bo", "referee"]
ROLLS_UNDER_FIRE = 40
KILLS = 5


def create(site: Site, name: str, ruleset: str) -> list[Person]:
    players = [{"id": user, "name": user.title(), "email": f"{user}@club.test"} for user in USERS[:2]]
    site.ledger.create(name, ruleset=ruleset, players=players)
    site.ledger.expect(200, "PATCH", f"/v1/campaigns/{name}/contacts/moderator", {"email": "referee@club.test"})
    return [Person(site, user, name) for user in USERS]


def entries(site: Site, campaign: str, event: str) -> list[Any]:
    everything = site.ledger.read(f"/v1/campaigns/{campaign}/entries?limit=1000")["entries"]
    return [entry for entry in everything if any(it["type"] == event for it in entry["events"])]


def check_mail(site: Site, **changes: str) -> tuple[int, str]:
    env = site.ledger.environment | changes
    done = subprocess.run([site.ledger.binary, "check-mail"], env=env, check=False, capture_output=True, text=True)
    return done.returncode, done.stdout


def check_settings(site: Site) -> None:
    check = functools.partial(check_mail, site)
    code, said = check()
    assert code == 0 and "arrived" in said, said
    code, said = check(LEDGER_IMAP_URL=f"imap://ledger:{PASSWORD}@127.0.0.1:{site.starttls_port}?tls=required")
    assert code == 0, said
    wrong = {name: value.replace(PASSWORD, "hunter2") for name, value in site.ledger.environment.items()}
    code, said = check(**wrong)
    assert code == 1 and said.count("app password") == 2 and "hunter2" not in said, said
    code, said = check(LEDGER_MAIL_CA=str(site.folder / "stranger.pem"))
    assert code == 1 and said.count("--mail-ca") == 2, said


def sealed_round(site: Site) -> None:
    ann, bo, referee = create(site, "acre", "open-table")
    ann.order("Evening, all.\nseal 1: storm the gate")
    assert "storm" not in words_of(bo.is_told("waits for you"))

    # Bo writes, twice over, while the service is dead. It comes back to a dead SMTP server, and is killed again.
    site.ledger.stop()
    sealed = bo.send(bo.send(bo.reply("seal 1: hold the wall")))
    site.smtp.stop()
    site.ledger.start()
    wait_for(lambda: len(entries(site, "acre", "sealed")) == 2, "Bo's order")
    site.ledger.stop()
    site.ledger.start()
    wait_for(lambda: site.ledger.read("/v1/mail")["servers"]["sending_trouble"], "a failed delivery")
    site.smtp.start()
    bo.receipt_for(sealed)

    referee.order("deadline within 2 seconds")
    ann.is_told("hold the wall")
    bo.is_told("storm the gate")
    assert [entry["actor"] for entry in entries(site, "acre", "sealed")] == ["ann", "bo"]
    assert [entry["actor"] for entry in entries(site, "acre", "unsealed")] == ["ledger"]
    assert len(bo.receipts_for(sealed)) == 1


def wait_for_rolls(site: Site, count: int) -> None:
    wait_for(lambda: len(entries(site, "dice", "rolled")) >= count, f"{count} rolls", pause=0.002)


def orders_under_fire(site: Site) -> None:
    """The service is killed as soon as it starts on each batch. Then the mailbox dies, and fills with bad mail."""
    ann = create(site, "dice", "open-table")[0]
    labels = [f"shot {number}" for number in range(ROLLS_UNDER_FIRE)]
    messages, per_kill = [ann.reply(f"roll 1d6 # {label}") for label in labels], ROLLS_UNDER_FIRE // KILLS
    for first in range(0, ROLLS_UNDER_FIRE, per_kill):
        site.ledger.stop()
        for message in messages[first : first + per_kill]:
            ann.send(message)
        site.ledger.start()
        wait_for_rolls(site, first + 1)

    site.imap.stop()
    oversized = ann.reply("roll 1d6 # too large")
    oversized.add_attachment(bytes(7 << 20), maintype="image", subtype="png", filename="map.png")
    ann.send(oversized)
    (site.folder / "mail/ledger/new/1.malformed").write_bytes(bytes(range(1, 256)))
    messages.append(ann.send(ann.reply("roll 1d6 # last")))
    wait_for(lambda: site.ledger.read("/v1/mail")["servers"]["reading_trouble"], "a failed reading")
    site.imap.start()

    assert "larger than 8 MiB" in words_of(ann.receipt_for(oversized))
    for message in messages:
        ann.receipt_for(message)
        assert len(ann.receipts_for(message)) == 1
    assert sorted(entry["command"]["label"] for entry in entries(site, "dice", "rolled")) == sorted([*labels, "last"])
    assert "unreadable" in [record["outcome"] for record in site.ledger.read("/v1/mail")["messages"]]


def warlords_turn_and_dispute(site: Site) -> None:
    """Each player copies a line from the form in their latest report. Each attacks once, and then ends their turn."""
    ann, bo, referee = create(site, "europe", "warlords-of-europe")
    has_attacked: set[str] = set()
    battle: tuple[Person, EmailMessage] | None = None

    def awaited() -> Person | None:
        return next((it for it in (ann, bo) if it.letters() and "waits for you" in words_of(it.letters()[-1])), None)

    while len(has_attacked) < 2 or not any("Turn 2" in words_of(letter) for letter in ann.letters()):
        player = wait_for(awaited, "somebody's turn")
        offers = offers_in(player.letters()[-1]) or offers_in(player.order("status"))
        wanted = "end turn" if player.user in has_attacked else "attack"
        order = next((offer for offer in offers if offer.startswith(wanted)), offers[0])
        receipt = player.order(order)
        if order.startswith("attack"):
            has_attacked.add(player.user)
        elif order == "end turn":
            battle = battle or (player, receipt)

    assert battle is not None
    attacker, receipt = battle
    fought = int(re.findall(r"Done, as entry (\d+)", words_of(receipt))[0])
    assert fought in [entry["seq"] for entry in entries(site, "europe", "battle_began")]

    rival = bo if attacker is ann else ann
    rival.order(f"dispute {fought} because the battle was fought before I could answer")
    dispute = entries(site, "europe", "disputed")[0]["seq"]
    referee.is_told("before I could answer")
    referee.order(f"rewind to {fought - 1} dispute {dispute} because it shall be fought again")
    for player in (ann, bo):
        assert "This replaces the report" in words_of(player.is_told("it shall be fought again"))
    assert site.ledger.read("/v1/campaigns/europe/disputes")["disputes"][0]["status"] == "upheld"
    attacker.order("end turn")


def game_with_no_plus_addresses(site: Site) -> None:
    site.become_frugal()
    code, said = check_mail(site, LEDGER_MAIL_PLUS="yes")
    assert code == 1 and "LEDGER_MAIL_PLUS=no" in said, said
    code, said = check_mail(site)
    assert code == 0 and "Junk is read too" in said, said
    code, said = check_mail(site, LEDGER_MAIL_CA=str(site.folder / "stranger.pem"))
    assert code == 1 and said.count("--mail-ca") == 2, said

    ann, bo, referee = create(site, "tyre", "open-table")
    ann.order("roll 2d6\nseal spring: storm the gate")
    from_work = bo.reply("seal: hold the gate")
    from_work.replace_header("From", "bo@work.test")
    bo.send(from_work)
    bo.send(bo.reply("yes", bo.is_told("which is not your registered address")))
    bo.receipt_for(from_work)
    referee.order("unseal spring\nend winners Ann")
    ann.is_told("hold the gate")
    assert [len(entries(site, "tyre", event)) for event in ("rolled", "sealed", "ended")] == [1, 2, 1]


def mailbox_connected_in_the_console(site: Site) -> None:
    """With no mail settings at its start. The servers still have a self-signed certificate and no `+` addresses."""
    site.ledger.stop()
    for name in ("MAIL_ADDRESS", "SMTP_URL", "IMAP_URL", "MAIL_CA", "MAIL_PLUS"):
        del site.ledger.environment[f"LEDGER_{name}"]
    site.ledger.start()
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())

    def post(path: str, **fields: Any) -> str:
        return browser.open(site.ledger.url + path, urllib.parse.urlencode(fields).encode()).read().decode()

    key = re.findall(r'name="form_key" value="(\w+)"', post("/join", link=ADMIN))[0]
    account = {"provider": "other", "address": "ledger@club.test", "password": PASSWORD}
    smtp = {"smtp_host": "127.0.0.1", "smtp_port": site.smtp.port, "smtp_security": "starttls"}
    imap = {"imap_host": "127.0.0.1", "imap_port": site.imap.port, "imap_security": "tls"}
    connect = functools.partial(post, "/mailbox", form_key=key, do="connect", **account, **smtp, **imap)
    certificate = (site.folder / "ca.pem").read_text()
    assert connect().count("a server with its own certificate") == 2
    assert "has no `+` addresses" in connect(certificate=certificate)
    assert "The mailbox is connected" in connect(certificate=certificate, plus="no")
    ann, _, _ = create(site, "sidon", "open-table")
    ann.order("roll 2d6")
    assert len(entries(site, "sidon", "rolled")) == 1


def main(binary: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder), binary, ["ledger", *USERS])
        with site.imap, site.smtp, site.ledger:
            scenes = (check_settings, sealed_round, orders_under_fire, warlords_turn_and_dispute)
            for scene in (*scenes, game_with_no_plus_addresses, mailbox_connected_in_the_console):
                scene(site)
                print("ok ", scene.__name__.replace("_", " "), flush=True)
            assert PASSWORD not in site.ledger.output()


if __name__ == "__main__":
    main(sys.argv[1])
