"""Counting, as every pass of the compiler does it."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import TypeVar

T = TypeVar("T", bound=Hashable)

# With more demonstrations than this, what they agree on is better evidence than their words.
FEW_TRACES = 2
# Up to this many can be compared one by one, and a step that one of them lacks is telling.
FEW_RUNS = 5
# People skip steps of a task, so a step is usual even if a little under half of the runs show it.
USUAL = 0.4
# Runs that word this share of their steps alike would word any other step alike too.
VERBATIM = 0.6


def share(truths: Iterable[object]) -> float:
    """The share of the values that are true; 0 of none."""
    found = [bool(truth) for truth in truths]
    return sum(found) / len(found) if found else 0.0


def commonest(values: Iterable[T]) -> tuple[T, float]:
    """The most frequent of one or more values (the first, of equals), and its share."""
    counts = Counter(values)
    value, count = counts.most_common(1)[0]
    return value, count / counts.total()


def by_frequency(values: Iterable[T], at_least: float = 1) -> list[T]:
    return [value for value, count in Counter(values).most_common() if count >= at_least]


def once_each(groups: Iterable[Iterable[T]]) -> Counter[T]:
    """In how many of the groups each value is."""
    return Counter(value for group in groups for value in dict.fromkeys(group))


def quantile(values: Iterable[float], fraction: float) -> float:
    ordered = sorted(values)
    return ordered[min(int(fraction * len(ordered)), len(ordered) - 1)]
