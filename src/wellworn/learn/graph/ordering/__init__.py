"""Tells the order that a task requires from the order in which it happened to be done."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import combinations
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)

REQUIRED_SHARE = 0.85


def required_order(
    sequences: Sequence[Sequence[Key]], texts: Mapping[Key, str] | None = None
) -> set[tuple[Key, Key]]:
    """The direct (before, after) requirements among the steps. They never form a cycle."""
    runs = [list(dict.fromkeys(sequence)) for sequence in sequences]
    counts = Counter(pair for run in runs for pair in combinations(run, 2))
    later: dict[Key, set[Key]] = {step: set() for run in runs for step in run}
    for (a, b), count in counts.most_common():
        if count >= REQUIRED_SHARE * (count + counts[b, a]) and a not in later[b]:
            for step, followers in later.items():
                if step == a or a in followers:
                    followers |= later[b] | {b}
    return {(a, b) for a in later for b in later[a] if not any(b in later[via] for via in later[a])}
