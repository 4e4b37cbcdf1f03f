"""Gathers columns into stages: steps, loops, passes over a list, and attempts that can fail."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile

from wellworn.graph.compile.alignment import Column, align
from wellworn.graph.compile.flow.endings import LoopEnd, find_ending
from wellworn.graph.compile.flow.loops import fold
from wellworn.graph.compile.flow.separating import Sample, thresholds
from wellworn.graph.compile.knowledge import Knowledge
from wellworn.graph.compile.sensing.sensors import Sensors, words_of
from wellworn.graph.compile.sensing.thresholds import SIGNAL
from wellworn.graph.model import Condition, language
from wellworn.graph.model.conditions import any_of
from wellworn.graph.tally import FEW_RUNS, commonest, share
from wellworn.graph.traces import Setback, TraceMove, is_reading

# Beyond the most failures that a demonstration got over, this many more are worth a try.
SPARE_TRIES = 2
RARE_WAY = 0.15
FAILED = Condition(failed=True)


@dataclass(slots=True)
class FailurePlan:
    sign: Condition
    retries: int
    recovery: list[Stage]
    """What is done before a retry."""
    alternative: list[Stage]
    """What is done when the retries are used up."""
    checks: set[TraceMove]
    """The moves that showed it to be over."""
    remark: str
    """What a narrator said of the failure."""
    back_to: Stage | None = None
    """Where a retry begins, if it does earlier steps again."""


@dataclass(slots=True, eq=False)
class Stage:
    columns: list[Column]
    rounds: list[int] = field(default_factory=list)
    """How many rounds each run took, if it is a loop."""
    ending: LoopEnd | None = None
    each: str = ""
    trouble: FailurePlan | None = None
    is_returned_to: bool = False

    def all_columns(self) -> list[Column]:
        remedies = [*self.trouble.recovery, *self.trouble.alternative] if self.trouble else []
        return [*self.columns, *(column for stage in remedies for column in stage.all_columns())]


def stages_of(columns: list[Column], knowledge: Knowledge) -> list[Stage]:
    stages: list[Stage] = []
    for column in columns:
        if stages and _goes_with(stages[-1].columns[-1], column):
            stages[-1].columns.append(column)
        else:
            stages.append(Stage([column]))
    gathered: list[Stage] = []
    for stage in stages:
        first = stage.columns[0]
        if each := _each(first):
            stage.each = each[0]
        elif first.is_repeated:
            stage.rounds = [len(move.rounds) for move in first.members]
            stage.ending = find_ending(stage.columns, knowledge)
        elif setbacks := [move.setback for move in first.members if move.setback]:
            redone = {move for setback in setbacks for move in setback.redone}
            earlier = list(takewhile(partial(_is_redone, redone), reversed(gathered)))
            stage.trouble = _trouble(stage, setbacks, knowledge)
            if knowledge.world:
                for _ in earlier:
                    stage.columns[:0] = gathered.pop().columns
            elif earlier:
                stage.trouble.back_to = earlier[-1]
                earlier[-1].is_returned_to = True
        gathered.append(stage)
    return gathered


def _each(column: Column) -> tuple[str, int] | None:
    passes = [move.each for move in column.members if move.each]
    return commonest(passes)[0] if len(passes) > len(column.moves) / 2 else None


def _goes_with(earlier: Column, column: Column) -> bool:
    if _each(earlier) or _each(column):
        return _each(earlier) == _each(column)
    looped = [move for move in earlier.members if move.loop]
    return earlier.is_repeated and share(column.moves.get(m.trace) in m.loop for m in looped) > 0.5


def _is_redone(redone: set[TraceMove], stage: Stage) -> bool:
    return not (stage.trouble or stage.each) and any(
        move in redone for move in stage.columns[0].members
    )


def _trouble(stage: Stage, setbacks: list[Setback], knowledge: Knowledge) -> FailurePlan:
    # One run in many that got over it in its own way has more likely made a slip.
    kinds = Counter(setback.kind == "switch" for setback in setbacks)
    setbacks = [s for s in setbacks if kinds[s.kind == "switch"] > RARE_WAY * len(setbacks)]
    switches = [setback for setback in setbacks if setback.kind == "switch"]
    others = [setback for setback in setbacks if setback.kind != "switch"]
    # A program that has refused once will refuse again.
    spare = 0 if switches or knowledge.world else SPARE_TRIES
    tries = [len(s.failures) - 1 for s in switches] + [len(s.failures) + spare for s in others]
    good = [move for move in stage.columns[-1].members if not move.failed]
    sign = failure_sign(
        [move for setback in setbacks for move in setback.failures],
        good
        + [
            setback.success
            for setback in setbacks
            if setback.success and not setback.success.failed
        ],
        knowledge.sensors,
    )
    before_retry = [s.recovery for s in setbacks if s.kind != "switch" or len(s.failures) > 1]
    return FailurePlan(
        sign=sign,
        retries=max(tries),
        recovery=_remedy(before_retry, knowledge),
        alternative=_remedy([setback.alternative for setback in switches], knowledge),
        checks={setback.success for setback in setbacks if setback.success},
        remark=next((s.failures[-1].step.note for s in (*switches, *others)), ""),
    )


def _remedy(runs: list[list[TraceMove]], knowledge: Knowledge) -> list[Stage]:
    columns = align([fold(run, []) for run in runs], is_loose=knowledge.world is not None)
    usual = [column for column in columns if len(column.moves) >= len(runs) / 2]
    if columns and not knowledge.world and len(runs) <= FEW_RUNS and all(runs):
        # Each has a whole remedy of its own: two are not twice as good, and their overlap is none.
        ways = ([c for c in columns if run[0].trace in c.moves] for run in runs)
        usual = max(ways, key=lambda way: share(column in usual for column in way))
    return stages_of(usual, knowledge)


def failure_sign(failures: list[TraceMove], good: list[TraceMove], sensors: Sensors) -> Condition:
    """The condition that shows a failure: its report, or a reading unlike those in `good`."""
    return any_of([FAILED, *_readings(failures, good, sensors)[:1]]) or FAILED


def _readings(
    failures: list[TraceMove], good: list[TraceMove], sensors: Sensors
) -> list[Condition]:
    """Readings that are one way after every failure, and another after every success."""
    bad, fine = [Sample(m.step.state) for m in failures], [Sample(m.after) for m in good]
    said = set(language.content(" ".join(f"{move.text} {move.reply}" for move in failures)))
    found: list[tuple[int, int, Condition]] = []
    for name in sensors.steady():
        words = set(words_of(name))
        is_about_it = len(words & said)
        is_reported = all(is_reading(move.step.state.get(name)) for move in (*failures, *good))
        if not (good and is_reported and (is_about_it or any(name in m.changes() for m in good))):
            continue
        for condition in _differences(name, bad, fine, sensors):
            if all(map(condition.evaluate, bad)) and not any(map(condition.evaluate, fine)):
                found.append((-is_about_it, len(found), condition))
    return [condition for *_, condition in sorted(found)]


def _differences(
    name: str, bad: list[Sample], fine: list[Sample], sensors: Sensors
) -> list[Condition]:
    channel = sensors.channels[name]
    if not channel.is_number:
        return [Condition(check=name, equals=bad[0].value(name))]
    gaps = (abs(one.value(name) - other.value(name)) for one in bad for other in fine)
    if min(gaps) <= SIGNAL * channel.noise:
        return []
    nearest = min(bad, key=lambda m: abs(m.value(name) - fine[0].value(name)))
    return list(thresholds([nearest], fine, [name]))
