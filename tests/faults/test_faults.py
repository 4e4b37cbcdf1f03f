import json
import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest

from tests.faults import workers
from tests.support import rounds
from wellworn import Memory, StoreError
from wellworn.api.memory import session_of

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="the workers are forked")


def in_other_processes(*arguments):
    command = [sys.executable, workers.__file__, *map(str, arguments)]
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def goals(path):
    with Memory(path, project="shop") as memory:
        return [procedure.goal for procedure in memory.procedures.list()]


@needs_fork
def test_sixteen_processes_share_a_new_file_and_every_count_is_exact(tmp_path):
    each = rounds(4, 60)
    assert in_other_processes("crowd", tmp_path, 16, each) == [0] * 16
    with Memory(tmp_path / "memory.db", project="shop") as memory:
        [written] = [p for p in memory.procedures.list() if p.goal == workers.GOAL]
        standing, total = written.standing, 16 * each
        assert (standing.offered, standing.helped, standing.saved_again) == (
            total,
            total,
            total - 1,
        )
        assert len(memory.episodes.list()) == total
        assert [fix.support.runs for fix in memory.fixes.list()] == [total]


@needs_fork
def test_a_killed_writer_loses_nothing_that_it_acknowledged(tmp_path):
    phases = in_other_processes("kill", tmp_path, rounds(30, 200))
    assert set(phases) == {"migrating", "indexing", "writing"}


@needs_fork
def test_a_full_disk_is_named_and_what_was_saved_stays(tmp_path):
    saved, message = in_other_processes("fill_the_disk", tmp_path)
    assert "memory.db" in message and "space" in message
    assert len(goals(tmp_path / "memory.db")) == saved > 0


@needs_fork
def test_a_read_only_folder_is_named_and_left_as_it_was():
    with tempfile.TemporaryDirectory() as name:
        folder, path = Path(name), Path(name, "memory.db")
        with Memory(path, project="shop") as memory:
            memory.procedures.add("Deploy", ["make deploy"])
        path.chmod(0o444)
        folder.chmod(0o555)
        message = in_other_processes("write_without_the_right", folder)
        folder.chmod(0o700)
        assert "memory.db" in message and "read-only" in message
        path.chmod(0o600)
        assert goals(path) == ["Deploy"]


@pytest.mark.parametrize("share", [0.001, 0.3, 0.9])
def test_a_truncated_store_is_named_and_left_as_it_was(tmp_path, share):
    path = tmp_path / "memory.db"
    with Memory(path, project="shop") as memory:
        memory.procedures.add_many({"goal": f"Task {n}", "steps": ["step"]} for n in range(200))
    stump = path.read_bytes()[: int(path.stat().st_size * share)]
    path.write_bytes(stump)
    with pytest.raises(StoreError, match=r"memory\.db.*damaged; restore a backup"):
        goals(path)
    assert path.read_bytes() == stump


def test_a_backup_made_while_others_write_holds_whole_writes(tmp_path):
    done = threading.Event()

    def write(memory):
        for turn in range(10_000):
            memory.procedures.add_many({"goal": f"Task {turn}-{n}"} for n in range(5))
            if done.is_set():
                break

    with Memory(tmp_path / "memory.db", project="shop") as memory:
        memory.procedures.add_many({"goal": f"First {n}"} for n in range(5))
        writer = threading.Thread(target=write, args=[memory])
        writer.start()
        for number in range(5):
            session_of(memory).store.dialect.backup(tmp_path / f"{number}.db")
        done.set()
        writer.join()
        with pytest.raises(StoreError, match="exists already"):
            session_of(memory).store.dialect.backup(tmp_path / "0.db")
    sizes = [len(goals(tmp_path / f"{number}.db")) for number in range(5)]
    assert all(size % 5 == 0 for size in sizes) and 0 < sizes[0] < sizes[-1]
