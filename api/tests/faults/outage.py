"""What must hold while the disk takes no writes, and afterwards."""

import random
import signal
from collections import Counter

from ledger import Ledger, wait_until
from load import COURT, TABLES, WRITERS, Load

SECONDS_TO_RESUME = 60
READS = ("", "/state", "/state?at=2", "/entries?limit=5", "/actions", "/disputes", "/report", "/deadline", "/stats")


def refusals(tally: Counter[str]) -> int:
    return tally["command 503"] + tally["ruling 503"] + tally["import 503"]


def wait_for_refusals(load: Load) -> None:
    enough = refusals(load.tally) + 2 * WRITERS
    wait_until(lambda: refusals(load.tally) >= enough, "writes to be refused")


def check_during(ledger: Ledger, load: Load) -> None:
    """Writes get 503, the service says that it is unhealthy, and reads go on."""
    for campaign in TABLES:
        assert load.roll(ledger, campaign) == 503, "a write was acknowledged while the disk took none"
    status, answer = ledger.call("GET", "/health")
    assert status == 503, f"writes are refused, but /health answers {status} {answer!r}"
    as_player = {"Authorization": f"Bearer {load.player_token}"}
    answers = {route: ledger.call("GET", f"/v1/campaigns/{COURT}{route}", headers=as_player) for route in READS}
    failed = {route: answer for route, answer in answers.items() if answer[0] != 200}
    assert not failed, f"a player cannot read: {failed}"
    load.promises.check(ledger)


def check_after(ledger: Ledger, load: Load, whim: random.Random) -> None:
    """The same process takes writes again, and its record is as promised, also after a restart."""
    wait_until(lambda: ledger.call("GET", "/health")[0] == 200, "/health to recover", SECONDS_TO_RESUME)
    load.promises.check(ledger)
    refused = refusals(load.tally)
    with load.on(ledger, whim):
        for campaign in TABLES:
            load.roll(ledger, campaign)
    assert refusals(load.tally) == refused, "/health answers 200, but writes are still refused"
    assert not any("unanswered" in outcome for outcome in load.tally), f"requests got no answer: {load.tally}"
    ledger.stop(signal.SIGKILL)
    with Ledger(ledger.binary, ledger.data) as restarted:
        load.promises.check(restarted)
