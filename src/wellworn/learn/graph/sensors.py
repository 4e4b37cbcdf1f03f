"""Learns from readings what a step brings about, and ignores the channels that do not matter."""

import itertools
import math
from collections import defaultdict
from dataclasses import dataclass
from statistics import median

from msgspec.structs import replace

from wellworn.learn.graph import english
from wellworn.learn.graph.tally import commonest, quantile, share
from wellworn.learn.graph.traces import Move, Trace, verb_of
from wellworn.model.graph import Condition, language
from wellworn.model.graph.conditions import all_of
from wellworn.model.graph.structure import ValueType

# The share of the runs that must agree on an effect.
AGREEMENT = 0.8
# A change is real if it is this many times the channel's noise.
SIGNAL = 4.0
# A step that only happens to be under way while a reading creeps makes less of its whole change.
OWN_CHANGE = 0.3
# The runs must end at about one value: within this share of the change.
SPREAD = 0.4
# A discrete channel that flips at more than this share of all steps does so by itself.
RESTLESS = 0.25
# Of a normal noise's steps, a quarter are smaller than this many standard deviations.
LOWER_QUARTILE = 0.45


@dataclass(frozen=True, slots=True)
class Channel:
    noise: float
    extent: float
    """How far it typically ranges in a run."""
    type: ValueType
    is_restless: bool
    is_clock: bool
    """It moves the same way at nearly every step, whatever is done."""

    @property
    def is_number(self) -> bool:
        return self.type == "number"


class Sensors:
    def __init__(self, traces: list[Trace]) -> None:
        series: dict[str, list[list[object]]] = defaultdict(list)
        for trace in traces:
            states = [trace.episode.start.state, *(step.state for step in trace.episode.steps)]
            for name in dict.fromkeys(name for state in states for name in state):
                series[name].append([s[name] for s in states if s.get(name) is not None])
        steps = sum(len(trace.episode.steps) for trace in traces)
        self.channels = {name: _channel(runs, steps) for name, runs in series.items()}

        reports = sum(len(step.state) for trace in traces for step in trace.episode.steps)
        self.is_dense = reports > steps * len(series) / 2
        """Most channels are reported at every step, whatever the step is about."""

    def steady(self) -> list[str]:
        """The channels that do not change by themselves."""
        return [name for name, c in self.channels.items() if not (c.is_restless or c.is_clock)]

    def is_wait(self, move: Move) -> bool:
        return verb_of(move) in english.WAITING

    def revealed_by(self, moves: list[Move]) -> tuple[str, ...]:
        """The readings that a check names and reports."""
        if verb_of(moves[0]) not in english.CHECKING:
            return ()
        reported = [name for name in self.steady() if all(name in m.step.state for m in moves)]
        return tuple(name for name in reported if _is_named(name, moves[0]))

    def effect(self, moves: list[Move], *, is_gradual: bool) -> Condition | None:
        """What is true after a step in nearly every run, and was not before."""
        if not self.channels:
            return None
        is_gradual = is_gradual or self.is_wait(moves[0])
        found = {
            name: c for name in self.channels if (c := self._effect_on(name, moves, is_gradual))
        }
        numbers = [name for name in found if self.channels[name].is_number]
        others = [name for name in found if name not in numbers]
        if numbers and (is_gradual or not others):
            return found[max(numbers, key=lambda name: self._relevance(name, moves))]
        named = [name for name in others if _is_named(name, moves[0])]
        return all_of(found[name] for name in named or others)

    def lasting(self, effect: Condition) -> Condition:
        """An effect as a condition of later states: a reading may sag without having slipped."""
        channel = self.channels.get(effect.check or "")
        if channel is None or not channel.is_number:
            return effect
        return replace(effect, tolerance=rounded(max(3 * channel.noise, channel.extent / 20)))

    def fades(self, condition: Condition, pairs: list[tuple[Move, Move]]) -> bool:
        """Whether a reading that one move brought about has drifted back before another."""
        name = condition.check or ""
        if not self.channels[name].is_number:
            return False
        sign = 1 if condition.at_least is not None else -1
        ends = [(one.last.after.get(name), other.before.get(name)) for one, other in pairs]
        drifts = [sign * (then - now) for now, then in ends if now is not None and then is not None]
        return bool(drifts) and median(drifts) < -1.5 * self.channels[name].noise - 1e-9

    def _effect_on(self, name: str, moves: list[Move], is_gradual: bool) -> Condition | None:
        channel = self.channels[name]
        pairs = [(m.before.get(name), m.last.after[name]) for m in moves if name in m.last.after]
        if len(pairs) < AGREEMENT * len(moves) or channel.is_restless or channel.is_clock:
            return None
        if channel.is_number:
            return self._threshold(name, moves, is_gradual)
        value, agreement = commonest(after for _, after in pairs)
        is_news = share(before != value for before, _ in pairs) >= 0.6
        # A value that is reported for the first time may have been so all along.
        is_first = all(before is None for before, _ in pairs)
        if agreement < AGREEMENT or not is_news or (is_first and not _is_named(name, moves[0])):
            return None
        return Condition(check=name, equals=value)

    def _threshold(self, name: str, moves: list[Move], is_gradual: bool) -> Condition | None:
        channel = self.channels[name]
        numbers = [
            (language.number(m.before.get(name)), language.number(m.last.after.get(name)))
            for m in moves
        ]
        pairs = [
            (before, after) for before, after in numbers if before is not None and after is not None
        ]
        if not pairs:
            return None
        change = median(after - before for before, after in pairs)
        sign = math.copysign(1, change)
        ends = [sign * after for _, after in pairs]
        least = max(SIGNAL * channel.noise, OWN_CHANGE * channel.extent / (2 if is_gradual else 1))
        spread = quantile(ends, 0.85) - quantile(ends, 0.15)
        if abs(change) <= least or spread > SPREAD * abs(change):
            return None
        if not is_gradual and self._creeps_on(name, moves, change):
            return None
        tolerance = rounded(min(max(channel.noise, abs(change) / 200), abs(change) / 10))
        bound = quantile(ends, 0.05) - _margin(name, moves, sign, ends, abs(change), not is_gradual)
        step = 10 ** math.floor(math.log10(tolerance))
        level = round(sign * math.floor(bound / step + 1e-9) * step, 10)
        if sign > 0:
            return Condition(check=name, at_least=level, tolerance=tolerance)
        return Condition(check=name, at_most=level, tolerance=tolerance)

    def _creeps_on(self, name: str, moves: list[Move], change: float) -> bool:
        """Whether the reading goes on changing in the next step, which this one cannot cause."""
        onward = []
        for move in moves:
            steps = move.trace.episode.steps[move.last.number : move.last.number + 1]
            now = language.number(move.last.after.get(name))
            then = language.number(steps[0].state.get(name)) if steps else None
            onward.append(0 if now is None or then is None else (then - now) / change)
        return median(onward) > OWN_CHANGE

    def _relevance(self, name: str, moves: list[Move]) -> tuple[float, bool]:
        """The reading that ends a wait is short of its mark in every round but the last."""
        condition = self._threshold(name, moves, True)
        earlier = [round_.after for move in moves for round_ in move.rounds[:-1]]
        short = share(condition and condition.compare(after.get) is False for after in earlier)
        return round(short, 1), _is_named(name, moves[0])


