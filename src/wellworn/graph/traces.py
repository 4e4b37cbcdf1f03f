"""Demonstrations as the compiler holds them: traces of moves, which passes annotate or drop."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import dropwhile
from typing import Any, Literal

from wellworn.graph import english
from wellworn.graph.model import language, templates
from wellworn.graph.model.plain import UniqueNames
from wellworn.graph.model.scenes import Thing
from wellworn.model.episode import Episode, Step

SEPARATOR = "\x1f"
"""Stands between an action and each of its arguments, so that one text holds them all."""
ANY_THING = "{_}"
"""Stands in a move's key for a thing that varies."""


@dataclass(slots=True)
class Slot:
    """A thing in sight that a move names. It stands at `{_0}`, `{_1}`... in the move's template."""

    thing: Thing
    varies: bool
    """Other runs find another thing in its place, or several of its sort."""
    said: str
    """The move's own words for it."""


@dataclass(slots=True)
class Setback:
    """What went wrong with a move, and what was done about it."""

    kind: Literal["retry", "recover", "switch"]
    failures: list[TraceMove]
    redone: list[TraceMove]
    """The moves that are done again on a retry, ending with the one that failed."""
    recovery: list[TraceMove] = field(default_factory=list)
    """What was done before trying again."""
    alternative: list[TraceMove] = field(default_factory=list)
    """What was done in its place."""
    success: TraceMove | None = None
    """The move that showed the trouble to be over."""


@dataclass(slots=True, eq=False)
class TraceMove:
    trace: RunTrace
    number: int
    step: Step
    line: str
    before: dict[str, Any]
    after: dict[str, Any]
    duration: float | None
    reply: str
    failed: bool
    template: str
    key: str
    """Equal for two moves that are surely the same step."""
    name: str = ""
    """Its label in the reading, which it shares with the same step in other words."""
    reached: str = ""
    """The state that it led to, in the reading's words."""
    is_remedy: bool = False
    fills_gap: bool = False
    """Another narrator tells of it, at a place where the leading run tells of nothing."""
    slots: list[Slot] = field(default_factory=list)
    known: dict[str, str] = field(default_factory=dict)
    """The value of each parameter and capture that it uses."""
    context: dict[str, Any] = field(default_factory=dict)
    """The same for all that have a value by then."""
    place: str = ""
    scene: str = ""
    """The description of the place as last seen before the move."""
    view: str = ""
    """What a look right after the move showed."""
    has_travelled: bool = False
    new_names: list[str] = field(default_factory=list)
    """The templates of the things that no move before it named."""
    repeats: list[TraceMove] = field(default_factory=list)
    """The same move, done again at once."""
    laps: list[TraceMove] = field(default_factory=list)
    """The same move in the later rounds of a loop of several moves."""
    loop: list[TraceMove] = field(default_factory=list)
    """The first round of that loop."""
    each: tuple[str, int] | None = None
    """The list for each of whose items it is done, and which pass over the list this is."""
    setback: Setback | None = None
    merged: list[TraceMove] = field(default_factory=list)
    """Other moves that it stands for: further tries, further items."""

    @property
    def text(self) -> str:
        return self.line.replace(SEPARATOR, " ")

    @property
    def rounds(self) -> list[TraceMove]:
        return [self, *(self.laps or self.repeats)]

    @property
    def last(self) -> TraceMove:
        """The last time that it was done."""
        final = self.laps[-1] if self.laps else self
        return final.repeats[-1] if final.repeats else final

    def everything(self) -> Iterator[TraceMove]:
        yield self
        for other in (*self.repeats, *self.laps, *self.merged):
            yield from other.everything()

    def changes(self) -> list[str]:
        """The readings that are different afterwards, or new."""
        return [name for name, value in self.after.items() if self.before.get(name) != value]


@dataclass(slots=True, eq=False)
class RunTrace:
    name: str
    episode: Episode
    number: int
    leads: bool = False
    """Of runs that are told in different words, the one whose steps and words the graph takes."""
    moves: list[TraceMove] = field(default_factory=list)
    originals: list[TraceMove] = field(default_factory=list)
    """All its moves, also those that were dropped or folded."""
    values: dict[str, Any] = field(default_factory=dict)
    """Its parameters, and the things that it chose."""
    chosen: dict[str, str] = field(default_factory=dict)
    """The name of the choice that each thing was."""
    remedies: set[TraceMove] = field(default_factory=set)
    """The moves that were only made because of a failure."""
    dropped: list[tuple[TraceMove, str]] = field(default_factory=list)

    def drop(self, moves: Iterable[TraceMove], reason: str) -> None:
        gone = dict.fromkeys(moves)
        self.dropped += [(part, reason) for move in gone for part in move.everything()]
        self.moves = [move for move in self.moves if move not in gone]


def trace_all(episodes: Iterable[Episode]) -> list[RunTrace]:
    names = UniqueNames()
    return [
        _trace(episode, names.take(episode.id or f"demonstration-{number}"), number)
        for number, episode in enumerate(episodes, 1)
    ]


def _trace(episode: Episode, name: str, run: int) -> RunTrace:
    trace = RunTrace(name, episode, run)
    state, clock = _updated({}, episode.start.state), 0.0
    for number, step in enumerate(episode.steps, 1):
        after = _updated(state, step.state)
        line = SEPARATOR.join(
            [step.action.replace(SEPARATOR, " "), *map(spelled, step.input.values())]
        )
        trace.moves.append(
            TraceMove(
                trace=trace,
                number=number,
                step=step,
                line=line,
                before=state,
                after=after,
                duration=None if step.time is None else step.time - clock,
                reply=step.observation,
                failed=step.ok is False,
                template=templates.literal(line),
                key=key_of(line),
            )
        )
        state, clock = after, clock if step.time is None else step.time
    trace.originals = list(trace.moves)
    trace.drop([move for move in trace.moves if move.step.declined], "it was declined")
    trace.drop([move for move in trace.moves if not move.text.strip()], "it is empty")
    return trace


def spelled(argument: Any) -> str:
    text = argument if isinstance(argument, str) else json.dumps(argument, default=str)
    return text.replace(SEPARATOR, " ")


def key_of(template: str) -> str:
    """The text by which steps are compared: without case, extra spaces or a final full stop."""
    return " ".join(template.replace(SEPARATOR, " | ").lower().split()).removesuffix(".")


def verb_of(move: TraceMove) -> str:
    """The stem of the move's verb."""
    words = dropwhile(english.SUBJECTS.__contains__, language.words(move.key))
    return language.stem(next(words, move.key).removeprefix("re-"))


def is_reading(value: object) -> bool:
    if isinstance(value, str | bool):
        return True
    return (number := language.number(value)) is not None and math.isfinite(number)


def _updated(state: dict[str, Any], news: dict[str, Any]) -> dict[str, Any]:
    """The readings after these news. A value that is no reading makes its name unknown."""
    after = state | news if news else state
    for name in (name for name, value in news.items() if not is_reading(value)):
        del after[name]
    return after
