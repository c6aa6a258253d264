"""Commands and pages across 1,000 campaigns: beside PostgreSQL, and beside open streams."""

import socket
from contextlib import ExitStack

from harness.ledger import Ledger
from harness.wrk import Campaign, campaigns, measure
from postgres import APPEND, INSERT, PAGE, ROWS_IN_A_STREAM, STREAMS, Postgres
from table import SECONDS, Bench, medians, ms, row

SECRET_ONE_IN = 20
POSTGRES_CACHE_MIB = "128"


def rolls_across(ledger: Ledger) -> list[str]:
    return [campaign.roll_request() for campaign in campaigns(ledger, STREAMS)]


def commands(bench: Bench) -> None:
    with bench.ledger() as ledger, Postgres(bench.folder / "postgres") as postgres:
        postgres.make_tables()
        rolls = rolls_across(ledger)
        for clients, who in [(64, "64 clients"), (1, "1 client")]:

            def one_round(clients: int = clients) -> tuple[float, ...]:
                ours = measure(ledger, rolls, clients, SECONDS)
                return ours.rate, ours.p99, *(postgres.load(script, clients, SECONDS) for script in (INSERT, APPEND))

            ours, p99, inserts, appends = medians(one_round)
            told = f"{ours:,.0f} a second, 99% within {ms(p99)}; PostgreSQL appends {appends:,.0f}"
            row(f"Rolls, {who}", told, ours / appends)
            row("The same, beside a bare insert", f"PostgreSQL {inserts:,.0f}", ours / inserts)


def pages(bench: Bench) -> None:
    def reads(ledger: Ledger, secret_one_in: int) -> list[str]:
        played = campaigns(ledger, STREAMS)
        for campaign in played:
            campaign.roll(ROWS_IN_A_STREAM - 1, secret_one_in)
        return [one.request(f"entries?after={after}&limit=100") for one in played for after in range(1, 101)]

    with (
        bench.ledger("open") as open_,
        bench.ledger("shy") as shy,
        bench.ledger("roomy", "--cache-mib", POSTGRES_CACHE_MIB) as roomy,
        Postgres(bench.folder / "postgres") as postgres,
    ):
        postgres.make_tables()
        work = [(open_, reads(open_, 0)), (shy, reads(shy, SECRET_ONE_IN)), (roomy, reads(roomy, 0))]

        def one_round() -> tuple[float, ...]:
            ours = [measure(ledger, requests, 64, SECONDS).rate for ledger, requests in work]
            return *ours, postgres.load(PAGE, 64, SECONDS)

        plain, filtered, cached, theirs = medians(one_round)
        row("Pages of 100, 64 clients", f"{plain:,.0f} a second; PostgreSQL {theirs:,.0f}", plain / theirs)
        row(f"The same, with one roll in {SECRET_ONE_IN} secret", f"{filtered:,.0f} a second", filtered / theirs)
        work_named = f"The first, with a cache of {POSTGRES_CACHE_MIB} MiB, as PostgreSQL has"
        row(work_named, f"{cached:,.0f} a second", cached / theirs)


def follow(campaign: Campaign) -> socket.socket:
    host = "127.0.0.1"
    stream = socket.create_connection((host, campaign.ledger.port))
    head = f"GET {campaign.path('stream')} HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {campaign.token}\r\n\r\n"
    stream.sendall(head.encode())
    assert stream.recv(1 << 16).startswith(b"HTTP/1.1 200")
    return stream


def streams(bench: Bench) -> None:
    # A closed stream keeps its place until a heartbeat fails, so each round has a service of its own.
    def one_round() -> tuple[float, ...]:
        with bench.ledger() as ledger, ExitStack() as opened:
            rolls, watched = rolls_across(ledger), campaigns(ledger, STREAMS, "w")
            alone = measure(ledger, rolls, 64, SECONDS).rate
            for campaign in watched:
                opened.enter_context(follow(campaign))
            return alone, measure(ledger, rolls, 64, SECONDS).rate

    alone, among = medians(one_round)
    row("Commands beside 1,000 streams", f"{among:,.0f} a second; alone {alone:,.0f}", among / alone)
