"""Two servers on one PostgreSQL, under 32 clients: how fast, and is every write there exactly once?

    python benchmarks/load.py FOLDER SET_DIR... [--sizes 10000 100000] [--seconds 15] [--no-keys]

It starts its own database and servers, on loopback, and keeps the filled stores in FOLDER for the
next run. The sets give the queries, and the material for invented procedures.

1. Speed. The sizes take turns in short rounds, so that they share the machine's moods. So does
   release 0.1.0, or the commit that `--against` names, at the smallest size.
2. Faults. One server is killed and the database restarted as after a crash, midway.

`--no-keys` sends no Idempotency-Key, and so shows that the count of writes can fail.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tarfile
import time
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from io import BytesIO
from pathlib import Path
from statistics import quantiles
from typing import NamedTuple

import psycopg
from load_clients import MIX, Crowd, Tally
from recall import load_set
from recall_corpus import PROJECT

from wellworn.text.smalltalk import is_small_talk

ROOT = Path(__file__).resolve().parent.parent
POSTGRES = ROOT / ".ci" / "postgres"
RELEASE = "1072367"  # 0.1.0
FILL = """
import pathlib, sys, load_store, recall, recall_corpus as corpus
file, database, size, *folders = sys.argv[1:]
sets = [recall.load_set(pathlib.Path(each)) for each in folders]
corpus.fill(file, corpus.invented(sets, int(size)), corpus.CachedVectors(sets))
load_store.load(file, database)
"""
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


class Build(NamedTuple):
    """What is measured: the code in `tree`, on a store of `size` procedures."""

    name: str
    tree: Path
    size: int

    def python(self, *arguments, **variables):
        """Starts Python with that code, as a service: apart from the clients' turn on the CPU."""
        paths = os.pathsep.join(str(self.tree / each) for each in ("src", "benchmarks"))
        return subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            env={**os.environ, "PYTHONPATH": paths, **variables},
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )


def output_of(process):
    output, _ = process.communicate()
    if process.returncode:
        sys.exit(f"{process.args[1:4]} failed")
    return output


def checked_out(commit, folder):
    command = ["git", "-C", ROOT, "archive", commit, "src", "benchmarks"]
    with tarfile.open(fileobj=BytesIO(subprocess.check_output(command))) as archive:
        archive.extractall(folder / commit, filter="data")
    return folder / commit


def fresh_store(base, folder, sets, build):
    """Each code fills its own, and does so again when its tables have changed."""
    migrations = sorted((build.tree / "src/wellworn/store/migrations").glob("*.sql"))
    tables = zlib.crc32(b"".join(each.read_bytes() for each in migrations))
    admin, filled = f"{base}/postgres", f"filled_{build.size}_{tables}"
    if (filled,) not in sql(admin, "SELECT datname FROM pg_database"):
        (file := folder / f"{build.size}.db").unlink(missing_ok=True)
        sql(admin, "DROP DATABASE IF EXISTS filling")
        sql(admin, "CREATE DATABASE filling")
        output_of(build.python("-c", FILL, file, f"{base}/filling", build.size, *sets))
        sql(admin, f"ALTER DATABASE filling RENAME TO {filled}")
    run = f"run_{build.size}_{zlib.crc32(build.name.encode())}"
    sql(admin, f"DROP DATABASE IF EXISTS {run}")
    sql(admin, f"CREATE DATABASE {run} TEMPLATE {filled} STRATEGY file_copy")
    return f"{base}/{run}"


class Deployment(ExitStack):
    def __init__(self, build, store):
        super().__init__()
        self.build, self.store, self.servers = build, store, []

    def wellworn(self, *arguments):
        variables = {"WELLWORN_STORE": self.store, "WELLWORN_EMBEDDER": "default"}
        return self.build.python("-m", "wellworn", *arguments, **variables)

    def start(self, queries, keys):
        made = self.wellworn("token", "create", "load", "--project", PROJECT, "--json")
        secret = json.loads(output_of(made))["secret"]
        ids = [id for (id,) in sql(self.store, "SELECT id FROM procedures ORDER BY id LIMIT 200")]
        for _ in range(SERVERS):
            server = self.wellworn("serve", "--port=0", f"--rate={10**9}")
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
    """Returns the tally of all that was written, by build."""
    alone, crowded, warming = ({each: Tally() for each in deployments} for _ in range(3))
    for build, each in deployments.items():
        each.crowd.run(warming[build], CLIENTS, seconds / 3, seed="warm", mix={"recall": 1})
    cpu, rates = Counter(), {}
    for seed in range(ROUNDS):
        for build, each in deployments.items():
            each.crowd.run(alone[build], 1, seconds / 3, seed=f"alone {seed}", mix={"recall": 1})
            cpu[build] -= each.cpu_seconds()
            each.crowd.run(crowded[build], CLIENTS, seconds, seed=seed)
            cpu[build] += each.cpu_seconds()
    print(f"{'':8}{'procedures':>10}{'requests':>10}{'a second':>10}  p95 in ms:", end="")
    print("".join(f"{kind:>8}" for kind in MIX), " recall alone  server CPU ms")
    for build, tally in crowded.items():
        count = sum(map(len, tally.times.values()))
        rates[build] = rate = count / tally.seconds
        print(f"{build.name:8}{build.size:>10,}{count:>10,}{rate:>10.1f}{'':12}", end="")
        print("".join(f"{p95(tally.times[kind]):>8.0f}" for kind in MIX), end="")
        print(f"{p95(alone[build].times['recall']):>14.0f}{cpu[build] * 1000 / count:>15.0f}")
    earlier, smallest, *_, largest = *deployments, [*deployments][-1]
    print(f"{rates[smallest] / rates[earlier]:.2f} times the requests of {earlier.name}")
    for name, tallies in ((f"under {CLIENTS} clients", crowded), ("alone", alone)):
        small, large = (p95(tallies[each].times["recall"]) for each in (smallest, largest))
        if largest != smallest:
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
    parser.add_argument("--against", default=RELEASE, metavar="COMMIT")
    parser.add_argument("--no-keys", dest="keys", action="store_false")
    arguments = parser.parse_args()
    folder, sizes = arguments.folder.resolve(), sorted(arguments.sizes)
    rows = [row for each in arguments.sets for row in load_set(each)[1]]
    tasks = [row["query"] for row in rows if not is_small_talk(row["query"])]
    queries = random.Random(0).sample(tasks, min(1_000, len(tasks)))
    earlier = Build(arguments.against, checked_out(arguments.against, folder), sizes[0])
    todays = [Build("today", ROOT, size) for size in sizes]
    sound = True
    with cluster(folder) as base, ExitStack() as running:
        deployments = {}
        for each in (earlier, *todays):
            store = fresh_store(base, folder, arguments.sets, each)
            deployments[each] = running.enter_context(Deployment(each, store))
            deployments[each].start(queries, arguments.keys)
        tallies = speed(deployments, arguments.seconds)
        for each in todays:
            print(f"{each.size:,} procedures, with a server killed and the database restarted")
            faults(deployments[each], tallies[each], folder, arguments.seconds)
            sound &= is_exactly_once(deployments[each].store, tallies[each])
    sys.exit(0 if sound else 1)


if __name__ == "__main__":
    main()
