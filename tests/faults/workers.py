"""The other processes of the fault tests. Run as a script, it forks them, which is quick."""

import json
import os
import random
import signal
import sqlite3
import sys
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from wellworn import Episode, Memory, Step, StoreError
from wellworn.api.memory import session_of

GOAL = "Rotate the TLS certificate"


def episode(name):
    steps = (
        Step("bash", {"command": "make test"}, False, "make: uv: command not found"),
        Step("bash", {"command": "pip install uv"}, True),
        Step("bash", {"command": "make test"}, True, "3 passed"),
    )
    return Episode(f"Run the suite for {name}", steps, id=name, outcome="success")


def one_round(memory, name):
    memory.learn(episode(name))
    memory.procedures.add(GOAL, ["certbot renew"])
    memory.rate(memory.recall(GOAL, limit=1).procedures[0].id, helped=True)


def warm_up(folder):
    """Import everything before forking, and before giving up root."""
    with Memory(Path(folder, "warm.db"), project="shop", embedder=encoder(4)) as memory:
        one_round(memory, "warm")


def encoder(dimensions):
    def encode(texts):
        return [[random.Random(f"{t}{n}").random() for n in range(dimensions)] for t in texts]

    return encode


def forked(work):
    if (child := os.fork()) == 0:
        status = 1
        try:
            work()
            status = 0
        except BaseException:  # noqa: BLE001 (a child must never return into its parent's code)
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(status)
    return child


def crowd(folder, processes, count):
    def work(number):
        with Memory(Path(folder, "memory.db"), project="shop") as memory:
            for turn in range(int(count)):
                one_round(memory, f"{number}-{turn}")

    children = [forked(lambda n=n: work(n)) for n in range(int(processes))]
    return [os.waitpid(child, 0)[1] for child in children]


def write_until_killed(path, turn, acknowledge):
    # Each turn has a model of its own, so it begins by embedding everything again.
    with Memory(path, project="shop", embedder=encoder(4 + turn % 5)) as memory:
        os.write(acknowledge, b"opened\n")
        session_of(memory).index.rebuild("shop")
        os.write(acknowledge, b"indexed\n")
        for number in range(10_000):
            name = f"{turn}-{number}"
            memory.procedures.add(name, ["step"])
            memory.learn(episode(name))
            os.write(acknowledge, f"{name}\n".encode())


def kill(folder, count):
    """How many kills fell in each phase. Fails at the first store that is not whole."""
    chance, phases, acknowledged = random.Random(1), Counter(), set()
    started = time.monotonic()
    Memory(Path(folder, "timed.db"), project="shop").close()
    migration = time.monotonic() - started
    for turn in range(int(count)):
        path = Path(folder, f"{turn // 5}.db")  # every fifth writer has to make its store
        acknowledged = acknowledged if turn % 5 else set()
        reading, writing = os.pipe()
        child = forked(lambda p=path, t=turn, w=writing: write_until_killed(p, t, w))
        os.close(writing)
        with os.fdopen(reading) as pipe:
            said = [pipe.readline().strip() for _ in range((0, 4, 1, 3, 1)[turn % 5])]
            time.sleep(chance.uniform(0, (migration, 0.03, 0.002, 0.03, 0.004)[turn % 5]))
            os.kill(child, signal.SIGKILL)
            assert os.waitpid(child, 0)[1] == signal.SIGKILL, "the writer failed by itself"
            said += pipe.read().split()
        phases[("migrating", "indexing", "writing")[min(len(said), 2)]] += 1
        acknowledged.update(said[2:])
        check_whole(path, acknowledged)
    return phases


def check_whole(path, names):
    with Memory(path, project="shop", embedder=encoder(4)) as memory:
        assert names <= {procedure.goal for procedure in memory.procedures.list()}
        assert names <= {each.id for each in memory.episodes.list()}
        assert not names or memory.recall("step", abstain=False).procedures
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def fill_the_disk(folder):
    import resource

    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    saved = 0
    with Memory(Path(folder, "memory.db"), project="shop") as memory:
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000, -1))
        try:
            while saved < 1_000:
                memory.procedures.add(f"Task {saved}", ["step " * 500])
                saved += 1
        except StoreError as error:
            return saved, str(error)
    return saved, ""


def write_without_the_right(folder):
    os.chdir(folder)
    if os.geteuid() == 0:  # root may write anywhere
        os.setuid(65534)
    try:
        with Memory(Path(folder, "memory.db"), project="shop") as memory:
            memory.procedures.add("Another", ["step"])
    except StoreError as error:
        return str(error)
    return ""


if __name__ == "__main__":
    import tempfile

    with tempfile.TemporaryDirectory() as scratch:
        warm_up(scratch)
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
