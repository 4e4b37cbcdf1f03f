"""Finds the level that a noisy reading reaches by a step."""

import math
from statistics import median

from wellworn.graph.compile.sensing.channels import Channel, floored, rounded
from wellworn.graph.model import Condition, language
from wellworn.graph.tally import quantile
from wellworn.graph.traces import TraceMove

# A change is real if it is this many times the channel's noise.
SIGNAL = 4.0
# A step that only happens to be under way while a reading creeps makes less of its whole change.
OWN_CHANGE = 0.3
# The runs must end at about one value: within this share of the change.
SPREAD = 0.4
# However seldom they looked, the runs are taken to have gone no further past the level than this.
OVERSHOOT = 0.05
MAX_MOVES = 100


def level_reached(
    name: str, channel: Channel, moves: list[TraceMove], *, is_gradual: bool
) -> Condition | None:
    """The level that the moves bring the reading to, if any. `is_gradual` is for a wait."""
    courses = [course for move in moves[:MAX_MOVES] if len(course := _course(name, move)) > 1]
    change = median(course[-1] - course[0] for course in courses) if courses else 0
    size, sign = abs(change), math.copysign(1, change)
    if size <= max(SIGNAL * channel.noise, OWN_CHANGE * channel.extent / (1 + is_gradual)):
        return None
    # From here on the reading rises.
    ends = [sign * course[-1] for course in courses]
    if quantile(ends, 0.85) - quantile(ends, 0.15) > SPREAD * size:
        return None
    tolerance = rounded(min(max(channel.noise, size / 200), size / 10))
    if short := [sign * course[-2] for course in courses if len(course) > 2]:
        mark = (
            _between(short, ends, size) + tolerance
        )  # so that the wait ends no earlier than there
    elif is_gradual:
        mark = quantile(ends, 0.05) - OVERSHOOT * size / len(ends)
    elif _creeps_on(name, moves, change):
        return None
    else:
        mark = min(ends) - max(size / 10, (max(ends) - min(ends)) / 2)
    level = sign * floored(mark, tolerance)
    if sign > 0:
        return Condition(check=name, at_least=level, tolerance=tolerance)
    return Condition(check=name, at_most=level, tolerance=tolerance)


def _course(name: str, move: TraceMove) -> list[float]:
    """The reading before a step, and after each of its rounds."""
    states = [move.before, *(round_.after for round_ in move.rounds[:-1]), move.last.after]
    numbers = [language.number(state.get(name)) for state in states]
    return [number for number in numbers if number is not None]


def _between(short: list[float], ends: list[float], size: float) -> float:
    """The level at which the runs stopped, having gone on below it. A few records are faulty."""
    candidates = sorted(ends)[: len(ends) // 5 + 1]
    lowest = max(
        candidates, key=lambda level: sum(v >= level for v in ends) + sum(v < level for v in short)
    )
    gap = lowest - max((value for value in short if value < lowest), default=lowest)
    return lowest - min(gap / 2, OVERSHOOT * size)


def _creeps_on(name: str, moves: list[TraceMove], change: float) -> bool:
    """Whether the reading goes on changing in the next step, which this one cannot cause."""
    onward = []
    for move in moves:
        steps = move.trace.episode.steps[move.last.number : move.last.number + 1]
        now = language.number(move.last.after.get(name))
        then = language.number(steps[0].state.get(name)) if steps else None
        onward.append(0 if now is None or then is None else (then - now) / change)
    return median(onward) > OWN_CHANGE
