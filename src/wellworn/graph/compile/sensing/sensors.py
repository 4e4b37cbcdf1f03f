"""Learns from readings what a step brings about, and ignores the channels that do not matter."""

from statistics import median
from typing import Any

from msgspec.structs import replace

from wellworn.graph import english
from wellworn.graph.compile.sensing.channels import rounded, survey
from wellworn.graph.compile.sensing.thresholds import level_reached
from wellworn.graph.model import Condition, language, templates
from wellworn.graph.model.conditions import all_of
from wellworn.graph.tally import commonest, share
from wellworn.graph.traces import RunTrace, TraceMove, verb_of

# The share of the runs that must agree on an effect, and in which it must be news.
AGREEMENT = 0.8
NEWS = 0.6
MAX_MOVES = 100

Readings = dict[str, Any]


class Sensors:
    def __init__(self, traces: list[RunTrace]) -> None:
        self.channels = survey(traces)
        steps = [step for trace in traces for step in trace.episode.steps]
        self.is_dense = sum(len(step.state) for step in steps) > len(steps) * len(self.channels) / 2
        """Most channels are reported at every step, whatever the step is about."""
        self._steady = [name for name, channel in self.channels.items() if channel.is_steady]

    def steady(self) -> list[str]:
        """The channels that do not change by themselves."""
        return self._steady

    def is_wait(self, move: TraceMove) -> bool:
        return verb_of(move) in english.WAITING

    def revealed_by(self, moves: list[TraceMove]) -> tuple[str, ...]:
        """The readings that a check names and reports."""
        if verb_of(moves[0]) not in english.CHECKING:
            return ()
        reported = [name for name in self._steady if all(name in m.step.state for m in moves)]
        return tuple(name for name in reported if _is_named(name, moves[0]))

    def effect(self, moves: list[TraceMove], *, is_gradual: bool) -> Condition | None:
        """What is true after a step in nearly every run, and was not before."""
        moves, is_gradual = moves[:MAX_MOVES], is_gradual or self.is_wait(moves[0])
        found = {
            name: c for name in self._steady if (c := self._effect_on(name, moves, is_gradual))
        }
        levels = [found[name] for name in found if self.channels[name].is_number]
        others = [name for name in found if not self.channels[name].is_number]
        if levels and (is_gradual or not others):
            return max(levels, key=lambda level: _relevance(level, moves))
        named = [name for name in others if _is_named(name, moves[0])]
        return all_of(found[name] for name in named or others)

    def lasting(self, effect: Condition) -> Condition:
        """The effect as a condition of later states, with more tolerance: a reading may sag."""
        channel = self.channels.get(effect.check or "")
        if channel is None or not channel.is_number:
            return effect
        slack = rounded(max(3 * channel.noise, channel.extent / 20))
        return replace(effect, tolerance=max(slack, effect.tolerance))

    def fades(self, condition: Condition, spans: list[tuple[Readings, Readings]]) -> bool:
        """Whether a level that was reached drifts back between two moments of the runs."""
        name = condition.check or ""
        if not self.channels[name].is_number:
            return False
        sign = 1 if condition.at_least is not None else -1
        drifts = [sign * (b[name] - a[name]) for a, b in spans if name in a and name in b]
        return bool(drifts) and median(drifts) < -1.5 * self.channels[name].noise

    def _effect_on(self, name: str, moves: list[TraceMove], is_gradual: bool) -> Condition | None:
        channel = self.channels[name]
        pairs = [(m.before.get(name), m.last.after[name]) for m in moves if name in m.last.after]
        watched = sum(name in move.trace.originals[-1].after for move in moves)
        if not pairs or len(pairs) < AGREEMENT * watched:
            return None
        if channel.is_number:
            return level_reached(name, channel, moves, is_gradual=is_gradual)
        value, agreement = commonest(after for _, after in pairs)
        if agreement < AGREEMENT or share(before != value for before, _ in pairs) < NEWS:
            return None
        # A value that is reported for the first time may have been so all along.
        if all(before is None for before, _ in pairs) and not _is_named(name, moves[0]):
            return None
        return Condition(
            check=name, equals=templates.literal(value) if isinstance(value, str) else value
        )


def _relevance(level: Condition, moves: list[TraceMove]) -> tuple[float, bool]:
    """A sort key for levels: the share of earlier rounds short of it, and whether it is named."""
    earlier = [round_.after for move in moves for round_ in move.rounds[:-1]]
    short = share(level.compare(after.get) is False for after in earlier)
    return round(short, 1), _is_named(level.check or "", moves[0])


def words_of(reading: str) -> list[str]:
    return language.content(reading.replace(".", " ").replace("_", " "))


def _is_named(reading: str, move: TraceMove) -> bool:
    return not set(words_of(reading)).isdisjoint(language.content(f"{move.text} {move.reply}"))
