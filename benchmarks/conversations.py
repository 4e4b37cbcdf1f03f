"""After a project's real conversations, does it know what a careful colleague would?

    python benchmarks/conversations.py FOLDER... [--json]

Each FOLDER is one project: its transcripts (*.jsonl, *.jsonl.gz) and expected.json. All of them are
learned into an empty memory, which is then questioned. Every number is a mean over the folders.

routines  the share of asks whose `must_mention` is in the first 2,000 characters of the advice
fixes     the share of errors whose `must_mention` is in the first 600 characters of the first fix
silent    the share of the prompts that should get nothing whose advice is empty, hints included
kept      the procedures kept
seconds   the time that learning took

`must_mention` is a regular expression that its own question does not match, so an echo scores
nothing. Without --json, each miss is listed first.
"""

from __future__ import annotations

import argparse
import json
import re
import tempfile
import time
from pathlib import Path
from statistics import fmean

ADVICE_LIMIT, FIX_LIMIT = 2000, 600


def transcripts(folder: Path) -> list[str]:
    return sorted(str(path) for kind in ("*.jsonl", "*.jsonl.gz") for path in folder.glob(kind))


def score(folder: Path) -> tuple[dict[str, float], list[str]]:
    """The folder's numbers, and the questions it missed."""
    from wellworn import Memory

    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    marks: dict[str, list[tuple[str, bool]]] = {"routines": [], "fixes": [], "silent": []}
    with tempfile.TemporaryDirectory() as tmp, Memory(f"{tmp}/memory.db", project="eval") as memory:
        started = time.perf_counter()
        memory.learn(transcripts(folder))
        seconds = time.perf_counter() - started
        kept = len(memory.procedures.list())
        for x in expected["routines"]:
            text = memory.recall(x["ask"]).text[:ADVICE_LIMIT]
            marks["routines"].append((x["ask"], bool(re.search(x["must_mention"], text))))
        for x in expected["fixes"]:
            fixes = memory.fixes.find(command=x["command"], output=x["output"])
            text = fixes[0].text[:FIX_LIMIT] if fixes else ""
            marks["fixes"].append((x["command"], bool(re.search(x["must_mention"], text))))
        for prompt in expected["silent"]:
            marks["silent"].append((prompt, not memory.recall(prompt).text))
    shares = {kind: fmean(ok for _, ok in xs) for kind, xs in marks.items()}
    misses = [f"{kind}: {asked[:70]!r}" for kind, xs in marks.items() for asked, ok in xs if not ok]
    return shares | {"kept": kept, "seconds": seconds}, misses


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    for folder in args.folders:
        if not (folder / "expected.json").is_file() or not transcripts(folder):
            parser.error(f"{folder} needs expected.json and *.jsonl or *.jsonl.gz transcripts")
    scores = [score(folder) for folder in args.folders]
    result = {key: round(fmean(n[key] for n, _ in scores), 3) for key in scores[0][0]}
    if args.json:
        print(json.dumps(result, indent=2))
        return
    for folder, (_, misses) in zip(args.folders, scores, strict=True):
        for miss in misses:
            print(f"missed  {folder.name}/{miss}")
    for name, value in result.items():
        print(f"{name:<10}{value}")


if __name__ == "__main__":
    main()
