"""Sets of words: how a list of them is written down, and how alike two are."""

from collections.abc import Hashable, Iterable


def wordset(text: str) -> frozenset[str]:
    return frozenset(text.split())


def jaccard(first: Iterable[Hashable], second: Iterable[Hashable]) -> float:
    """Of the members that either has, the share that both have; 0 if there are none."""
    one, other = set(first), set(second)
    return len(one & other) / len(one | other) if one or other else 0.0


def dice(first: Iterable[Hashable], second: Iterable[Hashable]) -> float:
    """Like `jaccard`, with the common members counted twice."""
    one, other = set(first), set(second)
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 0.0
