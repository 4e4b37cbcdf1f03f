"""Does a new task get the steps that work for it?

    python benchmarks/procedures.py FOLDER... [--system wellworn|common|central|bm25|knn] [--json]

Each FOLDER holds episodes.jsonl.gz of tool-calling runs; an id is "<task>#<trial>", or the task
alone. The tasks are cut in two at random, five times, and each half is learned once: ten folds.
The system learns every run of one half, the failed ones too, and is then asked with the opening
words of every run of the other half. Its first procedure, with the gate open, is compared with the
task's good runs (those that did not fail and call a tool), and the nearest counts. A task with no
good run is not asked.

tools       F1 between the two sets of tool names
order       F1 of their longest common subsequence
writes      F1 over the tools that change something: the part that a constant answer cannot guess
offered     the share of questions that get a procedure through the gate
kept        procedures held for each 100 runs learned
characters  mean length of the advice, where there was an offer
ceiling     `tools` for the best learned run, chosen by someone who knows the answer

`think` and immediate repeats are dropped on both sides. Several folders are averaged.
"""

from __future__ import annotations

import argparse
import json
import random
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from typing import Any, Protocol

from fixes_baselines import Json, load, overlap
from procedures_baselines import Sequences, Tools, tools, tools_of

BASELINES = ("common", "central", "bm25", "knn")
LOOKUPS = ("get_", "search_", "find_", "list_", "check_", "validate_", "calculate")
SPLITS = 5


class System(Protocol):
    kept: int

    def recall(self, goal: str) -> tuple[Tools, str]: ...


class Wellworn:
    def __init__(self, memory: Any) -> None:
        self.memory, self.kept = memory, len(memory.procedures.list())

    def recall(self, goal: str) -> tuple[Tools, str]:
        ranked = self.memory.recall(goal, limit=1, abstain=False).procedures
        steps = ranked[0].procedure.steps if ranked else []
        names = [step.tool_hint for step in steps if step.tool_hint]
        advice = self.memory.recall(goal, limit=3)
        return tools(names), advice.text if advice.procedures else ""


@contextmanager
def trained(name: str, episodes: list[Json]) -> Iterator[System]:
    if name in BASELINES:
        yield Sequences(name, episodes)
        return
    from wellworn import Memory

    # Plain numbers for ids: a real transcript does not say which runs share a task.
    lines = [json.dumps(e | {"id": f"run-{i}"}) + "\n" for i, e in enumerate(episodes)]
    with tempfile.TemporaryDirectory() as tmp, Memory(f"{tmp}/memory.db", project="eval") as memory:
        Path(tmp, "runs.jsonl").write_text("".join(lines), encoding="utf-8")
        memory.learn([f"{tmp}/runs.jsonl"])
        yield Wellworn(memory)


def order_f1(a: Tools, b: Tools) -> float:
    row = [0] * (len(b) + 1)
    for x in a:
        above, row = row, [0]
        for j, y in enumerate(b):
            row.append(above[j] + 1 if x == y else max(above[j + 1], row[j]))
    return 2 * row[-1] / (len(a) + len(b))


def writes(steps: Tools) -> set[str]:
    return {name for name in steps if not name.startswith(LOOKUPS)}


def good(runs: list[Json]) -> set[Tools]:
    return {tools_of(run) for run in runs if run["outcome"] != "failure"} - {()}


def folds(episodes: list[Json]) -> Iterator[tuple[list[Json], list[list[Json]]]]:
    """The runs to learn, and the runs to ask with, grouped by task."""
    by_task: dict[str, list[Json]] = defaultdict(list)
    for episode in episodes:
        by_task[episode["id"].split("#")[0]].append(episode)
    for seed in range(SPLITS):
        tasks = [by_task[task] for task in sorted(by_task)]
        random.Random(seed).shuffle(tasks)
        for learned, asked in ((tasks[::2], tasks[1::2]), (tasks[1::2], tasks[::2])):
            yield [run for runs in learned for run in runs], asked


def score(episodes: list[Json], name: str) -> dict[str, float]:
    seen: dict[str, list[float]] = defaultdict(list)
    for learned, asked in folds(episodes):
        known = good(learned)
        with trained(name, learned) as system:
            seen["kept"].append(100 * system.kept / len(learned))
            for runs in asked:
                if not (answers := good(runs)):
                    continue
                best = max((overlap(set(k), set(a)) for k in known for a in answers), default=0)
                for run in runs:
                    steps, text = system.recall(run["goal"])
                    seen["tools"].append(max(overlap(set(steps), set(a)) for a in answers))
                    seen["order"].append(max(order_f1(steps, a) for a in answers))
                    changed = max(overlap(writes(steps), writes(a)) for a in answers)
                    seen["writes"].append(changed if steps else 0)
                    seen["offered"].append(bool(text))
                    seen["characters"] += [len(text)] if text else []
                    seen["ceiling"].append(best)
    keys = ("tools", "order", "writes", "offered", "kept", "characters", "ceiling")
    return {key: round(fmean(seen[key] or [0]), 3) for key in keys}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--system", choices=["wellworn", *BASELINES], default="wellworn")
    parser.add_argument("--assume-success", action="store_true", help="for runs with no verdict")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    results = {}
    for folder in args.folders:
        if not (folder / "episodes.jsonl.gz").is_file():
            parser.error(f"{folder} needs episodes.jsonl.gz")
        episodes = load(folder)
        for episode in episodes:
            if args.assume_success and episode["outcome"] == "unknown":
                episode["outcome"] = "success"
        results[folder.name] = score(episodes, args.system)
    rows = list(results.values())
    mean = {key: round(fmean(row[key] for row in rows), 3) for key in rows[0]}
    if args.json:
        print(json.dumps({"system": args.system} | mean | {"folders": results}, indent=2))
        return
    print(f"{'':<26}" + "".join(f"{key:>11}" for key in mean))
    for name, row in (results | ({"mean": mean} if len(rows) > 1 else {})).items():
        print(f"{name:<26}" + "".join(f"{value:>11.3f}" for value in row.values()))


if __name__ == "__main__":
    main()
