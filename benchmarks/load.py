"""Two servers on one PostgreSQL, under 32 clients: how fast, and is every write there exactly once?

    python benchmarks/load.py FOLDER SET_DIR... [--sizes 10000 100000] [--seconds 15] [--no-keys]

It starts its own database and servers, on loopback, and keeps the filled stores in FOLDER for the
next run. The sets give the queries, and the material for invented procedures.

1. Speed. The sizes take turns in short rounds, so that they share the machine's moods.
2. Faults. One server is killed and the database restarted as after a crash, midway.

`--no-keys` sends no Idempotency-Key, and so shows that the count of writes can fail.
"""

import argparse
import os
import random
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import quantiles

import psycopg
from load_clients import MIX, Crowd, Tally
from load_store import load
from recall import load_set
from recall_corpus import PROJECT, CachedVectors, fill, invented

from wellworn import Memory
from wellworn.api.memory import session_of
from wellworn.api.serving import tokens
from wellworn.recall.smalltalk import is_small_talk

POSTGRES = Path(__file__).parent.parent / ".ci" / "postgres"
SETTINGS = "shared_buffers = 1GB\nmaintenance_work_mem = 1GB\nmax_wal_size = 2GB"
CLIENTS, SERVERS, ROUNDS = 32, 2, 3
STORED = {
    "learn": "SELECT conversation, 1 FROM episodes",
    "rate": "SELECT reason, 1 FROM offers WHERE stated = 1",
    "add": """SELECT right(goal, 32), 1 + coalesce(saved_again, 0) FROM procedures AS p
        LEFT JOIN standings AS s ON s.project = p.project AND item_id = id WHERE added_by = 'load'
        AND goal LIKE 'Restart worker %'""",
}


def postgres(action, folder):
    done = subprocess.run(
        [POSTGRES, action, folder],
        env={**os.environ, "POSTGRES_SETTINGS": SETTINGS},
        capture_output=True,
        text=True,
        check=True,
    )
    return done.stdout.strip()


@contextmanager
def cluster(folder):
    """Yields its address, less a database's name."""
    noted = folder / "address"
    if noted.exists():
        postgres("restart", folder)
    else:
        noted.write_text(postgres("start", folder))
    try:
        yield noted.read_text().strip().rpartition("/")[0]
    finally:
        postgres("stop", folder)


def sql(address, statement):
    options = "-c search_path=wellworn"
    with psycopg.connect(address, autocommit=True, options=options) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else []


def fresh_store(base, folder, sets, size):
    admin, filled = f"{base}/postgres", f"filled_{size}"
    if (filled,) not in sql(admin, "SELECT datname FROM pg_database"):
        (file := folder / f"{size}.db").unlink(missing_ok=True)
        fill(file, invented(sets, size), CachedVectors(sets))
        sql(admin, "DROP DATABASE IF EXISTS filling")
        sql(admin, "CREATE DATABASE filling")
        load(file, f"{base}/filling")
        sql(admin, f"ALTER DATABASE filling RENAME TO {filled}")
    sql(admin, f"DROP DATABASE IF EXISTS run_{size}")
    sql(admin, f"CREATE DATABASE run_{size} TEMPLATE {filled} STRATEGY file_copy")
    return f"{base}/run_{size}"


class Deployment(ExitStack):
    def __init__(self, store):
        super().__init__()
        self.store, self.servers = store, []

    def start(self, queries, keys):
        with Memory(self.store, project=PROJECT, embedder="none") as memory:
            _, secret = tokens.create(session_of(memory), "load", "write", [PROJECT])
            ids = [str(each.id) for each in memory.procedures.list(limit=200)]
        command = [sys.executable, "-m", "wellworn", "serve", "--port=0", f"--rate={10**9}"]
        environment = {**os.environ, "WELLWORN_STORE": self.store, "WELLWORN_EMBEDDER": "default"}
        for _ in range(SERVERS):
            server = subprocess.Popen(
                command, env=environment, stdout=subprocess.PIPE, text=True, start_new_session=True
            )  # as services are, so that the clients' threads do not share their turn on the CPU
            self.servers.append(self.enter_context(server))
            self.callback(server.terminate)
        ports = [int(server.stdout.readline().rpartition(":")[2]) for server in self.servers]
        self.crowd = Crowd(ports, secret, queries, ids, keys=keys)

    def cpu_seconds(self):
        """Of the servers, by their own metrics. The database's is not in it."""
        total = 0.0
        for port in self.crowd.ports:
            with closing(HTTPConnection("127.0.0.1", port)) as connection:
                connection.request("GET", "/metrics")
                text = connection.getresponse().read().decode()
            total += float(text.partition("\nprocess_cpu_seconds_total ")[2].split()[0])
        return total


