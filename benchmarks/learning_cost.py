"""What learning costs in CPU time, embedding aside.

    python benchmarks/learning_cost.py FOLDER    all of its episodes.jsonl.gz, against parsing it
    python benchmarks/learning_cost.py --growth  one more episode, with 100 stored and with 10,000

The episodes of --growth are invented: coding tasks with errors, and runs of tool calls.
"""

import argparse
import gzip
import json
import random
import tempfile
import time
from pathlib import Path
from statistics import median

from wellworn import Memory
from wellworn.model.episode import Episode, Step

REPEATS = 5
SIZES = (100, 10_000)
ADDED = 60
THINGS = ["cart", "invoice", "search", "login", "export", "report", "coupon", "review", "stock"]


def cpu_seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def against_parsing(folder):
    path = folder / "episodes.jsonl.gz"
    with gzip.open(path, "rb") as file:
        lines = file.readlines()

    def learn():
        with tempfile.TemporaryDirectory() as scratch, fresh(Path(scratch, "memory.db")) as memory:
            return cpu_seconds(lambda: memory.learn(path))

    parsing = min(cpu_seconds(lambda: [json.loads(x) for x in lines]) for _ in range(REPEATS))
    learning = learn()  # once: a second time would find its patterns compiled and its caches full
    print(f"{len(lines)} episodes: parsed in {parsing:.3f} s, learned in {learning:.2f} s")
    print(f"learning / parsing: {learning / parsing:.0f}")


def fresh(path):
    return Memory(path, project="benchmark", embedder="none")


def invented(number, chance):
    thing, other = chance.sample(THINGS, 2)
    outcome = chance.choice(["success", "success", "unknown", "failure"])
    if number % 3 == 0:
        tools = ["get_customer", f"get_{thing}", f"update_{thing}"]
        steps = [Step(tool, {"id": f"C{number:05}"}, True, "{}") for tool in tools]
        return Episode(f"I need my {thing} changed", tuple(steps), str(number), outcome)
    lines = [f"grep -rn {thing} src", "ruff check .", f"uv run pytest tests/test_{thing}.py"]
    lines += ["git add -A && git commit -m done", "git push"] * (chance.random() < 0.4)
    lines += [f"./bin/job-{number // 4} run"] * (chance.random() < 0.1)  # ever new commands
    steps = [Step("bash", {"command": line}, True) for line in lines]
    if chance.random() < 0.3:
        steps.insert(2, Step("bash", {"command": "pytest"}, False, "pytest: command not found"))
    steps.insert(1, Step("Edit", {"file_path": f"src/{thing}.py"}, True))
    return Episode(f"Show the {thing} on the {other} page", tuple(steps), str(number), outcome)


def growth():
    chance = random.Random(0)
    further = [invented(1_000_000 + number, chance) for number in range(ADDED)]
    with tempfile.TemporaryDirectory() as scratch:
        memories = [fresh(Path(scratch, f"{size}.db")) for size in SIZES]
        for size, memory in zip(SIZES, memories, strict=True):
            memory.learn(invented(number, chance) for number in range(size))
        # In turn, so that a busy moment of the machine falls on both.
        times = [[cpu_seconds(lambda m=m, e=e: m.learn(e)) for m in memories] for e in further]
        for memory in memories:
            memory.close()
    small, large = (median(column) for column in zip(*times, strict=True))
    for size, seconds in zip(SIZES, (small, large), strict=True):
        print(f"one more with {size:>6,} stored: {1000 * seconds:.1f} ms")
    print(f"ratio: {large / small:.2f}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("folder", nargs="?", type=Path)
    what.add_argument("--growth", action="store_true")
    arguments = parser.parse_args()
    if arguments.growth:
        growth()
    elif (arguments.folder / "episodes.jsonl.gz").is_file():
        against_parsing(arguments.folder)
    else:
        parser.error(f"{arguments.folder} needs episodes.jsonl.gz")


if __name__ == "__main__":
    main()
