"""Simple systems for fixes.py to compare wellworn with. They set the bar."""

from __future__ import annotations

import gzip
import json
import math
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ERROR_LINE = re.compile(r"(Error|Exception|error|ERROR)\b|^[\w.]+\.[A-Z]\w+: |not found|^No |: No ")
READS = re.compile(r"(ls|cat (?!<<|>)|grep|nl|sed -n|find|head|tail|which|git (diff|status|log))")
ABOUT_THE_TASK = re.compile(
    r"(Assertion|Attribute|Type|Value|Index|Key|Name|Syntax|Indent\w+)Error"
)


def load(folder: Path) -> list[Json]:
    with gzip.open(folder / "episodes.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def words(text: str) -> list[str]:
    return re.findall(r"[a-z]+", text.lower())


def overlap(a: set[str], b: set[str]) -> float:
    """F1 of two sets; 1 when both are empty."""
    return 2 * len(a & b) / (len(a) + len(b)) if a or b else 1.0


class BM25:
    def __init__(self) -> None:
        self.lengths: list[int] = []
        self.postings: dict[str, list[tuple[int, int]]] = defaultdict(list)

    def add(self, text: str) -> None:
        tokens = words(text)
        for word, count in Counter(tokens).items():
            self.postings[word].append((len(self.lengths), count))
        self.lengths.append(len(tokens))

    def search(self, text: str, limit: int) -> list[tuple[int, float]]:
        total, scores = len(self.lengths), defaultdict[int, float](float)
        mean = sum(self.lengths) / max(total, 1)
        for word in sorted(set(words(text))):
            found = self.postings.get(word, [])
            idf = math.log(1 + (total - len(found) + 0.5) / (len(found) + 0.5))
            for doc, count in found:
                scores[doc] += idf * count * 2.2 / (count + 0.3 + 0.9 * self.lengths[doc] / mean)
        return sorted(scores.items(), key=lambda item: -item[1])[:limit]


def signature(output: str) -> str:
    """The last line that names an error (else the last line), without folders and numbers."""
    lines = [line.strip() for line in output.splitlines() if line.strip()] or [""]
    line = next((line for line in reversed(lines) if ERROR_LINE.search(line)), lines[-1])
    return re.sub(r"\d+", "0", re.sub(r"\S*/", "", line))


class NearestError:
    """The nearest earlier error by BM25, and the command that came next."""

    def __init__(self) -> None:
        self.index, self.answers = BM25(), list[str]()

    def learn(self, episode: Json) -> None:
        for step, after in zip(episode["steps"], episode["steps"][1:], strict=False):
            if not step["ok"]:
                self.index.add(step["observation"][-600:])
                self.answers.append(after["input"]["command"])

    def find(self, command: str, output: str) -> str | None:
        return next((self.answers[doc] for doc, _ in self.index.search(output[-600:], 1)), None)


class SameSignature:
    """The latest error with the same signature, and the next similar command that worked."""

    def __init__(self) -> None:
        self.answers: dict[str, str] = {}

    def learn(self, episode: Json) -> None:
        for i, step in enumerate(episode["steps"]):
            failed = set(words(step["input"]["command"]))
            for after in [] if step["ok"] else episode["steps"][i + 1 : i + 9]:
                if after["ok"] and overlap(failed, set(words(after["input"]["command"]))) >= 0.4:
                    self.answers[signature(step["observation"])] = after["input"]["command"]
                    break

    def find(self, command: str, output: str) -> str | None:
        return self.answers.get(signature(output))


class WhatChanged:
    """The lines that were new after the same error, those most runs agree on first."""

    def __init__(self) -> None:
        self.changes: dict[str, list[list[str]]] = defaultdict(list)

    @staticmethod
    def keys(output: str) -> list[str]:
        exact = signature(output)
        loose = re.sub(r"'[^']*'|\"[^\"]*\"|\S*_\S*", "_", exact)
        return [exact, loose] if exact and not ABOUT_THE_TASK.search(exact) else []

    def learn(self, episode: Json) -> None:
        seen: set[str] = set()
        new: list[list[str]] = []
        for step in episode["steps"]:
            command = step["input"]["command"]
            lines = [line.strip() for line in command.splitlines()]
            fresh = [x for x in lines if x and x not in seen and not x.startswith("#")]
            new.append([] if READS.match(command) else fresh)
            seen.update(lines)
        for i, step in enumerate(episode["steps"]):
            change = next((lines for lines in new[i + 1 : i + 5] if lines), None)
            for key in set(self.keys(step["observation"])) if change and not step["ok"] else ():
                self.changes[key].append(change or [])

    def find(self, command: str, output: str) -> str | None:
        changes = next((self.changes[k] for k in self.keys(output) if self.changes[k]), None)
        if not changes:
            return None
        votes = Counter(word for change in changes for word in set(words(" ".join(change))))

        def support(line: str) -> float:
            return sum(votes[word] for word in words(line)) / (len(words(line)) + 1)

        lines = dict.fromkeys(line for change in changes for line in change)
        return "\n".join(sorted(lines, key=support, reverse=True)[:8])
