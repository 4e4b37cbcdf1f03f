"""How long a whole recall takes, its offers recorded: warm, after another's write, and cold.

    python benchmarks/recall_speed.py SET_DIR... [--sizes 1000 10000 100000] [--peers] [--keep DIR]

The sets give the queries, and the material for invented procedures. A silent recall records nothing
and is cheaper, so the queries that get advice at every size are timed apart. All systems use one
model and take turns, so that they share the machine's moods, and none is asked anything twice.
`--peers` needs a Python whose sqlite3 loads extensions, and, best in a scratch environment,
`mem0ai langgraph langgraph-checkpoint-sqlite orjson`. With onnxruntime installed, every system runs
the model on that, and otherwise on NumPy.
"""

import argparse
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import cache
from itertools import islice
from pathlib import Path
from statistics import median
from uuid import uuid4

# Before NumPy loads: its idle threads would spin on through the turn of the next system.
os.environ["OPENBLAS_THREAD_TIMEOUT"] = "4"

from recall import load_set
from recall_corpus import PROJECT, CachedVectors, fill, invented, model

from wellworn import Memory
from wellworn.text.smalltalk import is_small_talk

QUERIES = 150
LARGEST_FOR_PEERS = 10_000
COLD = f"""
import sys
from wellworn import Memory
memory = Memory(sys.argv[1], project="{PROJECT}", embedder="default", download=False)
for query in sys.argv[2:]:
    memory.recall(query)
if sys.platform == "linux":
    print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def timed(call, *arguments):
    """Milliseconds by the clock, and of CPU."""
    wall, cpu = time.perf_counter(), time.process_time()
    call(*arguments)
    return (time.perf_counter() - wall) * 1000, (time.process_time() - cpu) * 1000


def peers(folder, sets, size, vectors):
    from recall_peers import PEERS, Switch

    texts = ["\n".join([row["goal"], *row["steps"]]) for row in invented(sets, size)]
    for name, build in PEERS.items():
        embed = Switch(vectors)
        search = build(Path(tempfile.mkdtemp(dir=folder)), texts, embed)
        embed.encode = model().embed
        yield name, search


def answered(paths, tasks):
    """Asked of other `Memory` objects than those that are timed, which so have nothing cached."""
    with ExitStack() as stack:
        memories = [stack.enter_context(opened(path)) for path in paths]
        return [
            *islice(
                (t for t in tasks if all(m.recall(t, record=False).offers for m in memories)),
                2 * QUERIES,
            )
        ]


def opened(path):
    return Memory(path, project=PROJECT, embedder="default")


def warm(title, systems, queries, turn):
    """Each system answers `turn` queries in a row, and is then pushed out of the CPU's caches."""
    times = {key: [] for key in systems}
    chance = random.Random(0)
    for start in range(0, len(queries), turn):
        for key in chance.sample(list(systems), len(systems)):
            times[key] += [timed(systems[key], query) for query in queries[start : start + turn]]
    medians = {key: [*map(median, zip(*each, strict=True))] for key, each in times.items()}
    smallest = min(size for name, size in medians if name == "wellworn")
    print(f"{title:<26}{'procedures':>11}{'ms':>9}{'CPU ms':>9}  ratio (CPU)")
    for (name, size), (wall, cpu) in medians.items():
        against = smallest if name == "wellworn" or not size else size
        base = medians["wellworn", against]
        ratio = f"{wall / base[0]:.2f} ({cpu / base[1]:.2f}) of wellworn at {against:,}"
        print(f"{name:<26}{size:>11,}{wall:>9.2f}{cpu:>9.2f}  {ratio}")


def after_a_write(path, reader, queries):
    with opened(path) as writer:
        times = []
        for query in queries:
            added = writer.procedures.add(f"Restart worker {uuid4().hex}", ["systemctl restart it"])
            times.append((timed(reader.recall, query)[1], timed(reader.recall, query)[1]))
            writer.procedures.retire(added.id)
    first, again = map(median, zip(*times, strict=True))
    print(f"  just after another's write: {first:.2f} ms of CPU, and {again:.2f} asked again")


def cold(path, queries, runs):
    def run(code, *arguments):
        command = [sys.executable, "-c", code, *map(str, arguments)]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def cpu(*arguments):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        run(*arguments)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1000

    pairs = [(cpu("pass"), cpu(COLD, path, query)) for query in queries[:runs]]
    bare, ours = map(median, zip(*pairs, strict=True))
    print(f"  cold process: {ours:.0f} ms of CPU, {ours / bare:.1f} times `python -c pass`")
    if peak := run(COLD, path, *queries).strip():
        print(f"  peak memory: {int(peak) / 1024:.0f} MB")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sets", nargs="+", type=Path, metavar="SET_DIR")
    parser.add_argument("--sizes", nargs="+", type=int, default=[1_000, 10_000])
    parser.add_argument("--peers", action="store_true")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the filled stores here")
    arguments = parser.parse_args()
    sets = [load_set(folder) for folder in arguments.sets]
    tasks = [row["query"] for _, rows in sets for row in rows if not is_small_talk(row["query"])]
    random.Random(0).shuffle(tasks)
    vectors = cache(lambda: CachedVectors(sets))
    with tempfile.TemporaryDirectory() as scratch:
        paths = {size: (arguments.keep or Path(scratch)) / f"{size}.db" for size in arguments.sizes}
        memories, systems = {}, {("the model alone", 0): lambda query: model().embed([query])}
        for size, path in paths.items():
            if not path.exists():
                fill(path, invented(sets, size), vectors())
            memories[size] = opened(path)
            systems["wellworn", size] = memories[size].recall
            if arguments.peers and size <= LARGEST_FOR_PEERS:
                systems |= {(name, size): s for name, s in peers(scratch, sets, size, vectors())}
        for search in systems.values():
            search(tasks[0])
        warm("any query", systems, tasks[1 : QUERIES + 1], turn=10)
        queries = answered(paths.values(), tasks[QUERIES + 1 :])
        warm("with advice", systems, queries[:QUERIES], turn=10)
        warm("the same, caches cold", systems, queries[QUERIES:], turn=1)
        for size, path in paths.items():
            print(f"{size:,} procedures")
            with memories[size] as memory:
                after_a_write(path, memory, queries[:20])
            cold(path, queries, runs=5 if size <= LARGEST_FOR_PEERS else 1)


if __name__ == "__main__":
    main()
