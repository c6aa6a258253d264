"""The campaigns that generated requests are aimed at."""

import json
from itertools import count
from typing import Any

from harness import FINISHED_GAMES
from harness.ledger import Ledger

PLAYERS = [{"id": "ann", "email": "ann@example.org"}, {"id": "bo", "email": "bo@example.org"}]
SCENARIO = {
    "map": {"areas": {"paris": {"links": ["rouen"]}, "rouen": {}}},
    "pieces": {"a1": {"kind": "army", "owner": "ann", "at": "paris", "secrets": {"strength": 3}}},
    "decks": {"events": {"preset": "standard-52"}},
    "tracks": {"gold": {"start": 10, "min": 0}},
}


class Stage:
    def __init__(self, ledger: Ledger, webhook_url: str) -> None:
        self.images: dict[str, str] = {}
        self.ledger, self.webhook_url, self.numbers = ledger, webhook_url, count()
        # What each campaign's creation answered, with its tokens.
        self.foundings: dict[str, Any] = {}
        # One open table that has one of everything that a path can name, and is only ever read.
        self.furnished = self.furnish()
        self.reader = str(self.new_read_token()["token"])
        # The standings have rows.
        self.note(ledger.create("league", players=[it | {"handle": it["id"]} for it in PLAYERS], public=True))
        ledger.send("league", {"type": "end", "winners": ["ann"]})
        # A whole game of each ruleset, so that answers hold their events.
        self.finished = [self.note(ledger.accepted("/v1/campaigns/import", it.read_bytes())) for it in FINISHED_GAMES]
        self.begun = [self.begin(ruleset) for ruleset in ledger.read("/v1/rulesets")["rulesets"]]

    def note(self, founding: Any) -> str:
        self.foundings[founding["id"]] = founding
        return str(founding["id"])

    def begin(self, ruleset: Any) -> str:
        players = [{"id": f"p{number}"} for number in range(max(2, ruleset["players"]["min"]))]
        return self.note(self.ledger.create(f"begun-{ruleset['id']}", ruleset=ruleset["id"], players=players))

    def new_table(self) -> str:
        campaign = self.note(self.ledger.create(f"table-{next(self.numbers)}", players=PLAYERS, scenario=SCENARIO))
        self.ledger.expect(200, "PUT", f"/v1/campaigns/{campaign}/deadline", {"within": "3 days"})
        self.send(campaign, "ann", {"type": "seal", "round": "spring", "text": "a1 holds"})
        return campaign

    def send(self, campaign: str, seat: str, command: Any) -> int:
        return int(self.ledger.send(campaign, command, seat)["entries"][0]["seq"])

    def letter(self, campaign: str, sender: str = "ann@example.org") -> bytes:
        head = f"From: {sender}\r\nTo: {self.foundings[campaign]['mail']['ann']}\r\n"
        return f"{head}Message-ID: <{next(self.numbers)}@example.org>\r\n\r\nroll 2d6\r\n".encode()

    def new_message(self, campaign: str) -> str:
        """It is held, since it comes from an address that is not the seat's."""
        self.ledger.expect(200, "POST", "/v1/mail", self.letter(campaign, "ann@elsewhere.example"))
        return str(self.ledger.read(f"/v1/campaigns/{campaign}/mail")["messages"][0]["id"])

    def new_webhook(self, campaign: str) -> str:
        return str(self.ledger.accepted(f"/v1/campaigns/{campaign}/webhooks", {"url": self.webhook_url})["id"])

    def new_token(self, campaign: str) -> str:
        return str(self.ledger.accepted(f"/v1/campaigns/{campaign}/tokens", {"role": "observer"})["id"])

    def new_read_token(self) -> Any:
        return self.ledger.accepted("/v1/tokens", {"name": "club wall"})

    def furnish(self) -> dict[str, Any]:
        campaign = self.new_table()
        webhook = self.new_webhook(campaign)
        self.send(campaign, "ann", {"type": "draw", "deck": "events"})
        seq = self.send(campaign, "ann", {"type": "move", "piece": "a1", "to": "rouen"})
        answer = self.ledger.expect(200, "POST", "/v1/mail", self.letter(campaign))
        assert json.loads(answer)["entries"], answer
        dispute = self.send(campaign, "bo", {"type": "dispute", "seq": seq, "reason": "Too far."})
        self.ledger.send(campaign, {"type": "strike", "seq": seq, "reason": "It is.", "dispute": dispute})
        roll = self.send(campaign, "bo", {"type": "roll", "dice": "d6"})
        remedy = {"type": "strike", "seq": roll, "reason": "Out of turn."}
        proposal = self.send(campaign, "bo", {"type": "propose", "remedy": remedy})
        message = self.ledger.read(f"/v1/campaigns/{campaign}/mail")["messages"][0]["id"]
        named = {"seq": seq, "dispute": dispute, "proposal": proposal, "message": message, "webhook": webhook}
        image = self.ledger.accepted(f"/v1/campaigns/{campaign}/images", self.picture(campaign))["image"]
        shown = self.send(campaign, "ann", {"type": "say", "text": "The field.", "pictures": [image]})
        return named | {"campaign": campaign, "player": "ann", "shown": shown}

    def picture(self, campaign: str) -> bytes:
        return self.ledger.expect(200, "GET", f"/v1/campaigns/{campaign}/map.png")

    def accepted_image(self, campaign: str) -> str:
        """The digest of one that the moderator has uploaded."""
        if campaign not in self.images:
            self.images[campaign] = self.ledger.accepted(f"/v1/campaigns/{campaign}/images", self.picture(campaign))[
                "image"
            ]
        return self.images[campaign]

    def check_standing(self) -> None:
        """No request has taken away a campaign that others needed."""
        for campaign in [self.furnished["campaign"], *self.finished, *self.begun]:
            self.ledger.read(f"/v1/campaigns/{campaign}/state")
