"""Does an error that was solved once get its fix the next time?

    python benchmarks/fixes.py FOLDER... [--system NAME] [--shuffle N] [--json]

Each FOLDER is one project: episodes.jsonl.gz and lessons.json. Its runs are replayed in order into
an empty memory. Before a run is learned, each of its failed steps is looked up.

helped     of the failures whose lesson an earlier run had solved, the share where the first 600
           characters of the first fix match the lesson's remedy
by_lesson  the same, with every lesson weighing alike
noise      of the task-specific failures (an assertion or an ordinary exception from the bug, its
           reproduction or its test, matching no lesson), the share where any fix is offered
chatter    of the remaining failures matching no lesson (an empty grep, a typo), the same share
precision  of all offers, the share that held the right remedy; `characters` is their mean length
wasted     what forgetting costs: the steps from an already solved error up to, not including,
           the step that applies the remedy. `runs_repeating` is the share of runs with any.
           Both describe the data, not the system.

A lesson is {name, error, remedy} and optionally {command}, all regular expressions but the name;
the first that matches wins. A null remedy marks an error that recurs but is not scored either way.
The `echo` system repeats the failure back: it checks the labels, and must help with nothing.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from fixes_baselines import Json, NearestError, SameSignature, WhatChanged, load

TEXT_LIMIT = 600
WINDOW = 8  # a remedy belongs to a failure when it comes within this many steps
TASK_SPECIFIC = re.compile(
    r"^(E +)?[\w.]*(Assertion|Attribute|Type|Value|Index|Key|Field)Error\b"
    r"|^E +assert |^FAIL(ED|URE)?\b|DID NOT RAISE",
    re.MULTILINE,
)


class System(Protocol):
    def learn(self, episode: Json) -> None: ...
    def find(self, command: str, output: str) -> str | None: ...


class Echo:
    def learn(self, episode: Json) -> None:
        pass

    def find(self, command: str, output: str) -> str | None:
        return f"{command[:200]}\n{output[-399:]}"


class Wellworn:
    def __init__(self, memory: Any, folder: Path) -> None:
        self.memory, self.folder, self.runs = memory, folder, 0

    def learn(self, episode: Json) -> None:
        self.runs += 1
        path = self.folder / f"run-{self.runs}.jsonl"
        path.write_text(json.dumps(episode) + "\n", encoding="utf-8")
        self.memory.learn([str(path)])

    def find(self, command: str, output: str) -> str | None:
        fixes = self.memory.fixes.find(command=command, output=output)
        return str(fixes[0].text) if fixes else None


BASELINES: dict[str, Callable[[], System]] = {
    "bm25": NearestError,
    "signature": SameSignature,
    "changed": WhatChanged,
    "echo": Echo,
}


@contextmanager
def start(name: str) -> Iterator[System]:
    if name in BASELINES:
        yield BASELINES[name]()
        return
    from wellworn import Memory

    with tempfile.TemporaryDirectory() as tmp, Memory(f"{tmp}/memory.db", project="eval") as memory:
        yield Wellworn(memory, Path(tmp))


@dataclass(frozen=True)
class Lesson:
    name: str
    error: str
    remedy: str | None
    command: str = ""

    def covers(self, command: str, output: str) -> bool:
        return bool(re.search(self.error, output) and re.search(self.command, command))

    def taught_by(self, text: str) -> bool:
        return bool(self.remedy and re.search(self.remedy, text))

    def applied(self, steps: list[Json], failed: int) -> int | None:
        """The step, soon after the failed one, whose command or note holds the remedy."""
        for i, step in enumerate(steps[failed + 1 : failed + 1 + WINDOW], failed + 1):
            if self.taught_by(step["input"]["command"]):
                return i
        notes = steps[failed + 1 : failed + 2]
        return failed + 1 if any(self.taught_by(step.get("note", "")) for step in notes) else None


def replay(folder: Path, episodes: list[Json], system: System) -> Counter[str]:
    lessons = [Lesson(**x) for x in json.loads((folder / "lessons.json").read_text("utf-8"))]
    solved: set[Lesson] = set()
    n: Counter[str] = Counter()
    for episode in episodes:
        steps, wasted, solved_here = episode["steps"], set[int](), set[Lesson]()
        for i, step in enumerate(steps):
            if step["ok"]:
                continue
            command, output = step["input"]["command"], step["observation"]
            text = system.find(command, output)
            lesson = next((x for x in lessons if x.covers(command, output)), None)
            hit = int(bool(lesson and text and lesson.taught_by(text[:TEXT_LIMIT])))
            if text is not None and (lesson is None or lesson.remedy):
                n.update({"precision of": 1, "precision": hit, "characters": len(text)})
            if lesson is None:
                kind = "noise" if TASK_SPECIFIC.search(output) else "chatter"
                n.update({f"{kind} of": 1, kind: int(text is not None)})
                continue
            if (remedy := lesson.applied(steps, i)) is not None:
                solved_here.add(lesson)
            if lesson in solved:
                key = f"{folder.name}/{lesson.name}"
                n.update({"helped of": 1, "helped": hit, f"{key} of": 1, key: hit})
                wasted.update(range(i, remedy or i + 1))
        n.update({"wasted": len(wasted), "wasted of": len(steps)})
        n.update({"runs_repeating": int(bool(wasted)), "runs_repeating of": 1})
        solved |= solved_here
        system.learn(episode)
    return n


def report(n: Counter[str]) -> Json:
    def share(key: str) -> Json:
        total = n[f"{key} of"]
        return {"share": round(n[key] / total, 3) if total else None, "count": n[key], "of": total}

    lessons = {key: share(key) for key in sorted(n) if "/" in key and not key.endswith(" of")}
    mean = sum(x["share"] for x in lessons.values()) / len(lessons) if lessons else 0.0
    keys = ("helped", "noise", "chatter", "precision", "wasted", "runs_repeating")
    size = n["characters"] // max(n["precision of"], 1)
    rest = {"by_lesson": round(mean, 3), "characters": size, "lessons": lessons}
    return {key: share(key) for key in keys} | rest


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--system", choices=["wellworn", *BASELINES], default="wellworn")
    parser.add_argument("--shuffle", type=int, metavar="N", help="another order, from this seed")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    counts: Counter[str] = Counter()
    for folder in args.folders:
        if not all((folder / name).is_file() for name in ("episodes.jsonl.gz", "lessons.json")):
            parser.error(f"{folder} needs episodes.jsonl.gz and lessons.json")
        episodes = load(folder)
        if args.shuffle is not None:
            random.Random(args.shuffle).shuffle(episodes)
        with start(args.system) as system:
            counts.update(replay(folder, episodes, system))
    result = report(counts)
    if args.json:
        print(json.dumps({"system": args.system} | result, indent=2))
        return
    lessons = result.pop("lessons")
    for name, x in (result | lessons).items():
        value = f"{x['share']!s:<7}{x['count']}/{x['of']}" if isinstance(x, dict) else x
        print(f"{name:<52}{value}")


if __name__ == "__main__":
    main()
