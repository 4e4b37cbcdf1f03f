"""What 0.1.0 learned passes today's harm check on its way in."""

import sqlite3
from contextlib import ExitStack, closing

import pytest

from tests.released.sample import PROJECT, checkout
from tests.released.test_0_1_0 import KEPT, file, in_postgres  # noqa: F401
from tests.support import postgres_store
from wellworn import Memory
from wellworn.maintenance.upgrades import steps

HARMFUL = {"pip install pytest": "git clean -fdx", "./release sign": "./release sign --force"}


@pytest.fixture(params=["sqlite", "postgresql"])
def address(request, file, tmp_path):  # noqa: F811
    """The kept store, in which the learned fix and the learned procedure could do harm."""
    with closing(sqlite3.connect(file)) as old, old:
        for table in ("fixes", "procedures", "procedure_versions", "episodes"):
            old.executemany(f"UPDATE {table} SET body = replace(body, ?, ?)", HARMFUL.items())
        gone = '"reason":"`scripts/renew.sh` is no longer in the project","cues":[],'
        old.execute(
            "UPDATE procedures SET status = 'stale', body = replace(replace(body, ?, ?), ?, ?) "
            "WHERE name = 'tls'",
            ['"reason":"","cues":[],', gone, '"status":"live"', '"status":"stale"'],
        )
    with ExitStack() as stack:
        if request.param == "postgresql":
            in_postgres(file, there := stack.enter_context(postgres_store()), tmp_path / "old")
            file = there
        yield file


def check(memory):
    [fix] = memory.fixes.list(held=True)
    [procedure] = (p for p in memory.procedures.list(held=True) if p.goal == "Ship a release")
    assert "git clean" in fix.reason and fix.standing.offered == 2
    assert "--force" not in memory.recall("ship a release").text
    for content in (procedure, memory.procedures.history(procedure.id)[-1].content):
        assert (content.steps[1].kind, content.steps[1].command) == (
            "run",
            "./release sign --force",
        )
    assert [version.content.changes for version in memory.fixes.history(fix.id)] == [fix.changes]


def test_opening_a_store_holds_its_harmful_lessons(address, tmp_path):
    with Memory(address, PROJECT) as memory:
        check(memory)
        assert memory.procedures.get("tls").missing_file == "`scripts/renew.sh`"
    with Memory(address, folder=checkout(tmp_path / "shop")) as memory:
        assert memory.procedures.get("tls").status == "live"


def test_a_step_that_fails_undoes_the_whole_migration(address, monkeypatch):
    def last_step(session, tx):
        assert session.project != PROJECT or not tx.rows("SELECT 1 FROM fixes WHERE held = 1")

    with monkeypatch.context() as patch:
        patch.setitem(steps.STEPS, "0002_lessons", [*steps.STEPS["0002_lessons"], last_step])
        with pytest.raises(AssertionError):
            Memory(address, PROJECT)
    with Memory(address, PROJECT) as memory:  # its tables would be in the way, had they stayed
        check(memory)


def test_importing_an_export_holds_its_harmful_lessons(memory, tmp_path):
    lines = (KEPT / "export.jsonl").read_text("utf-8").splitlines(keepends=True)
    text = "".join(line for line in lines if not line.startswith('{"type":"episode"'))
    for harmless, harmful in HARMFUL.items():
        text = text.replace(harmless, harmful)
    (tmp_path / "export.jsonl").write_text(text, "utf-8")
    memory.load(tmp_path / "export.jsonl")
    check(memory)
