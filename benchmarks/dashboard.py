"""How much longer the overview and each list page take with 100,000 items than with 1,000.

    python benchmarks/dashboard.py [--postgres URL] [--sizes 1000 100000]

Each store gets that many invented procedures, fixes, facts, episodes, tasks and offers (one an
hour). A page is asked for through the whole app, from the two stores in turn, and the medians are
compared.
"""

import argparse
import statistics
import tempfile
import time
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from urllib.parse import urlencode
from uuid import uuid4

from starlette.testclient import TestClient

from wellworn import Memory
from wellworn.api.memory import session_of
from wellworn.interfaces.web.dashboard.app import create_app
from wellworn.interfaces.web.dashboard.visit import Host
from wellworn.model.episode import Episode, Step
from wellworn.model.fact import Fact
from wellworn.model.fix import Change, Fix
from wellworn.model.instant import Instant, now
from wellworn.model.offer import OfferRecord
from wellworn.model.procedure import Procedure, ProcedureStep
from wellworn.model.standing import Support
from wellworn.model.task import TaskRecord
from wellworn.store import (
    episodes,
    facts,
    fixes,
    listings,
    offers,
    paging,
    procedures,
    standings,
    tasks,
)

TARGET = 3.0
ROUNDS = 9
BATCH = 500
VERBS = ["deploy", "rotate", "rebuild", "migrate", "restore", "inspect", "archive"]
THINGS = ["cache", "index", "ledger", "queue", "gateway", "catalog", "mailer", "vault", "feed"]
LISTS = ["procedures", "fixes", "facts", "episodes", "tasks"]
VIEWS = [
    *(f"procedures?shelf={shelf}" for shelf in ("caution", "stale", "retired")),
    *(f"procedures?order={order}" for order in ("runs", "helped", "goal")),
    *("procedures?origin=written", "fixes?shelf=retired", "episodes?shelf=failure"),
    "tasks?shelf=closed",
    *(f"procedures?origin=written&order={order}" for order in ("runs", "goal")),
    "procedures?shelf=stale&order=goal",
]


def add_one_of_each(tx, scope, number):
    goal = f"{VERBS[number % 7]} the {THINGS[number % 9]} of unit{number}"
    at = Instant.of(now() - timedelta(minutes=number))
    status = {1: "retired", 2: "stale"}.get(number % 20, "live")
    support = Support(number % 50, number % 50)
    procedure = Procedure(
        goal=goal,
        steps=[ProcedureStep(1, f"`make {VERBS[number % 7]}`"), ProcedureStep(2, "`make check`")],
        kind="caution" if number % 20 == 3 else "method",
        origin="written" if number % 10 == 4 else "learned",
        status=status,
        support=support,
        updated_at=at,
    )
    procedures.put(tx, scope.project, procedure)
    if number % 5 == 0:
        failing = int(number % 200 == 0)
        standings.increment(tx, scope.project, procedure.id, helped=number % 13, failing=failing)
    remedy = (Change("run", "make clean"),)
    fixes.put(tx, scope.project, fix := Fix(uuid4(), goal, remedy, status=status, support=support))
    hourly = Instant.of(now() - timedelta(hours=number))
    offers.record(tx, scope, [OfferRecord(kind="fix", item_id=fix.id, at=hourly)])
    facts.put(tx, scope, Fact(id=uuid4(), key=goal, value=number, since=at))
    outcome = "failure" if number % 10 == 0 else "success"
    episodes.put(tx, scope, Episode(goal, (Step("bash"),), outcome=outcome, at=at))
    state = "closed" if number % 2 else "open"
    tasks.put(tx, scope, TaskRecord(goal=goal, status=state, updated_at=at))


@contextmanager
def filled(size, postgres):
    with ExitStack() as stack:
        schema, folder = f"bench_{uuid4().hex}", stack.enter_context(tempfile.TemporaryDirectory())
        if postgres:
            import psycopg

            server = stack.enter_context(psycopg.connect(postgres, autocommit=True))
            stack.callback(server.execute, f"DROP SCHEMA IF EXISTS {schema} CASCADE")
        address = f"{postgres}?schema={schema}" if postgres else f"{folder}/memory.db"
        memory = stack.enter_context(Memory(address, project="bench", embedder="none"))
        session = session_of(memory)
        for start in range(0, size, BATCH):
            with session.write() as tx:
                for number in range(start, min(size, start + BATCH)):
                    add_one_of_each(tx, session.scope, number)
        if postgres:
            with session.write() as tx:
                for table in (*LISTS, "offers", "standings"):
                    tx.run(f"ANALYZE {table}")  # as the server does by itself within a minute
        yield memory


def addresses(memory, size):
    """By name, each page to be timed. A deep page begins two fifths down its list."""
    session = session_of(memory)
    scope, found = session.scope, {name: f"/{name}" for name in [*LISTS, *VIEWS]}
    found["overview"] = "/"
    deep = {
        "procedures?order=changed": listings.procedures(scope.project, "method"),
        "procedures?order=goal": listings.procedures(scope.project, "method", "goal"),
        "procedures?order=runs": listings.procedures(scope.project, "method", "runs"),
        "fixes?": listings.fixes(scope.project),
        "facts?": listings.facts(scope),
        "episodes?": listings.episodes(scope),
        "tasks?": listings.tasks(scope, "open"),
    }
    with session.read() as tx:
        for name, listing in deep.items():
            bookmark = paging.entries(tx, listing, "", size * 2 // 5)[-1].bookmark
            found[f"{name.rstrip('?')}, deep"] = f"/{name}&{urlencode({'after': bookmark})}"
    for name in LISTS:
        found[f"{name}, a common search"] = f"/{name}?q=ledger"
        found[f"{name}, a rare search"] = f"/{name}?q=unit{size * 7 // 10}+deploy"
    return found


def milliseconds(client, address, clock):
    start = clock()
    page = client.get(address)
    taken = 1000 * (clock() - start)
    if page.status_code != 200 or not ('class="row"' in page.text or 'rel="next"' in page.text):
        raise SystemExit(f"{address} lists nothing")
    return taken


def report(memories, sizes, clock):
    clients = [TestClient(create_app(Host(lambda *_, m=memory: m))) for memory in memories]
    pages = [addresses(memory, size) for memory, size in zip(memories, sizes, strict=True)]
    print(f"{'page':40}{sizes[0]:>10,}{sizes[1]:>10,}  ratio")
    ratios = []
    for name in pages[0]:
        rounds = [
            [
                milliseconds(client, page[name], clock)
                for client, page in zip(clients, pages, strict=True)
            ]
            for _ in range(1 + ROUNDS)
        ]
        small, large = map(statistics.median, zip(*rounds[1:], strict=True))
        ratios.append(large / small)
        print(f"{name:40}{small:7.1f} ms{large:7.1f} ms{ratios[-1]:7.2f}", flush=True)
    print(f"median {statistics.median(ratios):.2f}, worst {max(ratios):.2f}, target {TARGET}")
    return max(ratios) <= TARGET


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--postgres", metavar="URL", help="a database to make two schemas in")
    parser.add_argument("--sizes", nargs=2, type=int, default=[1_000, 100_000])
    options = parser.parse_args()
    # The server's work is not this process's, so with PostgreSQL the wall clock has to serve.
    clock = time.perf_counter if options.postgres else time.process_time
    with ExitStack() as stack:
        memories = [stack.enter_context(filled(size, options.postgres)) for size in options.sizes]
        raise SystemExit(0 if report(memories, options.sizes, clock) else 1)


if __name__ == "__main__":
    main()
