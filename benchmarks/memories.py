"""Score facts and episodes: is the one that answers a question found, and little else?

Usage: python benchmarks/memories.py FOLDER... [--system NAME] [--json] [--show] [--bar COSINE]

A set is a folder with items.jsonl ({id, key, value} for a fact; {id, situation, outcome, at?} for
an episode) and questions.jsonl ({text, answers, kind}). Any one id in `answers` is a right answer.
A question with none has the kind `off_topic` or `near`. Each set gets a store of its own.

first     answerable questions whose first result, in an explicit search, is an answer
top5      answerable questions with an answer among the five results of that search
recalled  answerable questions with an answer among the facts and episodes of an unasked recall
silent    off-topic questions for which recall gives no fact and no episode
near      near misses (the store's subject, but nothing in it answers) for which it gives none
extra     items that recall gives and that are not answers, per question of any kind

`mean` is over the sets that have such questions; every set counts the same.

wellworn  facts.find or episodes.find, whichever holds the answer; recall with its defaults
bm25      SQLite's FTS5 with Porter stems, over whole items
cosine    the best cosine of an item's passages (60 words, every 40), with wellworn's default model
hybrid    reciprocal rank fusion of those two

A baseline's recall is those of its first three results whose cosine reaches the bar. Baselines
ignore dates, and need only packages that `wellworn[onnx]` installs.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import sqlite3
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

from recall import Row, read_rows

# (question, whether a fact answers it) -> the ids that a search finds, and those that recall gives.
Ask = Callable[[str, bool], tuple[list[str], list[str]]]

SYSTEMS = ("wellworn", "bm25", "cosine", "hybrid")
METRICS = ("first", "top5", "recalled", "silent", "near", "extra")
MODEL, NETWORK = "Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx"
BAR = 0.29  # the best mean of `recalled` and `silent`, over the baselines, on three of the sets

STOP_WORDS = """a an and are as at be been but by can could did do does for from had has have how i
    if in into is it its me my of on or our please should so some than that the their them then
    there these they this to us was we were what when where which who why will with would you
    your"""


def words(text: str) -> list[str]:
    stop_words = STOP_WORDS.split()
    return [word for word in re.findall(r"[^\W_]+", text.lower()) if word not in stop_words]


def load_set(folder: Path) -> tuple[list[Row], list[Row]]:
    """Read a set, and refuse one that cannot be scored."""
    items, questions = read_rows(folder / "items.jsonl"), read_rows(folder / "questions.jsonl")
    ids = {item["id"] for item in items}
    if len(ids) != len(items):
        raise ValueError("two items share an id")
    if unknown := {each for row in questions for each in row["answers"]} - ids:
        raise ValueError(f"questions name unknown items: {sorted(unknown)}")
    if any(bool(row["answers"]) == (row["kind"] in ("off_topic", "near")) for row in questions):
        raise ValueError("the questions without an answer, and only they, are off_topic or near")
    return items, questions


@contextmanager
def open_wellworn(items: list[Row]) -> Iterator[Ask]:
    from wellworn import Memory

    with (
        tempfile.TemporaryDirectory() as folder,
        Memory(str(Path(folder) / "memory.db"), project="memories-eval") as memory,
    ):
        ids: dict[object, str] = {}
        for item in items:
            if "key" in item:
                ids[memory.learn_fact(item["key"], item["value"]).id] = item["id"]
            else:
                kept = memory.record_episode(item["situation"], item["outcome"], at=item.get("at"))
                ids[kept.id] = item["id"]

        def ask(text: str, fact: bool) -> tuple[list[str], list[str]]:
            found = (memory.facts if fact else memory.episodes).find(text, limit=5)
            advice = memory.recall(text, record=False)  # so that no question affects the next
            given = [ids[x.id] for x in advice.facts] + [ids[x.id] for x in advice.episodes]
            return [ids[x.id] for x in found], given

        yield ask


@cache
def embedder() -> Callable[[str], Any]:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import numpy as np
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer, Truncation

    loaded = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    loaded.padding, loaded.truncation = None, Truncation(max_length=256)
    tokenizer, options = loaded.compile(), onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    model = onnxruntime.InferenceSession(hf_hub_download(MODEL, NETWORK), options)

    def embed(text: str) -> Any:
        ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = model.run(None, {"input_ids": ids, **inputs})[0][0].mean(axis=0)
        return vector / np.linalg.norm(vector)

    return cache(embed)


def text_of(item: Row) -> str:
    if "key" in item:
        value = item["value"] if isinstance(item["value"], str) else json.dumps(item["value"])
        return f"{item['key'].replace('_', ' ')}: {value}"
    return f"{item['situation']} {item['outcome']}"


def passages(text: str) -> list[str]:
    split = text.split()
    return [" ".join(split[at : at + 60]) for at in range(0, max(1, len(split) - 20), 40)]


@contextmanager
def open_baseline(name: str, items: list[Row], bar: float) -> Iterator[Ask]:
    embed, texts = embedder(), {item["id"]: text_of(item) for item in items}
    vectors = {each: [embed(part) for part in passages(text)] for each, text in texts.items()}
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("create virtual table items using fts5(id unindexed, text, tokenize='porter')")
        db.executemany("insert into items values (?, ?)", texts.items())

        def ask(text: str, fact: bool) -> tuple[list[str], list[str]]:
            match = " OR ".join(f'"{word}"' for word in words(text)) or '""'
            rows = db.execute("select id from items where items match ? order by rank", (match,))
            cosine = {each: max(v @ embed(text) for v in vectors[each]) for each in texts}
            by_words, by_meaning = [row[0] for row in rows], sorted(texts, key=lambda x: -cosine[x])
            fused = {each: 1 / (60 + rank) for rank, each in enumerate(by_meaning, 1)}
            for rank, each in enumerate(by_words, 1):
                fused[each] += 1 / (60 + rank)
            by_both = sorted(fused, key=lambda x: -fused[x])
            ranked = {"bm25": by_words, "cosine": by_meaning, "hybrid": by_both}[name]
            return ranked[:5], [each for each in ranked[:3] if cosine[each] >= bar]

        yield ask


def score(ask: Ask, items: list[Row], questions: list[Row]) -> list[Row]:
    """Each question, with what came back and the measures that apply to it."""
    facts, rows = {item["id"] for item in items if "key" in item}, []
    for question in questions:
        answers = set(question["answers"])
        found, given = ask(question["text"], bool(answers & facts if answers else facts))
        row = {**question, "found": found, "given": given, "extra": len(set(given) - answers)}
        if answers:
            lists = {"first": found[:1], "top5": found[:5], "recalled": given}
            row |= {metric: not answers.isdisjoint(ids) for metric, ids in lists.items()}
        else:
            row["near" if question["kind"] == "near" else "silent"] = not given
        rows.append(row)
    return rows


def means(rows: list[Row]) -> Row:
    columns = {m: [row[m] for row in rows if row.get(m) is not None] for m in METRICS}
    return {metric: fmean(values) if values else None for metric, values in columns.items()}


def table(results: list[Row]) -> str:
    width = max(len(row["set"]) for row in results)
    lines = ["set".ljust(width) + "".join(f"{metric:>10}" for metric in METRICS)]
    for row in results:
        cells = ["-" if row[metric] is None else f"{row[metric]:.3f}" for metric in METRICS]
        lines.append(row["set"].ljust(width) + "".join(f"{cell:>10}" for cell in cells))
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sets", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--system", choices=SYSTEMS, default="wellworn")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--show", action="store_true", help="print every question's row to stderr")
    parser.add_argument("--bar", type=float, default=BAR, help="for baselines (%(default)s)")
    args = parser.parse_args()

    results: list[Row] = []
    for folder in args.sets:
        try:
            items, questions = load_set(folder)
        except (OSError, ValueError, KeyError, TypeError) as error:
            parser.error(f"{folder} is not a set of memories: {error}")
        ours = args.system == "wellworn"
        with open_wellworn(items) if ours else open_baseline(args.system, items, args.bar) as ask:
            rows = score(ask, items, questions)
        if args.show:
            print(*map(json.dumps, rows), sep="\n", file=sys.stderr)
        results.append({"set": folder.resolve().name, "questions": len(rows), **means(rows)})

    mean = means(results)
    if args.json:
        print(json.dumps({"system": args.system, "sets": results, "mean": mean}, indent=2))
    else:
        print(table([*results, {"set": "mean", **mean}]))


if __name__ == "__main__":
    main()
