"""What release 0.1.0 stored and exported opens, whole, in every later release.

Neither the files in `0.1.0/` nor the values expected here may change.
"""

import gzip
import json
import shutil
import sqlite3
from contextlib import ExitStack, closing, nullcontext
from pathlib import Path

import pytest

from tests.api.stored import rows_by_table
from tests.released.make import migration_digests
from tests.released.sample import (
    BREAD,
    LIVE_TOKEN,
    NO_PYTEST,
    PROJECT,
    REVOKED_TOKEN,
    by_words,
    checkout,
    release,
)
from tests.runs import actions
from tests.support import exported, postgres_store
from wellworn import Memory, WellwornError
from wellworn.api import guiding
from wellworn.api.admin import logged
from wellworn.api.memory import session_of
from wellworn.model.access import Access
from wellworn.store import migrate
from wellworn.store.database import Store
from wellworn.store.dialect import placeholders
from wellworn.team.server import receiving, tokens

KEPT = Path(__file__).with_name("0.1.0")
TABLES = "SELECT name FROM sqlite_master WHERE type = 'table'"
DIGESTS = dict(
    line.split()[::-1] for line in (KEPT / "migrations.sha256").read_text("utf-8").splitlines()
)


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "released.db"
    path.write_bytes(gzip.decompress((KEPT / "memory.db.gz").read_bytes()))
    return path