def _margin(
    name: str, moves: list[Move], sign: float, ends: list[float], change: float, is_one_shot: bool
) -> float:
    """How far below what the runs reached the real mark may lie."""
    earlier = [
        language.number(move.rounds[-2].after.get(name)) for move in moves if len(move.rounds) > 1
    ]
    short = [sign * value for value in earlier if value is not None]
    if short:
        return max(0.0, min(ends) - max(short)) / 2
    return max(change / 10, (max(ends) - min(ends)) / 2) if is_one_shot else change / 20 / len(ends)


def _is_named(reading: str, move: Move) -> bool:
    words = set(language.content(reading.replace(".", " ").replace("_", " ")))
    return not words.isdisjoint(language.content(f"{move.text} {move.reply}"))


def rounded(size: float) -> float:
    """A tolerance with one significant digit."""
    return float(f"{size:.1g}")


def _channel(runs: list[list[object]], steps: int) -> Channel:
    values = [value for run in runs for value in run]
    pairs = [pair for run in runs for pair in itertools.pairwise(run)]
    is_number = all(isinstance(v, int | float) and not isinstance(v, bool) for v in values)
    if not values or not is_number or set(values) <= {0, 1}:
        flips = sum(before != after for before, after in pairs)
        kind: ValueType = "text" if any(isinstance(v, str) for v in values) else "boolean"
        return Channel(0, 0, kind, flips > max(4 * len(runs), RESTLESS * steps), False)
    numbers = [
        [n for value in run if (n := language.number(value)) is not None and math.isfinite(n)]
        for run in runs
    ]
    changes = [after - before for run in numbers for before, after in itertools.pairwise(run)]
    is_dense = len(changes) >= steps / 2 and len(changes) > 4
    noise = quantile(map(abs, changes), 0.25) / LOWER_QUARTILE if is_dense else 0
    is_clock = is_dense and max(share(c > 0 for c in changes), share(c < 0 for c in changes)) > 0.95
    extent = median([max(run) - min(run) for run in numbers if run] or [0])
    return Channel(min(noise, extent / 5), extent, "number", False, is_clock)