def p95(times):
    return quantiles(times, n=20)[-1] * 1000


def speed(deployments, seconds):
    """Returns the tally of all that was written, by size."""
    alone, crowded, warming = ({size: Tally() for size in deployments} for _ in range(3))
    for size, each in deployments.items():
        each.crowd.run(warming[size], CLIENTS, seconds / 3, seed="warm", mix={"recall": 1})
    cpu = Counter()
    for seed in range(ROUNDS):
        for size, each in deployments.items():
            each.crowd.run(alone[size], 1, seconds / 3, seed=f"alone {seed}", mix={"recall": 1})
            cpu[size] -= each.cpu_seconds()
            each.crowd.run(crowded[size], CLIENTS, seconds, seed=seed)
            cpu[size] += each.cpu_seconds()
    print(f"{'procedures':>10}{'requests':>10}{'a second':>10}  p95 in ms:", end="")
    print("".join(f"{kind:>8}" for kind in MIX), " recall alone  server CPU ms")
    for size, tally in crowded.items():
        count = sum(map(len, tally.times.values()))
        print(f"{size:>10,}{count:>10,}{count / tally.seconds:>10.1f}{'':12}", end="")
        print("".join(f"{p95(tally.times[kind]):>8.0f}" for kind in MIX), end="")
        print(f"{p95(alone[size].times['recall']):>14.0f}{cpu[size] * 1000 / count:>15.0f}")
    for name, tallies in ((f"under {CLIENTS} clients", crowded), ("alone", alone)):
        small, large = (p95(tallies[pick(tallies)].times["recall"]) for pick in (min, max))
        print(f"p95 of recall {name} grows {large / small:.2f} times")
    return crowded


def faults(deployment, tally, folder, seconds):
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(deployment.crowd.run, tally, CLIENTS, 3 * seconds, seed="f", lossy=True)
        time.sleep(seconds)
        deployment.servers[0].kill()
        time.sleep(seconds / 3)
        postgres("restart", folder)
        before = sum(map(len, tally.times.values()))
        run.result()
    after = sum(map(len, tally.times.values())) - before
    print(f"  sent again: {dict(tally.retries)}; {after:,} answered after the restart")


def is_exactly_once(store, tally):
    wrong = 0
    for kind, query in STORED.items():
        stored = Counter()
        for mark, times in sql(store, query):
            stored[mark] += times
        acknowledged = tally.acknowledged[kind]
        lost = sum(stored[mark] == 0 for mark in acknowledged)
        doubled = sum(stored[mark] > 1 for mark in acknowledged)
        print(f"  {kind:<6}{len(acknowledged):>6,} acknowledged, {lost} lost, {doubled} doubled")
        wrong += lost + doubled
    [(votes,)] = sql(store, "SELECT sum(helped) FROM standings")
    print(f"  votes counted: {votes}")
    return not wrong and votes == len(tally.acknowledged["rate"])


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("sets", nargs="+", type=Path, metavar="SET_DIR")
    parser.add_argument("--sizes", nargs="+", type=int, default=[10_000, 100_000])
    parser.add_argument("--seconds", type=float, default=15, help="of one round")
    parser.add_argument("--no-keys", dest="keys", action="store_false")
    arguments = parser.parse_args()
    folder, sets = arguments.folder, [load_set(each) for each in arguments.sets]
    tasks = [row["query"] for _, rows in sets for row in rows if not is_small_talk(row["query"])]
    queries = random.Random(0).sample(tasks, min(1_000, len(tasks)))
    sound = True
    with cluster(folder) as base, ExitStack() as running:
        deployments = {}
        for size in arguments.sizes:
            store = fresh_store(base, folder, sets, size)
            deployments[size] = running.enter_context(Deployment(store))
            deployments[size].start(queries, arguments.keys)
        for size, tally in speed(deployments, arguments.seconds).items():
            print(f"{size:,} procedures, with a server killed and the database restarted")
            faults(deployments[size], tally, folder, arguments.seconds)
            sound &= is_exactly_once(deployments[size].store, tally)
    sys.exit(0 if sound else 1)


if __name__ == "__main__":
    main()
