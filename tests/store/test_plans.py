"""SQLite has no statistics to go by, and can read a whole project to find one row."""

import re
from uuid import uuid4

import pytest

from wellworn import Memory
from wellworn.model.injection import Conversation
from wellworn.model.scope import Scope
from wellworn.store import injections, tallies
from wellworn.store.sqlite import SqliteTransaction

WHOLE_SCOPE = re.compile(r"^SCAN (?!CONSTANT)|\(project=\?( AND subject=\?)?\)")
FEW_ROWS = ("wellworn_migrations", "revision", "briefs")


@pytest.fixture
def wide_reads(monkeypatch):
    found, execute = [], SqliteTransaction._execute

    def explained(tx, sql, parameters=()):
        plan = execute(tx, f"EXPLAIN QUERY PLAN {sql}", parameters).fetchall()
        wide = (step[3] for step in plan if WHOLE_SCOPE.search(step[3]))
        found.extend((sql, step) for step in wide if step.split()[1] not in FEW_ROWS)
        return execute(tx, sql, parameters)

    return found, lambda: monkeypatch.setattr(SqliteTransaction, "_execute", explained)


def test_everyday_calls_seek_their_rows(tmp_path, wide_reads):
    found, watch = wide_reads
    with Memory(tmp_path / "memory.db", project="shop") as memory:
        alice = memory.scope(subject="alice")
        watch()
        memory.procedures.add("Rotate the TLS certificate", ["certbot renew"])
        alice.facts.set("plan", "free")
        alice.facts.set("plan", "pro")
        alice.facts.history("plan")
        alice.record_episode("The certificate had expired", "Renewed it")
        alice.rate(alice.recall("rotate the TLS certificate").procedures[0].id, helped=True)
        with memory._session.read() as tx:
            injections.in_view(tx, Scope("shop"), Conversation("codex", "1"), shadow=False)
            tallies.lessons_of_episode(tx, "shop", uuid4())
        assert found == []
        memory.procedures.list()
        assert found
