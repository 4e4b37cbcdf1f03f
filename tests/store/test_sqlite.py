import random
import re
import sqlite3
import stat
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context

import pytest

from tests.support import add_procedures
from wellworn import InputError, Memory, StoreError
from wellworn.api.memory import session_of
from wellworn.store.database import Store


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


def test_another_programs_database_is_refused_untouched(tmp_path):
    path = tmp_path / "orders.db"
    run_sql(path, "CREATE TABLE orders (id INTEGER)")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="another program's tables"):
        Memory(path, project="shop")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has other rules for paths")
@pytest.mark.parametrize("name", ["~no-such-user/memory.db", ".", "file/memory.db"])
def test_a_place_that_can_hold_no_store_is_named(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    with pytest.raises(StoreError, match=re.escape(name)):
        Memory(name, project="shop")
    with pytest.raises(InputError, match="store must be a path"):
        Memory("x" * 300, project="shop")
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_a_sqlite_that_is_too_old_is_named_before_anything_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(StoreError, match=r"needs 3\.35"):
        Memory(tmp_path / "memory.db", project="shop")
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_is_no_store_is_named_and_left_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("my notes\n" * 100)
    with pytest.raises(StoreError, match=r"notes\.txt.*not a wellworn store"):
        Memory(path, project="shop")
    assert path.read_text() == "my notes\n" * 100


def test_a_value_that_cannot_be_read_is_the_stores_fault(tmp_path):
    with Memory(tmp_path / "memory.db", project="shop") as memory:
        memory.procedures.add("Deploy", ["make deploy"])
        run_sql(tmp_path / "memory.db", "UPDATE procedures SET body = substr(body, 1, 50)")
        with pytest.raises(StoreError, match=r"damaged.*a stored procedure"):
            memory.procedures.list()


def test_only_a_note_does_not_wait_for_the_disk(tmp_path):
    def level(transaction):
        with transaction as tx:
            return {1: "normal", 2: "full"}[tx.row("PRAGMA synchronous")[0]]

    with closing(Store(str(tmp_path / "memory.db"))) as store:
        turns = [
            store.append_only_write(),
            store.append_only_write(),
            store.write("shop"),
            store.append_only_write(),
            store.write(None),
        ]
        assert [*map(level, turns)] == ["normal", "normal", "full", "normal", "full"]
        with store.write("shop"):
            assert level(store.append_only_write()) == "full"
        with store.append_only_write(), pytest.raises(RuntimeError, match="durable"):
            store.write("shop")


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


def test_forgotten_text_is_gone_from_the_pages_that_it_was_moved_out_of(tmp_path):
    chance = random.Random(0)
    words = [f"zq{number:04}xj" for number in chance.sample(range(10_000), 900)]
    with Memory(tmp_path / "memory.db", project="shop") as memory:
        memory.procedures.add_many(
            {"goal": word, "steps": ["go " * chance.randint(1, 100)]} for word in words
        )
        memory.forget(text="zq0")
        for digit in "2468":
            memory.forget(text=f"{digit}xj")
        stored = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    kept = {word.encode() for word in words if word[2] != "0" and word[5] not in "2468"}
    assert set(re.findall(rb"zq\d{4}xj", stored)) == kept


def test_forgetting_says_so_when_a_reader_keeps_it_from_clearing_the_files(tmp_path):
    with Memory(tmp_path / "memory.db", project="shop", lock_timeout=0.05) as memory:
        memory.learn_fact("code word", "quixodial")
        with closing(sqlite3.connect(tmp_path / "memory.db")) as reader:
            reader.execute("BEGIN").execute("SELECT * FROM facts").fetchall()
            with pytest.raises(StoreError, match=r"it is forgotten, but.*reading"):
                memory.facts.forget("code word")
        assert memory.facts.list() == memory.forget(text="quixodial") == []
        assert not any(b"quixodial" in file.read_bytes() for file in tmp_path.iterdir())


def test_forgetting_inside_a_larger_write_clears_the_files_too(tmp_path):
    with Memory(tmp_path / "memory.db", project="shop") as memory:
        memory.learn_fact("code word", "quixodial")
        with session_of(memory).write():
            memory.facts.forget("code word")
        assert not any(b"quixodial" in file.read_bytes() for file in tmp_path.iterdir())


def test_the_log_stays_short_and_is_moved_only_while_nobody_can_commit(tmp_path):
    path, could_write = tmp_path / "memory.db", []

    def note_checkpoint(sql):
        if "wal_checkpoint" in sql:
            with closing(sqlite3.connect(path, timeout=0)) as other:
                try:
                    other.execute("BEGIN IMMEDIATE")
                except sqlite3.OperationalError:
                    could_write.append(False)
                else:
                    could_write.append(True)

    with closing(Store(str(path))) as store:
        with store.write(None) as tx:
            assert tx.rows("PRAGMA wal_autocheckpoint") == [(0,)]
            assert tx.rows("PRAGMA fullfsync") == [(1,)]
            tx._connection.set_trace_callback(note_checkpoint)
        for number in range(30):
            with store.append_only_write() as tx:
                tx.run("INSERT INTO cursors VALUES ('shop', '', ?, ?)", [number, "x" * 500_000])
            assert (tmp_path / "memory.db-wal").stat().st_size < 5_000_000
    assert could_write and not any(could_write)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mounts")
@pytest.mark.parametrize(
    ("folder", "mount", "mode"),
    [
        ("home", "nas:/home on {}/home type nfs4 (rw,relatime)", "delete"),
        ("my files", "//ada@nas/files on {}/my files (smbfs, nodev)", "delete"),
        ("Dropbox (Acme)", "", "delete"),
        ("home/fast", "nas:/ on {0}/home type nfs (rw)\nd on {0}/home/fast type ext4 (rw)", "wal"),
        ("homely", "nas:/home on {}/home type nfs (rw)", "wal"),
    ],
)
def test_a_file_that_machines_share_has_no_write_ahead_log(
    tmp_path, monkeypatch, folder, mount, mode
):
    monkeypatch.setattr("wellworn.store.disks._mounts", lambda: mount.format(tmp_path.resolve()))
    with Memory(path := tmp_path / folder / "memory.db", project="shop") as memory:
        memory.procedures.add("Deploy the shop", ["make deploy"])
        memory.rate(memory.recall("deploy the shop").procedures[0].id, helped=True)
        assert memory.forget(text="deploy")
    assert run_sql(path, "PRAGMA journal_mode") == [(mode,)]
