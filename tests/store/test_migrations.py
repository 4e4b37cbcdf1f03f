"""The machinery of upgrades, tried with migrations that later releases might bring."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.api.stored import rows_by_table
from wellworn import Memory, StoreError
from wellworn.api.memory import session_of
from wellworn.store import migrate

COUNTING = "CREATE TABLE runs (engine TEXT NOT NULL);\nINSERT INTO runs VALUES ('any');\n"


@pytest.fixture
def upgrade(memory, tmp_path, monkeypatch):
    """Gives the store one procedure, and then the program these further migrations."""
    memory.procedures.add("Deploy", ["make deploy"])
    folder = shutil.copytree(migrate.FOLDER, tmp_path / "migrations")

    def install(scripts):
        for name, script in scripts.items():
            (folder / name).write_text(script)
        monkeypatch.setattr(migrate, "FOLDER", folder)

    return install


def test_later_migrations_run_in_order_each_with_its_engines_part(upgrade, store_address, engine):
    upgrade(
        {
            "9001_runs.sql": COUNTING,
            "9001_runs.sqlite.sql": "INSERT INTO runs VALUES ('sqlite')",
            "9001_runs.postgresql.sql": "INSERT INTO runs VALUES ('postgresql')",
            "9002_more.sql": "-- It's one; of two.\nUPDATE runs SET engine = engine || ';';\n",
            "9003_new_field.sql": "-- Only keeps older releases out.\n",
        }
    )
    for _ in range(2):
        with Memory(store_address, "shop") as later:
            assert rows_by_table(later)["runs"] == [("any;",), (f"{engine};",)]
            assert [procedure.goal for procedure in later.procedures.list()] == ["Deploy"]


def test_a_migration_that_fails_undoes_itself_and_those_before_it(upgrade, memory, store_address):
    before = rows_by_table(memory)
    upgrade(
        {"9001_runs.sql": COUNTING, "9002_bad.sql": "DELETE FROM procedures;\nDROP TABLE nowhere;"}
    )
    with pytest.raises(StoreError, match="nowhere"):
        Memory(store_address, "shop")
    assert rows_by_table(memory) == before


def test_two_that_both_find_a_migration_missing_apply_it_once(
    upgrade, memory, store_address, monkeypatch
):
    upgrade({"9001_runs.sql": COUNTING})
    both_have_looked = threading.Barrier(2, timeout=60)
    dialect = type(session_of(memory).store.dialect)
    monkeypatch.setattr(dialect, "prepare", lambda self: both_have_looked.wait())
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: Memory(store_address, "shop").close(), range(2)))
    assert rows_by_table(memory)["runs"] == [("any",)]


def test_an_older_release_neither_opens_nor_changes_an_upgraded_store(
    upgrade, memory, store_address, monkeypatch
):
    older = migrate.FOLDER
    upgrade({"9001_runs.sql": COUNTING})
    Memory(store_address, "shop").close()
    monkeypatch.setattr(migrate, "FOLDER", older)
    before = rows_by_table(memory)
    with pytest.raises(StoreError, match="newer wellworn; upgrade"):
        Memory(store_address, "shop")
    with pytest.raises(StoreError, match="newer wellworn; start this program again"):
        memory.procedures.add("Roll back", ["make rollback"])  # it was open all along
    assert rows_by_table(memory) == before


def test_a_newer_file_is_left_as_it_was_to_the_byte(tmp_path):
    path = tmp_path / "memory.db"
    with Memory(path, "shop") as newer, session_of(newer).write() as tx:
        tx.run("INSERT INTO wellworn_migrations VALUES ('9999_future')")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="newer wellworn"):
        Memory(path, "shop")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]
