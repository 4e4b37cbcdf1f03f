import shutil
import sqlite3
import stat
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context

import pytest

from tests.support import add_procedures
from wellworn import Memory, StoreError
from wellworn.store import migrate


def run_sql(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql).fetchall()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
def test_the_default_store_is_readable_by_its_owner_alone(scratch_home):
    with Memory(project="shop") as memory:
        memory.procedures.add("Deploy", ["make deploy"])
        files = list(scratch_home.rglob("memory.db*"))
        assert len(files) == 3
        assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}


def test_processes_that_start_with_no_file_lose_nothing(tmp_path):
    path = str(tmp_path / "memory.db")
    with ProcessPoolExecutor(8, mp_context=get_context("spawn")) as pool:
        list(pool.map(add_procedures, [path] * 8, range(8), [50] * 8))
    with Memory(path, project="shop") as memory:
        assert len(memory.procedures.list()) == 400


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("INSERT INTO wellworn_migrations VALUES ('9999_future')", "newer wellworn"),
        ("DROP TABLE wellworn_migrations", "another program's tables"),
    ],
)
def test_a_store_that_is_not_for_this_release_is_refused_untouched(tmp_path, sql, cause):
    path = tmp_path / "memory.db"
    Memory(path, project="shop").close()
    run_sql(path, sql)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=cause):
        Memory(path, project="shop")
    assert path.read_bytes() == before


def test_a_file_that_is_no_store_is_named_and_left_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("my notes\n" * 100)
    with pytest.raises(StoreError, match=r"notes\.txt.*not a wellworn store"):
        Memory(path, project="shop")
    assert path.read_text() == "my notes\n" * 100


def test_a_migration_that_fails_midway_leaves_the_store_as_it_was(tmp_path, monkeypatch):
    path = tmp_path / "memory.db"
    with Memory(path, project="shop") as memory:
        memory.procedures.add("Deploy", ["make deploy"])
    folder = shutil.copytree(migrate.FOLDER, tmp_path / "migrations")
    (folder / "9000_bad.sql").write_text("DELETE FROM procedures;\nSELECT * FROM nowhere;\n")
    with monkeypatch.context() as patch, pytest.raises(StoreError, match="nowhere"):
        patch.setattr(migrate, "FOLDER", folder)
        Memory(path, project="shop")
    with Memory(path, project="shop") as memory:
        assert [procedure.goal for procedure in memory.procedures.list()] == ["Deploy"]


def test_a_locked_store_gives_a_clear_error_after_the_wait(tmp_path):
    path = tmp_path / "memory.db"
    with Memory(path, project="shop", lock_timeout=0.05) as memory:
        with closing(sqlite3.connect(path)) as other:
            other.execute("BEGIN IMMEDIATE")
            with pytest.raises(StoreError, match="locked"):
                memory.procedures.add("Deploy", ["make deploy"])
        assert memory.procedures.list() == []


def test_forgotten_text_is_gone_from_every_file(tmp_path):
    with Memory(tmp_path / "memory.db", project="shop") as memory:
        procedure = memory.procedures.add("Recalibrate the zymurgraph", ["turn the quixodial"])
        memory.procedures.edit(procedure.id, warnings=["mind the quixodial"])
        memory.rate(memory.recall("recalibrate the zymurgraph").procedures[0].id, helped=True)
        memory.procedures.forget(procedure.id)
        stored = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert b"zymurgraph" not in stored and b"quixodial" not in stored
