"""Turns what the demonstrators saw after a step into its check, and into a name for the state."""

import re
from collections.abc import Sequence

from wellworn.graph.compile.alignment import Column
from wellworn.graph.compile.building.milestones import sentence
from wellworn.graph.compile.knowledge import Knowledge
from wellworn.graph.model import Condition, language, patterns, templates
from wellworn.graph.model.conditions import opposite
from wellworn.graph.tally import FEW_RUNS, by_frequency, once_each
from wellworn.graph.traces import TraceMove
from wellworn.text.plain import one_line

MAX_MOVES, MAX_WORDINGS = 30, 3
LONGEST_SIGHT = 200
LONGEST_NAME = 12
# Among many runs, a result is not what a step is for unless this share of them remark on it.
REMARKED = 0.3
CLOSE, LARGEST_MEASUREMENT = 1.25, 999
VALUE = "…"
_NUMBERED = re.compile(r"[\w.:/-]*\d(?:[\w.:/-]*\w)?")
_OF_THE_MOMENT = re.compile(r"(?i)^\w{1,5}, |,? \b(?:this time|now|again|at last)\b")


def check_of(column: Column, knowledge: Knowledge) -> Condition | None:
    """The step's check: what should be seen after it or, failing that, what should not."""
    moves = column.members[:MAX_MOVES]
    setbacks = [move.setback for move in moves if move.setback]
    good = [move for move in _results(column) if move.reply.strip()]
    bad = [failure for setback in setbacks for failure in setback.failures]
    bad += [round_ for move in moves for round_ in move.rounds[:-1]]
    is_remarked = len(moves) <= FEW_RUNS or len(good) >= REMARKED * len(moves)
    # A reply that decides a branch is as it should be either way.
    if knowledge.world or knowledge.pool.used(column, is_view=False):
        return None
    sights = _sights(good, knowledge) if is_remarked else []
    signs = [sign for sign in _sights(bad, knowledge) if sign not in sights]
    if sights:
        return Condition(sees=sights[0], also=tuple(sights[1:]), unlike=tuple(signs))
    if signs and setbacks:
        return opposite(Condition(sees=signs[0], also=tuple(signs[1:])))
    return None


def state_name(column: Column, check: Condition | None) -> str:
    """A few words for what is true after the step; empty if nobody said."""
    named = (move.reached for move in _results(column) if move.reached)
    if given := next(named, ""):
        return one_line(given, LONGEST_SIGHT)
    return sight_name([check.sees, *check.also]) if check and check.sees else ""


def sight_name(wordings: Sequence[str]) -> str:
    """The first of the wordings that is a whole thought, without its "now" and "Hm"."""
    texts = [_OF_THE_MOMENT.sub("", text) for text in wordings] or [""]
    text = next((text for text in texts if len(text.split()) > 2), texts[0])
    if len(text.split()) > LONGEST_NAME:
        text = " ".join(language.clauses(text)[0].split()[:LONGEST_NAME])
    return sentence(text)


def _results(column: Column) -> list[TraceMove]:
    """The moves in which the step worked, those of the leading run first."""
    found = []
    for move in sorted(column.members[:MAX_MOVES], key=lambda move: not move.trace.leads):
        success = move.setback.success if move.setback else None
        is_same = success and (success.key == move.key or (move.name and success.name == move.name))
        found.append(success if success and is_same else move.last)
    return [move for move in found if not move.failed]


def _sights(moves: list[TraceMove], knowledge: Knowledge) -> list[str]:
    """The replies' wordings, the most usual first, without the values of any one run."""
    numbers = [_NUMBERED.findall(move.reply[: 2 * LONGEST_SIGHT]) for move in moves]
    counts, with_numbers = once_each(numbers), sum(map(bool, numbers))
    texts = []
    for move, own in zip(moves, numbers, strict=True):
        text = move.reply.strip()
        if move.step.input and (len(text) > LONGEST_SIGHT or "\n" in text):
            continue  # a listing or a log is never the same twice
        varying = [number for number in own if counts[number] < with_numbers]
        varying = [] if not move.step.input and _are_measurements(numbers) else varying
        for value in sorted([*_values(move, knowledge), *varying], key=len, reverse=True):
            text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", VALUE, text, flags=re.IGNORECASE)
        texts.append(one_line(text, LONGEST_SIGHT).removesuffix("."))
    return by_frequency(filter(language.words, texts))[:MAX_WORDINGS]


def _are_measurements(numbers: list[list[str]]) -> bool:
    """Whether each reply has one small number, and all are close: 23, 24 and 25 degrees."""
    values = [language.number(own[0]) or 0 if len(own) == 1 else 0 for own in numbers]
    return 0 < max(values) <= min(CLOSE * min(values), LARGEST_MEASUREMENT)


def _values(move: TraceMove, knowledge: Knowledge) -> list[str]:
    read = [patterns.read(capture, move.reply) for capture in knowledge.captures]
    known = [*move.context.values(), *read, *knowledge.open_values.of(move.trace)]
    values = [item for value in known for item in (value if isinstance(value, list) else [value])]
    return [templates.show(value) for value in values if value]
