"""Simple systems for procedures.py to compare wellworn with. They set the bar."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from fixes_baselines import BM25, Json, overlap

Tools = tuple[str, ...]


def tools(actions: Sequence[str]) -> Tools:
    """Tool names in order, without `think` (it does nothing) and without immediate repeats."""
    names = [action for action in actions if action != "think"]
    return tuple(name for i, name in enumerate(names) if i == 0 or name != names[i - 1])


def tools_of(episode: Json) -> Tools:
    return tools([step["action"] for step in episode["steps"]])


class Sequences:
    """Offers one earlier run's tools: `common`, `central`, `bm25` or `knn` says which."""

    def __init__(self, rule: str, episodes: list[Json]) -> None:
        good = [e for e in episodes if e["outcome"] != "failure" and tools_of(e)]
        self.rule, self.index, self.runs = rule, BM25(), [tools_of(e) for e in good]
        for episode in good:
            self.index.add(episode["goal"])
        self.kept = len(self.runs) if rule in ("bm25", "knn") else 1
        self.central = self.vote([(doc, 1.0) for doc in range(len(self.runs))])

    def vote(self, voters: list[tuple[int, float]]) -> Tools:
        """The sequence that agrees best with the voters."""

        def agreement(run: Tools) -> float:
            return sum(weight * overlap(set(run), set(self.runs[doc])) for doc, weight in voters)

        return max(sorted(set(self.runs), key=lambda r: (len(r), r)), key=agreement, default=())

    def recall(self, goal: str) -> tuple[Tools, str]:
        steps = self.central
        if self.rule == "common" and self.runs:
            steps = Counter(self.runs).most_common(1)[0][0]
        elif self.rule == "bm25":
            steps = next((self.runs[doc] for doc, _ in self.index.search(goal, 1)), ())
        elif self.rule == "knn" and (near := self.index.search(goal, 10)):
            steps = self.vote([(doc, score**2) for doc, score in near])
        return steps, " -> ".join(steps)
