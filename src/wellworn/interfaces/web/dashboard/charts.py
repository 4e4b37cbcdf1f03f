"""The geometry of the overview's chart, in percent, so that it stretches and its text does not."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from wellworn.browsing.overview import Day

OUTCOMES = ("helped", "failed", "unrated")
_MAX_BARS = 31
_BAR_SHARE = 0.66
_LINES = 4


class Piece(NamedTuple):
    outcome: str
    top: float
    height: float


class Bar(NamedTuple):
    period: Day
    """Its first day, with the counts of all its days."""
    left: float
    pieces: list[Piece]


@dataclass(frozen=True, slots=True)
class Chart:
    bars: list[Bar]
    bar_width: float
    scale: list[int]
    """The value of each grid line, from the top."""
    weekly: bool
    total: Day


def chart(days: Sequence[Day]) -> Chart:
    span = 1 if len(days) <= _MAX_BARS else 7
    periods = [_sum(days[start : start + span]) for start in range(0, len(days), span)]
    step = _round_step(max(period.offers for period in periods))
    slot = 100 / len(periods)
    bars = [
        Bar(period, slot * (place + (1 - _BAR_SHARE) / 2), _stack(period, step * _LINES))
        for place, period in enumerate(periods)
    ]
    scale = [step * line for line in range(_LINES, -1, -1)]
    return Chart(bars, slot * _BAR_SHARE, scale, span > 1, _sum(days))


def _sum(days: Sequence[Day]) -> Day:
    return Day(days[0].day, *(sum(getattr(day, name) for day in days) for name in OUTCOMES))


def _round_step(highest: int) -> int:
    steps = (digit * int(10**power) for power in count() for digit in (1, 2, 3, 5))
    return next(step for step in steps if step * _LINES >= highest)


def _stack(period: Day, ceiling: int) -> list[Piece]:
    pieces, top = [], 100.0
    for outcome in OUTCOMES:
        if height := 100 * getattr(period, outcome) / ceiling:
            top -= height
            pieces.append(Piece(outcome, top, height))
    return pieces
