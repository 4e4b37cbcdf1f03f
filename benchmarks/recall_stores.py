"""Does recall hold in a tiny store, in a crowded one, and after use?

    python benchmarks/recall_stores.py sizes SET_DIR OTHER_SET_DIR...
    python benchmarks/recall_stores.py use SET_DIR
    python benchmarks/recall_stores.py pruning SET_DIR... --runs FOLDER...

sizes    the first set cut at random to 3 and to 10 procedures, and mixed into the other sets
use      `ranked_first` on the other queries, once each procedure has been rated for one of its own
pruning  the sets among the sentences of real runs: the pruned search against a full one
"""

import argparse
import random
import re
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from recall import add, asking, load_set, score, scratch_memory

from wellworn import read_episodes
from wellworn.store.search import neighbours, postings

CUTS = 10


def scored(procedures, queries):
    """Queries whose procedures are gone are not asked."""
    keys = {row["key"] for row in procedures}
    asked = [row for row in queries if not row["relevant"] or keys & set(row["relevant"])]
    with scratch_memory() as memory:
        return score(asking(memory, add(memory, procedures)), asked)


def sizes(arguments):
    (procedures, queries), *others = map(load_set, arguments.sets)
    stores = {
        f"cut to {size}": [random.Random(seed).sample(procedures, size) for seed in range(CUTS)]
        for size in (3, 10)
    }
    stores["mixed"] = [procedures + [row for rows, _ in others for row in rows]]
    for name, variants in stores.items():
        results = [scored(variant, queries) for variant in variants]
        for metric in ("off_topic", "reached", "right_first", "silent"):
            values = [result[metric] for result in results]
            print(f"{name:<11}{metric:<13}mean {fmean(values):.3f}  least {min(values):.3f}")


def use(arguments):
    procedures, queries = load_set(arguments.sets[0])
    own = {
        row["key"]: [query["query"] for query in queries if query["relevant"] == [row["key"]]]
        for row in procedures
    }
    for turn in range(min(map(len, own.values()))):
        before, after = after_use(procedures, own, turn)
        print(f"rated for query {turn + 1}: ranked_first {before:.3f} -> {after:.3f}")


def after_use(procedures, own, turn):
    others = [(key, q) for key, asked in own.items() for q in asked if q != asked[turn]]
    with scratch_memory() as memory:
        keys = add(memory, procedures)
        ask = asking(memory, keys)
        before = fmean(ask(query, False)[0] == key for key, query in others)
        for procedure_id, key in keys.items():
            memory.procedures.rate(procedure_id, helped=True, prompt=own[key][turn])
        return before, fmean(ask(query, False)[0] == key for key, query in others)


def sentences(folders, most):
    texts = {
        sentence.strip()
        for episode in read_episodes([folder / "episodes.jsonl.gz" for folder in folders])
        for text in (episode.goal, *(step.note for step in episode.steps))
        for sentence in re.split(r"(?<=[.?!:])\s+|\n", text)
        if 30 <= len(sentence.strip()) <= 200
    }
    return random.Random(0).sample(sorted(texts), min(most, len(texts)))


def pruning(arguments):
    sets = [load_set(folder) for folder in arguments.sets]
    crowd = [
        {"key": "", "goal": sentence, "steps": [], "warnings": []}
        for sentence in sentences(arguments.runs, arguments.most)
    ]
    queries = [row for _, rows in sets for row in rows if row["relevant"]]
    with scratch_memory() as memory:
        keys = add(memory, crowd + [row for rows, _ in sets for row in rows])
        print(f"{len(keys):,} procedures, {len(queries)} queries")
        firsts = {}
        size, large = len(keys), 100_000
        # "as at 100,000" reads no larger a share of this store than is read of one that size.
        ways = {
            "full": (size * 100, size * 10_000),
            "default": (neighbours.shortlist_length(size), postings.most_read(size)),
            "as at 100,000": (
                neighbours.shortlist_length(large) * size // large,
                postings.most_read(large) * size // large,
            ),
        }
        for name, (length, read) in ways.items():
            with (
                patch.object(neighbours, "shortlist_length", lambda _, length=length: length),
                patch.object(postings, "most_read", lambda _, read=read: read),
            ):
                found = [memory.recall(row["query"], 1, abstain=False) for row in queries]
            firsts[name] = [str(advice.procedures[0].procedure.id) for advice in found]
            same = fmean(a == b for a, b in zip(firsts[name], firsts["full"], strict=True))
            right = fmean(
                keys[first] in row["relevant"]
                for first, row in zip(firsts[name], queries, strict=True)
            )
            print(f"{name:<15}ranked_first {right:.3f}  same first as full {same:.3f}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    checks = {"sizes": sizes, "use": use, "pruning": pruning}
    parser.add_argument("check", choices=checks)
    parser.add_argument("sets", nargs="+", type=Path, metavar="SET_DIR")
    parser.add_argument("--runs", nargs="+", type=Path, default=[], metavar="FOLDER")
    parser.add_argument("--most", type=int, default=20_000, help="sentences to take from the runs")
    arguments = parser.parse_args()
    checks[arguments.check](arguments)


if __name__ == "__main__":
    main()
