"""Changes each generated request just before it is sent, so that it reaches a real handler and can do no harm.

An operation's requests take turns at what is changed, so a run is the same every time.
"""

from collections import Counter, defaultdict
from typing import Any

from harness.ledger import ADMIN, Ledger, bearer
from schemathesis import Case, Response
from stage import PLAYERS, Stage

CAMPAIGN = "/v1/campaigns/{campaign}"
PLAY = (f"{CAMPAIGN}/commands", f"{CAMPAIGN}/orders")
# The lengths share no factor with each other or with PLAIN_EVERY, so every combination comes up.
ROLES = ("admin", "admin", "moderator", "player", "admin", "observer", "reader", "player", "moderator", "admin", "none")
GENERATED_PATH_EVERY = 13
# So often, a request that is known to be sound takes the generated one's place.
PLAIN_EVERY = 5


def leading_to(url: str, body: Any) -> Any:
    """The body with every `url` in it replaced."""
    if isinstance(body, dict):
        return {key: url if str(key).strip().lower() == "url" else leading_to(url, it) for key, it in body.items()}
    return [leading_to(url, item) for item in body] if isinstance(body, list) else body


class Steering:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.turns = stage, Counter[str]()
        self.statuses: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self.spare: str | None = None
        self.ruleset = stage.ledger.read("/v1/rulesets")["rulesets"][0]

    def before_call(self, case: Case) -> None:
        turn = self.turns[case.operation.label]
        self.spare = self.spare if turn else None
        self.turns[case.operation.label] += 1
        is_plain = turn % PLAIN_EVERY == 0 and case.method.upper() == case.operation.method.upper()
        if is_plain or (turn + 1) % GENERATED_PATH_EVERY:
            case.path_parameters = self.real_path(case, turn)
        elif "campaign" in case.path_parameters and case.method.upper() != "GET":
            # A generated id is often the document's example, which may be the id of a real campaign.
            case.path_parameters["campaign"] = self.spare_table()
        campaign = case.path_parameters.get("campaign")
        if is_plain:
            self.make_plain(case, turn, campaign)
        token = self.token(campaign, "admin" if is_plain else ROLES[turn % len(ROLES)])
        case.headers = {**(case.headers or {}), **bearer(token)}

        if case.path.endswith("/webhooks") and isinstance(case.body, bytes):
            case.body = b"{"
        case.body = leading_to(self.stage.webhook_url, case.body)
        if case.path.endswith("/stream"):
            # A stream ends at its limit. A filter or a cursor might leave it waiting for even one event.
            case.query = {**(case.query or {}), "limit": 2 if is_plain else 0}

    def after_call(self, case: Case, response: Response) -> None:
        if case.method.upper() == case.operation.method.upper():
            self.statuses[case.operation.label][response.status_code] += 1
        if case.method.upper() != "GET" and response.status_code < 300:
            self.spare = None

    def spare_table(self) -> str:
        """It is used until a write succeeds."""
        self.spare = self.spare or self.stage.new_table()
        return self.spare

    def real_path(self, case: Case, turn: int) -> dict[str, Any]:
        stage, names = self.stage, {parameter.name for parameter in case.operation.path_parameters}
        real = stage.furnished | {"ruleset": self.ruleset["id"], "scenario": self.ruleset["scenarios"][0]}
        if "campaign" in names and case.method.upper() != "GET":
            # Whatever else a write is, it may erase or archive its campaign, so it gets a spare one.
            is_game = case.path in PLAY and turn % 2
            campaign = stage.begun[turn // 2 % len(stage.begun)] if is_game else self.spare_table()
            makers = {"webhook": stage.new_webhook, "token_id": stage.new_token, "message": stage.new_message}
            real |= {"campaign": campaign} | {name: make(campaign) for name, make in makers.items() if name in names}
        elif names == {"token_id"}:
            real["token_id"] = stage.new_read_token()["id"]
        elif "image" in names:
            real["image"] = stage.accepted_image(real["campaign"])
        elif "number" in names:
            real |= {"seq": real["shown"], "number": 1}
        elif names in ({"campaign"}, {"campaign", "seq"}):
            campaigns = [real["campaign"], *stage.finished, *stage.begun]
            real["campaign"] = campaigns[turn // PLAIN_EVERY % len(campaigns)] if turn % 2 else real["campaign"]
        return {name: real.get(name, case.path_parameters.get(name)) for name in names}

    def token(self, campaign: Any, role: str) -> str:
        founding = self.stage.foundings.get(str(campaign)) or self.stage.foundings[self.stage.furnished["campaign"]]
        tokens = founding["tokens"] | {"admin": ADMIN, "reader": self.stage.reader, "none": "no-such-token"}
        return str(next(iter(tokens["players"].values())) if role == "player" else tokens[role])

    def make_plain(self, case: Case, turn: int, campaign: Any) -> None:
        case.query, case.headers = {}, {}
        stage = self.stage
        match case.method.upper(), case.path.removeprefix(CAMPAIGN):
            case "POST", "/v1/campaigns":
                case.media_type = "application/json"
                case.body = {"name": f"Plain {turn}", "ruleset": "open-table", "players": PLAYERS}
            case "POST", "/v1/campaigns/import":
                case.body = self.foreign_export(f"foreign-{turn}")
            case "POST", "/v1/tokens":
                case.body = {"name": "club wall", "campaigns": [stage.furnished["campaign"]]}
            case "PUT", "/seats/{player}/handle":
                case.body = {"handle": "Lionheart"}
            case "POST", "/v1/mail":
                case.body = stage.letter(stage.new_table())
            case "POST", "/commands":
                case.body, case.query = self.offered(campaign, turn), {"dry_run": str(turn % 3 == 1).lower()}
            case "POST", "/orders":
                case.body = "roll 2d6 # siege\nstatus\nhelp"
            case "POST", "/images":
                case.body = stage.picture(campaign)
            case "POST", "/materials":
                case.body = b"name,copies\nComet,2\n"
            case "POST", "/seats":
                case.body = {"id": "cy", "email": "cy@example.org"}
            case "POST", "/tokens":
                case.body = {"role": "player", "player": "ann"}
            case "POST", "/webhooks":
                case.body = {"url": stage.webhook_url}
            case "PUT", "/deadline":
                case.body = {"every": "Sunday 18:00", "zone": "Europe/London"}
            case "POST", "/deadline/extend":
                case.body = {"by": "2 days"}
            case "POST", "/deadline/resume":
                stage.ledger.call("POST", f"/v1/campaigns/{campaign}/deadline/pause")
            case "GET", "/diff":
                case.query = {"from": 1}

    def offered(self, campaign: str, turn: int) -> Any:
        """One of the commands that the game offers to its first seat."""
        seat = next(iter(self.stage.foundings[campaign]["tokens"]["players"]))
        actions = self.stage.ledger.read(f"/v1/campaigns/{campaign}/actions?as={seat}")["actions"]
        return {"command": actions[turn // PLAIN_EVERY % len(actions)]["example"], "as": seat}

    def foreign_export(self, campaign: str) -> bytes:
        with Ledger(self.stage.ledger.binary) as former_host:
            former_host.create(campaign)
            return former_host.export(campaign)
