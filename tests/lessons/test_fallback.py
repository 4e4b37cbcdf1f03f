from functools import cache
from math import comb
from types import SimpleNamespace

import pytest

from wellworn.lessons.content import Content, Version
from wellworn.lessons.fallback import (
    _BOUNDARY,
    _FEWEST_FAILURES,
    _FEWEST_SUCCESSES,
    _test_statistic,
    better_version,
)


def history(*records):
    return [
        Version(number, Content.parse({"goal": "g", "steps": [text]}), helped=good, failed=bad)
        for number, (text, good, bad) in enumerate(records, 1)
    ]


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([("a", 4, 0), ("b", 0, 3)], 1),
        ([("a", 80, 20), ("b", 180, 120)], 1),
        ([("a", 900, 100), ("b", 50, 50)], 1),
        ([("a", 900, 100), ("b", 800, 200)], 1),
        ([("a", 900, 100), ("b", 890, 110)], None),
        ([("a", 50, 0), ("b", 0, 2)], None),
        ([("a", 2, 1), ("b", 2, 3)], None),
        ([("a", 1, 0), ("b", 0, 3)], None),
        ([("a", 0, 0), ("b", 0, 3)], None),
        ([("a", 9, 0), ("b", 0, 0), ("c", 0, 3)], 1),
        ([("a", 9, 0), ("b", 0, 3), ("a", 0, 3)], None),
        ([("a", 5, 0), ("a", 0, 20), ("b", 1, 4)], None),
        ([("a", 4, 0), ("b", 3, 3), ("c", 0, 3)], None),
    ],
)
def test_which_version_is_better(records, expected):
    better = better_version(history(*records))
    assert (better and better.number) == expected


@cache
def falls_back(old, new):
    return (
        _test_statistic(*(SimpleNamespace(helped=a, failed=b) for a, b in (old, new))) >= _BOUNDARY
    )


def chance_of_falling_back(old_uses, old_rate, new_uses, new_rate):
    """Exactly, over every order of outcomes, with the question asked after each."""
    fallen = 0.0
    for good in range(_FEWEST_SUCCESSES, old_uses + 1):
        bad = old_uses - good
        alive = [comb(old_uses, good) * old_rate**good * (1 - old_rate) ** bad]
        for uses in range(1, new_uses + 1) if alive[0] > 1e-4 else ():
            pairs = zip([*alive, 0.0], [0.0, *alive], strict=True)
            alive = [failed * (1 - new_rate) + helped * new_rate for failed, helped in pairs]
            for helped in range(uses - _FEWEST_FAILURES + 1):
                if alive[helped] and not falls_back((good, bad), (helped, uses - helped)):
                    break
                fallen, alive[helped] = fallen + alive[helped], 0.0
    return fallen


@pytest.mark.parametrize("old_uses", [3, 4, 6, 20])
@pytest.mark.parametrize("rate", [0.1, 0.3, 0.5, 0.7, 0.9])
def test_a_version_that_is_as_good_seldom_falls_back_however_long_it_is_watched(old_uses, rate):
    assert chance_of_falling_back(old_uses, rate, 400, rate) <= 0.05


def test_a_version_that_is_twenty_points_worse_nearly_always_does():
    assert chance_of_falling_back(100, 0.8, 300, 0.6) >= 0.95