def in_postgres(file, address, folder):
    """Make the store that 0.1.0 would have there: its own schema, and the file's rows."""
    folder.mkdir()
    for name in DIGESTS:
        shutil.copy(migrate.FOLDER / name, folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(migrate, "FOLDER", folder)
        store = Store(address)
    with closing(store), closing(sqlite3.connect(file)) as source, store.write(None) as tx:
        tables = {name for (name,) in source.execute(TABLES)}
        for table in sorted(tables - {"wellworn_migrations", "vectors", "embedded"}):
            rows = source.execute(f"SELECT * FROM {table}").fetchall()
            if rows:
                tx.run_many(f"INSERT INTO {table} VALUES ({placeholders(rows[0])})", rows)


@pytest.fixture(params=["sqlite", "postgresql"])
def stored(request, file, tmp_path):
    with ExitStack() as stack:
        address = file
        if request.param == "postgresql":
            address = stack.enter_context(postgres_store())
            in_postgres(file, address, tmp_path / "migrations")
        yield stack.enter_context(Memory(address, folder=checkout(tmp_path / "shop")))


@pytest.fixture(params=["sqlite", "postgresql"])
def imported(request, tmp_path):
    place = postgres_store() if request.param == "postgresql" else nullcontext(tmp_path / "new.db")
    with place as address, Memory(address, folder=checkout(tmp_path / "shop")) as memory:
        memory.load(KEPT / "export.jsonl")
        yield memory


def test_no_released_migration_has_changed():
    assert DIGESTS and DIGESTS.items() <= migration_digests().items()


def test_the_kept_store_has_rows_in_every_table(file):
    with closing(sqlite3.connect(file)) as kept:
        tables = [name for (name,) in kept.execute(TABLES)]
        assert [t for t in tables if not kept.execute(f"SELECT 1 FROM {t}").fetchall()] == []
    assert "procedures" in tables


def test_the_store_opens_whole(stored, tmp_path):
    check_every_exported_value(stored, tmp_path)
    check_content(stored)
    blog = stored.scope(project="blog")
    assert [p.goal for p in blog.procedures.list()] == ["Read a stack trace", "Publish a post"]


def test_the_export_imports_whole(imported, tmp_path):
    check_every_exported_value(imported, tmp_path)
    check_content(imported)
    check_recall(imported)


def test_the_store_is_searched_with_its_own_vectors_and_with_none(file):
    for embedder in (by_words, "none"):
        with Memory(file, PROJECT, embedder=embedder) as memory:
            check_recall(memory)


def test_work_goes_on_where_it_stopped(stored, tmp_path):
    check_recall(stored)
    procedures, alice = stored.procedures, stored.scope(subject="alice")
    assert procedures.edit("tls", warnings=["Check the chain"]).version == 3
    assert procedures.rate("tls", True).standing.helped == 2
    assert procedures.add("Deploy by FTP", ["ftp put site.zip"]).standing.saved_again == 1
    assert [each.title for each in stored.undo_tidy()] == ["Purge the CDN"]
    alice.learn_fact("Plan", "team")
    assert [fact.value for fact in alice.facts.history("plan")] == ["free", "pro", "team"]
    closed = alice.tasks.open("Refund the parcel", key="chat-1").close("success")
    assert len(closed.facts) == 18 and closed.episode.steps[0].input == {"order": 7}
    [baking] = stored.tasks.list()
    turn = guiding.advance(
        stored, str(baking.id), guiding.Report(observation="It springs back", seconds=9)
    )
    assert turn.decision.action == "Bake it"
    (tmp_path / "shop" / "scripts" / "renew.sh").unlink()
    assert procedures.get("tls").status == "stale"
    stored.forget(text="parcel")
    assert "parcel" not in repr(rows_by_table(stored))


def test_learning_goes_on_and_keeps_its_ids(stored):
    before = {each.id: each for each in stored.procedures.list(kind=None)}
    shipping = goal(stored, "Ship a release").id
    fixes = [fix.id for fix in stored.fixes.list()]
    again = stored.learn([KEPT / "transcript.jsonl", release(1), release(3)])  # 3 was forgotten
    assert (again.episodes, again.already_known) == (0, 4)
    stored.learn(release(4))
    assert stored.procedures.get(shipping).support.runs == 3
    stored.relearn()
    assert stored.procedures.get(shipping).support.runs == 3
    assert [fix.id for fix in stored.fixes.list()] == fixes
    for procedure in before.values():
        assert procedure.origin == "learned" or stored.procedures.get(procedure.id) == procedure


def test_a_servers_tokens_and_receipts_hold(stored):
    session = session_of(stored)
    token = tokens.verified(session, LIVE_TOKEN)
    assert (token.name, token.role, token.projects) == ("ci", "write", (PROJECT,))
    with pytest.raises(WellwornError, match="revoked"):
        tokens.verified(session, REVOKED_TOKEN)
    caller = session.acting_as("ci", Access("write"), PROJECT)
    assert receiving.once(caller, "request-1", "learn", lambda: "done twice") == '{"episodes":1}'


def goal(memory, text):
    [found] = [each for each in memory.procedures.list(kind=None) if each.goal == text]
    return found


def check_every_exported_value(memory, tmp_path):
    """A later release may add fields and records, and may lose none."""
    records = [json.loads(line) for line in exported(memory, tmp_path)]
    for line in (KEPT / "export.jsonl").read_text("utf-8").splitlines()[1:]:
        assert any(is_within(json.loads(line), record) for record in records), line


def is_within(old, new):
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


def check_content(memory):
    check_procedures(memory)
    check_fixes_and_their_log(memory)
    check_facts_and_episodes(memory)
    check_tasks(memory)


def check_procedures(memory):
    procedures = memory.procedures
    assert {p.goal for p in procedures.list() if p.origin == "written"} == {
        *("Rotate the TLS certificate", "Read a stack trace", "Clear the page cache"),
        *("Answer a customer", "Bake 2 loaves", "Speed up the checkout page"),
    }
    assert [p.goal for p in procedures.list(retired=True)] == ["Deploy by FTP", "Purge the CDN"]
    tls = procedures.get("tls")
    [step] = tls.steps
    assert (step.action, step.tool_hint) == ("Run `./scripts/renew.sh`", "bash")
    assert (step.expected_result, tls.situation) == ("Renewed", "It expires within a month")
    assert (tls.context.language, tls.context.tags) == ("shell", ["nginx"])
    assert (tls.standing.offered, tls.standing.helped, tls.standing.reward) == (1, 1, 0.5)
    assert [
        (v.number, v.note, v.content.warnings, v.helped) for v in procedures.history("tls")
    ] == [
        (1, "added", [], 0),
        (2, "an outage", ["Reload nginx — 忘れずに"], 1),
    ]
    assert goal(memory, "Restore the database from a dump").kind == "caution"
    assert goal(memory, "Read a stack trace").is_global
    assert goal(memory, "Clear the page cache").warnings == ["It takes a minute"]
    assert procedures.get("tone").pinned and memory.instructions("tone") == "Answer briefly."
    assert is_within(BREAD, memory.graphs.get("bread").to_document())
    shipping = goal(memory, "Ship a release")
    assert (shipping.origin, shipping.support.runs) == ("learned", 2)
    assert [action.split("`")[1] for action in actions(shipping)] == [
        *("./release prepare", "./release sign", "./release publish")
    ]


def check_fixes_and_their_log(memory):
    learned, written = memory.fixes.list()
    assert (learned.error, learned.commands) == ("No module named pytest", ("pip install pytest",))
    assert (learned.origin, learned.standing.offered) == ("learned", 2)
    assert written.error == "port <port> is already allocated"
    assert (written.standing.failed, written.standing.reason) == (1, "nothing was listening")
    told = logged(memory, limit=10)
    assert [(each.conversation.id, each.occasion) for each in told] == [("tuesday", "failure")] * 2
    assert "pip install pytest" in told[0].text


def check_facts_and_episodes(memory):
    alice, bob = (memory.scope(subject=name) for name in memory.subjects.list())
    warehouse = memory.facts.get("warehouse")
    assert (warehouse.value, warehouse.source) == ({"city": "Leeds", "bays": [1, 2]}, "the lease")
    assert [fact.kind for fact in memory.facts.list()] == ["stated", "decision", "finding"]
    assert [fact.value for fact in alice.facts.history("plan")] == ["free", "pro"]
    assert bob.facts.list() == []
    assert sorted(episode.goal for episode in memory.episodes.list()) == [
        *("Add a CSV export to the invoices page", "Run the cart tests"),
        *("Ship a release", "Ship a release", "Speed up the checkout page"),
    ]
    ticket = alice.episodes.get("ticket-7")
    assert (ticket.outcome, ticket.basis, ticket.result) == ("failure", "stated", "Sent again")
    assert (ticket.steps[0].input, ticket.steps[0].ok) == ({"parcel": 7}, False)
    tea = bob.episodes.get("tea")
    assert (tea.start.state, tea.steps[0].state) == ({"cup.full": False}, {"cup.full": True})
    assert (tea.steps[0].note, tea.steps[0].time) == ("Slowly.", 4.5)


def check_tasks(memory):
    assert [(task.goal, task.status, task.outcome) for task in memory.tasks.list(status=None)] == [
        ("Bake 3 loaves", "open", "unknown"),
        ("Speed up the checkout page", "closed", "success"),
    ]
    [task] = memory.scope(subject="alice").tasks.list()
    working = task.working
    assert (task.goal, task.key) == ("Refund the parcel", "chat-1")
    assert (working.next_actions, working.open_questions) == (["Ask a manager"], ["Which card?"])
    assert [(b.summary, b.detail) for b in working.blockers] == [
        ("Needs approval", "Over 50 euros")
    ]
    assert working.resources[0].value == "https://example.com/refunds"
    assert working.decisions[-1].summary == "Offer voucher 18"


def check_recall(memory):
    assert "./scripts/renew.sh" in memory.recall("rotate the TLS certificate").text
    assert "./release sign" in memory.recall("ship a release").text
    assert "Start at the bottom" in memory.scope(project="new").recall("read a stack trace").text
    assert "pip install pytest" in memory.fixes.find(NO_PYTEST, command="pytest")[0].text
    assert "uses 3000" in memory.fixes.find("port 3000 is already allocated")[0].text
    alice = memory.scope(subject="alice")
    assert [fact.value for fact in alice.facts.find("plan")] == ["pro"]
    assert [episode.id for episode in alice.episodes.find("parcel never arrived")] == ["ticket-7"]
